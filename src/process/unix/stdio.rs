//! What the harness's own stdin, stdout and stderr are connected to.

use std::ffi::OsString;
use std::fs;
use std::io::{self, IsTerminal};
use std::os::unix::fs::FileTypeExt;

/// What the user types to end a text that is pasted.
pub const END_OF_INPUT: &str = "Ctrl-D";

pub fn is_stdin_a_file() -> bool {
    fs::metadata("/dev/stdin").is_ok_and(|stdin| stdin.is_file())
}

pub fn is_stdout_a_pipe() -> bool {
    fs::metadata("/dev/stdout").is_ok_and(|stdout| stdout.file_type().is_fifo())
}

/// The terminal or files that an attached program can already write to, and may open again by name.
pub fn paths() -> Vec<OsString> {
    let mut names = vec!["/dev/stdout", "/dev/stderr"];
    if io::stdin().is_terminal() {
        names.insert(0, "/dev/stdin");
    }
    names.iter().filter_map(|name| Some(fs::canonicalize(name).ok()?.into())).collect()
}
