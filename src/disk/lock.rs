//! Keeping other harnesses out of a folder while this one works in it.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use super::os;

/// Lasts until it is dropped, or the process ends in any way. Each method makes the folder first.
pub struct FolderLock {
    _held: Option<File>,
}

impl FolderLock {
    /// Waits until nobody else holds it.
    pub fn acquire(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        Ok(Self { _held: os::lock_folder(folder, true)? })
    }

    /// Like [`Self::acquire`], but goes on without the lock on a file system that cannot lock a
    /// folder, such as some network file systems.
    pub fn acquire_if_supported(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        Ok(Self { _held: os::lock_folder(folder, true).unwrap_or_default() })
    }

    /// Nothing if somebody else holds it.
    pub fn try_acquire(folder: &Path) -> io::Result<Option<Self>> {
        fs::create_dir_all(folder)?;
        Ok(os::lock_folder(folder, false)?.map(|file| Self { _held: Some(file) }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_take_the_lock_keeps_the_next_one_out() {
        let try_acquire = |folder: &Path| Ok(FolderLock::try_acquire(folder)?.unwrap());
        for acquire in [FolderLock::acquire, FolderLock::acquire_if_supported, try_acquire] {
            let parent = tempfile::tempdir().unwrap();
            let folder = parent.path().join("not/yet/made");
            let _held = acquire(&folder).unwrap();
            assert!(FolderLock::try_acquire(&folder).unwrap().is_none());
        }
    }
}
