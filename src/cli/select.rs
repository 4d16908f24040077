//! From TARGETs to things that can be judged.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::flags::JobsFlag;
use crate::disk::shown;
use crate::judging::Harness;
use crate::model::{Job, Problem};
use crate::report::console::{self, Progress};
use crate::workspace::{self, Overrides, Target, Workspace, passed_over};

/// For the commands that work on one solution.
pub struct Single {
    pub workspace: Arc<Workspace>,
    pub harness: Harness,
    pub job: Job,
}

impl Single {
    /// With its time limit settled, and the problem's warnings printed.
    pub fn select(name: Option<&str>, overrides: &Overrides) -> Result<Self> {
        let target = one_target(name, overrides)?;
        let harness = Harness::new(target.workspace.cache_limit)?;
        let mut subject = target.load(overrides)?;
        subject.problem.warnings.iter().for_each(|warning| console::warn(warning));
        let progress = Progress::default();
        let threads = JobsFlag::default().threads();
        harness.settle_time_limit(&mut subject.problem, threads, &mut progress.sink())?;
        match <[Job; 1]>::try_from(subject.into_jobs()?) {
            Ok([job]) => Ok(Self { workspace: target.workspace, harness, job }),
            Err(jobs) => {
                bail!("{} has several solutions; name one, such as {}", target.id, jobs[0].target)
            }
        }
    }
}

pub fn one_target(name: Option<&str>, overrides: &Overrides) -> Result<Target> {
    let names = Vec::from_iter(name.map(String::from));
    match <[Target; 1]>::try_from(workspace::resolve(&names, overrides)?) {
        Ok([target]) => Ok(target),
        Err(targets) => {
            bail!("that is {} problems; name one, such as {}", targets.len(), targets[0].id)
        }
    }
}

pub fn no_cases(problem: &Problem) -> anyhow::Error {
    let places: Vec<String> = problem.searched.iter().map(|path| shown(path)).collect();
    anyhow::anyhow!(
        "{} has no cases; searched {} for NAME.in with NAME.ans and the like{}. \
         Add one with `judge add`, or point --cases at their folder",
        problem.id,
        places.join(", "),
        passed_over(&problem.passed_over),
    )
}
