//! The jobs of one `judge test`, and narrowing them to some of their cases.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use globset::{Glob, GlobMatcher};

use super::select::no_cases;
use crate::judging::{Harness, History};
use crate::model::{Case, Event, Job, did_you_mean, escaped};
use crate::report::console::{self, Progress};
use crate::workspace::{Overrides, Target};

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
        harness: &Harness,
        targets: &[Target],
        overrides: &Overrides,
        threads: usize,
    ) -> Result<()> {
        let progress = Progress::default();
        let load = |target: &Target| {
            let mut subject = target.load(overrides)?;
            for warning in &subject.problem.warnings {
                progress.observe(Event::Warning(warning));
            }
            if subject.problem.cases.is_empty() {
                return Ok(Err(no_cases(&subject.problem)));
            }
            harness.settle_time_limit(&mut subject.problem, threads, &mut progress.sink())?;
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
            harness.runners.token().check()?;
        }
        drop(progress);
        if self.jobs.is_empty() && self.is_whole {
            self.errors.append(&mut unready);
        }
        unready.iter().for_each(|(_, error)| console::warn(&format!("{error:#}")));
        Ok(())
    }

    /// Keeps the cases that one of `patterns` picks, if there are any.
    pub fn keep_named(&mut self, patterns: &[String]) -> Result<()> {
        if patterns.is_empty() || self.jobs.is_empty() {
            return Ok(());
        }
        let cases = self.jobs.iter().flat_map(|job| &job.problem.cases);
        let names: Vec<&str> = cases.map(|case| case.name.as_str()).collect();
        let mut pickers = Vec::new();
        for pattern in patterns {
            let picker = Picker::new(pattern, &names)?;
            if self.is_whole && !names.iter().any(|name| picker.picks(name)) {
                let mut advice = did_you_mean(pattern, &names);
                if advice.is_empty() {
                    advice = format!("; they have names like `{}`", names[0]);
                }
                bail!("no case matches `{}`{advice}", escaped(pattern));
            }
            pickers.push(picker);
        }
        self.keep(|_| |case: &Case| pickers.iter().any(|picker| picker.picks(&case.name)));
        Ok(())
    }

    /// Keeps the cases that failed last time, or all of them if none did.
    pub fn keep_failed(&mut self, harness: &Harness) {
        let has_failed = |job: &Job| {
            let history = History::of(job, &harness.cache);
            move |case: &Case| history.has_failed(case)
        };
        if self.jobs.iter().any(|job| job.problem.cases.iter().any(has_failed(job))) {
            self.keep(has_failed);
        } else {
            console::remark("no case failed last time, so all of them run");
        }
    }

    pub fn put_failed_first(&mut self, harness: &Harness) {
        let mut jobs = Vec::new();
        for mut job in self.jobs.drain(..) {
            let history = History::of(&job, &harness.cache);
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

/// One `--case`.
enum Picker<'a> {
    /// Of a case or a group.
    Name(&'a str),
    Glob(GlobMatcher),
}

impl<'a> Picker<'a> {
    /// A name comes first, because one may hold characters such as `[`.
    fn new(pattern: &'a str, names: &[&str]) -> Result<Self> {
        let plain = Self::Name(pattern.trim_end_matches('/'));
        if names.iter().any(|name| plain.picks(name)) {
            return Ok(plain);
        }
        Ok(Self::Glob(Glob::new(pattern).context("cannot use --case")?.compile_matcher()))
    }

    fn picks(&self, case: &str) -> bool {
        match self {
            Self::Name(name) => {
                case.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
            }
            Self::Glob(glob) => glob.is_match(case),
        }
    }
}
