//! What `judge stress` reports.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::model::{
    Bytes, CaseResult, FailingSubtest, InputRecipe, Job, Profile, Time, Verdict, counted,
};

pub enum StressEvent {
    Started {
        job: Arc<Job>,
        profile: Profile,
        reference: Option<String>,
        generator: Option<String>,
    },
    /// It is sent at once, because shrinking can take a while.
    Failed {
        recipe: InputRecipe,
        verdict: Verdict,
        progress: SearchProgress,
    },
    Counterexample(Box<Counterexample>),
    /// The inputs came from this draft of a spec. It follows a failure, which may be its fault.
    DraftUsed(String),
    NoFailure {
        progress: SearchProgress,
        all_were_checked: bool,
    },
}

/// A failing input, made small and saved.
pub struct Counterexample {
    pub job: Arc<Job>,
    pub profile: Profile,
    /// The input that it is, or was shrunk from.
    pub recipe: InputRecipe,
    /// If so, `judge gen` cannot print that input.
    pub is_from_draft: bool,
    pub result: CaseResult,
    pub subtest: Option<FailingSubtest>,
    pub size: Bytes,
    /// The size of the first input that failed.
    pub original_size: Bytes,
    /// The folder for `--cases`, if it is not among the problem's own cases.
    pub other_folder: Option<PathBuf>,
}

#[derive(Clone, Copy, Default)]
pub struct SearchProgress {
    pub runs: usize,
    /// How many inputs were the same as an earlier one.
    pub repeats: usize,
    pub elapsed: Duration,
}

/// `1200 inputs (950 different) and 1.5 s`.
impl fmt::Display for SearchProgress {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&counted(self.runs, "input"))?;
        if self.repeats > 0 {
            write!(f, " ({} different)", self.runs - self.repeats)?;
        }
        write!(f, " and {}", Time(self.elapsed))
    }
}
