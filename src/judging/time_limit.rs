//! The time limit of a package that states none.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result};

use super::{Harness, Plan, Sink, in_parallel};
use crate::disk;
use crate::model::{
    Event, Job, JurySolution, Problem, Profile, Requirement, Solution, Time, TimeRule,
};

/// What solutions are given while they are measured.
const MEASURING_LIMIT: Duration = Duration::from_secs(60);

fn derive(rule: TimeRule, slowest: Duration) -> Duration {
    let steps = (slowest.as_secs_f64() * rule.multiplier / rule.resolution.as_secs_f64()).ceil();
    rule.resolution.mul_f64(steps.max(1.0))
}

impl Harness {
    /// Gives `problem` its time limit, by timing the solutions that must not time out.
    pub fn settle_time_limit(
        &self,
        problem: &mut Problem,
        threads: usize,
        sink: Sink,
    ) -> Result<()> {
        let Some(rule) = problem.time_rule.take().filter(|_| problem.unsupported.is_none()) else {
            return Ok(());
        };
        match self.slowest(problem, threads, sink) {
            Ok(slowest) => problem.rules.limits.time = derive(rule, slowest),
            Err(error) => {
                self.runners.token().check()?;
                let assumed = Time(problem.rules.limits.time);
                sink(Event::Warning(&format!(
                    "{} states no time limit, and {error}; assuming {assumed}, which --time-limit changes",
                    problem.id
                )))?;
            }
        }
        Ok(())
    }

    /// Measured once, and again when a build, a case or what counts for the limit has changed.
    fn slowest(&self, problem: &Problem, threads: usize, sink: Sink) -> Result<Duration> {
        let timed: Vec<_> =
            problem.jury_solutions.iter().filter_map(|entry| timed(problem, entry)).collect();
        let jobs: Vec<Job> = timed.iter().map(|(job, _)| job.clone()).collect();
        sink(Event::Doing("timing the submissions, to derive the time limit"))?;
        let builds: Vec<OnceLock<String>> = jobs.iter().map(|_| OnceLock::new()).collect();
        in_parallel(jobs.len(), threads, |index| {
            let built = self.build(&jobs[index], Profile::Release, &|_| {});
            _ = builds[index]
                .set(built.ok().and_then(|build| build.program()).unwrap_or_default().build);
            Ok(self.runners.token().check()?)
        })?;
        let jury = problem.checker.iter().chain(&problem.interactor).map(|source| &*source.path);
        let files: Vec<_> = problem.case_files().chain(jury).map(Into::into).collect();
        let requirements: Vec<_> = timed.iter().map(|(_, requirements)| requirements).collect();
        let memory = problem.rules.limits.memory;
        let key =
            disk::key(["slowest", &format!("{builds:?} {files:?} {requirements:?} {memory}")]);

        self.builder.remember(&key, files, || {
            let mut slowest = None;
            let mut waiting = requirements.iter();
            let mut current = None;
            self.run(&jobs, Plan::new(threads), &mut |event| {
                match event {
                    Event::Built { .. } | Event::Unjudgeable { .. } => current = waiting.next(),
                    Event::Judged { case, result, .. } => {
                        let counts = |requirement: &&Requirement| {
                            requirement.covers(case)
                                && requirement.permitted.contains(&result.judgement.verdict)
                        };
                        if current.is_some_and(|requirements| requirements.iter().any(counts)) {
                            slowest = slowest.max(Some(result.execution.cpu));
                        }
                    }
                    Event::Progress { .. } => sink(event)?,
                    _ => {}
                }
                Ok(())
            })?;
            slowest.context("no accepted submission passes a case here")
        })
    }
}

/// A job of the cases on which an entry's time counts, and the demands that make it count.
fn timed<'a>(problem: &Problem, entry: &'a JurySolution) -> Option<(Job, Vec<&'a Requirement>)> {
    let requirements: Vec<_> = entry
        .expectation
        .requirements
        .iter()
        .filter(|requirement| requirement.sets_time_limit)
        .collect();
    let source = entry.source.clone().ok().filter(|_| !requirements.is_empty())?;
    let mut measured = problem.clone();
    measured.rules.limits.time = MEASURING_LIMIT;
    measured.cases.retain(|case| requirements.iter().any(|requirement| requirement.covers(case)));
    let job = Job::new(Arc::new(measured), Solution::Source(source), String::new());
    Some((Job { stops_at_timeout: true, ..job }, requirements))
}
