//! What `judge init`, `new`, `add` and `listen` report.

use std::path::PathBuf;
use std::time::Duration;

use crate::model::Bytes;

pub enum ImportEvent {
    WorkspaceCreated {
        root: PathBuf,
        files: Vec<StarterFile>,
        /// Another workspace that contains this one.
        outer: Option<PathBuf>,
    },
    ProblemImported(Box<ImportedProblem>),
    CasesAdded(AddedCases),
    Listening {
        port: u16,
        root: PathBuf,
    },
}

/// A file that is written only if it does not exist.
pub struct StarterFile {
    pub path: PathBuf,
    pub is_new: bool,
}

pub struct ImportedProblem {
    pub id: String,
    pub title: Option<String>,
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<Bytes>,
    pub sample_count: usize,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub position: Option<ContestPosition>,
    pub solution: StarterFile,
    pub skeletons: Vec<StarterFile>,
    pub notes: Vec<String>,
}

/// Which of a contest's problems this is, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ContestPosition {
    pub number: usize,
    pub total: usize,
}

#[derive(Default)]
pub struct AddedCases {
    /// The input of a single case, or the folder of many.
    pub path: PathBuf,
    pub new: usize,
    /// How many of the new ones have no answer, and need one.
    pub unchecked: usize,
    /// The folder to give to `--cases`, if they are not among the problem's own cases.
    pub separate_folder: Option<PathBuf>,
    /// How many were left out because the problem has them already.
    pub known: usize,
    /// The answers that were written for cases that had none.
    pub completed: Vec<PathBuf>,
    /// The names of the cases that have the input of a new one, and another answer.
    pub contradicted: Vec<String>,
}
