//! Finding the cases of a source file that is in no problem's folder.
//!
//! Several problems often share such a folder, so cases that carry the file's name come first,
//! and those that carry another's are never used.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::cases::{self, Found};
use super::foreign::{self, Suite};
use super::{Workspace, files_in};
use crate::model::Case;

/// Folders beside a source whose cases are its own unless their names say otherwise.
const CASE_FOLDERS: [&str; 7] =
    ["test", "tests", "testcases", "cases", "sample", "samples", "data"];
/// Folders that are part of a layout rather than groups.
const LAYOUT_FOLDERS: [&str; 4] = ["in", "out", "input", "output"];

pub struct Search {
    pub suite: Suite,
    pub searched: Vec<PathBuf>,
    /// Where new cases belong.
    pub home: PathBuf,
}

pub fn search(workspace: &Workspace, source: &Path) -> Result<Search> {
    let folder = source.parent().unwrap_or(source);
    let owner = Owner::of(workspace, source);
    let shared = CASE_FOLDERS.map(|name| folder.join(name));
    // cargo-compete keeps `src/bin/a.rs` and `testcases/a` under one package.
    let compete = folder
        .ancestors()
        .nth(2)
        .filter(|_| folder.ends_with("src/bin"))
        .map(|root| root.join("testcases"));
    let stem = source.file_stem().unwrap_or_default();
    let own: Vec<PathBuf> = (shared.iter().chain(&compete).map(PathBuf::as_path).chain([folder]))
        .map(|parent| parent.join(stem))
        .filter(|own| own.is_dir() && !shared.contains(own))
        .collect();
    let home = own.first().cloned().unwrap_or_else(|| folder.join("cases").join(stem));

    let stores = [folder.join(".cph"), compete.unwrap_or_else(|| folder.join("testcases"))];
    let mut suite = Suite::default();
    for store in &stores {
        suite.absorb(foreign::stored_for(source, store)?.unwrap_or_default());
    }
    let is_layout = |path: &Path| path.parent() == Some(folder) && is_one_of(path, &LAYOUT_FOLDERS);
    let mut beside = cases::find_within(folder, is_layout)?;
    let named_after_it = owner.keep_own(&mut beside);
    let is_settled = named_after_it || !suite.found.cases.is_empty();
    suite.absorb(beside.into());
    for own in own.iter().filter(|own| !workspace.is_problem(own)) {
        suite.absorb_folder(cases::find(own)?, own, folder);
    }
    // What `add` and `stress` save must not hide the cases that were there before.
    if !is_settled {
        for path in
            files_in(folder).iter().filter(|path| path.is_dir() && is_one_of(path, &CASE_FOLDERS))
        {
            let mut found = cases::find_within(path, |inner| !own.iter().any(|own| own == inner))?;
            owner.keep_own(&mut found);
            suite.absorb_folder(found, path, folder);
        }
    }
    let searched = [folder.to_owned(), folder.join(format!("{{{},.cph}}", CASE_FOLDERS.join(",")))];
    Ok(Search { suite, searched: searched.into(), home })
}

fn is_one_of(path: &Path, names: &[&str]) -> bool {
    path.file_name().is_some_and(|own| names.iter().any(|name| own.eq_ignore_ascii_case(name)))
}

/// Tells one source's cases from those of the sources beside it.
pub struct Owner {
    stem: String,
    others: Vec<String>,
}

impl Owner {
    pub fn of(workspace: &Workspace, source: &Path) -> Self {
        let stem_of =
            |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        let stem = stem_of(source);
        let beside = files_in(source.parent().unwrap_or(source));
        let others =
            beside.iter().filter(|path| workspace.languages.knows(path)).map(|path| stem_of(path));
        Self { others: others.filter(|other| *other != stem).collect(), stem }
    }

    /// Drops the cases of other problems, and says whether any is named after this one.
    pub fn keep_own(&self, found: &mut Found) -> bool {
        let claim = |stem: &str, case: &str| {
            is_named_after(&case.to_lowercase(), stem).then_some(stem.len())
        };
        let ours = |case: &str| claim(&self.stem, case);
        let theirs = |case: &str| self.others.iter().filter_map(|other| claim(other, case)).max();
        // `a_brute.cpp` and `a2.cpp` are other attempts at `a`, if nothing is named after them.
        let inherits = !found.cases.iter().any(|case| ours(&case.name).is_some());
        let is_inherited = |case: &str| {
            let mut parents = self.others.iter().filter(|other| is_named_after(&self.stem, other));
            inherits && parents.any(|parent| claim(parent, case).is_some())
        };
        let is_lettered_problem = self.stem.len() <= 2 || !inherits;
        found.cases.retain(|case| match (ours(&case.name), theirs(&case.name)) {
            _ if is_in_layout_folder(case) => true,
            (None, None) => !(is_lettered_problem && is_lettered(&case.name)),
            (ours, theirs) => ours > theirs || is_inherited(&case.name),
        });
        !inherits
    }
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

/// Such as `B_1`: a case of problem B, even if there is no source for B yet.
fn is_lettered(name: &str) -> bool {
    matches!(name.as_bytes(), [letter, b'_' | b'/', ..] if letter.is_ascii_alphabetic())
}
