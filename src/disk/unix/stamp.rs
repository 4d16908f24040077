//! Telling whether a file has changed without reading it.

use std::fs::{self, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use crate::model::Bytes;

/// Inode, size, and time of the last change, which unlike the modification time cannot be set.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamp(u64, u64, i64, i64);

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        fs::metadata(path).ok().map(Self::new)
    }

    fn new(file: Metadata) -> Self {
        Self(file.ino(), file.len(), file.ctime(), file.ctime_nsec())
    }

    pub fn size(&self) -> Bytes {
        Bytes(self.1)
    }

    pub fn changed(&self) -> SystemTime {
        UNIX_EPOCH + Duration::new(self.2.max(0) as u64, self.3 as u32)
    }

    /// Whether the file system's clock has moved on since. Some count in steps of two seconds.
    pub fn is_settled(&self) -> bool {
        let step = Duration::from_millis(if self.3 == 0 { 2000 } else { 20 });
        self.changed().elapsed().is_ok_and(|elapsed| elapsed > step)
    }
}

/// When something else may last have been put at `path`, which is not followed if it is a link. A
/// new file in a folder sets both of its times, and moving the folder sets only one.
pub fn replaced_at(path: &Path) -> Option<SystemTime> {
    let found = fs::symlink_metadata(path).ok()?;
    let was_moved = (found.mtime(), found.mtime_nsec()) != (found.ctime(), found.ctime_nsec());
    (!found.is_dir() || was_moved).then(|| Stamp::new(found).changed())
}
