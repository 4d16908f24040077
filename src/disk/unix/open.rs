//! Opening a file without the risk of waiting, or reading, forever.

use std::fs::{self, File, Metadata};
use std::io::{self, IsTerminal};
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::Path;

use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags, fcntl_setfl};

use crate::disk::shown;

/// How long the writer of a named pipe may take to start, as in `gen > pipe & judge ... pipe`.
const WRITER_DELAY: Timespec = Timespec { tv_sec: 2, tv_nsec: 0 };

/// Opens a regular file, or `/dev/null`, for reading. The error says what anything else is.
pub fn open(path: &Path) -> Result<File> {
    open_if(path, |_, _| false)
}

/// Like [`open`], but also takes a pipe or a terminal, which only the user can have meant.
pub fn open_stream(path: &Path) -> Result<File> {
    open_if(path, |file, found| {
        if found.file_type().is_fifo() {
            // A pipe that still has no writer after this reads as empty.
            _ = poll(&mut [PollFd::new(file, PollFlags::IN)], Some(&WRITER_DELAY));
        }
        found.file_type().is_fifo() || file.is_terminal()
    })
}

/// Refuses what [`open`] would, for a file that another program is going to open. One that is
/// missing is left for that program to report.
pub fn refuse_special(path: &Path) -> Result<()> {
    let checked = fs::metadata(path).map_or(Ok(()), |found| expect_regular(&found));
    checked.with_context(|| format!("cannot read {}", shown(path)))
}

pub fn is_pipe(file: &File) -> bool {
    file.metadata().is_ok_and(|found| found.file_type().is_fifo())
}

fn open_if(path: &Path, is_allowed: impl Fn(&File, &Metadata) -> bool) -> Result<File> {
    let attempt = || {
        let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::NOCTTY | OFlags::CLOEXEC;
        let file = match rustix::fs::open(path, flags, Mode::empty()) {
            Ok(file) => File::from(file),
            Err(error) => {
                fs::metadata(path).map_or(Ok(()), |found| expect_regular(&found))?;
                return Err(error.into());
            }
        };
        let found = file.metadata()?;
        if !is_allowed(&file, &found) {
            expect_regular(&found)?;
        }
        // Only the opening must not wait: a read has to.
        fcntl_setfl(&file, OFlags::empty())?;
        io::Result::Ok(file)
    };
    attempt().with_context(|| format!("cannot read {}", shown(path)))
}

fn expect_regular(found: &Metadata) -> io::Result<()> {
    let is_null = || fs::metadata("/dev/null").is_ok_and(|null| null.rdev() == found.rdev());
    let what = match found.file_type() {
        kind if kind.is_file() || (kind.is_char_device() && is_null()) => return Ok(()),
        kind if kind.is_dir() => "a folder",
        kind if kind.is_fifo() => "a pipe",
        kind if kind.is_socket() => "a socket",
        _ => "a device",
    };
    Err(io::Error::other(format!("it is {what}; replace it with a regular file")))
}
