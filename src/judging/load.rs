//! From a TARGET to a problem that is ready to be judged.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::harness::Harness;
use super::limits::LimitedProgram;
use super::time_limit;
use crate::disk::shown;
use crate::event::Events;
use crate::model::{Job, Profile};
use crate::workspace::{self, LoadedTarget, Overrides, Target};

/// For the commands that judge a problem's own cases.
pub enum LoadOutcome {
    Ready(Box<LoadedTarget>),
    /// With a message that says where they were looked for.
    NoCases(String),
}

/// Reads the problem, reports its warnings, and derives its time limit if it states none.
pub fn load_with_cases(
    harness: &Harness,
    target: &Target,
    overrides: &Overrides,
) -> Result<LoadOutcome> {
    let mut loaded = read(harness, target, overrides)?;
    let problem = &mut loaded.problem;
    if problem.cases.is_empty() {
        let places: Vec<String> = problem.storage.searched.iter().map(|path| shown(path)).collect();
        return Ok(LoadOutcome::NoCases(format!(
            "{} has no cases; searched {} for files such as NAME.in and NAME.ans{}. \
             Add a case with `judge add`, or use `judge test --cases FOLDER`",
            problem.id,
            places.join(", "),
            workspace::describe_ignored(&problem.storage.ignored_files),
        )));
    }
    if let Some(message) = &problem.scoring_error {
        bail!("{message}");
    }
    time_limit::derive(harness, problem)?;
    Ok(LoadOutcome::Ready(loaded.into()))
}

fn read(harness: &Harness, target: &Target, overrides: &Overrides) -> Result<LoadedTarget> {
    let loaded = target.load(overrides)?;
    loaded.problem.warnings.iter().for_each(|warning| harness.events.warn(warning));
    Ok(loaded)
}

/// For the commands that work on one solution.
pub struct SingleJob {
    pub harness: Harness,
    pub target: Target,
    pub overrides: Overrides,
    pub job: Arc<Job>,
}

impl SingleJob {
    pub fn load(
        name: Option<&str>,
        overrides: Overrides,
        threads: usize,
        events: &Events,
    ) -> Result<Self> {
        let target = workspace::resolve_one(name, &overrides)?;
        let harness = Harness::new(threads, events)?.in_workspace(&target.workspace);
        let mut loaded = read(&harness, &target, &overrides)?;
        time_limit::derive(&harness, &mut loaded.problem)?;
        match <[Job; 1]>::try_from(loaded.into_jobs()?) {
            Ok([job]) => Ok(Self { harness, target, overrides, job: job.into() }),
            Err(jobs) => {
                bail!("{} has several solutions; name one, such as {}", target.id, jobs[0].target)
            }
        }
    }

    /// Reports how the build went, and gives the solution unless it does not compile.
    pub fn build(&self, profile: Profile) -> Result<Option<LimitedProgram>> {
        let build = self.harness.build(&self.job, profile)?;
        self.harness.events.idle();
        let program = self.harness.report_build(&self.job, build)?;
        Ok(program.map(|program| LimitedProgram::solution(&program, self.job.problem.limits)))
    }
}
