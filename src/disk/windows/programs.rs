//! Finding the file that a command starts.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

const EXTENSIONS: [&str; 4] = ["exe", "com", "bat", "cmd"];
/// Each installer gives Python only some of these names. A `python3` is often one that came with GCC,
/// so it is the last choice, even for a command that names it.
const PYTHONS: [&str; 3] = ["python", "py", "python3"];

/// A name is looked for on `PATH`, and a relative path starts from `base`. Both may lack `.exe`.
pub fn find_program_from(base: &Path, name: impl AsRef<OsStr>) -> Option<PathBuf> {
    let name = name.as_ref();
    let is_python = PYTHONS.iter().any(|python| name == *python);
    let mut names = if is_python { PYTHONS.map(OsStr::new).to_vec() } else { vec![name] };
    // The name that was asked for comes first.
    names.sort_by_key(|other| *other != name || *other == "python3");
    let places = |name| which::which_in_all(name, env::var_os("PATH"), base).into_iter().flatten();
    let mut found = names.into_iter().flat_map(places).filter(|file| can_start(file));
    let first = found.next()?;
    if is_python && is_store_alias(&first) {
        return found.find(|other| !is_store_alias(other)).or(Some(first));
    }
    Some(first)
}

fn can_start(file: &Path) -> bool {
    file.extension()
        .is_none_or(|own| EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

/// Windows comes with a `python.exe` there, which only opens its store unless Python came from it.
fn is_store_alias(file: &Path) -> bool {
    file.parent().is_some_and(|folder| folder.ends_with(r"Microsoft\WindowsApps"))
}
