//! A job that has been built, while its cases are judged in parallel.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::Result;

use super::evaluator::Evaluator;
use super::evidence::Collector;
use super::harness::Harness;
use super::jury::Jury;
use super::links::first_of_linked;
use super::run::JudgedRun;
use super::scoring::{self, Rejections};
use super::verdict;
use crate::build::Build;
use crate::model::{
    Case, CaseResult, Detail, Evidence, Execution, Job, Judgement, Profile, Program, Scorecard,
    Skipping, Verdict, locked,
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
    rejections: Rejections<'a>,
    /// By position. Linked cases have the same cell, which the first of them to run fills.
    linked: HashMap<usize, SharedCell>,
    kept: Mutex<Vec<KeptFailure>>,
}

/// It holds None after a cancellation.
type SharedCell = Arc<OnceLock<Option<SharedResult>>>;

struct SharedResult {
    result: CaseResult,
    /// Each of the cases weighs its score in its own way.
    reported: Judgement,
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
        let mut cells: HashMap<usize, SharedCell> = HashMap::new();
        // A case whose output is kept needs a run of its own.
        let firsts =
            if job.outputs.is_none() { first_of_linked(&job.problem) } else { HashMap::new() };
        let linked =
            firsts.into_iter().map(|(own, first)| (own, cells.entry(first).or_default().clone()));
        let (linked, rejections) = (linked.collect(), Rejections::new(&job.problem));
        Self {
            job,
            jury,
            program,
            profile,
            detail,
            evaluator,
            release,
            timed_out,
            rejections,
            linked,
            kept,
        }
    }

    /// None for a case that is skipped. The only error is a cancellation.
    pub fn judge(&self, harness: &Harness, position: usize) -> Result<Option<CaseResult>> {
        let case = &self.job.problem.cases[position];
        let is_skipped = match self.job.skipping {
            Skipping::None => false,
            Skipping::AfterTimeout => self.timed_out.load(SeqCst),
            Skipping::AfterRejection => !self.rejections.counts(case),
        };
        if is_skipped {
            return Ok(None);
        }
        let result = match self.linked.get(&position) {
            Some(cell) => {
                let shared = cell.get_or_init(|| self.run(harness, position));
                shared.as_ref().map(|shared| self.result_for(case, shared))
            }
            None => self.run(harness, position).map(|shared| shared.result),
        };
        let Some(mut result) = result else {
            harness.token().check()?;
            return Ok(None);
        };
        if result.verdict() == Verdict::Tle {
            let hint = &mut result.judgement.hint;
            *hint = hint.take().or_else(|| self.program.timeout_hint.clone());
            self.timed_out.store(true, SeqCst);
        }
        self.rejections.add(&result);
        Ok(Some(result))
    }

    /// None for a problem that has no scores.
    pub fn scorecard(
        &self,
        harness: &Harness,
        results: &[Arc<CaseResult>],
    ) -> Result<Option<Scorecard>> {
        scoring::scorecard(harness, &self.job.problem, self.jury.grader(), results)
    }

    /// None if it is cancelled.
    fn run(&self, harness: &Harness, position: usize) -> Option<SharedResult> {
        let case = &self.job.problem.cases[position];
        let shared = self.evaluate(harness, case).and_then(|judged| {
            if let Some(path) = self.job.output_file(case) {
                judged.output().save_at(&path)?;
            }
            let reported = judged.reported.clone();
            Ok(SharedResult { result: self.to_result(harness, judged, position)?, reported })
        });
        let judgement = match shared {
            Ok(shared) => return Some(shared),
            Err(_) if harness.token().is_cancelled() => return None,
            Err(error) => verdict::of_error(&error),
        };
        let result = CaseResult {
            case: case.clone(),
            judgement: judgement.clone(),
            execution: Execution::default(),
            time_limit: self.job.problem.limits.time,
            mismatch: None,
            evidence: None,
        };
        Some(SharedResult { result, reported: judgement })
    }

    fn result_for(
        &self,
        case: &Case,
        SharedResult { result, reported }: &SharedResult,
    ) -> CaseResult {
        let problem = &self.job.problem;
        let judgement = match problem.scale_for(case) {
            scale if scale == problem.scale_for(&result.case) => result.judgement.clone(),
            scale => verdict::weighed(reported.clone(), scale),
        };
        CaseResult { case: case.clone(), judgement, ..result.clone() }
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
