//! A problem: its rules, its cases, and the programs that come with it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use tempfile::TempPath;

use super::{Bytes, Source, Verdict};

#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub id: String,
    pub title: Option<String>,
    pub url: Option<String>,
    /// Where its programs and settings are.
    pub folder: PathBuf,
    /// Where new cases belong.
    pub case_folder: PathBuf,
    pub unanswered: Unanswered,
    /// What a package gives its checker or interactor for a new case.
    pub checker_arguments: Vec<String>,
    /// Where cases were looked for.
    pub searched: Vec<PathBuf>,
    /// The other files there, if no case was found.
    pub passed_over: Vec<PathBuf>,
    /// In natural order.
    pub cases: Vec<Case>,
    pub rules: Rules,
    /// A package that states no time limit derives it from its accepted solutions.
    pub time_rule: Option<TimeRule>,
    /// Every solution that `verify` holds to an expectation.
    pub jury_solutions: Vec<JurySolution>,
    pub checker: Option<Source>,
    pub interactor: Option<Source>,
    pub brute: Option<Source>,
    pub generator: Option<Source>,
    pub validator: Option<Source>,
    /// Its `input.spec`.
    pub spec: Option<PathBuf>,
    /// What the problem needs that `judge` cannot do, so that no verdict could be trusted.
    pub unsupported: Option<String>,
    pub warnings: Vec<String>,
}

/// What becomes of a new case that has no answer. A package's data must not hold one.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Unanswered {
    #[default]
    Allowed,
    GetsEmptyAnswer,
    KeptIn(PathBuf),
}

impl Problem {
    /// A case that is judged as it would be once it is saved.
    pub fn new_case(&self, name: &str, input: Data) -> Case {
        Case { checker_arguments: self.checker_arguments.clone(), ..Case::new(name, input, None) }
    }

    /// The folder for a new case with this answer, and the answer to save there.
    pub fn place_for(&self, answer: Option<Data>) -> (&Path, Option<Data>) {
        match (&self.unanswered, answer) {
            (Unanswered::GetsEmptyAnswer, None) => (&self.case_folder, Some(Vec::new().into())),
            (Unanswered::KeptIn(folder), None) => (folder, None),
            (_, answer) => (&self.case_folder, answer),
        }
    }

    /// The inputs and answers that are files of their own.
    pub fn case_files(&self) -> impl Iterator<Item = &Path> {
        let data = self.cases.iter().flat_map(|case| case.answer.iter().chain([&case.input]));
        data.filter_map(Data::path)
    }

    /// The entry whose main file this is.
    pub fn jury_solution_at(&self, file: &Path) -> Option<&JurySolution> {
        self.jury_solutions
            .iter()
            .find(|entry| entry.source.as_ref().is_ok_and(|source| source.path == file))
    }
}

/// The time limit is the slowest time that counts for it, multiplied, rounded up to the resolution.
#[derive(Clone, Copy, Debug)]
pub struct TimeRule {
    pub multiplier: f64,
    pub resolution: Duration,
}

#[derive(Clone, Debug)]
pub struct Rules {
    pub limits: Limits,
    pub comparison: Comparison,
    /// None where nobody has stated it, so that testlib's is only assumed.
    pub protocol: Option<Protocol>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    /// The CPU time of a checker, interactor, validator or generator.
    pub jury_time: Duration,
    /// Whether a failure is run again in a checked build.
    pub explain: bool,
    /// Whether its programs are built and run in the sandbox.
    pub sandbox: bool,
}

impl Default for Rules {
    fn default() -> Self {
        let size = Bytes::mib(256);
        Self {
            limits: Limits { time: Duration::from_secs(2), memory: size, output: size },
            comparison: Comparison::default(),
            protocol: None,
            input_file: None,
            output_file: None,
            jury_time: Duration::from_secs(10),
            explain: true,
            sandbox: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// CPU time.
    pub time: Duration,
    /// Peak resident memory, and the size of the stack.
    pub memory: Bytes,
    pub output: Bytes,
}

/// When an output counts as the answer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    pub spacing: Spacing,
    pub ignore_case: bool,
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
    /// Line 1 and the lines after it answer two questions, and an answer may leave one of them out.
    pub has_parts: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Spacing {
    /// The same tokens on the same lines, trailing blank lines aside.
    #[default]
    Lines,
    /// Any whitespace between the tokens.
    Tokens,
    /// The same whitespace, byte for byte.
    Exact,
}

/// How a checker or interactor is called, and what its exit status means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Protocol {
    #[default]
    Testlib,
    Icpc,
}

#[derive(Clone, Debug)]
pub struct Case {
    /// Its path without the extension, such as `sample/2`.
    pub name: String,
    pub input: Data,
    pub answer: Option<Data>,
    /// A package sets these group by group: its own comparison, or the checker's arguments.
    pub comparison: Option<Comparison>,
    pub checker_arguments: Vec<String>,
}

impl Case {
    pub fn new(name: impl Into<String>, input: Data, answer: Option<Data>) -> Self {
        Self { name: name.into(), input, answer, comparison: None, checker_arguments: Vec::new() }
    }

    /// The folder part of its name; empty at the top.
    pub fn group(&self) -> &str {
        self.name.rsplit_once('/').map_or("", |(group, _)| group)
    }
}

/// An input, answer or output, wherever it is kept. Cheap to clone.
#[derive(Clone, Debug)]
pub enum Data {
    File(PathBuf),
    Memory(Arc<[u8]>),
    /// Too large for memory; deleted with the last clone.
    Spilled(Arc<TempPath>),
}

impl Data {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Spilled(path) => Some(path),
            Self::Memory(_) => None,
        }
    }
}

impl From<Vec<u8>> for Data {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Memory(bytes.into())
    }
}

/// A solution that comes with a problem, and what it should earn.
#[derive(Clone, Debug)]
pub struct JurySolution {
    pub name: String,
    /// Its code, or why it cannot be judged.
    pub source: Result<Source, String>,
    pub expectation: Expectation,
}

#[derive(Clone, Debug, Default)]
pub struct Expectation {
    /// All of them must hold.
    pub requirements: Vec<Requirement>,
    /// The first time-out settles it, so the slow cases after that are not run.
    pub stops_at_timeout: bool,
}

impl Expectation {
    pub fn new(permitted: &[Verdict], required: &[Verdict]) -> Self {
        let requirement = Requirement {
            cases: None,
            permitted: permitted.into(),
            required: required.into(),
            sets_time_limit: permitted == [Verdict::Ac],
        };
        Self { requirements: vec![requirement], stops_at_timeout: false }
    }

    /// Whether it asks for AC on every case.
    pub fn is_accepted(&self) -> bool {
        self.requirements.iter().any(|requirement| {
            requirement.cases.is_none() && requirement.permitted == [Verdict::Ac]
        })
    }
}

#[derive(Clone, Debug)]
pub struct Requirement {
    /// The names of the cases that it covers; all if none.
    pub cases: Option<BTreeSet<String>>,
    /// Each case earns one of these.
    pub permitted: Vec<Verdict>,
    /// Some case earns one of these, unless there are none.
    pub required: Vec<Verdict>,
    /// Whether a derived time limit must leave room for the runs that it covers.
    pub sets_time_limit: bool,
}

impl Requirement {
    pub fn covers(&self, case: &Case) -> bool {
        self.cases.as_ref().is_none_or(|names| names.contains(&case.name))
    }
}
