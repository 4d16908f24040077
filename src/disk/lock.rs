//! Keeping other harnesses out of a folder while this one works in it.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;

/// Lasts until it is dropped, or the process ends in any way. Each method makes the folder first.
pub struct FolderLock(File);

impl FolderLock {
    /// Waits until nobody else holds it.
    pub fn acquire(folder: &Path) -> io::Result<Self> {
        let lock = Self::open(folder)?;
        lock.0.lock()?;
        Ok(lock)
    }

    /// Like [`Self::acquire`], but goes on without the lock on a file system that cannot lock a
    /// folder, such as some network file systems.
    pub fn acquire_if_supported(folder: &Path) -> io::Result<Self> {
        let lock = Self::open(folder)?;
        _ = lock.0.lock();
        Ok(lock)
    }

    /// Nothing if somebody else holds it.
    pub fn try_acquire(folder: &Path) -> io::Result<Option<Self>> {
        let lock = Self::open(folder)?;
        match lock.0.try_lock() {
            Ok(()) => Ok(Some(lock)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    fn open(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        File::open(folder).map(Self)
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
