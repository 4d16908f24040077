//! The pool from which runners are borrowed.

use std::sync::{Arc, Mutex};

use anyhow::Result;

use super::cancel::CancelToken;
use super::os;
use super::runner::Runner;
use crate::disk::Cache;
use crate::model::locked;

/// How many of the `wanted` jobs fit under the system's limit on open files.
pub fn most_jobs(wanted: usize) -> usize {
    /// An interactive case has two sockets and six pipes, and reads its files. Any other has room
    /// left for its forked programs, each of which needs a socket and a log.
    const PER_JOB: u64 = 20;
    const SHARED: u64 = 24;
    // An interactive case with forked programs needs up to twice as many.
    let files = os::reserve_files(SHARED + 2 * PER_JOB * wanted as u64);
    wanted.min((files.saturating_sub(SHARED) / PER_JOB).max(1) as usize)
}

/// A handle to the pool of runners, which are started when first needed and then kept.
#[derive(Clone)]
pub struct Runners {
    cache: Arc<Cache>,
    spare: Arc<Mutex<Vec<Runner>>>,
    token: CancelToken,
}

impl Runners {
    pub fn new(cache: Arc<Cache>) -> Self {
        Self { cache, spare: Arc::default(), token: CancelToken::default() }
    }

    /// The same pool, for runs that `token` cancels.
    pub fn with_token(&self, token: CancelToken) -> Self {
        Self { token, ..self.clone() }
    }

    pub fn token(&self) -> &CancelToken {
        &self.token
    }

    /// Starts a supervisor while the caller gets ready. An error comes again at the first run.
    pub fn warm_up(&self) {
        _ = self.with(|_| Ok(()));
    }

    /// Lends a runner to `work`. After an error it may be in the middle of a run, so it is
    /// dropped instead of kept, which ends that run.
    pub fn with<T>(&self, work: impl FnOnce(&mut Runner) -> Result<T>) -> Result<T> {
        let mut runner = self.take()?;
        let done = work(&mut runner)?;
        self.give_back(runner);
        Ok(done)
    }

    pub(super) fn take(&self) -> Result<Runner> {
        self.token.check()?;
        let kept = locked(&self.spare).pop();
        let mut runner = kept.map_or_else(|| Runner::spawn(&self.cache), Ok)?;
        runner.cancel = self.token.clone();
        Ok(runner)
    }

    /// Its last run must have ended.
    pub(super) fn give_back(&self, runner: Runner) {
        if runner.scratch.clear() {
            locked(&self.spare).push(runner);
        }
    }
}
