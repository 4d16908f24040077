//! `judge list`: reading problems without judging them.

use anyhow::Result;

use crate::event::{Event, Events};
use crate::workspace::{self, Overrides};

/// Returns whether every problem could be read.
pub fn run(names: &[String], events: &Events) -> Result<bool> {
    let overrides = Overrides::default();
    let targets = workspace::resolve(names, &overrides)?;
    let mut problems = Vec::new();
    for target in &targets {
        match target.load(&overrides) {
            Ok(loaded) => problems.push(loaded.problem),
            Err(error) => events.error(&error),
        }
    }
    let is_complete = problems.len() == targets.len();
    events.send(Event::Listed(problems))?;
    Ok(is_complete)
}
