//! Private copies of cases. A program is only ever given one of these, so whatever it does to its
//! files, the user's stay whole and the next program sees them unchanged.
//!
//! Copying a large case can take longer than solving it, so that copy waits in the cache for the
//! next run. It is moved out while it is in use, and moved back only if nothing has changed it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use anyhow::Result;

use super::{Cache, CacheFolder, Stamp, key, os};
use crate::model::{Bytes, Data};

/// Up to this size, a new copy for each run takes a few milliseconds at most.
pub const LARGE: Bytes = Bytes::mib(16);

/// Lasts until this is dropped.
pub struct PrivateCopy {
    path: PathBuf,
    /// Its place in the cache, and how it was before the program had it.
    reusable: Option<(PathBuf, Stamp)>,
}

impl PrivateCopy {
    /// `path` is in the cache.
    pub fn new(data: &Data, path: PathBuf, cache: &Cache) -> Result<Self> {
        let entry = CopyEntry::of(data, cache);
        let is_reused = entry.as_ref().is_some_and(|entry| entry.take(&path));
        if !is_reused {
            data.copy_to(&path)?;
        }
        let reusable = entry.and_then(|entry| {
            if !is_reused {
                cache.has_room_for_copy(entry.stamp.size().0).then_some(())?;
                // Any write replaces this time, however coarse the file system's clock is.
                os::set_modified(&path, UNIX_EPOCH).ok()?;
                entry.prepare(cache)?;
            }
            Some((entry.file(COPY), Stamp::of(&path)?))
        });
        Ok(Self { path, reusable })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for PrivateCopy {
    fn drop(&mut self) {
        match &self.reusable {
            Some((home, stamp))
                if is_unwritten(&self.path) && Stamp::of(&self.path).as_ref() == Some(stamp) =>
            {
                _ = fs::rename(&self.path, home).or_else(|_| fs::remove_file(&self.path));
            }
            _ => _ = fs::remove_file(&self.path),
        }
    }
}

fn is_unwritten(copy: &Path) -> bool {
    copy.symlink_metadata().and_then(|copy| copy.modified()).is_ok_and(|time| time == UNIX_EPOCH)
}

const COPY: &str = "copy";
/// An empty file, which says that the case has no byte-order mark and no carriage return.
const CLEAN: &str = "clean";

/// What the cache holds for a large file as it is now.
pub(super) struct CopyEntry {
    original: PathBuf,
    stamp: Stamp,
    folder: PathBuf,
}

impl CopyEntry {
    pub(super) fn of(data: &Data, cache: &Cache) -> Option<Self> {
        let Data::File(original) = data else { return None };
        let stamp =
            Stamp::of(original).filter(|stamp| stamp.size() > LARGE && stamp.is_settled())?;
        let folder =
            cache.path(CacheFolder::Copies, &key([original.as_os_str().as_encoded_bytes()]));
        Some(Self { original: original.clone(), stamp, folder })
    }

    pub(super) fn is_clean(&self) -> bool {
        self.file(CLEAN).exists()
    }

    pub(super) fn mark_clean(&self, cache: &Cache) {
        _ = self.prepare(cache).map(|()| File::create(self.file(CLEAN)));
    }

    fn file(&self, kind: &str) -> PathBuf {
        self.folder.join(key([format!("{:?}", self.stamp)])).with_extension(kind)
    }

    /// Moves the copy to `path`, if there is a whole one.
    fn take(&self, path: &Path) -> bool {
        fs::rename(self.file(COPY), path).is_ok()
            && is_unwritten(path)
            && path.metadata().is_ok_and(|copy| copy.len() == self.stamp.size().0)
    }

    /// Makes the folder, without what it held for older versions. Nothing if the original was saved
    /// while it was being read.
    fn prepare(&self, cache: &Cache) -> Option<()> {
        Stamp::of(&self.original).filter(|now| *now == self.stamp)?;
        cache.folder(CacheFolder::Copies).ok()?;
        fs::create_dir_all(&self.folder).ok()?;
        for file in fs::read_dir(&self.folder).ok()?.flatten().map(|entry| entry.path()) {
            if file.with_extension(COPY) != self.file(COPY) {
                _ = fs::remove_file(file);
            }
        }
        Some(())
    }
}
