//! A problem: how it is judged, its cases, and the programs that come with it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::{
    Bytes, Case, Comparison, Data, Grader, Group, JurySolution, Objective, Protocol, ScoreScale,
    Scoring, Solution, Source, Tester, TimeFactor,
};

#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub id: String,
    pub title: Option<String>,
    pub url: Option<String>,
    /// Where its programs and settings are.
    pub folder: PathBuf,
    pub kind: ProblemKind,
    pub limits: Limits,
    /// A package that states no time limit derives it from its accepted solutions.
    pub time_rule: Option<TimeRule>,
    pub options: JudgingOptions,
    /// In natural order.
    pub cases: Vec<Case>,
    /// Those that this run leaves out. They still show what an input looks like.
    pub other_cases: Vec<Case>,
    pub groups: Vec<Group>,
    pub scoring: Option<Arc<Scoring>>,
    /// What is wrong with its groups or points. It stops only the commands that give scores.
    pub scoring_error: Option<String>,
    pub storage: CaseStorage,
    pub score_storage: ScoreStorage,
    pub testing: TestingFiles,
    pub jury_solutions: Vec<JurySolution>,
    /// What the problem needs that the harness cannot do, so that no verdict could be trusted.
    pub unsupported: Option<String>,
    pub warnings: Vec<String>,
}

impl Problem {
    pub fn comparison_for(&self, case: &Case) -> Comparison {
        case.comparison.unwrap_or(self.options.comparison)
    }

    pub fn has_scores(&self) -> bool {
        self.scoring.is_some() || self.options.objective.is_some()
    }

    pub fn scale_for(&self, case: &Case) -> ScoreScale {
        match self.options.objective {
            Some(_) => ScoreScale::Objective,
            None => case.scale.unwrap_or(self.options.scale),
        }
    }

    /// The problem with the time limit that this solution's language gets.
    pub fn for_solution(self: &Arc<Self>, solution: &Solution) -> Arc<Self> {
        let factor = solution.source().map(|source| source.language.time_factor);
        let time = factor.unwrap_or_default().applied_to(self.limits.time);
        if time == self.limits.time {
            return self.clone();
        }
        Arc::new(Self { limits: Limits { time, ..self.limits }, ..Self::clone(self) })
    }

    /// The inputs and answers that are files of their own.
    pub fn case_files(&self) -> impl Iterator<Item = &Path> {
        let data = self.cases.iter().flat_map(|case| case.answer.iter().chain([&case.input]));
        data.filter_map(Data::path)
    }

    /// The jury solution whose main file this is.
    pub fn jury_solution_at(&self, file: &Path) -> Option<&JurySolution> {
        let is_it = |source: &Source| source.path == file;
        self.jury_solutions.iter().find(|solution| solution.source.as_ref().is_ok_and(is_it))
    }
}

/// Who decides whether a solution is right.
#[derive(Clone, Debug, Default)]
pub enum ProblemKind {
    /// The output is compared with the answer.
    #[default]
    Batch,
    Checker(JuryProgram),
    /// Under some protocols, a checker then reads what the interactor wrote.
    Interactive {
        interactor: JuryProgram,
        checker: Option<Box<JuryProgram>>,
    },
    Tester(Tester),
}

impl ProblemKind {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Batch => "batch",
            Self::Checker(_) => "checker",
            Self::Interactive { .. } => "interactive",
            Self::Tester(_) => "tester",
        }
    }

    pub fn checker(&self) -> Option<&JuryProgram> {
        match self {
            Self::Batch | Self::Tester(_) => None,
            Self::Checker(checker) => Some(checker),
            Self::Interactive { checker, .. } => checker.as_deref(),
        }
    }

    pub fn interactor(&self) -> Option<&JuryProgram> {
        match self {
            Self::Batch | Self::Checker(_) | Self::Tester(_) => None,
            Self::Interactive { interactor, .. } => Some(interactor),
        }
    }

    /// What the program is called that takes part in the solution's run, if one does. Only that
    /// program reads the input, and a case needs no answer.
    pub fn partner(&self) -> Option<&'static str> {
        match self {
            Self::Batch | Self::Checker(_) => None,
            Self::Interactive { .. } => Some("interactor"),
            Self::Tester(_) => Some("tester"),
        }
    }

    /// Of the checker and the interactor, in that order.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.checker().into_iter().chain(self.interactor()).map(|program| &program.source)
    }
}

/// A checker or an interactor, and how it is called.
#[derive(Clone, Debug)]
pub struct JuryProgram {
    pub source: Source,
    /// None where nobody has stated it, so that the default is only assumed.
    pub protocol: Option<Protocol>,
    /// They follow the protocol's own, unless a case has others.
    pub arguments: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// CPU time.
    pub time: Duration,
    /// Peak resident memory, and the size of the stack.
    pub memory: Bytes,
    pub output: Bytes,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(2), memory: Bytes::mib(256), output: Bytes::mib(256) }
    }
}

/// The time limit is the slowest time that counts for it, multiplied, rounded up to the resolution.
#[derive(Clone, Copy, Debug)]
pub struct TimeRule {
    pub multiplier: f64,
    pub resolution: Duration,
    /// The user's, which applies after the rounding.
    pub factor: TimeFactor,
}

#[derive(Clone, Debug)]
pub struct JudgingOptions {
    pub comparison: Comparison,
    /// The files that a solution uses in place of stdin and stdout.
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    /// The CPU time of a checker, interactor, validator or generator.
    pub jury_time: Duration,
    /// Whether a failure is run again in the debug build.
    pub explain: bool,
    /// Whether its programs are built and run in the sandbox.
    pub sandbox: bool,
    /// With one, there is no right output, but only better and worse scores.
    pub objective: Option<Objective>,
    /// How many times the solution may be run on one case.
    pub passes: usize,
    /// Whether the interactor takes part only in the first of them.
    pub interacts_once: bool,
    pub scale: ScoreScale,
    /// Whether it is a mistake of the checker to give a score to an output that it rejects.
    pub has_strict_scores: bool,
}

impl Default for JudgingOptions {
    fn default() -> Self {
        Self {
            comparison: Comparison::default(),
            input_file: None,
            output_file: None,
            jury_time: Duration::from_secs(10),
            explain: true,
            sandbox: false,
            objective: None,
            passes: 1,
            interacts_once: false,
            scale: ScoreScale::default(),
            has_strict_scores: false,
        }
    }
}

/// What makes new inputs for a problem, checks them, and answers them.
#[derive(Clone, Debug, Default)]
pub struct TestingFiles {
    /// Its `input.spec`.
    pub spec: Option<PathBuf>,
    pub generator: Option<Source>,
    pub validator: Option<Source>,
    pub brute: Option<Source>,
    /// What the judge adds to each solution.
    pub grader: Option<Arc<Grader>>,
    /// Those of a package, which only `verify` runs.
    pub input_validators: Arc<[InputValidator]>,
}

#[derive(Debug)]
pub struct InputValidator {
    pub name: String,
    /// Its code, or why it cannot be run.
    pub source: Result<Source, String>,
    /// By the name of the case.
    pub arguments: HashMap<String, Vec<String>>,
}

impl TestingFiles {
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        let of_package = self.input_validators.iter().flat_map(|validator| &validator.source);
        [&self.brute, &self.generator, &self.validator].into_iter().flatten().chain(of_package)
    }
}

/// Where a problem's cases were looked for, and where new ones go.
#[derive(Clone, Debug, Default)]
pub struct CaseStorage {
    /// Where new cases belong.
    pub folder: PathBuf,
    pub missing_answer: MissingAnswer,
    pub searched: Vec<PathBuf>,
    /// The other files there, if no case was found.
    pub ignored_files: Vec<PathBuf>,
}

/// Where the best scores and the outputs go, if the problem has an objective.
#[derive(Clone, Debug, Default)]
pub struct ScoreStorage {
    pub folder: PathBuf,
    /// A solution is known there by its path from this folder.
    pub solutions: PathBuf,
}

/// What happens to a new case that has no answer. A package's data must not hold one.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum MissingAnswer {
    #[default]
    Allowed,
    SavedAsEmpty,
    KeptIn(PathBuf),
}

impl CaseStorage {
    /// The folder for a new case with this answer, and the answer to save there.
    pub fn place_for(&self, answer: Option<Data>) -> (&Path, Option<Data>) {
        match (&self.missing_answer, answer) {
            (MissingAnswer::SavedAsEmpty, None) => (&self.folder, Some(Vec::new().into())),
            (MissingAnswer::KeptIn(folder), None) => (folder, None),
            (_, answer) => (&self.folder, answer),
        }
    }
}
