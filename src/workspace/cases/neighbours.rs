//! Telling apart the cases of problems that share a folder.
//!
//! Cases that carry another problem's name are left out. That is a guess, and a wrong one could
//! hide a failure, so there is a warning unless the guess is safe.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::file_names::is_layout_folder;
use super::folder::FoundCases;
use crate::disk::shown;
use crate::model::{Case, counted};
use crate::workspace::Workspace;

/// Programs with these names belong to a problem, and are not problems themselves.
const HELPER_NAMES: [&str; 8] =
    ["brute", "checker", "gen", "grader", "interactor", "sample", "test", "validator"];

/// The problems in a folder, by the names of their sources in lower case.
pub struct Neighbours {
    own: String,
    others: HashMap<String, Vec<PathBuf>>,
}

impl Neighbours {
    /// `beside` are the files in the folder of `source`.
    pub fn of(workspace: &Workspace, source: &Path, beside: &[PathBuf]) -> Self {
        let stem =
            |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        let own = stem(source);
        let mut others: HashMap<_, Vec<_>> = HashMap::new();
        // In a secondary language, only files like our own are taken for other problems.
        let is_solution = |path: &&PathBuf| {
            let languages = &workspace.languages;
            languages.knows(path)
                || (path.extension() == source.extension() && languages.can_run(path))
        };
        for path in beside.iter().filter(is_solution) {
            others.entry(stem(path)).or_default().push(path.clone());
        }
        others.retain(|other, _| *other != own && !HELPER_NAMES.contains(&other.as_str()));
        Self { own, others }
    }

    pub fn is_alone(&self) -> bool {
        self.others.is_empty()
    }

    pub fn is_named_after_us(&self, case: &Case) -> bool {
        name_prefixes(&case.name.to_lowercase()).any(|stem| stem == self.own)
    }

    /// The sources that ours is a variant of, as `a_brute.cpp` and `a2.cpp` are of `a.cpp`. The one
    /// with the longest name is first.
    pub fn originals(&self) -> impl Iterator<Item = &PathBuf> {
        name_prefixes(&self.own).filter_map(|stem| self.others.get(stem)).flatten()
    }

    /// The other problem that a case seems to belong to. `has_own` says whether any case is surely ours.
    fn owner(&self, case: &Case, has_own: bool) -> Option<String> {
        let name = case.name.to_lowercase();
        match name_prefixes(&name).find(|stem| *stem == self.own || self.others.contains_key(*stem))
        {
            _ if is_in_layout_folder(case) => None,
            Some(stem) if stem == self.own => None,
            Some(stem) if !has_own && name_prefixes(&self.own).any(|original| original == stem) => {
                None
            }
            Some(stem) => Some(stem.into()),
            // Beside `a_1`, `b_1` is a case of problem B even before B has a source.
            None => name_prefixes(&name)
                .filter(|stem| has_own && name[stem.len()..].starts_with(['_', '/']))
                .find(|stem| are_in_one_series(stem, &self.own))
                .map(String::from),
        }
    }

    pub fn leave_out_theirs(&self, found: &mut FoundCases, folder: &Path, has_own: bool) {
        let mut doubtful = Vec::new();
        found.cases.retain(|case| {
            let Some(owner) = self.owner(case, has_own) else { return true };
            if !(has_own
                && self.others.contains_key(&owner)
                && are_in_one_series(&owner, &self.own))
            {
                doubtful.push(case.name.clone());
            }
            false
        });
        if let Some(first) = doubtful.first() {
            found.warnings.push(format!(
                "left out {} named after another problem, such as {first}; `--cases {}` runs all",
                counted(doubtful.len(), "case"),
                shown(folder),
            ));
        }
    }
}

/// An `in/` folder holds one problem's cases, even if they have names like `a01` and `b01`.
fn is_in_layout_folder(case: &Case) -> bool {
    case.folder().is_empty()
        && case.input.path().and_then(Path::parent).is_some_and(is_layout_folder)
}

/// What `name` may be named after, longest first. `a` names `a`, `a1`, `a_1`, `a-big` and `a/1`, but
/// not `ab`; `1` does not name `10`.
fn name_prefixes(name: &str) -> impl Iterator<Item = &str> {
    let shorter = name.char_indices().rev().filter(|&(at, next)| match next {
        '0'..='9' => !name[..at].ends_with(|last: char| last.is_ascii_digit()),
        _ => "_-./".contains(next),
    });
    std::iter::once(name).chain(shorter.map(|(at, _)| &name[..at]))
}

/// `a` and `b`, `abc300_a` and `abc300_b`, or `a.two-sums` and `b1.towers`.
fn are_in_one_series(one: &str, other: &str) -> bool {
    fn contest(stem: &str) -> Option<&str> {
        stem.strip_suffix(|last: char| last.is_ascii_alphabetic())
    }
    let has_letter = |stem: &str| {
        matches!(stem.as_bytes(), [b'a'..=b'z', b'.', ..] | [b'a'..=b'z', b'0'..=b'9', b'.', ..])
    };
    let have_other_letters =
        has_letter(one) && has_letter(other) && one.split('.').next() != other.split('.').next();
    have_other_letters || (contest(one).is_some() && contest(one) == contest(other))
}
