//! Reading single keys from the terminal, and leaving the terminal as it was found.

use std::io::{self, IsTerminal};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::process::getpgrp;
use rustix::termios::{
    self, LocalModes, OptionalActions, QueueSelector, SpecialCodeIndex, Termios,
};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

use super::native;
use super::pipes::{Interest, wait_for};
use crate::model::locked;

/// How soon it notices that the shell has put it back in the foreground.
const TICK: Duration = Duration::from_millis(100);
const ESCAPE: u8 = 0x1b;

/// The terminal is restored when this is dropped, and before a signal ends or stops the process.
pub struct Keyboard(Arc<Mutex<Terminal>>);

#[derive(Default)]
struct Terminal {
    /// Its usual modes, while it is in the mode for single keys.
    usual: Option<Termios>,
    /// Whether another program has it, or the keyboard has been dropped.
    is_given_up: bool,
}

impl Terminal {
    /// Says whether keys can be read now. In the background, that would stop the process.
    fn take(&mut self) -> io::Result<bool> {
        let stdin = io::stdin();
        if self.is_given_up || termios::tcgetpgrp(&stdin).is_ok_and(|group| group != getpgrp()) {
            return Ok(false);
        }
        if self.usual.is_none() {
            let usual = termios::tcgetattr(&stdin)?;
            let mut modes = usual.clone();
            modes.local_modes.remove(LocalModes::ICANON | LocalModes::ECHO);
            modes.special_codes[SpecialCodeIndex::VMIN] = 1;
            modes.special_codes[SpecialCodeIndex::VTIME] = 0;
            termios::tcsetattr(&stdin, OptionalActions::Now, &modes)?;
            self.usual = Some(usual);
        }
        Ok(true)
    }

    /// Keys that were typed ahead are dropped, so that none of them answers a question.
    fn restore(&mut self) {
        if let Some(usual) = self.usual.take() {
            _ = termios::tcflush(io::stdin(), QueueSelector::IFlush);
            _ = termios::tcsetattr(io::stdin(), OptionalActions::Now, &usual);
        }
    }
}

impl Keyboard {
    /// None unless both stdin and stdout are a terminal. `on_key` runs on another thread.
    pub fn open(on_key: impl Fn(char) + Send + 'static) -> Result<Option<Self>> {
        if !(io::stdin().is_terminal() && io::stdout().is_terminal()) {
            return Ok(None);
        }
        let keyboard = Self(Arc::default());
        let signals = Signals::new([SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP])?;
        let [for_signals, for_panics, for_keys] = [(); 3].map(|()| keyboard.0.clone());
        thread::Builder::new().spawn(move || obey(signals, &for_signals))?;
        let report_panic = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            _ = for_panics.try_lock().map(|mut terminal| terminal.restore());
            report_panic(panic);
        }));
        locked(&keyboard.0).take().context("cannot read keys from the terminal")?;
        thread::Builder::new().spawn(move || read_keys(&for_keys, on_key))?;
        Ok(Some(keyboard))
    }

    /// Runs this program with other arguments, and lends it the terminal until it ends.
    pub fn run_own_command(&self, arguments: &[String]) -> Result<()> {
        self.give_up();
        let run = |program| Command::new(program).arg0("judge").args(arguments).status();
        let status = native::own_executable().and_then(run);
        // The Ctrl-C that ended it may not have reached our own thread yet.
        thread::sleep(TICK);
        let mut terminal = locked(&self.0);
        terminal.is_given_up = false;
        terminal.take().and(status).map(drop).context("cannot run that command")
    }

    fn give_up(&self) {
        let mut terminal = locked(&self.0);
        terminal.is_given_up = true;
        terminal.restore();
    }
}

impl Drop for Keyboard {
    fn drop(&mut self) {
        self.give_up();
    }
}

fn obey(mut signals: Signals, terminal: &Mutex<Terminal>) {
    for signal in signals.forever() {
        // The lock is held until the process goes on, so that nothing takes the terminal again.
        let mut terminal = locked(terminal);
        if !(terminal.is_given_up && signal == SIGINT) {
            terminal.restore();
            _ = emulate_default_handler(signal);
        }
    }
}

/// Returns when the terminal is gone.
fn read_keys(terminal: &Mutex<Terminal>, on_key: impl Fn(char)) -> io::Result<()> {
    let stdin = io::stdin();
    let has_key = |time| wait_for([Some(Interest::read(&stdin))], time).map(|[is_ready]| is_ready);
    loop {
        has_key(TICK)?;
        let mut terminal = locked(terminal);
        if !terminal.take()? {
            drop(terminal);
            thread::sleep(TICK);
        } else if has_key(Duration::ZERO)? {
            let mut typed = [0; 64];
            match rustix::io::read(&stdin, &mut typed)? {
                0 => return Ok(()),
                // An arrow key and a pasted text hold letters that nobody meant as keys.
                length if length > 3 || typed[..length].contains(&ESCAPE) => {}
                length => typed[..length].iter().for_each(|&key| on_key(key.into())),
            }
        }
    }
}
