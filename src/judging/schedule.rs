//! Judging many jobs at once: builds first, then cases, with the results put back in order.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use anyhow::Result;

use super::harness::Harness;
use super::job_state::JobState;
use super::jury::Jury;
use super::parallel::for_each_in_parallel;
use crate::build::Build;
use crate::event::Event;
use crate::model::{CaseResult, Detail, Job, JobResult, ProblemKind, Profile, locked};
use crate::process;

#[derive(Clone, Copy)]
pub struct Schedule {
    pub profile: Profile,
    pub fail_fast: bool,
    /// In full, every case has its evidence.
    pub detail: Detail,
    /// No case starts sooner than this, though the builds do.
    pub not_before: Option<Instant>,
}

impl Schedule {
    pub const ALL_CASES: Self = Self {
        profile: Profile::Release,
        fail_fast: false,
        detail: Detail::Brief,
        not_before: None,
    };
}

/// Reports the results, and also gives them: one for each job, until `fail_fast` ends the list.
/// An error is a reporter's, or a cancellation. Whatever else goes wrong is a result.
pub fn judge_jobs(harness: &Harness, jobs: &[Job], schedule: Schedule) -> Result<Vec<JobResult>> {
    let mut results = Vec::new();
    judge_each(harness, jobs, schedule, &mut |result| results.push(result))?;
    Ok(results)
}

/// The same, but `on_result` gets each as its job ends, so that an archive need not keep them all.
pub fn judge_each(
    harness: &Harness,
    jobs: &[Job],
    schedule: Schedule,
    on_result: &mut (dyn FnMut(JobResult) + Send),
) -> Result<()> {
    let wanted = jobs.iter().map(|job| job.problem.limits.memory).max();
    if let Some(largest) = process::largest_stack().filter(|largest| Some(*largest) < wanted) {
        harness.events.warn(format!(
            "this system caps the stack at {largest}, \
             so deep recursion that a judge allows may crash here"
        ));
    }
    let builds = build_all(harness, jobs, schedule)?;
    if let Some(time) = schedule.not_before {
        std::thread::sleep(time.saturating_duration_since(Instant::now()));
        harness.token().check()?;
    }

    let jobs: Vec<Arc<Job>> = jobs.iter().cloned().map(Arc::new).collect();
    let mut steps = Vec::new();
    for (job, build) in jobs.iter().zip(&builds) {
        steps.push((job, Step::Begin(build)));
        if let JobBuild::Ready(state) = build {
            steps.extend((0..job.problem.cases.len()).map(|case| (job, Step::Case(state, case))));
            steps.push((job, Step::End(state)));
        }
    }
    let total = steps.iter().filter(|(_, step)| matches!(step, Step::Case(..))).count();
    let queue = Queue {
        harness: harness.child(),
        fail_fast: schedule.fail_fast,
        last: AtomicUsize::new(usize::MAX),
        reported: Mutex::new(Reported {
            next: 0,
            waiting: BTreeMap::new(),
            cases: Vec::new(),
            on_result,
            done: 0,
            total,
        }),
        steps,
    };
    let threads = harness.threads.min(total);
    let outcome = for_each_in_parallel(queue.steps.len(), threads, |index| queue.take(index));
    harness.events.idle();
    outcome
}

enum JobBuild<'a> {
    Ready(Box<JobState<'a>>),
    CompileError(String),
    Error(String),
}

fn build_all<'a>(
    harness: &Harness,
    jobs: &'a [Job],
    Schedule { profile, detail, .. }: Schedule,
) -> Result<Vec<JobBuild<'a>>> {
    let solutions: Vec<OnceLock<_>> = jobs.iter().map(|_| OnceLock::new()).collect();
    let juries: Vec<OnceLock<_>> = jobs.iter().map(|_| OnceLock::new()).collect();
    // With an objective, the speed of the build decides the score.
    let profile_of = |job: &Job| match (profile, job.problem.options.objective) {
        (Profile::Incremental, Some(_)) => Profile::Release,
        _ => profile,
    };
    let solution = |job: usize| {
        solutions[job].get_or_init(|| harness.build(&jobs[job], profile_of(&jobs[job])))
    };
    let jury = |job: usize| {
        juries[job].get_or_init(|| Jury::build_for_scoring(harness, &jobs[job].problem))
    };
    // A jury with no program of its own is ready at once, and is not worth a thread.
    let has_program = |job: &usize| !matches!(jobs[*job].problem.kind, ProblemKind::Batch);
    let slow_juries: Vec<usize> = (0..jobs.len()).filter(has_program).collect();
    for_each_in_parallel(jobs.len() + slow_juries.len(), harness.threads, |index| {
        match index.checked_sub(jobs.len()) {
            None => _ = solution(index),
            Some(index) => _ = jury(slow_juries[index]),
        }
        Ok(harness.token().check()?)
    })?;
    let build = |(index, job)| match (jury(index), solution(index)) {
        (Err(error), _) | (_, Err(error)) => JobBuild::Error(format!("{error:#}")),
        (_, Ok(Build::CompileError(messages))) => JobBuild::CompileError(messages.clone()),
        (Ok(jury), Ok(Build::Ready(program))) => JobBuild::Ready(
            JobState::new(job, jury.clone(), program.clone(), profile_of(job), detail).into(),
        ),
    };
    Ok(jobs.iter().enumerate().map(build).collect())
}

enum Step<'a> {
    Begin(&'a JobBuild<'a>),
    Case(&'a JobState<'a>, usize),
    End(&'a JobState<'a>),
}

/// Threads take the steps in order, and finish them in any order.
struct Queue<'a> {
    /// Its token ends the cases that come after the last step.
    harness: Harness,
    steps: Vec<(&'a Arc<Job>, Step<'a>)>,
    fail_fast: bool,
    /// The last step that matters, once `fail_fast` has seen a failure.
    last: AtomicUsize,
    reported: Mutex<Reported<'a>>,
}

struct Reported<'a> {
    /// The first step that has not been reported.
    next: usize,
    /// Steps that are done, and wait for an earlier one.
    waiting: BTreeMap<usize, Option<CaseResult>>,
    /// Of the job that is being reported.
    cases: Vec<Arc<CaseResult>>,
    on_result: &'a mut (dyn FnMut(JobResult) + Send),
    /// Of the cases.
    done: usize,
    total: usize,
}

impl Queue<'_> {
    fn take(&self, index: usize) -> Result<()> {
        let is_unneeded = || index > self.last.load(SeqCst);
        if is_unneeded() {
            return Ok(());
        }
        let (result, has_failed) = match self.steps[index].1 {
            Step::Begin(build) => (None, !matches!(build, JobBuild::Ready(_))),
            Step::End(_) => (None, false),
            Step::Case(state, case) => match state.judge(&self.harness, case) {
                Err(_) if is_unneeded() => return Ok(()),
                result => {
                    let result = result?;
                    let has_failed = result.as_ref().is_some_and(|it| it.verdict().is_trouble());
                    (result, has_failed)
                }
            },
        };
        if self.fail_fast && has_failed {
            self.last.fetch_min(index, SeqCst);
        }
        self.finish(index, result)
    }

    fn finish(&self, index: usize, result: Option<CaseResult>) -> Result<()> {
        let reported = &mut *locked(&self.reported);
        if let Step::Case(..) = self.steps[index].1 {
            reported.done += 1;
        }
        reported.waiting.insert(index, result);
        while reported.next <= self.last.load(SeqCst)
            && let Some(result) = reported.waiting.remove(&reported.next)
        {
            let (job, step) = &self.steps[reported.next];
            self.report(job, step, result, reported)?;
            if reported.next == self.last.load(SeqCst) {
                if let Step::Case(state, _) = step {
                    self.report(job, &Step::End(state), None, reported)?;
                }
                self.harness.token().cancel();
            }
            reported.next += 1;
        }
        self.harness.events.send(Event::Progress { done: reported.done, total: reported.total })
    }

    fn report(
        &self,
        job: &Arc<Job>,
        step: &Step,
        result: Option<CaseResult>,
        Reported { cases, on_result, .. }: &mut Reported,
    ) -> Result<()> {
        let (events, job) = (&self.harness.events, job.clone());
        match (step, result) {
            (Step::Begin(JobBuild::Error(message)), _) => {
                on_result(JobResult::Error(message.clone()));
                events.problem_error(&job.problem.id, message)
            }
            (Step::Begin(JobBuild::CompileError(messages)), _) => {
                on_result(JobResult::CompileError(messages.clone()));
                events.send(Event::not_built(job, messages.clone()))
            }
            (Step::Begin(JobBuild::Ready(state)), _) => {
                events.send(Event::built(job, &state.program))
            }
            (Step::Case(..), None) => Ok(()),
            (Step::Case(..), Some(result)) => {
                let result = Arc::new(result);
                cases.push(result.clone());
                events.send(Event::CaseJudged { job, result })
            }
            (Step::End(state), _) => {
                let cases = std::mem::take(cases);
                let scorecard = state.scorecard(&self.harness, &cases).transpose();
                self.harness.token().check()?;
                let scorecard =
                    scorecard.map(|card| card.map(Arc::new).map_err(|it| format!("{it:#}")));
                match &scorecard {
                    Some(Ok(scorecard)) => events
                        .send(Event::Scored { job: job.clone(), scorecard: scorecard.clone() })?,
                    Some(Err(message)) => events.problem_error(&job.problem.id, message)?,
                    None => {}
                }
                on_result(JobResult::Judged { cases, scorecard });
                events.send(Event::JobFinished(job))
            }
        }
    }
}
