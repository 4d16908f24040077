//! Turning the results of system calls into Rust's.

use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, FromRawHandle, OwnedHandle};

use windows_sys::Win32::Foundation::{HANDLE, WAIT_OBJECT_0};
use windows_sys::Win32::System::Threading::WaitForSingleObject;
use windows_sys::core::BOOL;

/// For a call that returns zero if it fails.
pub fn checked(result: BOOL) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// For a call that returns null if it fails.
///
/// # Safety
///
/// Nothing else may close the handle.
pub unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    if handle.is_null() {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the caller gives it up.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

/// Waits until a process has exited or a console has input, and says whether it has.
pub fn is_signalled(object: &impl AsHandle, milliseconds: u32) -> bool {
    // SAFETY: the handle is open.
    unsafe {
        WaitForSingleObject(object.as_handle().as_raw_handle(), milliseconds) == WAIT_OBJECT_0
    }
}
