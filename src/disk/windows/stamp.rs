//! Telling whether a file has changed without reading it.

use std::fs::{File, Metadata};
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::AsRawHandle;
use std::path::Path;
use std::ptr;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_BASIC_INFO, FILE_FLAG_BACKUP_SEMANTICS, FILE_FLAG_OPEN_REPARSE_POINT,
    FILE_READ_ATTRIBUTES, FileBasicInfo, GetFileInformationByHandleEx,
};

use crate::model::Bytes;

/// Times count steps of 100 ns from the year 1601.
const STEPS_UNTIL_1970: i64 = 116_444_736_000_000_000;
/// The clock of a file system moves about every 16 ms.
const CLOCK_STEP: Duration = Duration::from_millis(50);

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    size: u64,
    created: i64,
    written: i64,
    /// Unlike `written`, it also moves when a program sets the other times. FAT does not have it.
    changed: i64,
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        Self::read(path, 0).map(|(stamp, _)| stamp)
    }

    fn read(path: &Path, flags: u32) -> Option<(Self, Metadata)> {
        let mut options = File::options();
        options.access_mode(FILE_READ_ATTRIBUTES).custom_flags(FILE_FLAG_BACKUP_SEMANTICS | flags);
        let file = options.open(path).ok()?;
        let mut times = FILE_BASIC_INFO::default();
        let (size, start) = (size_of_val(&times) as u32, ptr::from_mut(&mut times).cast());
        // SAFETY: the call writes `size` bytes at most. If it fails, the times stay unknown.
        unsafe { GetFileInformationByHandleEx(file.as_raw_handle(), FileBasicInfo, start, size) };
        let found = file.metadata().ok()?;
        let FILE_BASIC_INFO { CreationTime, LastWriteTime, ChangeTime, .. } = times;
        let (created, written, changed) = (CreationTime, LastWriteTime, ChangeTime);
        Some((Self { size: found.len(), created, written, changed }, found))
    }

    pub fn size(&self) -> Bytes {
        Bytes(self.size)
    }

    pub fn changed(&self) -> SystemTime {
        let time = if self.changed > 0 { self.changed } else { self.written };
        let steps = time.saturating_sub(STEPS_UNTIL_1970).max(0).unsigned_abs();
        UNIX_EPOCH + Duration::from_nanos(steps.saturating_mul(100))
    }

    /// Whether any later change would give another stamp.
    pub fn is_settled(&self) -> bool {
        self.changed > 0 && self.changed().elapsed().is_ok_and(|elapsed| elapsed > CLOCK_STEP)
    }
}

/// When something else may last have been put at `path`, which is not followed if it is a link. A
/// new file in a folder sets both of its times, and moving the folder sets only one.
pub fn replaced_at(path: &Path) -> Option<SystemTime> {
    let (stamp, found) = Stamp::read(path, FILE_FLAG_OPEN_REPARSE_POINT)?;
    (!found.is_dir() || stamp.changed > stamp.written).then(|| stamp.changed())
}
