//! What every command shows alike, in any format: its status, warnings and errors, and raw output.

use std::io::{self, IsTerminal};

use anyhow::Result;

use super::console::{self, DIM, paint};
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
            Event::WatchWaiting => {
                status_line::remove();
                console::eprint_line(&paint(DIM, "waiting for a save; Ctrl-C stops"));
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

impl Drop for Diagnostics {
    fn drop(&mut self) {
        status_line::remove();
    }
}
