//! Which cases of a solution failed when they were last judged.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::disk::{self, Cache, CacheFolder};
use crate::model::{Case, Event, Job};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct History {
    /// It did not compile, so every case counts.
    unbuilt: bool,
    failed: BTreeSet<String>,
}

impl History {
    pub fn of(job: &Job, cache: &Cache) -> Self {
        let stored = std::fs::read(cache.path(CacheFolder::History, &key(job)));
        stored.ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    pub fn has_failed(&self, case: &Case) -> bool {
        self.unbuilt || self.failed.contains(&case.name)
    }

    /// Keeps the histories current, given every event of a run.
    pub fn recorder(cache: &Cache) -> impl FnMut(Event) + Send {
        let (mut before, mut after) = (Self::default(), Self::default());
        move |event| {
            if let Event::Built { job, errors } = event {
                before = Self::of(job, cache);
                after = Self { unbuilt: errors.is_some(), ..before.clone() };
            }
            match event {
                Event::Judged { case, result, .. } if result.judgement.verdict.is_trouble() => {
                    _ = after.failed.insert(case.name.clone())
                }
                Event::Judged { case, .. } => _ = after.failed.remove(&case.name),
                Event::Finished(job) | Event::Built { job, errors: Some(_) } if after != before => {
                    // Losing it only makes `--failed` run more than it has to.
                    _ = disk::write(
                        &cache.path(CacheFolder::History, &key(job)),
                        serde_json::to_vec(&after).unwrap_or_default(),
                    );
                }
                _ => {}
            }
        }
    }
}

fn key(job: &Job) -> String {
    let places = [&job.problem.folder, &job.problem.case_folder]
        .map(|path| path.as_os_str().as_encoded_bytes());
    disk::key(places.into_iter().chain([job.solution.name().as_bytes()]))
}
