//! `judge listen`.

use std::sync::mpsc::RecvTimeoutError;

use anyhow::{Context, Result, bail};
use clap::Args;

use super::exit::Exit;
use super::new::LanguageFlag;
use crate::import::companion::{PendingContests, Received, Server};
use crate::report::console;
use crate::report::import::{print_listening, print_problem};

/// Receive problems and contests from the Competitive Companion browser extension
///
/// It listens on this machine only, and refuses requests from web pages. Importing a problem again
/// replaces its samples, and leaves your solution, settings and own cases alone.
#[derive(Args)]
#[command(after_help = "Examples:\n  judge listen\n  judge listen --once --lang cpp")]
pub struct Arguments {
    /// The port to try before Companion's own; 0 is any free one
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Stop after one problem or contest
    #[arg(long)]
    once: bool,
    #[command(flatten)]
    language: LanguageFlag,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let importer = self.language.importer()?;
        let server = Server::start(self.port)?;
        for port in &server.taken {
            console::warn(&format!("port {port} is taken; trying another that Companion posts to"));
        }
        print_listening(server.port, importer.root())?;

        let mut contests = PendingContests::default();
        let mut last_refusal = String::new();
        let mut exit = Exit::Passed;
        loop {
            match server.received.recv_timeout(PendingContests::TIMEOUT) {
                Ok(Received::Task(task, _receipt)) => {
                    last_refusal.clear();
                    let (draft, place) = contests.add(*task);
                    let failure = format!("{} is not imported", draft.id);
                    match importer.import(draft).context(failure) {
                        Ok(imported) => print_problem(&imported, place)?,
                        Err(error) => {
                            console::error(&format!("{error:#}"));
                            exit = Exit::CouldNotJudge;
                        }
                    }
                }
                Ok(Received::Rejected(reason)) => {
                    if reason != last_refusal {
                        console::warn(&format!("refused a request: {reason}"));
                    }
                    last_refusal = reason;
                    continue;
                }
                Err(RecvTimeoutError::Timeout) if contests.are_complete() => continue,
                Err(RecvTimeoutError::Timeout) => {
                    contests.give_up().iter().for_each(|missing| console::warn(missing));
                    exit = Exit::CouldNotJudge;
                }
                Err(RecvTimeoutError::Disconnected) => {
                    bail!("the listener has stopped; start it again")
                }
            }
            if self.once && contests.are_complete() {
                return Ok(exit);
            }
        }
    }
}
