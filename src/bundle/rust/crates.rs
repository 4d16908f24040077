//! The crates that go into a bundle: the solution, and each library that it uses.

use std::collections::BTreeMap;

use crate::bundle::request::Library;

/// Whose code a file is.
#[derive(Clone, Copy)]
pub enum CrateRole<'a> {
    Solution,
    /// With its enabled features.
    Library(&'a [String]),
}

impl<'a> CrateRole<'a> {
    pub fn features(self) -> Option<&'a [String]> {
        match self {
            Self::Solution => None,
            Self::Library(features) => Some(features),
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
