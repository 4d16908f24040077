//! Delays Ctrl-C and similar signals, so that a failure which has been found is still saved and shown.

use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::{Arc, OnceLock};
use std::thread;

use anyhow::Result;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

use crate::process::CancelToken;
use crate::process::cancel::LONGEST_CLEAN_UP;

/// While this lives, a signal only cancels the runs. It ends the process when this is dropped.
pub struct DeferredSignals(Arc<OnceLock<i32>>);

impl DeferredSignals {
    pub fn install(cancel: &CancelToken) -> Result<Self> {
        let mut signals = Signals::new([SIGINT, SIGTERM, SIGHUP])?;
        let caught = Arc::new(OnceLock::new());
        let (seen, cancel) = (caught.clone(), cancel.clone());
        thread::Builder::new().spawn(move || {
            let Some(signal) = signals.forever().next() else { return };
            _ = seen.set(signal);
            cancel.cancel();
            thread::sleep(LONGEST_CLEAN_UP);
            _ = emulate_default_handler(signal);
        })?;
        Ok(Self(caught))
    }
}

impl Drop for DeferredSignals {
    fn drop(&mut self) {
        if let Some(&signal) = self.0.get() {
            _ = emulate_default_handler(signal);
        }
    }
}

/// From now on, Ctrl-C reaches only the programs that share the terminal, such as a debugger.
pub fn ignore_interrupts() -> Result<()> {
    Ok(signal_hook::flag::register(SIGINT, Arc::default()).map(drop)?)
}

/// Keeps Ctrl-C from reaching the command.
pub fn detach(command: &mut Command) {
    command.process_group(0);
}
