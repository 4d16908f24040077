//! `history.json`: the best score of each input, and the totals of every run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};

use crate::disk::{self, shown};
use crate::event::{JsonScore, RunSummary};
use crate::model::{Objective, escaped};

const FORMAT: u32 = 1;

/// A case is known by a digest of its input, so that a new input with an old name starts afresh.
pub type InputKey = String;

/// Later versions must open this, so fields are only ever added.
#[derive(Serialize, Deserialize)]
pub struct ScoreHistory {
    format: u32,
    objective: Objective,
    /// Oldest first.
    pub runs: Vec<RunSummary>,
    pub best: BTreeMap<InputKey, Best>,
    /// For each solution, its last run on all the cases. A case that failed has no score.
    pub last: BTreeMap<String, BTreeMap<InputKey, Option<JsonScore>>>,
}

#[derive(Serialize, Deserialize)]
pub struct Best {
    pub case: String,
    pub score: JsonScore,
    pub solution: String,
}

impl ScoreHistory {
    pub fn new(objective: Objective) -> Self {
        let (runs, best, last) = Default::default();
        Self { format: FORMAT, objective, runs, best, last }
    }

    /// A missing file is an empty history.
    pub fn read(folder: &Path, objective: Objective) -> Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }

        let file = file_in(folder);
        if file.symlink_metadata().is_err() {
            return Ok(Self::new(objective));
        }
        let (name, text) = (shown(&file), disk::read_text(&file)?);
        let damaged = |error: serde_json::Error| {
            let message = error.to_string();
            let cause = escaped(message.rsplit_once(" at line ").map_or(&*message, |(it, _)| it));
            anyhow!(
                "{name}:{}:{}: the history is damaged ({cause}), so this run is not added to it; \
                 correct the file, or move it away to start a new one",
                error.line(),
                error.column()
            )
        };
        let Version { format } = serde_json::from_str(&text).map_err(damaged)?;
        ensure!(format <= FORMAT, "{name} has format {format}; upgrade judge to add to it");
        let mut history: Self = serde_json::from_str(&text).map_err(damaged)?;
        ensure!(
            history.objective == objective,
            "{name} is for the objective \"{}\", so this run is not added to it; \
             use that objective, or move the file away to start a new one",
            history.objective
        );
        for run in &mut history.runs {
            (run.solution, run.time) = (escaped(&run.solution), escaped(&run.time));
        }
        Ok(history)
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        let text = serde_json::to_string_pretty(self).context("cannot write the history")?;
        disk::write(&file_in(folder), text + "\n")
    }

    pub fn best_of(&self, input: &InputKey) -> Option<f64> {
        self.best.get(input).map(|best| best.score.0)
    }

    pub fn offer(&mut self, input: &InputKey, best: Best) {
        if self.best_of(input).is_none_or(|old| self.objective.is_better(best.score.0, old)) {
            self.best.insert(input.clone(), best);
        }
    }
}

fn file_in(folder: &Path) -> PathBuf {
    folder.join("history.json")
}
