//! The start of this binary.

use std::process::ExitCode;
use std::thread;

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
    match thread::Builder::new().stack_size(MAIN_STACK).spawn(main) {
        Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(_) => main(),
    }
}
