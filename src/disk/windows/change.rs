//! Changing files that other programs may have open, and keeping other harnesses out of a folder.

use std::fs::{self, File};
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::AsRawHandle;
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};
use std::{io, thread};

use tempfile::NamedTempFile;
use windows_sys::Win32::Foundation::{
    ERROR_ACCESS_DENIED, ERROR_LOCK_VIOLATION, ERROR_SHARING_VIOLATION,
};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_BACKUP_SEMANTICS, FILE_WRITE_ATTRIBUTES, LOCKFILE_EXCLUSIVE_LOCK,
    LOCKFILE_FAIL_IMMEDIATELY, LockFileEx,
};
use windows_sys::Win32::System::IO::OVERLAPPED;

use super::names::real_path;
use crate::disk::folders::UserFolders;

/// A virus scanner or an indexer holds each new file for a moment.
const LONGEST_HOLD: Duration = Duration::from_secs(2);

/// Replaces a file at `to`.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    when_released(|| fs::rename(from, to))
}

pub fn open_to_edit(path: &Path) -> io::Result<File> {
    when_released(|| File::options().read(true).write(true).open(path))
}

/// Tries again for as long as another program may only be looking at the file.
fn when_released<T>(attempt: impl Fn() -> io::Result<T>) -> io::Result<T> {
    let began = Instant::now();
    loop {
        match attempt() {
            Err(error) if is_among(&error, &[ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION]) => {
                if began.elapsed() > LONGEST_HOLD {
                    let cause = "it is read-only, or another program has it open; close it there";
                    return Err(io::Error::new(error.kind(), cause));
                }
                thread::sleep(Duration::from_millis(20));
            }
            done => return done,
        }
    }
}

/// It has the attributes of any new file, where a temporary file is usually marked as one.
pub fn temp_file_in(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().make_in(folder, |path| File::create_new(path))
}

/// Of a file or a folder.
pub fn set_modified(path: &Path, time: SystemTime) -> io::Result<()> {
    let mut options = File::options();
    options.access_mode(FILE_WRITE_ATTRIBUTES).custom_flags(FILE_FLAG_BACKUP_SEMANTICS);
    options.open(path)?.set_modified(time)
}

/// The lock lasts while the file is open. None if somebody else holds it, and it may not wait.
///
/// A folder cannot be locked here, and a file for it would be left among the user's own. So each
/// folder is one byte of a single empty file, at a place that its path decides.
pub fn lock_folder(folder: &Path, may_wait: bool) -> io::Result<Option<File>> {
    let cache = UserFolders::locate().map_err(io::Error::other)?.cache;
    fs::create_dir_all(&cache)?;
    let file =
        File::options().write(true).create(true).truncate(false).open(cache.join("locks"))?;
    let digest = blake3::hash(real_path(folder)?.as_os_str().as_encoded_bytes());
    let [a, b, c, d, e, f, g, ..] = *digest.as_bytes();
    let mut place = OVERLAPPED::default();
    place.Anonymous.Anonymous.Offset = u32::from_le_bytes([a, b, c, d]);
    place.Anonymous.Anonymous.OffsetHigh = u32::from_le_bytes([e, f, g, 0]);
    let flags = LOCKFILE_EXCLUSIVE_LOCK | if may_wait { 0 } else { LOCKFILE_FAIL_IMMEDIATELY };
    // SAFETY: the file is not asynchronous, so the call has finished with `place` when it returns.
    if unsafe { LockFileEx(file.as_raw_handle(), flags, 0, 1, 0, &mut place) } != 0 {
        return Ok(Some(file));
    }
    let error = io::Error::last_os_error();
    if is_among(&error, &[ERROR_LOCK_VIOLATION]) { Ok(None) } else { Err(error) }
}

fn is_among(error: &io::Error, codes: &[u32]) -> bool {
    error.raw_os_error().is_some_and(|code| codes.contains(&code.cast_unsigned()))
}
