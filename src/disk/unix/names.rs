//! How paths are spelled, which names a file can have, and which file a command starts.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::{env, io};

/// Without links.
pub fn real_path(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    path.as_ref().canonicalize()
}

pub fn current_folder() -> io::Result<PathBuf> {
    env::current_dir()
}

/// Compilers can open any path.
pub fn spelled_for_compilers(folder: PathBuf) -> PathBuf {
    folder
}

/// Whether a file or a folder can have this name.
pub fn is_allowed_name(name: &str) -> bool {
    !name.contains(['/', '\0'])
}

/// For a name in a source file or in a compiler's output, which need not be UTF-8.
pub fn path_from_bytes(bytes: Vec<u8>) -> PathBuf {
    OsString::from_vec(bytes).into()
}

/// A name is looked for on `PATH`, and a relative path starts from `base`.
pub fn find_program_from(base: &Path, name: impl AsRef<OsStr>) -> Option<PathBuf> {
    which::which_in(name, env::var_os("PATH"), base).ok()
}
