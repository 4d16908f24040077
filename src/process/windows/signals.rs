//! What Ctrl-C does: it ends the harness, unless that is delayed or ignored here.

use std::io;
use std::os::windows::process::CommandExt;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Mutex, Once};
use std::thread;

use anyhow::Result;
use windows_sys::Win32::Foundation::STATUS_CONTROL_C_EXIT;
use windows_sys::Win32::System::Console::{CTRL_C_EVENT, SetConsoleCtrlHandler};
use windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;
use windows_sys::core::BOOL;

use super::calls::checked;
use crate::model::locked;
use crate::process::CancelToken;
use crate::process::cancel::LONGEST_CLEAN_UP;

static IS_IGNORED: AtomicBool = AtomicBool::new(false);
static IS_CAUGHT: AtomicBool = AtomicBool::new(false);
static TO_CANCEL: Mutex<Option<CancelToken>> = Mutex::new(None);

/// While this lives, Ctrl-C only cancels the runs. It ends the process when this is dropped.
pub struct DeferredSignals(());

impl DeferredSignals {
    pub fn install(cancel: &CancelToken) -> Result<Self> {
        *locked(&TO_CANCEL) = Some(cancel.clone());
        Ok(add_handler().map(Self)?)
    }
}

impl Drop for DeferredSignals {
    fn drop(&mut self) {
        *locked(&TO_CANCEL) = None;
        if IS_CAUGHT.load(SeqCst) {
            std::process::exit(STATUS_CONTROL_C_EXIT);
        }
    }
}

/// From now on, Ctrl-C reaches only the programs that share the console, such as a debugger.
pub fn ignore_interrupts() -> Result<()> {
    IS_IGNORED.store(true, SeqCst);
    Ok(add_handler()?)
}

pub fn obey_interrupts() {
    IS_IGNORED.store(false, SeqCst);
}

/// Keeps Ctrl-C from reaching the command.
pub fn detach(command: &mut Command) {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP);
}

fn add_handler() -> io::Result<()> {
    static ADDED: Once = Once::new();
    let mut added = Ok(());
    // SAFETY: the handler is a plain function, which lives as long as the process.
    ADDED.call_once(|| added = checked(unsafe { SetConsoleCtrlHandler(Some(on_event), 1) }));
    added
}

/// It runs on a thread of its own. The process ends if it returns false.
extern "system" fn on_event(event: u32) -> BOOL {
    if event == CTRL_C_EVENT && IS_IGNORED.load(SeqCst) {
        return true.into();
    }
    let cancel = locked(&TO_CANCEL).clone();
    if let Some(cancel) = cancel {
        IS_CAUGHT.store(true, SeqCst);
        cancel.cancel();
        thread::sleep(LONGEST_CLEAN_UP);
    }
    false.into()
}
