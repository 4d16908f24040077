//! The jobs of one `judge test`, and narrowing them to some of their cases.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use globset::{Glob, GlobMatcher};

use super::history::History;
use crate::disk::Cache;
use crate::judging::{Harness, LoadOutcome, load_with_cases};
use crate::model::{Case, Job, did_you_mean, escaped};
use crate::workspace::{Overrides, Target};

pub struct Selection {
    pub jobs: Vec<Job>,
    /// Each problem that cannot be read, with the reason. It holds up no other.
    pub errors: Vec<(String, String)>,
    /// In a shard, it is no mistake to find nothing.
    is_shard: bool,
}

impl Selection {
    pub fn load(
        harness: &Harness,
        targets: &[Target],
        overrides: &Overrides,
        is_shard: bool,
    ) -> Result<Self> {
        let (mut jobs, mut errors, mut unready) = (Vec::new(), Vec::new(), Vec::new());
        for target in targets {
            let id = target.id.clone();
            match load_with_cases(harness, target, overrides) {
                Ok(LoadOutcome::Ready(loaded)) => match loaded.into_jobs() {
                    Ok(own) => jobs.extend(own),
                    // Among many problems, one that has only just been started is no error.
                    Err(error) if !target.is_named => unready.push((id, format!("{error:#}"))),
                    Err(error) => errors.push((id, format!("{error:#}"))),
                },
                Ok(LoadOutcome::NoCases(message)) if !target.is_named => {
                    unready.push((id, message))
                }
                Ok(LoadOutcome::NoCases(message)) => errors.push((id, message)),
                Err(error) => errors.push((id, format!("{error:#}"))),
            }
            harness.token().check()?;
        }
        if jobs.is_empty() && !is_shard {
            errors.append(&mut unready);
        }
        unready.into_iter().for_each(|(_, message)| harness.events.warn(message));
        Ok(Self { jobs, errors, is_shard })
    }

    /// Keeps the cases that match one of `patterns`, if there are any patterns.
    pub fn keep_named(&mut self, patterns: &[String]) -> Result<()> {
        if patterns.is_empty() || self.jobs.is_empty() {
            return Ok(());
        }
        let cases = self.jobs.iter().flat_map(|job| &job.problem.cases);
        let names: Vec<&str> = cases.map(|case| case.name.as_str()).collect();
        let mut parsed = Vec::new();
        for text in patterns {
            let pattern = CasePattern::new(text, &names)?;
            if !self.is_shard && !names.iter().any(|name| pattern.matches(name)) {
                let mut advice = did_you_mean(text, &names);
                if advice.is_empty() {
                    advice = format!("; they have names like `{}`", names[0]);
                }
                bail!("no case matches `{}`{advice}", escaped(text));
            }
            parsed.push(pattern);
        }
        self.keep(|_| |case: &Case| parsed.iter().any(|pattern| pattern.matches(&case.name)));
        Ok(())
    }

    /// Keeps the cases that failed last time. If none did, it keeps all, and returns false.
    pub fn keep_failed(&mut self, cache: &Cache) -> bool {
        let has_failed = |job: &Job| {
            let history = History::of(job, cache);
            move |case: &Case| history.has_failed(case)
        };
        let any_failed = self.jobs.iter().any(|job| job.problem.cases.iter().any(has_failed(job)));
        if any_failed {
            self.keep(has_failed);
        }
        any_failed
    }

    pub fn put_failed_first(&mut self, cache: &Cache) {
        let (mut failed, mut passed) = (Vec::new(), Vec::new());
        for mut job in self.jobs.drain(..) {
            let history = History::of(&job, cache);
            let cases = &mut Arc::make_mut(&mut job.problem).cases;
            cases.sort_by_key(|case| !history.has_failed(case));
            if cases.iter().any(|case| history.has_failed(case)) {
                failed.push(job);
            } else {
                passed.push(job);
            }
        }
        self.jobs = failed.into_iter().chain(passed).collect();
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
enum CasePattern<'a> {
    /// Of a case or a folder of cases.
    Name(&'a str),
    Glob(GlobMatcher),
}

impl<'a> CasePattern<'a> {
    /// A name comes first, because one may hold characters such as `[`.
    fn new(text: &'a str, names: &[&str]) -> Result<Self> {
        let plain = Self::Name(text.trim_end_matches('/'));
        if names.iter().any(|name| plain.matches(name)) {
            return Ok(plain);
        }
        Ok(Self::Glob(Glob::new(text).context("cannot use --case")?.compile_matcher()))
    }

    fn matches(&self, case: &str) -> bool {
        match self {
            Self::Name(name) => {
                case.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
            }
            Self::Glob(glob) => glob.is_match(case),
        }
    }
}
