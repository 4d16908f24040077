//! Counts a contest's problems, which arrive one by one with nothing to mark the last.

use std::collections::HashMap;
use std::time::Duration;

use super::fields::NonString;
use super::task::Task;
use crate::event::ContestPosition;
use crate::import::draft::ProblemDraft;
use crate::model::{escaped, truncated};

/// The contests that have started to arrive.
#[derive(Default)]
pub struct PendingContests(HashMap<String, Contest>);

struct Contest {
    name: String,
    size: usize,
    arrived: usize,
}

impl PendingContests {
    /// How long to wait for a contest's next problem.
    pub const TIMEOUT: Duration = Duration::from_secs(60);

    /// Counts a problem, and notes its position if it is one of several.
    pub fn add(&mut self, mut task: Task) -> ProblemDraft {
        let Some(NonString(batch)) = task.batch.take().filter(|batch| batch.0.size.0 > 1) else {
            return task.into_draft();
        };
        let name = task.group.as_ref().map_or("a contest", |group| &group.0);
        let contest = self.0.entry(batch.id.0.clone()).or_insert_with(|| Contest {
            name: truncated(&escaped(name), 80),
            size: batch.size.0,
            arrived: 0,
        });
        contest.arrived += 1;
        let position = Some(ContestPosition { number: contest.arrived, total: contest.size });
        if contest.arrived >= contest.size {
            self.0.remove(&batch.id.0);
        }
        ProblemDraft { position, ..task.into_draft() }
    }

    pub fn are_complete(&self) -> bool {
        self.0.is_empty()
    }

    /// Stops waiting, and says what is missing.
    pub fn give_up(&mut self) -> Vec<String> {
        let missing = |Contest { name, size, arrived, .. }| {
            format!(
                "only {arrived} of the {size} problems of {name} arrived; click again for the rest"
            )
        };
        std::mem::take(&mut self.0).into_values().map(missing).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unfinished_contest_is_named_when_given_up() {
        let mut contests = PendingContests::default();
        let task = r#"{"name": "A", "group": "Round 1", "batch": {"id": "x", "size": 3}}"#;
        assert_eq!(
            contests.add(serde_json::from_str(task).unwrap()).position,
            Some(ContestPosition { number: 1, total: 3 })
        );
        assert!(!contests.are_complete());
        assert_eq!(
            contests.give_up(),
            ["only 1 of the 3 problems of Round 1 arrived; click again for the rest"]
        );
        assert!(contests.are_complete());
    }
}
