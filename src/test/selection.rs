//! The jobs of one `judge test`, and narrowing them to some of their cases.

use std::sync::Arc;

use anyhow::{Result, ensure};

use crate::disk::Cache;
use crate::judging::{CasePattern, Harness, History, LoadOutcome, load_with_cases, only_case};
use crate::model::{Case, Job, Profile};
use crate::subtest;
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
        let parse = if self.is_shard { CasePattern::new } else { CasePattern::matching };
        let parsed: Vec<_> =
            patterns.iter().map(|text| parse(text, &names)).collect::<Result<_>>()?;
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

    /// Replaces the one case that is left with its sub-test of this number.
    pub fn keep_subtest(
        &mut self,
        harness: &Harness,
        index: usize,
        profile: Profile,
    ) -> Result<()> {
        ensure!(
            self.jobs.len() <= 1,
            "--subtest needs one solution; name one, such as {}",
            self.jobs[0].target
        );
        let Some(job) = self.jobs.first_mut() else { return Ok(()) };
        let case = only_case(&Vec::from_iter(&job.problem.cases), "--subtest")?;
        let alone = subtest::with_answer(harness, job, case, index, profile)?;
        let problem = Arc::make_mut(&mut job.problem);
        problem.other_cases.extend(std::mem::replace(&mut problem.cases, vec![alone]));
        Ok(())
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
            let problem = Arc::make_mut(&mut job.problem);
            problem.other_cases.extend(problem.cases.extract_if(.., |case| !filter(case)));
        }
        self.jobs.retain(|job| !job.problem.cases.is_empty());
    }
}
