//! Problems with an objective: keeping the best scores and the outputs, and ranking solutions.

mod comparison;
mod history;
mod outputs;
mod ranking;

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use anyhow::Result;

use crate::disk::{FolderLock, path_name};
use crate::event::Event;
use crate::judging::{Harness, map_in_parallel};
use crate::model::{Case, CaseResult, Job, Objective, Profile, Summary};
use history::{InputKey, ScoreHistory};
use ranking::Entry;

/// The jobs of one run that have an objective.
pub struct Scoreboards(Vec<Scoreboard>);

/// Jobs that have the same history and the same cases.
struct Scoreboard {
    objective: Objective,
    /// By the name of the case.
    inputs: HashMap<String, InputKey>,
    entries: Vec<Entry>,
}

impl Scoreboards {
    /// Gives each of these jobs a folder for its outputs.
    pub fn open(harness: &Harness, jobs: &mut [Job], profile: Profile) -> Result<Self> {
        let mut boards: Vec<Scoreboard> = Vec::new();
        for (position, job) in jobs.iter_mut().enumerate() {
            let is_whole = job.problem.cases.iter().all(|case| case.subtest.is_none());
            // The scores of the debug build, which has more time, are not those of a contest.
            let objective =
                job.problem.options.objective.filter(|_| is_whole && profile != Profile::Debug);
            let Some(objective) = objective else { continue };
            let name = name_of(job);
            match outputs::prepare(job, &name) {
                Ok(folder) => job.outputs = Some(folder),
                Err(error) => harness.events.warn(format!("the outputs are not kept: {error:#}")),
            }
            let keyed =
                |case: &Case| Ok(input_key(harness, case).ok().map(|key| (case.name.clone(), key)));
            let inputs = map_in_parallel(&job.problem.cases, harness.threads, keyed)?;
            let inputs = inputs.into_iter().flatten().collect();
            let entry = Entry { position, name, job: job.clone().into(), results: Vec::new() };
            let is_same = |board: &&mut Scoreboard| {
                (board.objective, &board.inputs) == (objective, &inputs)
                    && board.entries[0].job.problem.score_storage.folder
                        == job.problem.score_storage.folder
            };
            match boards.iter_mut().find(is_same) {
                Some(board) => board.entries.push(entry),
                None => boards.push(Scoreboard { objective, inputs, entries: vec![entry] }),
            }
        }
        Ok(Self(boards))
    }

    /// Of the first job, by the name of the case. What is wrong with the history is reported later.
    pub fn best_scores(&self) -> Option<HashMap<String, f64>> {
        let Scoreboard { objective, inputs, entries } = self.0.first()?;
        let history =
            ScoreHistory::read(&entries[0].job.problem.score_storage.folder, *objective).ok()?;
        let best = |(case, input): (&String, _)| Some((case.clone(), history.best_of(input)?));
        Some(inputs.iter().filter_map(best).collect())
    }

    /// `position` is that of the job among all.
    pub fn add(&mut self, position: usize, results: &[Arc<CaseResult>]) {
        let mut entries = self.0.iter_mut().flat_map(|board| &mut board.entries);
        if let Some(entry) = entries.find(|entry| entry.position == position) {
            entry.results = results.into();
        }
    }

    /// Adds the runs to their histories, and reports the standings. A history that cannot be read
    /// is an error, and is left as it is.
    pub fn close(self, harness: &Harness, summary: &mut Summary) -> Result<()> {
        for Scoreboard { objective, inputs, mut entries } in self.0 {
            entries.retain(|entry| !entry.results.is_empty());
            let Some(first) = entries.first() else { continue };
            let (problem, events) = (&first.job.problem, &harness.events);
            let folder = &problem.score_storage.folder;
            // Another run may have added to the history since this one began.
            let lock = FolderLock::acquire_if_supported(folder);
            let stored = ScoreHistory::read(folder, objective);
            if let Err(error) = &stored {
                summary.errors += 1;
                events.problem_error(&problem.id, error)?;
            }
            let may_write = stored.is_ok() && first.job.outputs.is_some();
            let mut history = stored.unwrap_or_else(|_| ScoreHistory::new(objective));
            let Some(standings) = ranking::rank(objective, &inputs, &entries, &mut history) else {
                continue;
            };
            if may_write && let Err(error) = history.write(folder) {
                events.warn(format!("the scores are not kept: {error:#}"));
            }
            drop(lock);
            events.send(Event::Ranked(standings))?;
        }
        Ok(())
    }
}

/// Two versions in different folders may have the same file name. A history can be committed, so
/// the name has `/` on every system.
fn name_of(job: &Job) -> String {
    let below = job
        .solution
        .source()
        .and_then(|it| it.path.strip_prefix(&job.problem.score_storage.solutions).ok());
    let Some(path) = below else { return job.solution.name().into() };
    path_name(path)
}

/// The same whatever its line ends are.
fn input_key(harness: &Harness, case: &Case) -> Result<InputKey> {
    let mut hasher = blake3::Hasher::new();
    io::copy(&mut case.input.cleaned(&harness.cache)?.reader(0)?, &mut hasher)?;
    Ok(hasher.finalize().to_hex()[..16].to_owned())
}
