//! A file's name, identity, owner, kind and permissions.

use std::ffi::OsString;
use std::fs::{self, Metadata, Permissions};
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rustix::fs::{Access, access};
use tempfile::NamedTempFile;

/// The same for all paths that lead to one file or folder.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FileId {
    device: u64,
    inode: u64,
}

impl FileId {
    pub fn of(file: &Metadata) -> Self {
        Self { device: file.dev(), inode: file.ino() }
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

pub fn is_pipe(file: &Metadata) -> bool {
    file.file_type().is_fifo()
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

/// It has the permissions of any new file, where a temporary file is usually private.
pub fn temp_file_in(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder)
}

pub fn make_executable(file: &Path) -> io::Result<()> {
    fs::set_permissions(file, Permissions::from_mode(0o755))
}

/// Whether the last change to a folder may have been a move. A new file in it sets both of its
/// times, and moving it sets only one.
pub fn was_moved(folder: &Metadata) -> bool {
    (folder.mtime(), folder.mtime_nsec()) != (folder.ctime(), folder.ctime_nsec())
}

/// For a name in a source file or in a compiler's output, which need not be UTF-8.
pub fn path_from_bytes(bytes: Vec<u8>) -> PathBuf {
    OsString::from_vec(bytes).into()
}
