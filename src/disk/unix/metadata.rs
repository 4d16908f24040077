//! A file's identity, owner and permissions.

use std::fs::{self, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use rustix::fs::{Access, access};

/// The same for all paths that lead to one file or folder.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct FileId {
    device: u64,
    inode: u64,
}

impl FileId {
    pub fn of(path: &Path) -> io::Result<Self> {
        fs::metadata(path).map(|file| Self { device: file.dev(), inode: file.ino() })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct UserId(pub u32);

impl UserId {
    pub const ROOT: Self = Self(0);

    pub fn current() -> Self {
        Self(rustix::process::geteuid().as_raw())
    }

    pub fn owner_of(file: &Metadata) -> Self {
        Self(file.uid())
    }
}

/// By this user.
pub fn is_readable(path: &Path) -> bool {
    access(path, Access::READ_OK).is_ok()
}

/// By this user.
pub fn is_writable(path: &Path) -> bool {
    access(path, Access::WRITE_OK).is_ok()
}

pub fn is_world_writable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.mode() & 0o002 != 0)
}

/// Whether the error is about links that lead to each other.
pub fn is_link_loop(error: &io::Error) -> bool {
    error.raw_os_error() == Some(libc::ELOOP)
}

pub fn make_executable(file: &Path) -> io::Result<()> {
    fs::set_permissions(file, Permissions::from_mode(0o755))
}
