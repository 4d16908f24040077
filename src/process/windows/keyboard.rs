//! Reading single keys from the console. They are read as events, which needs no change of its mode.

use std::io::{self, IsTerminal};
use std::os::windows::io::AsRawHandle;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use windows_sys::Win32::System::Console::{
    FlushConsoleInputBuffer, GetNumberOfConsoleInputEvents, INPUT_RECORD, KEY_EVENT,
    ReadConsoleInputW,
};

use super::calls::{checked, is_signalled};
use super::signals::{ignore_interrupts, obey_interrupts};
use crate::model::locked;

const TICK: Duration = Duration::from_millis(100);

/// Holds whether another program has the console, or the keyboard has been dropped.
pub struct Keyboard(Arc<Mutex<bool>>);

impl Keyboard {
    /// None unless stdin is a console and stdout is a terminal. `on_key` runs on another thread.
    pub fn open(on_key: impl Fn(char) + Send + 'static) -> Result<Option<Self>> {
        // Git Bash's window counts as a terminal, although it is a pipe.
        if waiting_events().is_err() || !io::stdout().is_terminal() {
            return Ok(None);
        }
        let keyboard = Self(Arc::default());
        let is_given_up = keyboard.0.clone();
        thread::Builder::new().spawn(move || read_keys(&is_given_up, on_key))?;
        Ok(Some(keyboard))
    }

    /// Runs this program with other arguments, and lends it the console until it ends.
    pub fn run_own_command(&self, arguments: &[String]) -> Result<()> {
        self.give_up();
        ignore_interrupts()?;
        let run = |program| Command::new(program).args(arguments).status();
        let status = std::env::current_exe().and_then(run);
        // The Ctrl-C that ended it may not have reached our own handler yet.
        thread::sleep(TICK);
        obey_interrupts();
        *locked(&self.0) = false;
        status.map(drop).context("cannot run that command")
    }

    /// Keys that were typed ahead are dropped, so that none of them answers a question.
    fn give_up(&self) {
        *locked(&self.0) = true;
        // SAFETY: the call takes only the handle.
        unsafe { FlushConsoleInputBuffer(io::stdin().as_raw_handle()) };
    }
}

impl Drop for Keyboard {
    fn drop(&mut self) {
        self.give_up();
    }
}

/// Returns when the console is gone.
fn read_keys(is_given_up: &Mutex<bool>, on_key: impl Fn(char)) -> io::Result<()> {
    loop {
        is_signalled(&io::stdin(), TICK.as_millis() as u32);
        let is_given_up = locked(is_given_up);
        if *is_given_up {
            drop(is_given_up);
            thread::sleep(TICK);
            continue;
        }
        // A pasted text holds letters that nobody meant as keys.
        if let keys @ ([_] | [_, _] | [_, _, _]) = typed()?.as_slice() {
            keys.iter().for_each(|&key| on_key(if key == '\r' { '\n' } else { key }));
        }
    }
}

fn waiting_events() -> io::Result<u32> {
    let mut count = 0;
    // SAFETY: the pointer is valid during the call.
    checked(unsafe { GetNumberOfConsoleInputEvents(io::stdin().as_raw_handle(), &mut count) })?;
    Ok(count)
}

/// The characters that are waiting. Other events, such as an arrow key, are dropped.
fn typed() -> io::Result<Vec<char>> {
    let mut count = waiting_events()?;
    let mut events = vec![INPUT_RECORD::default(); count as usize];
    if count > 0 {
        let console = io::stdin().as_raw_handle();
        // SAFETY: there is room for `count` events.
        checked(unsafe { ReadConsoleInputW(console, events.as_mut_ptr(), count, &mut count) })?;
    }
    let keys = events.iter().filter(|event| u32::from(event.EventType) == KEY_EVENT);
    // SAFETY: these events are keys, and the wide call gives wide characters.
    let pressed = keys.map(|key| unsafe { key.Event.KeyEvent }).filter(|key| key.bKeyDown != 0);
    let units = pressed.map(|key| unsafe { key.uChar.UnicodeChar }).filter(|&unit| unit != 0);
    Ok(char::decode_utf16(units).flatten().collect())
}
