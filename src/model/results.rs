//! The result of one case, and what many results add up to.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Case, Evidence, Execution, Judgement, Mismatch, Problem, Scorecard, Verdict, share};

#[derive(Clone, Debug)]
pub struct CaseResult {
    pub case: Case,
    pub judgement: Judgement,
    pub execution: Execution,
    /// The limit of this run, which in the debug build is more than the problem's.
    pub time_limit: Duration,
    pub mismatch: Option<Mismatch>,
    /// Kept only for the results that a person may be shown in full.
    pub evidence: Option<Box<Evidence>>,
}

impl CaseResult {
    pub fn verdict(&self) -> Verdict {
        self.judgement.verdict
    }

    /// How much of the time limit it used, where 1 is all of it.
    pub fn time_used(&self) -> f64 {
        share(self.execution.cpu, self.time_limit)
    }
}

/// For each of the problem's groups, the verdicts of its cases that were run.
pub fn verdicts_by_group(problem: &Problem, results: &[Arc<CaseResult>]) -> Vec<Vec<Verdict>> {
    let by_name: HashMap<&String, Verdict> =
        results.iter().map(|result| (&result.case.name, result.verdict())).collect();
    let verdicts =
        |names: &[String]| names.iter().filter_map(|name| by_name.get(name)).copied().collect();
    problem.groups.iter().map(|group| verdicts(&group.cases)).collect()
}

pub enum JobResult {
    /// It cannot be judged, and that is not the solution's fault.
    Error(String),
    /// The compiler's messages.
    CompileError(String),
    Judged {
        /// Those that were run, in order.
        cases: Vec<Arc<CaseResult>>,
        /// For a problem with scores. The error is the jury's.
        scorecard: Option<Result<Arc<Scorecard>, String>>,
    },
}

impl JobResult {
    pub fn cases(&self) -> &[Arc<CaseResult>] {
        match self {
            Self::Judged { cases, .. } => cases,
            Self::Error(_) | Self::CompileError(_) => &[],
        }
    }
}

/// Cases by result. A solution that does not compile counts as one failure.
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
    pub fn of(verdicts: impl IntoIterator<Item = Verdict>) -> Self {
        let mut summary = Self::default();
        verdicts.into_iter().for_each(|verdict| summary.count(verdict));
        summary
    }

    /// Something was checked, and nothing went wrong.
    pub fn is_success(self) -> bool {
        self.passed > 0 && self.failed + self.errors == 0
    }

    pub fn total(self) -> usize {
        self.passed + self.failed + self.unchecked
    }

    pub fn add(&mut self, job: &JobResult) {
        match job {
            JobResult::Error(_) => self.errors += 1,
            JobResult::CompileError(_) => self.count(Verdict::Ce),
            JobResult::Judged { cases, scorecard } => {
                cases.iter().for_each(|case| self.count(case.verdict()));
                self.errors += usize::from(matches!(scorecard, Some(Err(_))));
            }
        }
    }

    pub fn count(&mut self, verdict: Verdict) {
        match verdict {
            Verdict::Ac => self.passed += 1,
            Verdict::Ran => self.unchecked += 1,
            Verdict::Je => {
                self.unchecked += 1;
                self.errors += 1;
            }
            _ => self.failed += 1,
        }
    }
}
