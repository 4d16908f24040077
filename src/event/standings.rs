//! What `judge test` reports about the solutions of a problem with an objective.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::model::{Job, Objective};

/// The solutions of one run that have the same cases.
pub struct Standings {
    pub objective: Objective,
    /// Those that all of them were checked on.
    pub cases: Vec<String>,
    pub solutions: Vec<Standing>,
    /// Of each solution with the first one, or of the only one with its last run.
    pub comparisons: Vec<ScoreComparison>,
    /// The latest runs before this one, oldest first.
    pub earlier: Vec<RunSummary>,
}

pub struct Standing {
    pub job: Arc<Job>,
    pub summary: RunSummary,
    /// For each case. None if it failed.
    pub scores: Vec<Option<f64>>,
    /// For each case, where 1 is its best score.
    pub relative: Vec<f64>,
    /// How many cases beat their earlier best score.
    pub records: usize,
}

/// One run of one solution. The history file stores it, so fields are only ever added.
#[derive(Clone, Serialize, Deserialize)]
pub struct RunSummary {
    /// In RFC 3339 form, in UTC.
    pub time: String,
    pub solution: String,
    pub cases: usize,
    /// A digest of their inputs.
    pub inputs: String,
    pub accepted: usize,
    /// Over the accepted cases.
    pub sum: f64,
    /// The mean over all the cases, where one that failed counts as 0.
    pub relative: f64,
}

impl RunSummary {
    pub fn mean(&self) -> Option<f64> {
        (self.accepted > 0).then(|| self.sum / self.accepted as f64)
    }
}

pub struct ScoreComparison {
    pub solution: String,
    /// None for the last run of the same solution.
    pub against: Option<String>,
    pub wins: usize,
    pub losses: usize,
    /// For each case: its name, and how much better `solution` is, as a share of the larger score.
    pub gains: Vec<(String, f64)>,
    /// The chance of a mean gain or loss this large, if the two were equally good.
    pub p_value: f64,
}

impl ScoreComparison {
    pub fn ties(&self) -> usize {
        self.gains.len() - self.wins - self.losses
    }

    pub fn mean_gain(&self) -> f64 {
        self.gains.iter().map(|(_, gain)| gain).sum::<f64>() / self.gains.len() as f64
    }

    pub fn is_significant(&self) -> bool {
        self.p_value < 0.05
    }
}
