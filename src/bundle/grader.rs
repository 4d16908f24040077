//! What a judge has of its own when it builds a bundle, and how code names other files.

use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::disk::real_path;

/// A grader's files. A bundle may name them, and holds none of them.
#[derive(Debug, Default)]
pub struct GraderFiles {
    /// Where they are here. On the judge they are beside the solution.
    pub folder: PathBuf,
    /// Their paths from that folder.
    pub names: Vec<PathBuf>,
    /// For Rust: the module of the grader's crate that the solution becomes.
    pub solution_module: Option<String>,
}

impl GraderFiles {
    /// The judge's name for a file, if it is one of them.
    pub(super) fn name_of(&self, file: &Path) -> Option<&PathBuf> {
        let real = real_path(file).ok()?;
        self.names.iter().find(|it| real_path(self.folder.join(it)).is_ok_and(|it| it == real))
    }
}

/// A place at which code takes in another file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FileReference {
    /// The module's name, or the file's without its extension.
    pub name: String,
    /// From the folder of the code.
    pub file: String,
    /// In C, the whole `#include`. In Rust, the string with the path, or else the empty range in
    /// which a `#[path]` belongs.
    pub range: Range<usize>,
    /// Whether it is a Rust `mod`.
    pub is_module: bool,
    /// Whether it is inside an `#if`.
    pub is_conditional: bool,
}

impl FileReference {
    pub(super) fn to(file: &str, range: Range<usize>) -> Self {
        let name = Path::new(file).file_stem().unwrap_or_default().to_string_lossy().into();
        Self { name, file: file.into(), range, ..Self::default() }
    }
}
