//! Turns a solution and the local code that it uses into the one file that a judge accepts.
//!
//! Nothing here compiles anything. Pruning goes by names rather than by types, so the caller
//! compiles and runs the result, and asks again with less [`Pruning`] if that fails.

mod c;
mod rust;
mod sources;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

/// What to bundle, and for which judge.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    pub solution: &'a Path,
    /// The local crates that a Rust solution may use. Only those that it does use are read.
    pub libraries: &'a [Library],
    /// The workspace's other crates, which cannot be bundled.
    pub registry_crates: &'a [String],
    /// The crates that the judge provides. `-` and `_` in a name are alike.
    pub judge_crates: &'a [String],
    /// The year of the Rust edition that the judge compiles with.
    pub edition: u16,
    /// Where a C or C++ compiler is told to look for headers, as with `-I`.
    pub include_dirs: &'a [PathBuf],
    /// The most bytes that the judge accepts.
    pub size_limit: Option<usize>,
    pub pruning: Pruning,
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

impl Pruning {
    /// Every level, in the order to try them.
    pub const LEVELS: [Self; 3] = [Self::Items, Self::Modules, Self::Nothing];
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bundle {
    pub source: String,
    /// Whether the library had to be minified to fit the size limit.
    pub minified: bool,
}

/// Bundles a Rust, C or C++ solution. One in any other language is its own bundle.
pub fn bundle(request: &Request) -> Result<Bundle> {
    let extension = request.solution.extension().unwrap_or_default();
    let bundle = match extension.to_ascii_lowercase().to_str() {
        Some("rs") => rust::bundle(request)?,
        Some("c" | "cc" | "cpp" | "cxx" | "c++") => c::bundle(request)?,
        _ => {
            Bundle { source: sources::Sources::default().text(request.solution)?, minified: false }
        }
    };
    match request.size_limit {
        Some(limit) if bundle.source.len() > limit => bail!(
            "{} comes to {} bytes{}, but the judge accepts at most {limit}; \
             shorten it or use less library code",
            request.solution.display(),
            bundle.source.len(),
            if bundle.minified { " with its library minified" } else { "" },
        ),
        _ => Ok(bundle),
    }
}

impl Request<'_> {
    fn fits(&self, source: &str) -> bool {
        self.size_limit.is_none_or(|limit| source.len() <= limit)
    }
}

/// Whether a comment is a licence notice, which stays when other comments go.
fn is_notice(comment: &str) -> bool {
    let comment = comment.to_lowercase();
    ["copyright", "license", "licence", "©"].iter().any(|word| comment.contains(word))
}
