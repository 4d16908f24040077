//! Changing files, and keeping other harnesses out of a folder.

use std::fs::{self, File, Permissions, TryLockError};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::SystemTime;

use tempfile::NamedTempFile;

/// Replaces a file at `to`.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)
}

pub fn open_to_edit(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).open(path)
}

/// It has the permissions of any new file, where a temporary file is usually private.
pub fn temp_file_in(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder)
}

/// Of a file or a folder.
pub fn set_modified(path: &Path, time: SystemTime) -> io::Result<()> {
    File::open(path)?.set_modified(time)
}

/// The lock lasts while the file is open. None if somebody else holds it, and it may not wait.
pub fn lock_folder(folder: &Path, may_wait: bool) -> io::Result<Option<File>> {
    let file = File::open(folder)?;
    match if may_wait { file.lock().map_err(TryLockError::Error) } else { file.try_lock() } {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error),
    }
}
