//! The start of this binary.

use std::os::windows::io::AsRawHandle;
use std::process::ExitCode;
use std::{io, thread};

use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SEM_NOOPENFILEERRORBOX, SetErrorMode,
};

use super::stand_in::stand_in_if_asked;

/// What Linux gives a main thread, and so what the limits on nesting assume. Windows gives 1 MiB.
const MAIN_STACK: usize = 8 << 20;

/// Runs `main`, unless this process was started as a stand-in.
pub fn enter(main: fn() -> ExitCode) -> ExitCode {
    stand_in_if_asked();
    // Programs inherit this, so a crash or a missing DLL opens no dialog.
    // SAFETY: the call takes only a number.
    unsafe {
        SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX)
    };
    // A browser that inherited our stdout would keep a pipe open after we have ended.
    for stream in [io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
        // SAFETY: the call only changes a flag of the handle, and accepts a missing one.
        unsafe { SetHandleInformation(stream, HANDLE_FLAG_INHERIT, 0) };
    }
    match thread::Builder::new().stack_size(MAIN_STACK).spawn(main) {
        Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(_) => main(),
    }
}
