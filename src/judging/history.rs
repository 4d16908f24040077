//! Which cases of a solution failed when they were last judged.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::disk::{self, Cache, CacheFolder};
use crate::event::{Event, Reporter};
use crate::model::{Case, Job};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct History {
    /// It did not compile, so every case counts.
    unbuilt: bool,
    failed: BTreeSet<String>,
    /// The first failure of the last run that had one.
    latest: Option<String>,
}

impl History {
    pub fn of(job: &Job, cache: &Cache) -> Self {
        let stored = std::fs::read(path(job, cache));
        stored.ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    pub fn has_failed(&self, case: &Case) -> bool {
        self.unbuilt || self.failed.contains(&case.name)
    }

    /// The one that failed last, or else any that still fails.
    pub fn last_failure<'a>(&self, cases: &'a [Case]) -> Option<&'a Case> {
        let failed = || cases.iter().filter(|case| self.failed.contains(&case.name));
        failed().find(|case| self.latest.as_ref() == Some(&case.name)).or_else(|| failed().next())
    }

    /// For a case that failed outside `judge test`.
    pub fn add_failure(job: &Job, case: &Case, cache: &Cache) {
        let mut history = Self::of(job, cache);
        history.failed.insert(case.name.clone());
        Self { latest: Some(case.name.clone()), ..history }.save(job, cache);
    }

    /// Losing it only makes `--failed` run more than it has to.
    fn save(&self, job: &Job, cache: &Cache) {
        _ = serde_json::to_vec(self).map(|text| disk::write(&path(job, cache), text));
    }
}

/// Saves each job's history as soon as the job ends, so that an interrupted run keeps it too.
pub struct HistoryRecorder {
    cache: Arc<Cache>,
    before: History,
    after: History,
}

impl HistoryRecorder {
    pub fn new(cache: &Arc<Cache>) -> Self {
        Self { cache: cache.clone(), before: History::default(), after: History::default() }
    }

    fn save(&mut self, job: &Job) {
        self.after.latest = self.after.latest.take().or_else(|| self.before.latest.clone());
        if self.after != self.before {
            self.after.save(job, &self.cache);
        }
    }
}

impl Reporter for HistoryRecorder {
    fn report(&mut self, event: &Event) -> Result<()> {
        match event {
            Event::Built { job, compile_error, .. } => {
                self.before = History::of(job, &self.cache);
                self.after = History {
                    unbuilt: compile_error.is_some(),
                    latest: None,
                    ..self.before.clone()
                };
                if self.after.unbuilt {
                    self.save(job);
                }
            }
            Event::CaseJudged { result, .. } if result.verdict().is_trouble() => {
                self.after.failed.insert(result.case.name.clone());
                self.after.latest.get_or_insert_with(|| result.case.name.clone());
            }
            // One sub-test that passes says nothing about the others.
            Event::CaseJudged { result, .. } if result.case.subtest.is_some() => {}
            Event::CaseJudged { result, .. } => _ = self.after.failed.remove(&result.case.name),
            Event::JobFinished(job) => self.save(job),
            _ => {}
        }
        Ok(())
    }
}

fn path(job: &Job, cache: &Cache) -> PathBuf {
    let places = [&job.problem.folder, &job.problem.storage.folder]
        .map(|path| path.as_os_str().as_encoded_bytes());
    let key = disk::key(places.into_iter().chain([job.solution.name().as_bytes()]));
    cache.path(CacheFolder::History, &key)
}
