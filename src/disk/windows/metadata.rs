//! A file's identity, owner and permissions.

use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use windows_sys::Win32::Foundation::ERROR_CANT_RESOLVE_FILENAME;

use super::names::real_path;

/// The same for all paths that lead to one file or folder. It is the real path, because the
/// system's own numbers are not unique on every drive.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct FileId(PathBuf);

impl FileId {
    pub fn of(path: &Path) -> io::Result<Self> {
        real_path(path).map(Self)
    }
}

/// Owners are not told apart here. Windows has no folder like `/tmp`, in which everyone works.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct UserId(pub u32);

impl UserId {
    pub const ROOT: Self = Self(0);

    pub fn current() -> Self {
        Self::ROOT
    }

    pub fn owner_of(_: &Metadata) -> Self {
        Self::ROOT
    }
}

/// See [`UserId`].
pub fn is_world_writable(_: &Path) -> bool {
    false
}

/// For a folder, by this user.
pub fn is_readable(folder: &Path) -> bool {
    fs::read_dir(folder).is_ok()
}

/// Only a write would tell, so this is true for every folder that can be read.
pub fn is_writable(folder: &Path) -> bool {
    is_readable(folder)
}

/// Whether the error is about links that lead to each other.
pub fn is_link_loop(error: &io::Error) -> bool {
    error.raw_os_error() == Some(ERROR_CANT_RESOLVE_FILENAME.cast_signed())
}

/// Its extension alone makes a file executable.
pub fn make_executable(_: &Path) -> io::Result<()> {
    Ok(())
}
