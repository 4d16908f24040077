//! What to bundle, for which judge, and how much to leave out.

use std::path::{Path, PathBuf};

use crate::model::{Bytes, Syntax};

#[derive(Clone, Copy, Debug)]
pub struct BundleRequest<'a> {
    pub solution: &'a Path,
    pub syntax: Syntax,
    /// The local crates that a Rust solution may use. Only those that it does use are read.
    pub libraries: &'a [Library],
    /// The workspace's other crates, which cannot be bundled. Names are as code spells them.
    pub registry_crates: &'a [String],
    /// The crates that the judge provides.
    pub judge_crates: &'a [String],
    /// The year of the Rust edition that the judge compiles with.
    pub edition: u16,
    /// Where a C or C++ compiler is told to look for headers, as with `-I`.
    pub include_folders: &'a [PathBuf],
    /// The largest file that the judge accepts.
    pub size_limit: Option<Bytes>,
    pub pruning: Pruning,
}

impl BundleRequest<'_> {
    pub(super) fn fits(&self, source: impl AsRef<[u8]>) -> bool {
        self.size_limit.is_none_or(|limit| source.as_ref().len() as u64 <= limit.0)
    }
}

/// A library crate whose source is on this machine.
#[derive(Clone, Debug)]
pub struct Library {
    /// The name that code uses for it.
    pub name: String,
    /// Its `lib.rs`.
    pub root: PathBuf,
    pub edition: u16,
    /// The features that are enabled.
    pub features: Vec<String>,
    /// The names of the other local libraries that it depends on.
    pub dependencies: Vec<String>,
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
        _ => &[],
    }
}
