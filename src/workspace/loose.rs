//! Finding the cases that lie near a source file.
//!
//! Several problems often share a folder, so cases that carry another problem's name are left out.
//! That is a guess, and a wrong one could hide a failure, so all but the plainest get a warning.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::cases::{self, Found};
use super::suite::Suite;
use super::{Workspace, files_in, foreign};
use crate::disk::shown;
use crate::model::{Case, counted};

const CASE_FOLDERS: [&str; 7] =
    ["test", "tests", "testcases", "cases", "sample", "samples", "data"];
/// Folders that are part of a layout rather than groups.
const LAYOUT_FOLDERS: [&str; 4] = ["in", "out", "input", "output"];
/// Programs with these names serve a problem, and are none themselves.
const HELPERS: [&str; 7] = ["brute", "checker", "gen", "interactor", "sample", "test", "validator"];

/// The problems in a folder, by the names of their sources.
pub struct Neighbours {
    own: String,
    others: Vec<String>,
}

impl Neighbours {
    pub fn of(workspace: &Workspace, source: &Path) -> Self {
        let stem =
            |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        let own = stem(source);
        let beside = files_in(source.parent().unwrap_or(source));
        let stems =
            beside.iter().filter(|path| workspace.languages.knows(path)).map(|path| stem(path));
        let others = stems.filter(|other| *other != own && !HELPERS.contains(&other.as_str()));
        Self { others: others.collect(), own }
    }

    pub fn is_alone(&self) -> bool {
        self.others.is_empty()
    }

    fn is_named_after_us(&self, case: &Case) -> bool {
        is_named_after(&case.name.to_lowercase(), &self.own)
    }

    /// The other problem that a case seems to be of. `has_own` says whether any case is surely ours.
    fn owner(&self, case: &Case, has_own: bool) -> Option<String> {
        let name = case.name.to_lowercase();
        let sources = self.others.iter().chain([&self.own]);
        let claimant =
            sources.filter(|stem| is_named_after(&name, stem)).max_by_key(|stem| stem.len());
        match claimant {
            _ if is_in_layout_folder(case) => None,
            Some(stem) if *stem == self.own => None,
            // `a_brute.cpp` and `a2.cpp` are other attempts at `a`, if nothing is named after them.
            Some(stem) if !has_own && is_named_after(&self.own, stem) => None,
            Some(stem) => Some(stem.clone()),
            // Beside `a_1`, `b_1` is a case of problem B even before B has a source.
            None => {
                let stem = name.get(..self.own.len())?;
                let is_prefix = name[stem.len()..].starts_with(['_', '/']);
                (has_own && is_prefix && are_in_one_series(stem, &self.own)).then(|| stem.into())
            }
        }
    }

    fn leave_out_theirs(&self, found: &mut Found, folder: &Path, has_own: bool) {
        let mut doubtful = Vec::new();
        found.cases.retain(|case| {
            let Some(owner) = self.owner(case, has_own) else { return true };
            if !(has_own && self.others.contains(&owner) && are_in_one_series(&owner, &self.own)) {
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

/// The folders that are named after a source, and so hold its cases alone.
fn own_folders(workspace: &Workspace, source: &Path) -> Vec<PathBuf> {
    let folder = source.parent().unwrap_or(source);
    let shared = CASE_FOLDERS.map(|name| folder.join(name));
    let parents = shared.iter().cloned().chain([compete_folder(folder), folder.into()]);
    let named = parents.map(|parent| parent.join(source.file_stem().unwrap_or_default()));
    let mut own: Vec<_> = named.filter(|own| own.is_dir() && !shared.contains(own)).collect();
    own.retain(|own| !workspace.is_problem(own));
    own.sort();
    own.dedup();
    own
}

/// cargo-compete keeps `src/bin/a.rs` and `testcases/a` under one package.
fn compete_folder(folder: &Path) -> PathBuf {
    let package = folder.ancestors().nth(2).filter(|_| folder.ends_with("src/bin"));
    package.unwrap_or(folder).join("testcases")
}

/// Where a loose source's new cases belong.
pub fn home(workspace: &Workspace, source: &Path) -> PathBuf {
    let fresh = || source.with_file_name("cases").join(source.file_stem().unwrap_or_default());
    own_folders(workspace, source).into_iter().next().unwrap_or_else(fresh)
}

/// With no `neighbours`, the folder is one problem's and every case in it counts.
pub fn search(
    workspace: &Workspace,
    source: &Path,
    neighbours: Option<&Neighbours>,
) -> Result<Suite> {
    let folder = source.parent().unwrap_or(source);
    let mut suite = Suite::default();
    for store in [folder.join(".cph"), compete_folder(folder)] {
        suite.absorb(foreign::stored_for(source, &store)?);
    }
    let own = own_folders(workspace, source);
    for own in &own {
        suite.absorb_folder(cases::find(own)?, own, folder);
    }

    let is_layout = |path: &Path| path.parent() == Some(folder) && is_one_of(path, &LAYOUT_FOLDERS);
    let mut shared = vec![(cases::find_within(folder, is_layout)?, folder.to_owned())];
    for path in files_in(folder) {
        if is_one_of(&path, &CASE_FOLDERS) && path.is_dir() {
            shared.push((
                cases::find_within(&path, |inner| !own.iter().any(|own| own == inner))?,
                path,
            ));
        }
    }
    if let Some(neighbours) = neighbours {
        let mut all = shared.iter().flat_map(|(found, _)| &found.cases);
        let has_own =
            !suite.found.cases.is_empty() || all.any(|case| neighbours.is_named_after_us(case));
        for (found, path) in &mut shared {
            neighbours.leave_out_theirs(found, path, has_own);
        }
    }
    for (found, path) in shared {
        suite.absorb_folder(found, &path, folder);
    }
    Ok(suite)
}

/// The places that [`search`] looks in, for a message.
pub fn places(folder: &Path) -> [PathBuf; 2] {
    [folder.to_owned(), folder.join(format!("{{{},.cph}}", CASE_FOLDERS.join(",")))]
}

fn is_one_of(path: &Path, names: &[&str]) -> bool {
    path.file_name().is_some_and(|own| names.iter().any(|name| own.eq_ignore_ascii_case(name)))
}

/// An `in/` folder holds one problem's cases, even if they have names like `a01` and `b01`.
fn is_in_layout_folder(case: &Case) -> bool {
    let folder = case.input.path().and_then(Path::parent);
    case.group().is_empty() && folder.is_some_and(|folder| is_one_of(folder, &LAYOUT_FOLDERS))
}

/// `a` names `a`, `a1`, `a_1`, `a-big` and `a/1`, but not `ab`; `1` does not name `10`.
fn is_named_after(name: &str, stem: &str) -> bool {
    name.strip_prefix(stem).is_some_and(|rest| match rest.chars().next() {
        Some(next) if next.is_ascii_digit() => !stem.ends_with(|last: char| last.is_ascii_digit()),
        Some(next) => "_-./".contains(next),
        None => true,
    })
}

/// `a` and `b`, or `abc300_a` and `abc300_b`.
fn are_in_one_series(one: &str, other: &str) -> bool {
    let [one, other] =
        [one, other].map(|stem| stem.strip_suffix(|last: char| last.is_ascii_alphabetic()));
    one.is_some() && one == other
}
