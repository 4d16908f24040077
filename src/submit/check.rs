//! Builds a solution or a bundle, and runs it on the problem's cases until one fails.

use std::slice;
use std::sync::Arc;

use anyhow::Result;

use crate::build::{Build, missing_tool};
use crate::event::{Event, SubmitEvent};
use crate::judging::{Harness, Schedule, SingleJob, judge_jobs};
use crate::model::{CaseResult, Job, JobResult, Profile, Summary, Verdict};

#[derive(Clone, Copy, PartialEq)]
pub enum CheckDepth {
    Compile,
    Cases,
}

pub enum CheckResult {
    /// The result of [`CheckDepth::Compile`].
    Compiled,
    Passed {
        summary: Summary,
        /// The largest share of the time limit that a case took.
        slowest: f64,
    },
    /// Why it could not be tested.
    Untested(String),
    /// The compiler's messages.
    CompileError(String),
    Failed(Arc<CaseResult>),
}

impl CheckResult {
    /// Reports it as the result of the user's solution, even if a bundle of that was checked.
    pub fn report(&self, single: &SingleJob) -> Result<()> {
        let job = single.job.clone();
        single.harness.events.send(Event::Submit(match self {
            Self::Compiled | Self::Untested(_) => return Ok(()),
            &Self::Passed { summary, slowest } => SubmitEvent::Passed { summary, slowest },
            Self::CompileError(messages) => {
                SubmitEvent::CompileError { job, messages: messages.clone() }
            }
            Self::Failed(result) => SubmitEvent::Failed { job, result: result.clone() },
        }))
    }
}

pub fn check(harness: &Harness, job: &Job, depth: CheckDepth) -> Result<CheckResult> {
    // The builder's own status would show the bundle's path in the cache.
    harness.events.status("compiling");
    let quiet = harness.events.without(|event| matches!(event, Event::Status(_)));
    match harness.with_events(quiet).build(job, Profile::Release) {
        Ok(Build::CompileError(messages)) => Ok(CheckResult::CompileError(messages)),
        Ok(Build::Ready(_)) if depth == CheckDepth::Compile => Ok(CheckResult::Compiled),
        Ok(Build::Ready(_)) => run_cases(harness, job),
        Err(error) => match job.solution.source().and_then(missing_tool) {
            Some(missing) if depth == CheckDepth::Cases => {
                Ok(CheckResult::Untested(missing.to_string()))
            }
            _ => Err(error),
        },
    }
}

fn run_cases(harness: &Harness, job: &Job) -> Result<CheckResult> {
    let harness = harness.with_events(harness.events.without(Event::is_job_result));
    let schedule = Schedule { fail_fast: true, ..Schedule::ALL_CASES };
    let results = match judge_jobs(&harness, slice::from_ref(job), schedule)?.pop() {
        Some(JobResult::Error(message)) => return Ok(CheckResult::Untested(message)),
        Some(JobResult::CompileError(messages)) => return Ok(CheckResult::CompileError(messages)),
        Some(JobResult::Judged { cases, .. }) => cases,
        None => Vec::new(),
    };
    if let Some(failure) = results.iter().find_map(unless_passed) {
        return Ok(failure);
    }
    let summary = Summary::of(results.iter().map(|result| result.verdict()));
    if summary.passed == 0 {
        let id = &job.problem.id;
        let reason = format!("{id} has no case with an answer; add one with `judge add`");
        return Ok(CheckResult::Untested(reason));
    }
    let slowest = results.iter().map(|result| result.time_used()).fold(0.0, f64::max);
    Ok(CheckResult::Passed { summary, slowest })
}

fn unless_passed(result: &Arc<CaseResult>) -> Option<CheckResult> {
    let (case, judgement) = (&result.case.name, &result.judgement);
    Some(match judgement.verdict {
        _ if judgement.needs_fixing() => {
            CheckResult::Untested(format!("case {case} was not checked: {judgement}"))
        }
        Verdict::Ac | Verdict::Ran => return None,
        Verdict::Je => {
            CheckResult::Untested(format!("{case} cannot be judged: {}", judgement.message))
        }
        _ => CheckResult::Failed(result.clone()),
    })
}
