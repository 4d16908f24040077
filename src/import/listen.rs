//! `judge listen`: imports each problem that Competitive Companion sends.

use std::sync::mpsc::RecvTimeoutError;

use anyhow::{Context, Result, bail};

use super::companion::{PendingContests, Received, Server};
use super::importer::Importer;
use crate::event::{Event, Events, ImportEvent};

pub enum ListenOutcome {
    AllImported,
    /// A problem could not be imported, or some of a contest's problems never arrived.
    Incomplete,
}

/// With `once`, it stops after one problem or contest. Otherwise only an error ends it.
pub fn listen(
    importer: &Importer,
    port: Option<u16>,
    once: bool,
    events: &Events,
) -> Result<ListenOutcome> {
    let server = Server::start(port)?;
    for port in &server.taken {
        events.warn(format!("port {port} is taken; trying another that Companion posts to"));
    }
    let root = importer.root().into();
    events.send(Event::Import(ImportEvent::Listening { port: server.port, root }))?;

    let mut contests = PendingContests::default();
    let mut last_rejection = String::new();
    let mut outcome = ListenOutcome::AllImported;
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
                        outcome = ListenOutcome::Incomplete;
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
                outcome = ListenOutcome::Incomplete;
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
