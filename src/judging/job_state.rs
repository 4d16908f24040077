//! A job that has been built, while its cases are judged in parallel.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Mutex, OnceLock};

use anyhow::Result;

use super::evaluator::{Evaluator, Jury};
use super::evidence::Collector;
use super::harness::Harness;
use super::run::JudgedRun;
use super::verdict;
use crate::build::Build;
use crate::model::{
    Case, CaseResult, Detail, Evidence, Execution, Job, Profile, Program, Verdict, locked,
};

/// With no more cases than this, an output that has no answer is worth showing.
const FEW_CASES: usize = 3;

pub struct JobState<'a> {
    job: &'a Job,
    jury: Jury,
    pub program: Program,
    profile: Profile,
    detail: Detail,
    evaluator: Evaluator,
    /// It is built when an incremental build comes near a limit. None if the two are the same.
    release: OnceLock<Option<Evaluator>>,
    timed_out: AtomicBool,
    kept: Mutex<Vec<KeptFailure>>,
}

/// A failure whose evidence was kept.
struct KeptFailure {
    position: usize,
    verdict: Verdict,
    input_size: u64,
}

impl<'a> JobState<'a> {
    pub fn new(
        job: &'a Job,
        jury: Jury,
        program: Program,
        profile: Profile,
        detail: Detail,
    ) -> Self {
        let evaluator = Evaluator::new(&jury, &program, job.problem.limits);
        let (release, timed_out, kept) = Default::default();
        Self { job, jury, program, profile, detail, evaluator, release, timed_out, kept }
    }

    /// None for a case that is skipped after a time-out. The only error is a cancellation.
    pub fn judge(&self, harness: &Harness, position: usize) -> Result<Option<CaseResult>> {
        if self.timed_out.load(SeqCst) {
            return Ok(None);
        }
        let case = &self.job.problem.cases[position];
        let judged = self.evaluate(harness, case);
        let mut result = match judged.and_then(|judged| self.to_result(harness, judged, position)) {
            Ok(result) => result,
            Err(error) => {
                harness.token().check()?;
                CaseResult {
                    case: case.clone(),
                    judgement: verdict::of_error(&error),
                    execution: Execution::default(),
                    time_limit: self.job.problem.limits.time,
                    mismatch: None,
                    evidence: None,
                }
            }
        };
        if result.verdict() == Verdict::Tle {
            let hint = &mut result.judgement.hint;
            *hint = hint.take().or_else(|| self.program.timeout_hint.clone());
            self.timed_out.store(self.job.stops_at_timeout, SeqCst);
        }
        Ok(Some(result))
    }

    /// Near a limit, only the release build gets the verdict that a judge would give.
    fn evaluate(&self, harness: &Harness, case: &Case) -> Result<JudgedRun> {
        if let Some(Some(release)) = self.release.get() {
            return release.evaluate(harness, case);
        }
        let judged = self.evaluator.evaluate(harness, case)?;
        if self.profile == Profile::Incremental
            && verdict::is_near_a_limit(&judged.run.execution, &self.job.problem.limits)
            && let Some(release) = self.release.get_or_init(|| self.build_release(harness))
        {
            return release.evaluate(harness, case);
        }
        Ok(judged)
    }

    fn build_release(&self, harness: &Harness) -> Option<Evaluator> {
        match harness.build(self.job, Profile::Release) {
            Ok(Build::Ready(program)) if program.command != self.program.command => {
                Some(Evaluator::new(&self.jury, &program, self.job.problem.limits))
            }
            _ => None,
        }
    }

    fn to_result(
        &self,
        harness: &Harness,
        judged: JudgedRun,
        position: usize,
    ) -> Result<CaseResult> {
        let case = &self.job.problem.cases[position];
        if self.detail == Detail::Full || self.may_be_shown(&judged, position)? {
            let (owner, cache) = (&self.job.identity(), &harness.cache);
            return Collector { owner, cache, detail: self.detail }.result(judged, case);
        }
        Ok(judged.into_result(case))
    }

    /// A failure is shown in full only if it is clearer than the earlier ones with its verdict.
    fn may_be_shown(&self, judged: &JudgedRun, position: usize) -> Result<bool> {
        let verdict = match judged.verdict() {
            Verdict::Ac => return Ok(false),
            Verdict::Ran => return Ok(self.job.problem.cases.len() <= FEW_CASES),
            verdict => verdict,
        };
        let input_size = judged.run.case.input.size()?;
        let mut kept = locked(&self.kept);
        let mut earlier = kept.iter().filter(|it| it.position < position && it.verdict == verdict);
        let is_clearest = earlier.all(|it| Evidence::is_clearer(input_size, it.input_size));
        if is_clearest {
            kept.push(KeptFailure { position, verdict, input_size });
        }
        Ok(is_clearest)
    }
}
