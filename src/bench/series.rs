//! Runs of the solution on one input. Whatever else the machine does can only add to a time, so
//! the least of them counts.

use std::time::Duration;

use super::fit::Point;
use crate::judging::JudgedRun;
use crate::model::{Case, Ending, Stop, Verdict};

/// No run is added once a series has this many, or has taken this much CPU time.
pub type Patience = (usize, Duration);

pub struct Series {
    pub case: Case,
    pub size: f64,
    pub samples: Vec<Duration>,
    /// The run that failed, or else the quickest.
    pub judged: JudgedRun,
}

impl Series {
    pub fn new(case: Case, size: f64, first: JudgedRun) -> Self {
        Self { case, size, samples: vec![first.execution.cpu], judged: first }
    }

    pub fn wants_more(&self, (runs, time): Patience) -> bool {
        !self.has_failed()
            && self.samples.len() < runs
            && self.samples.iter().sum::<Duration>() < time
    }

    pub fn add(&mut self, judged: JudgedRun) {
        self.samples.push(judged.execution.cpu);
        if judged.judgement.verdict.is_trouble() || judged.execution.cpu < self.cpu() {
            self.judged = judged;
        }
    }

    pub fn cpu(&self) -> Duration {
        self.judged.execution.cpu
    }

    pub fn point(&self) -> Point {
        Point { size: self.size, cpu: self.cpu() }
    }

    pub fn has_failed(&self) -> bool {
        self.judged.judgement.verdict.is_trouble()
    }

    /// Whether it failed in a way that its speed does not explain.
    pub fn is_broken(&self) -> bool {
        let is_slow = self.judged.judgement.verdict == Verdict::Tle
            && matches!(self.judged.execution.ending, Ending::CLEAN | Ending::Stopped(Stop::Cpu));
        self.has_failed() && !is_slow
    }

    /// The first to break stays the worst. A run that was stopped has no time to compare.
    pub fn is_worse_than(&self, earlier: &Self) -> bool {
        !earlier.is_broken()
            && (self.is_broken() || self.was_stopped() || self.cpu() > earlier.cpu())
    }

    /// Whether it went so far past a limit that the harness ended it.
    pub fn was_stopped(&self) -> bool {
        matches!(self.judged.execution.ending, Ending::Stopped(_))
            && matches!(self.judged.judgement.verdict, Verdict::Tle | Verdict::Mle | Verdict::Ole)
    }
}
