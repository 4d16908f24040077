//! The time limit of a package that states none.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};

use super::{Judge, Plan, Sink};
use crate::disk;
use crate::model::{Event, Job, Problem, Solution, Time, TimeRule, Verdict};

/// What accepted solutions are given while they are measured.
const MEASURING_LIMIT: Duration = Duration::from_secs(60);

fn derive(rule: TimeRule, slowest: Duration) -> Duration {
    let steps = (slowest.as_secs_f64() * rule.multiplier / rule.resolution.as_secs_f64()).ceil();
    rule.resolution.mul_f64(steps.max(1.0))
}

impl Judge {
    /// Gives `problem` its time limit, by timing its accepted solutions once and remembering that.
    pub fn settle_time_limit(
        &self,
        problem: &mut Problem,
        threads: usize,
        sink: Sink,
    ) -> Result<()> {
        let Some(rule) = problem.time_rule.take().filter(|_| problem.unsupported.is_none()) else {
            return Ok(());
        };
        let mut measured = problem.clone();
        measured.rules.limits.time = MEASURING_LIMIT;
        let measured = Arc::new(measured);
        let accepted = problem.entries.iter().filter(|entry| entry.expectation.is_accepted());
        let sources: Vec<_> = accepted.filter_map(|entry| entry.source.clone().ok()).collect();
        let inputs = problem.cases.iter().filter_map(|case| case.input.path());
        let files: Vec<_> = sources
            .iter()
            .map(|source| source.path.as_path())
            .chain(inputs)
            .map(Into::into)
            .collect();
        let key = disk::key(["slowest", &format!("{files:?}")]);

        let job = |source| Job::new(measured.clone(), Solution::Source(source), String::new());
        let jobs: Vec<Job> = sources.into_iter().map(job).collect();
        let slowest = self.builder.remember(&key, files, || {
            sink(Event::Doing("timing the accepted submissions, to derive the time limit"))?;
            let mut slowest = None;
            self.run(&jobs, Plan::new(threads), &mut |event| match event {
                Event::Judged { result, .. } if result.ruling.verdict == Verdict::Ac => {
                    slowest = slowest.max(Some(result.execution.cpu));
                    Ok(())
                }
                Event::Progress { .. } => sink(event),
                _ => Ok(()),
            })?;
            slowest.context("no accepted submission passes a case here")
        });
        match slowest {
            Ok(slowest) => problem.rules.limits.time = derive(rule, slowest),
            Err(error) => {
                self.runners.cancel.check()?;
                let assumed = Time(problem.rules.limits.time);
                sink(Event::Warning(&format!(
                    "{} states no time limit, and {error}; assuming {assumed}, which --time-limit changes",
                    problem.id
                )))?;
            }
        }
        Ok(())
    }
}
