//! What judging tells the reporters, and what it adds up to.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Case, Evidence, Execution, Judgement, Mismatch, Problem, Solution, Verdict};

/// One solution to judge on a problem's cases.
#[derive(Clone, Debug)]
pub struct Job {
    pub problem: Arc<Problem>,
    pub solution: Solution,
    /// The TARGET that names it on the command line.
    pub target: String,
    /// Whether a time-out makes its remaining cases pointless.
    pub stops_at_timeout: bool,
}

impl Job {
    pub fn new(problem: Arc<Problem>, solution: Solution, target: String) -> Self {
        Self { problem, solution, target, stops_at_timeout: false }
    }
}

#[derive(Clone, Debug)]
pub struct CaseResult {
    pub judgement: Judgement,
    pub execution: Execution,
    /// What the run was held to, which is more than the problem's limit in a debug build.
    pub time_limit: Duration,
    pub mismatch: Option<Mismatch>,
    /// Kept for the failures that a person may be shown.
    pub evidence: Option<Box<Evidence>>,
}

impl CaseResult {
    /// Why the case was not checked, if that is not simply that it has no answer.
    pub fn doubt(&self) -> Option<&Judgement> {
        Some(&self.judgement).filter(|judgement| judgement.is_doubt())
    }
}

/// Each job's events come together and in order, however the parallel runs finish.
/// Only `Warning`, `Doing` and `Progress` come as they happen.
#[derive(Clone, Copy)]
pub enum Event<'a> {
    Warning(&'a str),
    /// A slow step has begun, such as a compilation.
    Doing(&'a str),
    Progress {
        done: usize,
        total: usize,
    },
    /// The compiler's messages, if it refused the solution.
    Built {
        job: &'a Job,
        errors: Option<&'a str>,
    },
    /// A problem cannot be judged, through no fault of the solution.
    Unjudgeable {
        problem: &'a str,
        error: &'a anyhow::Error,
    },
    Judged {
        job: &'a Job,
        case: &'a Case,
        result: &'a CaseResult,
    },
    /// Follows the last case of a job that was built.
    Finished(&'a Job),
}

/// Cases by outcome. A solution that does not compile counts as one failure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub passed: usize,
    pub failed: usize,
    /// RAN and JE.
    pub unchecked: usize,
    /// JE, and problems that could not be judged at all.
    #[serde(skip)]
    pub errors: usize,
}

impl Summary {
    /// Something was checked, and nothing went wrong.
    pub fn is_success(self) -> bool {
        self.passed > 0 && self.failed + self.errors == 0
    }

    pub fn observe(&mut self, event: Event) {
        match event {
            Event::Judged { result, .. } => self.count(result.judgement.verdict),
            Event::Built { errors: Some(_), .. } => self.count(Verdict::Ce),
            Event::Unjudgeable { .. } => self.errors += 1,
            _ => {}
        }
    }

    pub fn count(&mut self, verdict: Verdict) {
        match verdict {
            Verdict::Ac => self.passed += 1,
            Verdict::Ran | Verdict::Je => self.unchecked += 1,
            _ => self.failed += 1,
        }
        self.errors += usize::from(verdict == Verdict::Je);
    }
}
