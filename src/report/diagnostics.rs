//! What every command shows alike, in any format: its status, warnings and errors, and raw output.

use std::io::{self, IsTerminal};

use anyhow::Result;

use super::console::{self, BOLD, DIM, paint};
use super::status_line;
use crate::event::{Event, Reporter};

pub struct Diagnostics;

impl Reporter for Diagnostics {
    fn report(&mut self, event: &Event) -> Result<()> {
        match event {
            Event::Status(text) => status_line::set_text(text),
            Event::Progress { done, total } => status_line::set_progress(*done, *total),
            Event::Idle | Event::Summary { .. } | Event::WatchRestarted => status_line::remove(),
            Event::Info(text) => console::eprint_line(text),
            Event::Warning(text) => console::warn(text),
            Event::Error { message, .. } => console::error(message),
            Event::Output(bytes) => {
                status_line::remove();
                console::print_bytes(bytes)?;
            }
            Event::WatchWaiting { keys } => {
                status_line::remove();
                console::eprint_line(&waiting(keys));
            }
            Event::WatchCommand(command) => {
                status_line::remove();
                console::eprint_line(&format!("\n{}", paint(BOLD, format!("$ {command}"))));
            }
            Event::SeedChosen(seed) if io::stderr().is_terminal() => {
                console::eprint_line(&paint(
                    DIM,
                    format!("use --seed {seed} to get this input again"),
                ));
            }
            _ => {}
        }
        Ok(())
    }
}

fn waiting(keys: &[(char, &str)]) -> String {
    if keys.is_empty() {
        return paint(DIM, "waiting for a save; Ctrl-C stops");
    }
    let key =
        |(letter, name): &(char, &str)| format!("{} {}", paint(BOLD, letter), paint(DIM, name));
    let keys = Vec::from_iter(keys.iter().map(key)).join("  ");
    format!("\n{}\n{keys}", paint(DIM, "waiting for a save, or for a key:"))
}

impl Drop for Diagnostics {
    fn drop(&mut self) {
        status_line::remove();
    }
}
