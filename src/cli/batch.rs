//! The jobs of one `judge test`, and narrowing them to some of their cases.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use globset::Glob;

use super::select::no_cases;
use crate::judging::{History, Judge};
use crate::model::{Case, Event, Job, did_you_mean, visible};
use crate::report::console::{self, Progress};
use crate::workspace::{Choices, Target};

pub struct Batch {
    pub jobs: Vec<Job>,
    /// By problem. A problem that cannot be read holds up no other.
    pub errors: Vec<(String, anyhow::Error)>,
    /// False for a shard, in which finding nothing is no fault.
    is_whole: bool,
}

impl Batch {
    pub fn new(is_whole: bool) -> Self {
        Self { jobs: Vec::new(), errors: Vec::new(), is_whole }
    }

    pub fn load(
        &mut self,
        judge: &Judge,
        targets: &[Target],
        choices: &Choices,
        threads: usize,
    ) -> Result<()> {
        let progress = Progress::default();
        let load = |target: &Target| {
            let mut subject = target.load(choices)?;
            for warning in &subject.problem.warnings {
                progress.observe(Event::Warning(warning));
            }
            if subject.problem.cases.is_empty() {
                return Ok(Err(no_cases(&subject.problem)));
            }
            judge.settle_time_limit(&mut subject.problem, threads, &mut |event| {
                progress.observe(event);
                Ok(())
            })?;
            anyhow::Ok(subject.into_jobs())
        };
        let mut unready = Vec::new();
        for target in targets {
            match load(target) {
                Ok(Ok(jobs)) => self.jobs.extend(jobs),
                // Among many, one that has only just been started is no fault.
                Ok(Err(error)) if !target.is_named => unready.push((target.id.clone(), error)),
                Ok(Err(error)) | Err(error) => self.errors.push((target.id.clone(), error)),
            }
            judge.runners.cancel.check()?;
        }
        drop(progress);
        if self.jobs.is_empty() && self.is_whole {
            self.errors.append(&mut unready);
        }
        unready.iter().for_each(|(_, error)| console::warn(&format!("{error:#}")));
        Ok(())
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
            if self.is_whole && !names().any(&matches) {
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

    pub fn put_failed_first(&mut self, judge: &Judge) {
        let mut jobs = Vec::new();
        for mut job in self.jobs.drain(..) {
            let history = History::of(&job, &judge.cache);
            let cases = &mut Arc::make_mut(&mut job.problem).cases;
            cases.sort_by_key(|case| !history.has_failed(case));
            jobs.push((!cases.iter().any(|case| history.has_failed(case)), job));
        }
        jobs.sort_by_key(|(has_passed, _)| *has_passed);
        self.jobs = jobs.into_iter().map(|(_, job)| job).collect();
    }

    fn keep<F: Fn(&Case) -> bool>(&mut self, filter_for: impl Fn(&Job) -> F) {
        for job in &mut self.jobs {
            let filter = filter_for(job);
            Arc::make_mut(&mut job.problem).cases.retain(filter);
        }
        self.jobs.retain(|job| !job.problem.cases.is_empty());
    }
}
