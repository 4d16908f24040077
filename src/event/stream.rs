//! Reporters, and the handle through which events reach them.

use std::sync::{Arc, Mutex};

use anyhow::Result;

use super::Event;
use crate::model::locked;

/// Gets every event of a command, one at a time, and ignores those that it does not show.
pub trait Reporter: Send + 'static {
    /// An error, such as a full disk, ends the command.
    fn report(&mut self, event: &Event) -> Result<()>;
}

impl<F: FnMut(&Event) -> Result<()> + Send + 'static> Reporter for F {
    fn report(&mut self, event: &Event) -> Result<()> {
        self(event)
    }
}

/// Threads share it, and its clones lead to the same reporters.
#[derive(Clone)]
pub struct Events(Arc<Mutex<dyn Reporter>>);

impl Events {
    pub fn new(reporter: impl Reporter) -> Self {
        Self(Arc::new(Mutex::new(reporter)))
    }

    /// A stream whose events go to this one, and then to `reporter`.
    pub fn and(&self, mut reporter: impl Reporter) -> Self {
        let first = self.clone();
        Self::new(move |event: &Event| first.forward(event).and_then(|()| reporter.report(event)))
    }

    /// A stream whose events go to this one, unless they are `unwanted`.
    pub fn without(&self, unwanted: fn(&Event) -> bool) -> Self {
        let all = self.clone();
        Self::new(move |event: &Event| if unwanted(event) { Ok(()) } else { all.forward(event) })
    }

    pub fn send(&self, event: Event) -> Result<()> {
        self.forward(&event)
    }

    pub fn notes(&self, notes: impl IntoIterator<Item = String>) -> Result<()> {
        notes.into_iter().try_for_each(|note| self.send(Event::Note(note)))
    }

    /// The result for a problem that could not be judged.
    pub fn problem_error(&self, problem: &str, error: impl std::fmt::Display) -> Result<()> {
        self.send(Event::Error { problem: Some(problem.into()), message: format!("{error:#}") })
    }

    fn forward(&self, event: &Event) -> Result<()> {
        locked(&self.0).report(event)
    }

    // The rest are not results, so the work goes on even if nobody can read them.

    pub fn status(&self, text: impl Into<String>) {
        _ = self.send(Event::Status(text.into()));
    }

    pub fn idle(&self) {
        _ = self.send(Event::Idle);
    }

    pub fn warn(&self, text: impl Into<String>) {
        _ = self.send(Event::Warning(text.into()));
    }

    pub fn error(&self, error: &anyhow::Error) {
        _ = self.send(Event::Error { problem: None, message: format!("{error:#}") });
    }
}
