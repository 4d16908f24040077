//! Asks the user on stderr, and reads the answer from stdin.

use std::io::{self, IsTerminal, Read, Write};

use super::console::{self, BOLD, NOTABLE, paint};
use crate::event::Prompt;

pub struct TerminalPrompt;

impl Prompt for TerminalPrompt {
    fn is_terminal(&self) -> bool {
        io::stdin().is_terminal()
    }

    fn confirm(&self, question: &str) -> bool {
        _ = write!(anstream::stderr(), "{} ", paint(NOTABLE, format!("{question} [y/N]")));
        let mut answer = String::new();
        _ = io::stdin().read_line(&mut answer);
        // Only a terminal ends the question's line, by showing the user's Enter.
        if !(self.is_terminal() && answer.ends_with('\n')) {
            console::eprint_line("");
        }
        ["y", "yes"].contains(&answer.trim().to_lowercase().as_str())
    }

    fn paste(&self, request: &str) -> Box<dyn Read> {
        if self.is_terminal() {
            console::eprint_line(&paint(BOLD, request));
        }
        Box::new(io::stdin())
    }
}
