//! Runs of the solution on one input. Whatever else the machine does can only add to a time, so
//! the least of them counts.

use std::time::Duration;

use crate::event::{Point, Timing};
use crate::judging::JudgedRun;
use crate::model::{Case, Ending, InputRecipe, Stop, Verdict};

/// A size or a time has to be this many times another to count as different.
pub const CLEARLY_MORE: f64 = 1.3;

/// No run is added once a series has this many, or has taken this much CPU time.
#[derive(Clone, Copy)]
pub struct Repeats {
    pub runs: usize,
    pub cpu: Duration,
}

pub struct Series {
    /// None for an input that a search has edited.
    pub recipe: Option<InputRecipe>,
    pub case: Case,
    pub size: f64,
    pub samples: Vec<Duration>,
    /// The run that failed, or else the quickest.
    pub judged: JudgedRun,
}

impl Series {
    pub fn new(recipe: Option<InputRecipe>, case: Case, size: f64, first: JudgedRun) -> Self {
        Self { recipe, case, size, samples: vec![first.run.execution.cpu], judged: first }
    }

    pub fn wants_more(&self, repeats: Repeats) -> bool {
        !self.has_failed()
            && self.samples.len() < repeats.runs
            && self.samples.iter().sum::<Duration>() < repeats.cpu
    }

    pub fn add(&mut self, judged: JudgedRun) {
        self.samples.push(judged.run.execution.cpu);
        if judged.verdict().is_trouble() || judged.run.execution.cpu < self.cpu() {
            self.judged = judged;
        }
    }

    pub fn cpu(&self) -> Duration {
        self.judged.run.execution.cpu
    }

    pub fn point(&self) -> Point {
        Point { size: self.size, cpu: self.cpu() }
    }

    pub fn timing(&self) -> Timing {
        let (judgement, execution) = (self.judged.judgement.clone(), self.judged.run.execution);
        Timing { name: self.case.name.clone(), size: self.size, judgement, execution, file: None }
    }

    /// How many times its input can be halved.
    pub fn most_halvings(&self) -> u32 {
        (self.size as u128).max(1).ilog2()
    }

    pub fn has_failed(&self) -> bool {
        self.judged.verdict().is_trouble()
    }

    /// Whether it failed in a way that its speed does not explain.
    pub fn is_broken(&self) -> bool {
        let is_slow = self.judged.verdict() == Verdict::Tle
            && matches!(
                self.judged.run.execution.ending,
                Ending::CLEAN | Ending::Stopped(Stop::Cpu)
            );
        self.has_failed() && !is_slow
    }

    /// The first to break stays the worst. A run that was stopped has no time to compare.
    pub fn is_worse_than(&self, earlier: &Self) -> bool {
        !earlier.is_broken()
            && (self.is_broken()
                || self.was_stopped()
                || (self.has_failed(), self.cpu()) > (earlier.has_failed(), earlier.cpu()))
    }

    /// Whether it went so far past a limit that the harness ended it.
    pub fn was_stopped(&self) -> bool {
        matches!(self.judged.run.execution.ending, Ending::Stopped(_))
            && matches!(self.judged.verdict(), Verdict::Tle | Verdict::Mle | Verdict::Ole)
    }
}
