//! The jobs of one `judge test`, and narrowing them to some of their cases.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use globset::Glob;

use super::select::no_cases;
use crate::judging::{History, Judge};
use crate::model::{Case, Job, did_you_mean, visible};
use crate::report::console::{self, Progress};
use crate::workspace::{Choices, Target};

#[derive(Default)]
pub struct Batch {
    pub jobs: Vec<Job>,
    /// By problem. A problem that cannot be read holds up no other.
    pub errors: Vec<(String, anyhow::Error)>,
}

impl Batch {
    pub fn load(
        judge: &Judge,
        targets: &[Target],
        choices: &Choices,
        threads: usize,
    ) -> Result<Self> {
        let progress = Progress::default();
        let load = |target: &Target| {
            let mut subject = target.load(choices)?;
            subject
                .problem
                .warnings
                .iter()
                .for_each(|warning| progress.above(|| console::warn(warning)));
            if subject.problem.cases.is_empty() {
                return Ok(Err(no_cases(&subject.problem)));
            }
            judge.settle_time_limit(&mut subject.problem, threads, &mut |event| {
                progress.observe(event);
                Ok(())
            })?;
            anyhow::Ok(subject.into_jobs())
        };
        let mut batch = Self::default();
        let mut unready = Vec::new();
        for target in targets {
            match load(target) {
                Ok(Ok(jobs)) => batch.jobs.extend(jobs),
                // Among many, one that has only just been started is no fault.
                Ok(Err(error)) if !target.is_named => unready.push((target.id.clone(), error)),
                Ok(Err(error)) | Err(error) => batch.errors.push((target.id.clone(), error)),
            }
            judge.runners.cancel.check()?;
        }
        drop(progress);
        if batch.jobs.is_empty() {
            batch.errors.append(&mut unready);
        }
        unready.iter().for_each(|(_, error)| console::warn(&format!("{error:#}")));
        Ok(batch)
    }

    /// Keeps the cases that have one of these names, are in such a group, or match it as a glob.
    pub fn keep_named(&mut self, patterns: &[String]) -> Result<()> {
        let names =
            || self.jobs.iter().flat_map(|job| &job.problem.cases).map(|case| case.name.as_str());
        let mut filters = Vec::new();
        for pattern in patterns.iter().filter(|_| !self.jobs.is_empty()) {
            let literal = pattern.trim_end_matches('/');
            let is_literal = move |name: &str| {
                name.strip_prefix(literal)
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
            };
            let glob = (!names().any(is_literal))
                .then(|| Glob::new(pattern))
                .transpose()
                .context("cannot use --case")?;
            let glob = glob.map(|glob| glob.compile_matcher());
            let matches = move |name: &str| {
                glob.as_ref().map_or_else(|| is_literal(name), |glob| glob.is_match(name))
            };
            if !names().any(&matches) {
                let advice =
                    Some(did_you_mean(pattern, names())).filter(|advice| !advice.is_empty());
                let example =
                    || format!("; they have names like `{}`", names().next().unwrap_or_default());
                bail!("no case matches `{}`{}", visible(pattern), advice.unwrap_or_else(example));
            }
            filters.push(matches);
        }
        if !filters.is_empty() {
            self.keep(|_| |case: &Case| filters.iter().any(|matches| matches(&case.name)));
        }
        Ok(())
    }

    /// Keeps the cases that failed last time, or all of them if none did.
    pub fn keep_failed(&mut self, judge: &Judge) {
        let has_failed = |job: &Job| {
            let history = History::of(job, &judge.cache);
            move |case: &Case| history.has_failed(case)
        };
        if self.jobs.iter().any(|job| job.problem.cases.iter().any(has_failed(job))) {
            self.keep(has_failed);
        } else {
            console::remark("no case failed last time, so all of them run");
        }
    }

    fn keep<F: Fn(&Case) -> bool>(&mut self, filter_for: impl Fn(&Job) -> F) {
        for job in &mut self.jobs {
            let filter = filter_for(job);
            Arc::make_mut(&mut job.problem).cases.retain(filter);
        }
        self.jobs.retain(|job| !job.problem.cases.is_empty());
    }
}
