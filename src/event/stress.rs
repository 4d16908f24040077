//! What `judge stress` reports.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::model::{
    Bytes, CaseResult, FailingSubtest, InputOrigin, Job, Profile, Time, Verdict, counted,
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
        origin: InputOrigin,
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
    pub origin: InputOrigin,
    /// The `--seed` that finds it again. There is none with `--case`.
    pub seed: Option<u64>,
    /// The `--runs` that are enough for that, if it is not the input of that seed.
    pub runs: Option<u64>,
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
    /// In the inputs that were packed with them.
    pub subtests: usize,
    pub elapsed: Duration,
}

/// `1200 inputs (950 different, 8000 sub-tests) and 1.5 s`.
impl fmt::Display for SearchProgress {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&counted(self.runs, "input"))?;
        let mut details = Vec::new();
        if self.repeats > 0 {
            details.push(format!("{} different", self.runs - self.repeats));
        }
        if self.subtests > 0 {
            details.push(counted(self.subtests, "sub-test"));
        }
        if !details.is_empty() {
            write!(f, " ({})", details.join(", "))?;
        }
        write!(f, " and {}", Time(self.elapsed))
    }
}
