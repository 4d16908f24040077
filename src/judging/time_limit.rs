//! The time limit of a package that states none.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};

use super::harness::Harness;
use super::parallel::map_in_parallel;
use super::schedule::{Schedule, judge_jobs};
use crate::build::Build;
use crate::disk;
use crate::event::{Event, Events, Reporter};
use crate::model::{
    Expectation, Job, JurySolution, Problem, Profile, Requirement, Skipping, Solution, Time,
    counted,
};

/// What solutions are given while they are measured.
const MEASURING_LIMIT: Duration = Duration::from_secs(60);
const TIMING: &str = "timing the submissions, to derive the time limit";

/// Gives `problem` its time limit, by timing the solutions that must not time out.
pub fn derive(harness: &Harness, problem: &mut Problem) -> Result<()> {
    let Some(rule) = problem.time_rule.take().filter(|_| problem.unsupported.is_none()) else {
        return Ok(());
    };
    harness.events.status(TIMING);
    let slowest = slowest(harness, problem);
    harness.events.idle();
    match slowest {
        Ok(slowest) => {
            let steps = slowest.as_secs_f64() * rule.multiplier / rule.resolution.as_secs_f64();
            let derived = rule.resolution.mul_f64(steps.ceil().max(1.0));
            problem.limits.time = rule.factor.applied_to(derived);
        }
        Err(error) => {
            harness.token().check()?;
            harness.events.warn(format!(
                "{} states no time limit, and {error}; assuming {}, which --time-limit changes",
                problem.id,
                Time(problem.limits.time),
            ));
        }
    }
    Ok(())
}

/// Measured once, and again when a build, a case or what counts for the limit has changed.
fn slowest(harness: &Harness, problem: &Problem) -> Result<Duration> {
    let timed = problem.jury_solutions.iter().filter_map(|solution| timed(problem, solution));
    let (jobs, expectations): (Vec<_>, Vec<_>) = timed.unzip();
    let events = harness.events.clone();
    let harness = &harness.with_events(Events::new(progress_only(events.clone())));
    let builds = map_in_parallel(&jobs, harness.threads, |job| {
        let build = harness.build(job, Profile::Release);
        harness.token().check()?;
        Ok(if let Ok(Build::Ready(program)) = build { program.build } else { String::new() })
    })?;
    let jury = problem.kind.sources().map(|source| &*source.path);
    let files: Vec<_> = problem.case_files().chain(jury).map(Into::into).collect();
    let memory = problem.limits.memory;
    let key = disk::key(["slowest", &format!("{builds:?} {files:?} {expectations:?} {memory}")]);

    harness.builder.remember(&key, files, || {
        events.send(Event::Info(format!(
            "{}: timing {} to derive the time limit; --time-limit skips this",
            problem.id,
            counted(jobs.len(), "submission"),
        )))?;
        let mut slowest = None;
        for (job, own) in judge_jobs(harness, &jobs, Schedule::ALL_CASES)?.iter().zip(&expectations)
        {
            for result in job.cases() {
                let verdict = own.verdict_of(&result.judgement);
                let permits =
                    |it: &Requirement| it.covers(&result.case) && it.permitted.contains(&verdict);
                if own.requirements.iter().any(permits) {
                    slowest = slowest.max(Some(result.execution.cpu));
                }
            }
        }
        slowest.context("no accepted submission passes a case here")
    })
}

/// The runs are no results, so only their number is shown.
fn progress_only(events: Events) -> impl Reporter {
    move |event: &Event| {
        if let Event::Progress { done, total } = event {
            events.status(format!("{TIMING}: {done} of {total} runs"));
        }
        Ok(())
    }
}

/// A job of the cases on which a solution's time counts, and the requirements that make it count.
fn timed(problem: &Problem, solution: &JurySolution) -> Option<(Job, Expectation)> {
    let mut expectation = solution.expectation.clone();
    expectation.requirements.retain(|requirement| requirement.sets_time_limit);
    let requirements = &expectation.requirements;
    let source = solution.source.clone().ok().filter(|_| !requirements.is_empty())?;
    let mut measured = Problem { scoring: None, ..problem.clone() };
    measured.limits.time = MEASURING_LIMIT;
    measured.cases.retain(|case| requirements.iter().any(|requirement| requirement.covers(case)));
    let job = Job::new(Arc::new(measured), Solution::Source(source), String::new());
    Some((Job { skipping: Skipping::AfterTimeout, ..job }, expectation))
}
