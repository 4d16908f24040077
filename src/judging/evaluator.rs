//! From a case to a verdict, a time and a peak of memory, for one solution. `test`, `verify`,
//! `submit`, `stress` and `bench` differ only in which cases they give it.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use anyhow::Result;

use super::harness::Harness;
use super::jury::Jury;
use super::limits::LimitedProgram;
use super::run::{JudgedRun, Run};
use super::verdict;
use crate::model::{Case, Ending, Limits, Program, Stop, Verdict};

pub struct Evaluator {
    jury: Jury,
    solution: LimitedProgram,
    has_run: AtomicBool,
}

impl Evaluator {
    pub fn new(jury: &Jury, solution: &Program, limits: Limits) -> Self {
        let solution = LimitedProgram::solution(solution, limits);
        Self { jury: jury.clone(), solution, has_run: AtomicBool::new(false) }
    }

    /// Runs the case and checks it. It is run again, alone, if the machine rather than the
    /// solution may have decided its time. An error means that nothing can be said.
    pub fn evaluate(&self, harness: &Harness, case: &Case) -> Result<JudgedRun> {
        let attempt = || self.jury.run_and_check(harness, &self.solution, case);
        let is_first_launch = !self.has_run.load(SeqCst);
        let (judged, was_alone) = harness.run_lock.shared(attempt);
        self.has_run.store(true, SeqCst);
        let judged = judged?;
        // Its time decides nothing, so the other runs need not wait for a better one.
        if self.solution.program.forking.is_some() {
            return Ok(judged);
        }

        // With an objective, a good solution stops by its own clock, just before the limit.
        let was_slowed = !was_alone
            && self.jury.problem.options.objective.is_none()
            && verdict::is_borderline(&judged.run.execution, &self.solution.limits);
        if was_slowed || (is_first_launch && may_have_been_scanned(&judged)?) {
            return harness.run_lock.alone(attempt);
        }
        Ok(judged)
    }

    /// The same solution, for cases where only the run itself matters.
    pub fn without_checker(&self) -> Self {
        let jury = self.jury.without_checker();
        Self { jury, solution: self.solution.clone(), has_run: self.has_run.load(SeqCst).into() }
    }

    /// The second half of [`Self::evaluate`].
    pub fn check(&self, harness: &Harness, run: Run) -> Result<JudgedRun> {
        self.jury.check(harness, run)
    }
}

/// Some systems inspect a new binary when it is first started, and it waits in the meantime.
fn may_have_been_scanned(judged: &JudgedRun) -> Result<bool> {
    Ok(judged.run.execution.ending == Ending::Stopped(Stop::Idle)
        && judged.verdict() == Verdict::Tle
        && judged.output().size()? == 0
        // Elsewhere, a missing flush is far likelier, and should not be waited for twice.
        && (cfg!(target_os = "macos") || judged.run.transcript.is_none()))
}
