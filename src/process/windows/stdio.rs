//! What the harness's own stdin, stdout and stderr are connected to.

use std::ffi::OsString;
use std::io;
use std::os::windows::io::AsRawHandle;

use windows_sys::Win32::Storage::FileSystem::{FILE_TYPE_DISK, FILE_TYPE_PIPE, GetFileType};

/// What the user types to end a text that is pasted.
pub const END_OF_INPUT: &str = "Ctrl-Z, Enter";

pub fn is_stdin_a_file() -> bool {
    // SAFETY: the call only looks at the handle, and accepts a missing one.
    unsafe { GetFileType(io::stdin().as_raw_handle()) == FILE_TYPE_DISK }
}

pub fn is_stdout_a_pipe() -> bool {
    // SAFETY: as above.
    unsafe { GetFileType(io::stdout().as_raw_handle()) == FILE_TYPE_PIPE }
}

/// A program cannot open its streams again by name.
pub fn paths() -> Vec<OsString> {
    Vec::new()
}
