//! The crates that go into a bundle: the solution, and each library that it uses.

use std::collections::BTreeMap;

use crate::bundle::request::Library;

/// Whose code a file is.
#[derive(Clone, Copy)]
pub enum CrateRole<'a> {
    Solution,
    Library(&'a Library),
}

impl<'a> CrateRole<'a> {
    pub fn library(self) -> Option<&'a Library> {
        match self {
            Self::Solution => None,
            Self::Library(library) => Some(library),
        }
    }
}

/// A loaded library, and its place in the bundle.
pub struct LoadedLibrary<'a> {
    pub library: &'a Library,
    /// The library's own name, unless the solution has taken that.
    pub module: String,
    pub macros: ExportedMacros,
    pub text: String,
}

/// Each exported macro, with the `cfg` predicates over each of its definitions.
pub type ExportedMacros = BTreeMap<String, Vec<Vec<String>>>;
