//! The sub-tests that failed by themselves in the last run, for the key that opens the debugger.

use std::sync::{Arc, Mutex};

use anyhow::Result;

use crate::event::{Event, Reporter};
use crate::model::{Case, CommandLine, Job, Subtest, locked};

/// Its clones share what they have seen.
#[derive(Clone, Default)]
pub struct LastSubtests(Arc<Mutex<Vec<Failed>>>);

struct Failed {
    job: String,
    case: String,
    index: usize,
}

impl LastSubtests {
    /// `command` with the flags for the first of them that belongs to `job`, if there is one.
    pub fn narrow(&self, command: CommandLine, job: &Job) -> CommandLine {
        match locked(&self.0).iter().find(|failed| failed.job == job.identity()) {
            Some(failed) => command.flag("case", &failed.case).flag("subtest", failed.index),
            None => command,
        }
    }

    fn add(&self, job: &Job, case: &Case, subtest: Option<Subtest>) {
        let failed =
            |it: Subtest| Failed { job: job.identity(), case: case.name.clone(), index: it.index };
        locked(&self.0).extend(subtest.map(failed));
    }
}

impl Reporter for LastSubtests {
    fn report(&mut self, event: &Event) -> Result<()> {
        match event {
            Event::TestStarted { .. } => locked(&self.0).clear(),
            Event::CaseJudged { job, result } if result.verdict().is_trouble() => {
                self.add(job, &result.case, result.case.subtest);
            }
            Event::SubtestFound { job, result, found } if found.fails_alone => {
                self.add(job, &result.case, Some(found.subtest));
            }
            _ => {}
        }
        Ok(())
    }
}
