//! Cases, their groups, and how an output is compared with an answer.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempPath;

use super::{ScoreScale, Subtest};

/// The folder in which `judge add` saves the cases that it gets one at a time.
pub const OWN_GROUP: &str = "own";
/// The folder in which `judge stress` saves its counterexamples.
pub const STRESS_GROUP: &str = "stress";

#[derive(Clone, Debug)]
pub struct Case {
    /// Its path without the extension, such as `sample/2`.
    pub name: String,
    pub input: Data,
    pub answer: Option<Data>,
    /// A package can override these three for any folder or case.
    pub comparison: Option<Comparison>,
    pub jury_arguments: Option<Vec<String>>,
    pub scale: Option<ScoreScale>,
    /// If its input was written in an earlier pass of the case with its name.
    pub later_pass: Option<Arc<LaterPass>>,
    /// If it is only a part of the case with its name: this sub-test, or all up to this one.
    pub subtest: Option<Subtest>,
}

impl Case {
    pub fn new(name: impl Into<String>, input: Data, answer: Option<Data>) -> Self {
        let (comparison, jury_arguments, scale, later_pass, subtest) = Default::default();
        let name = name.into();
        Self { name, input, answer, comparison, jury_arguments, scale, later_pass, subtest }
    }

    /// The part of its name before the last slash. It is empty at the top.
    pub fn folder(&self) -> &str {
        self.name.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    pub fn pass(&self) -> usize {
        self.later_pass.as_ref().map_or(1, |pass| pass.number)
    }

    pub fn with_answer(&self, answer: Option<Data>) -> Self {
        Self { answer, ..self.clone() }
    }
}

/// The marks that Windows does not allow in a file name. No system allows `/`.
pub const FORBIDDEN_ON_WINDOWS: [char; 8] = ['\\', ':', '*', '?', '<', '>', '|', '"'];

/// The name of a case as a relative path. A name from another tool's file, or one with an escaped
/// character, may hold forbidden marks.
pub fn case_name_as_path(name: &str) -> String {
    match cfg!(windows) {
        true => name.replace(FORBIDDEN_ON_WINDOWS, "-"),
        false => name.into(),
    }
}

/// What the jury keeps from one pass for the next. The solution never sees it.
#[derive(Debug)]
pub struct LaterPass {
    /// The first pass is 1.
    pub number: usize,
    /// The files of the feedback folder, by their paths in it.
    pub feedback: Vec<(OsString, Data)>,
}

/// Cases whose results are summed up together.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    /// Empty for the cases that are in no folder.
    pub name: String,
    /// By name. A run may leave some of them out.
    pub cases: Vec<String>,
}

impl Group {
    /// One group for each folder, in the order of their first cases.
    pub fn by_folder<'a>(cases: impl IntoIterator<Item = &'a Case>) -> Vec<Self> {
        let mut groups = Vec::new();
        let mut positions = HashMap::new();
        for case in cases {
            let folder = case.folder();
            let position = *positions.entry(folder).or_insert_with(|| {
                groups.push(Self { name: folder.into(), cases: Vec::new() });
                groups.len() - 1
            });
            groups[position].cases.push(case.name.clone());
        }
        groups
    }
}

/// An input, answer or output, wherever it is kept. It is cheap to clone.
#[derive(Clone, Debug)]
pub enum Data {
    File(PathBuf),
    Memory(Arc<[u8]>),
    /// Too large for memory. The file is deleted with the last clone.
    Spilled(Arc<TempPath>),
}

impl Data {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Spilled(path) => Some(path),
            Self::Memory(_) => None,
        }
    }
}

impl From<Vec<u8>> for Data {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Memory(bytes.into())
    }
}

/// When an output counts as the answer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    pub spacing: Spacing,
    pub ignore_case: bool,
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
    /// Line 1 and the lines after it answer two questions, and an answer may leave one of them out.
    pub has_parts: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Spacing {
    /// The same tokens on the same lines. Blank lines at the end are ignored.
    #[default]
    Lines,
    /// Any whitespace between the tokens.
    Tokens,
    /// The same whitespace, byte for byte.
    Exact,
}

impl Spacing {
    /// Whether CRLF differs from LF. On Windows it cannot, because most programs print it for LF.
    pub fn keeps_line_ends(self) -> bool {
        self == Self::Exact && !cfg!(windows)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_one_group_even_if_another_interrupts_it() {
        let cases = ["1", "a/1", "a/b/1", "a/c"].map(|name| Case::new(name, vec![].into(), None));
        let groups = Group::by_folder(&cases).into_iter();
        let groups: Vec<_> =
            groups.map(|it| format!("{}: {}", it.name, it.cases.join(" "))).collect();
        assert_eq!(groups, [": 1", "a: a/1 a/c", "a/b: a/b/1"]);
    }

    #[test]
    fn a_name_becomes_a_path_that_the_system_allows() {
        let name = "big/n<9: a\\u{a0}b?";
        let expected = if cfg!(windows) { "big/n-9- a-u{a0}b-" } else { name };
        assert_eq!(case_name_as_path(name), expected);
    }
}
