//! Opening a file without the risk of waiting, or reading, forever.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::os::windows::io::AsRawHandle;
use std::path::Path;

use anyhow::{Context, Result};
use windows_sys::Win32::Storage::FileSystem::{FILE_TYPE_PIPE, GetFileType};

use crate::disk::shown;

/// Opens a regular file, or `NUL`, for reading. The error says what anything else is.
pub fn open(path: &Path) -> Result<File> {
    open_if(path, |file| !is_pipe(file) && !file.is_terminal())
}

/// Like [`open`], but also takes a pipe or the console, which only the user can have meant.
pub fn open_stream(path: &Path) -> Result<File> {
    open_if(path, |_| true)
}

/// Refuses what [`open`] would, for a file that another program is going to open. One that is
/// missing is left for that program to report.
pub fn refuse_special(path: &Path) -> Result<()> {
    if path.exists() && !path.is_file() { open(path).map(drop) } else { Ok(()) }
}

pub fn is_pipe(file: &File) -> bool {
    // SAFETY: the file is open.
    unsafe { GetFileType(file.as_raw_handle()) == FILE_TYPE_PIPE }
}

fn open_if(path: &Path, is_allowed: fn(&File) -> bool) -> Result<File> {
    let refusal = |what| io::Error::other(format!("it is {what}; replace it with a regular file"));
    let opened = match File::open(path) {
        Ok(file) if !is_allowed(&file) => Err(refusal("a device")),
        Err(_) if path.is_dir() => Err(refusal("a folder")),
        opened => opened,
    };
    opened.with_context(|| format!("cannot read {}", shown(path)))
}
