//! `judge listen`: imports each problem that Competitive Companion sends.

use std::sync::mpsc::RecvTimeoutError;

use anyhow::{Context, Result, bail};

use super::companion::{PendingContests, Received, Server};
use super::importer::{ImportOutcome, Importer};
use crate::event::{Event, Events, ImportEvent};

/// With `once`, it stops after one problem or contest. Otherwise only an error ends it.
pub fn listen(
    importer: &Importer,
    port: Option<u16>,
    once: bool,
    events: &Events,
) -> Result<ImportOutcome> {
    let server = Server::start(port)?;
    for port in &server.taken {
        events.warn(format!("port {port} is taken; trying another that Companion posts to"));
    }
    let root = importer.root().into();
    events.send(Event::Import(ImportEvent::Listening { port: server.port, root }))?;

    let mut contests = PendingContests::default();
    let mut last_rejection = String::new();
    let mut outcome = ImportOutcome::AllImported;
    loop {
        match server.received.recv_timeout(PendingContests::TIMEOUT) {
            Ok(Received::Task(task, _guard)) => {
                last_rejection.clear();
                let draft = contests.add(*task);
                let failure = format!("{} is not imported", draft.id);
                match importer.import(draft).context(failure) {
                    Ok(imported) => {
                        events.send(Event::Import(ImportEvent::ProblemImported(imported)))?;
                    }
                    Err(error) => {
                        events.error(&error);
                        outcome = ImportOutcome::Incomplete;
                    }
                }
            }
            Ok(Received::Rejected(reason)) => {
                if reason != last_rejection {
                    events.warn(format!("refused a request: {reason}"));
                }
                last_rejection = reason;
                continue;
            }
            Err(RecvTimeoutError::Timeout) if contests.are_complete() => continue,
            Err(RecvTimeoutError::Timeout) => {
                for missing in contests.give_up() {
                    events.warn(missing);
                }
                outcome = ImportOutcome::Incomplete;
            }
            Err(RecvTimeoutError::Disconnected) => {
                bail!("the listener has stopped; start it again")
            }
        }
        if once && contests.are_complete() {
            return Ok(outcome);
        }
    }
}
