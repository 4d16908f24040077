//! What to bundle, for which judge, and how much to leave out.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::grader::GraderFiles;
use super::licence::Package;
use super::python::PythonModules;
use crate::model::{Bytes, Syntax};

#[derive(Clone, Copy, Debug)]
pub struct BundleRequest<'a> {
    pub solution: &'a Path,
    pub syntax: Syntax,
    /// The crates of a Rust solution's workspace. Only those that it uses are read.
    pub libraries: &'a [Library],
    /// The crates that the judge provides.
    pub judge_crates: &'a [String],
    /// The year of the Rust edition that the judge compiles with.
    pub edition: u16,
    /// Where a C or C++ compiler is told to look for headers, as with `-I`.
    pub include_folders: &'a [PathBuf],
    /// What the interpreter has found for a Python solution.
    pub python_modules: &'a PythonModules,
    pub grader: &'a GraderFiles,
    /// The largest file that the judge accepts.
    pub size_limit: Option<Bytes>,
    pub pruning: Pruning,
}

impl BundleRequest<'_> {
    pub(super) fn fits(&self, source: impl AsRef<[u8]>) -> bool {
        self.size_limit.is_none_or(|limit| source.as_ref().len() as u64 <= limit.0)
    }
}

/// A crate whose source is on this machine: a folder of the user's, or Cargo's copy of a package.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Library {
    /// No other has the same. It is the name in the solution's code, if that can use the crate.
    pub name: String,
    /// Whether a solution can use it. Otherwise only other libraries do.
    pub is_direct: bool,
    /// Its `lib.rs`.
    pub root: PathBuf,
    pub edition: u16,
    /// The features that are enabled.
    pub features: Vec<String>,
    /// What its build script has set, such as `has_i128` or `key="value"`.
    pub cfgs: Vec<String>,
    /// From the name in its code to the name of each crate that it depends on.
    pub dependencies: BTreeMap<String, String>,
    /// Only for a crate from a registry or a repository.
    pub package: Option<Package>,
    pub obstacle: Option<Obstacle>,
}

/// Why a crate cannot be a part of one source file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Obstacle {
    ProceduralMacro,
    NativeLibrary,
    GeneratedCode,
    /// It depends on this crate only on some systems, this one among them.
    SystemCrate(String),
    /// With the error.
    Unreadable(String),
}

/// How much unused library code to leave out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pruning {
    Items,
    Modules,
    Nothing,
}

/// What to try when a bundle fails and its solution does not.
pub struct Retry {
    pub pruning: Pruning,
    /// Completes "the bundle keeps …".
    pub keeps: &'static str,
}

/// From the one that keeps least.
pub fn retries(syntax: Syntax) -> &'static [Retry] {
    match syntax {
        Syntax::Rust => &[
            Retry { pruning: Pruning::Modules, keeps: "whole modules" },
            Retry { pruning: Pruning::Nothing, keeps: "the whole library" },
        ],
        Syntax::C | Syntax::Cpp => &[Retry {
            pruning: Pruning::Nothing,
            keeps: "the headers that `__has_include` asks for",
        }],
        Syntax::Python => &[Retry {
            pruning: Pruning::Nothing,
            keeps: "the modules that are imported inside `try`",
        }],
        _ => &[],
    }
}
