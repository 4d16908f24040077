//! What Windows says about itself: its limits, its date, and that it has no sandbox.

use windows_sys::Win32::Foundation::SYSTEMTIME;
use windows_sys::Win32::System::SystemInformation::GetLocalTime;

use crate::model::Bytes;

/// The system has no limit of its own. A program's file says how large its stack is.
pub fn largest_stack() -> Option<Bytes> {
    None
}

/// A process may have millions of files open.
pub fn reserve_files(wanted: u64) -> u64 {
    wanted
}

pub fn check_sandbox() -> Result<(), String> {
    Err("it needs Linux, such as that of WSL".into())
}

/// Such as `2025-03-09`, in the user's time zone.
pub fn today() -> Option<String> {
    let mut now = SYSTEMTIME::default();
    // SAFETY: the pointer is valid during the call.
    unsafe { GetLocalTime(&mut now) };
    Some(format!("{}-{:02}-{:02}", now.wYear, now.wMonth, now.wDay))
}
