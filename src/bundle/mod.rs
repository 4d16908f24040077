//! Turns a solution and the local code that it uses into the one file that a judge accepts.
//!
//! Nothing here compiles anything. Pruning goes by names rather than by types, so the caller
//! compiles and runs the result, and asks again with less [`Pruning`] if that fails.

mod c;
mod raw_bytes;
mod rust;
mod sources;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::disk::shown;
use crate::model::Bytes;
use sources::SourceReader;

pub use raw_bytes::as_utf8;

/// What to bundle, and for which judge.
#[derive(Clone, Copy, Debug)]
pub struct BundleRequest<'a> {
    pub solution: &'a Path,
    /// The local crates that a Rust solution may use. Only those that it does use are read.
    pub libraries: &'a [Library],
    /// The workspace's other crates, which cannot be bundled. Names are as code spells them.
    pub registry_crates: &'a [String],
    /// The crates that the judge provides.
    pub judge_crates: &'a [String],
    /// The year of the Rust edition that the judge compiles with.
    pub edition: u16,
    /// Where a C or C++ compiler is told to look for headers, as with `-I`.
    pub include_dirs: &'a [PathBuf],
    /// The largest file that the judge accepts.
    pub size_limit: Option<Bytes>,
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

/// Languages that are bundled alike.
#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    Rust,
    /// C++ too.
    C,
    Other,
}

impl Family {
    pub fn of(file: &Path) -> Self {
        match file.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("rs") => Self::Rust,
            Some("c" | "cc" | "cpp" | "cxx" | "c++") => Self::C,
            _ => Self::Other,
        }
    }
}

/// How much unused library code to leave out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pruning {
    Items,
    Modules,
    Nothing,
}

#[derive(Debug)]
pub struct Bundle {
    /// Not always UTF-8: a string in C holds the bytes that it was saved with.
    pub source: Vec<u8>,
    /// Whether the library had to be minified to fit the size limit.
    pub minified: bool,
    /// The judge's crates that it still imports.
    pub imports: Vec<String>,
    /// The files that it was made from.
    pub files: Vec<PathBuf>,
}

impl Bundle {
    fn new(source: impl Into<Vec<u8>>, sources: SourceReader) -> Self {
        Self { source: source.into(), minified: false, imports: Vec::new(), files: sources.files }
    }

    pub fn size(&self) -> Bytes {
        Bytes(self.source.len() as u64)
    }
}

/// Bundles a Rust, C or C++ solution. One in any other language is its own bundle.
pub fn bundle(request: &BundleRequest) -> Result<Bundle> {
    let bundle = match Family::of(request.solution) {
        Family::Rust => rust::bundle(request)?,
        Family::C => c::bundle(request)?,
        Family::Other => {
            let mut sources = SourceReader::default();
            Bundle::new(sources.code(request.solution)?, sources)
        }
    };
    match request.size_limit {
        Some(limit) if bundle.size() > limit => bail!(
            "{} comes to {}{}, which is {} over the judge's limit of {limit}; shorten it, or \
             correct the judge's `size_limit` in judge.toml",
            shown(request.solution),
            bundle.size(),
            if bundle.minified { " with its library minified" } else { "" },
            Bytes(bundle.size().0 - limit.0),
        ),
        _ => Ok(bundle),
    }
}

/// Whether a source has a line that only bundling writes. Not every bundle has one.
pub fn has_bundled_code(source: &[u8]) -> bool {
    let marks = [rust::BANNER, "#define BUNDLED_HEADER_"];
    marks.iter().any(|mark| memchr::memmem::find(source, mark.as_bytes()).is_some())
}

impl BundleRequest<'_> {
    fn fits(&self, source: impl AsRef<[u8]>) -> bool {
        self.size_limit.is_none_or(|limit| source.as_ref().len() as u64 <= limit.0)
    }
}

/// Whether a comment is a licence notice, which stays when other comments go.
fn is_notice(comment: &str) -> bool {
    let comment = comment.to_lowercase();
    ["copyright", "license", "licence", "©"].iter().any(|word| comment.contains(word))
}
