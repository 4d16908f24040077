//! A program from its source file to the record of one run.

use std::ffi::OsString;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Bytes, Fault, FileType, Filled, Grader, Language, escaped};

/// The code of a solution, checker, interactor, validator or generator.
#[derive(Clone, Debug)]
pub struct Source {
    /// What reports call it: `main.rs`, `accepted/a.cc`.
    pub name: String,
    /// The main file, absolute.
    pub path: PathBuf,
    /// Files compiled along with it, for a program that is a folder.
    pub companions: Vec<PathBuf>,
    /// All the files of a program that is a folder, whether or not they are code.
    pub folder_files: Vec<PathBuf>,
    /// The folder in which the compiler runs, and that paths in its messages start from.
    pub base: PathBuf,
    pub language: Arc<Language>,
    pub file_type: &'static FileType,
    /// The `Cargo.toml` whose edition and crates Rust code gets.
    pub manifest: Option<PathBuf>,
    /// A Rust edition that overrides the manifest's.
    pub edition: Option<String>,
    /// What is built in its place, if it holds a package's `{{constants}}`.
    pub filled: Option<Arc<Filled>>,
    /// What the judge adds to it, if it is a solution.
    pub grader: Option<Arc<Grader>>,
}

impl Source {
    /// Its own files.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let others = self.folder_files.iter().filter(|file| **file != self.path);
        [&self.path].into_iter().chain(others).cloned()
    }

    /// The name of its language on this judge, if that is known.
    pub fn language_on(&self, judge: &str) -> Option<&'static str> {
        let mut tables = self.language.on_judge.into_iter().chain([&self.file_type.on_judge]);
        tables.find_map(|names| names.get(judge)).map(String::as_str)
    }
}

/// Whether its name says that a program of several files starts from this one.
pub fn is_named_main(file: &Path) -> bool {
    file.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("main") || stem == "__main__")
}

/// Something that can be started.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Program {
    pub command: Vec<OsString>,
    pub environment: Vec<(String, String)>,
    /// Variables of the harness that it does not inherit.
    pub hidden_variables: Vec<String>,
    /// Where it runs; a scratch folder if none.
    #[serde(with = "any_path")]
    pub folder: Option<PathBuf>,
    /// What each run finds in its scratch folder.
    #[serde(skip)]
    pub working_files: Option<Arc<Filled>>,
    /// A debug build, whose time and memory say little about the real one's.
    pub is_debug: bool,
    /// A digest that changes whenever anything that went into the program does. It is empty for a
    /// command that the user gave.
    pub build: String,
    /// From its language: why a time-out may not be its fault.
    #[serde(skip)]
    pub timeout_hint: Option<String>,
    /// The name of the toolchain whose runtime it has, if that is known.
    #[serde(skip)]
    pub toolchain: Option<&'static str>,
    pub sandbox: Option<Sandbox>,
    /// What the compiler warned of. Like a compile error, it may hold colours.
    #[serde(skip)]
    pub warnings: Option<Arc<str>>,
    /// Whether it was compiled just now, and not found in the cache.
    #[serde(skip)]
    pub is_fresh: bool,
    /// With this, it is started once and then forked for each run.
    pub forking: Option<Forking>,
}

/// How a program's command becomes that of its fork server.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Forking {
    /// The index of the word that the program sees as its own name. Those before it start an
    /// interpreter.
    pub first_argument: usize,
    /// The server that the interpreter runs. It goes before that word.
    pub script: Option<OsString>,
    pub environment: Vec<(String, String)>,
    pub has_coverage: bool,
}

/// The files that a sandboxed program may use, beyond those that all of them may.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Sandbox {
    pub readable: Vec<OsString>,
    pub writable: Vec<OsString>,
}

/// Serde refuses a path that is not UTF-8, but not the same bytes as an `OsString`.
mod any_path {
    use serde::{Deserializer, Serializer};

    use super::*;

    pub fn serialize<S: Serializer>(path: &Option<PathBuf>, to: S) -> Result<S::Ok, S::Error> {
        path.as_ref().map(|path| path.as_os_str()).serialize(to)
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Option<PathBuf>, D::Error> {
        Ok(Option::<OsString>::deserialize(from)?.map(PathBuf::from))
    }
}

impl Program {
    pub fn new(command: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        Self { command: command.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// The error for a start that the system refused.
    pub fn cannot_start(&self, reason: impl Display) -> String {
        let name = self.command.first().map(|name| escaped(name.as_encoded_bytes()));
        format!("cannot start `{}`: {reason}", name.unwrap_or_default())
    }

    pub fn has_coverage(&self) -> bool {
        self.forking.as_ref().is_some_and(|forking| forking.has_coverage)
    }

    pub fn with_arguments(&self, more: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        let mut program = self.clone();
        program.command.extend(more.into_iter().map(Into::into));
        program
    }
}

/// What gets judged: code to build, or a command that the user gave.
#[derive(Clone, Debug)]
pub enum Solution {
    Source(Source),
    Command { line: String, program: Program },
}

impl Solution {
    pub fn name(&self) -> &str {
        match self {
            Self::Source(source) => &source.name,
            Self::Command { line, .. } => line,
        }
    }

    pub fn source(&self) -> Option<&Source> {
        match self {
            Self::Source(source) => Some(source),
            Self::Command { .. } => None,
        }
    }
}

/// What one run cost and how it ended. It knows nothing of verdicts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Execution {
    pub ending: Ending,
    pub cpu: Duration,
    pub wall: Duration,
    /// Peak resident memory.
    pub memory: Bytes,
}

impl Execution {
    /// Where the limits are for each of several runs, the slowest and the largest stand for all.
    pub fn with_peaks_of(self, other: Self) -> Self {
        let (cpu, wall) = (self.cpu.max(other.cpu), self.wall.max(other.wall));
        Self { cpu, wall, memory: self.memory.max(other.memory), ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Crashed(Fault),
    Stopped(Stop),
}

impl Ending {
    pub const CLEAN: Self = Self::Exited(0);
}

impl Default for Ending {
    fn default() -> Self {
        Self::CLEAN
    }
}

/// Why the harness ended a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    Cpu,
    /// It slept or waited for too long.
    Idle,
    Memory,
    Output,
    /// Nothing that it could still do would have mattered.
    Unneeded,
}
