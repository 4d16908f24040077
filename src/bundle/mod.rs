//! Turns a solution and the local code that it uses into the one file that a judge accepts.
//!
//! Nothing here compiles anything. Pruning goes by names rather than by types, so the caller
//! compiles and runs the result, and asks again with less [`Pruning`] if that fails.

mod c;
mod edits;
mod grader;
mod licence;
mod output;
mod python;
mod raw_bytes;
mod request;
mod rust;
mod sources;
#[cfg(test)]
mod tests;

use std::path::Path;

use anyhow::{Result, bail};

use crate::disk::shown;
use crate::model::{Bytes, Syntax};
use sources::SourceReader;

pub use c::quoted_includes;
pub use grader::{FileReference, GraderFiles};
pub use licence::Package;
pub use output::Bundle;
pub use python::{FINDER as PYTHON_FINDER, PythonModules};
pub use raw_bytes::as_utf8;
pub use request::{BundleRequest, Library, Obstacle, Pruning, Retry, retries};
pub use rust::{has_rejected_patterns, rust_files};

/// Bundles a Rust, C, C++ or Python solution. One in any other language is its own bundle.
pub fn bundle(request: &BundleRequest) -> Result<Bundle> {
    let bundle = match request.syntax {
        Syntax::Rust => rust::bundle(request)?,
        Syntax::C | Syntax::Cpp => c::bundle(request)?,
        Syntax::Python => python::bundle(request)?,
        _ => {
            let mut sources = SourceReader::default();
            Bundle::new(sources.code(request.solution)?, sources)
        }
    };
    within_limit(bundle, request.solution, request.size_limit)
}

/// Makes the changes that rustc asks for in the patterns of a bundle. `errors` are in JSON.
pub fn fix_patterns(
    bundle: Bundle,
    errors: &str,
    solution: &Path,
    size_limit: Option<Bytes>,
) -> Result<Bundle> {
    within_limit(rust::fix_patterns(bundle, errors, size_limit)?, solution, size_limit)
}

fn within_limit(bundle: Bundle, solution: &Path, size_limit: Option<Bytes>) -> Result<Bundle> {
    match size_limit {
        Some(limit) if bundle.size() > limit => bail!(
            "{} comes to {}{}, which is {} over the judge's limit of {limit}; shorten it, or \
             correct the judge's `size_limit` in judge.toml{}",
            shown(solution),
            bundle.size(),
            if bundle.minified { " with its library minified" } else { "" },
            Bytes(bundle.size().0 - limit.0),
            bundle.largest_parts(),
        ),
        _ => Ok(bundle),
    }
}

/// Whether a source has a line that only bundling writes. Not every bundle has one.
pub fn has_bundled_code(source: &[u8]) -> bool {
    let marks = [rust::BANNER, python::BANNER, "#define BUNDLED_HEADER_"];
    marks.iter().any(|mark| memchr::memmem::find(source, mark.as_bytes()).is_some())
}
