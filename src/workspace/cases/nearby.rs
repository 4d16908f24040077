//! Finding the cases that are near a source file.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::file_names::is_layout_folder;
use super::folder::{find, find_within};
use super::neighbours::Neighbours;
use super::other_tools;
use super::suite::Suite;
use crate::workspace::Workspace;
use crate::workspace::walk::files_in;

const CASE_FOLDERS: [&str; 7] =
    ["test", "tests", "testcases", "cases", "sample", "samples", "data"];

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

/// Where the new cases of a standalone file go.
pub fn new_case_folder(workspace: &Workspace, source: &Path) -> PathBuf {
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
    let beside = files_in(folder);
    let mut suite = stored_for(source)?;
    let own = own_folders(workspace, source);
    for own in &own {
        suite.merge_folder(find(own)?, own, folder);
    }

    let is_layout = |path: &Path| path.parent() == Some(folder) && is_layout_folder(path);
    let mut shared = vec![(find_within(folder, is_layout)?, folder)];
    for path in beside.iter().filter(|path| is_case_folder(path)) {
        shared.push((find_within(path, |inner| !own.iter().any(|own| own == inner))?, path));
    }
    let mut has_own = !suite.found.cases.is_empty();
    let originals: Vec<&PathBuf> = match neighbours {
        None => workspace.programs_named("main", &beside),
        Some(neighbours) => {
            let mut all = shared.iter().flat_map(|(found, _)| &found.cases);
            has_own = has_own || all.any(|case| neighbours.is_named_after_us(case));
            for (found, path) in &mut shared {
                neighbours.leave_out_theirs(found, path, has_own);
            }
            neighbours.originals().collect()
        }
    };
    for original in originals.into_iter().filter(|original| !has_own && *original != source) {
        let mut theirs = stored_for(original)?;
        for own in own_folders(workspace, original) {
            if !shared[1..].iter().any(|(_, searched)| own.starts_with(searched)) {
                theirs.merge_folder(find(&own)?, &own, folder);
            }
        }
        if !theirs.found.cases.is_empty() {
            suite.merge(theirs);
            break;
        }
    }
    for (found, path) in shared {
        suite.merge_folder(found, path, folder);
    }
    Ok(suite)
}

/// The cases of `source` that other tools keep in files of their own.
fn stored_for(source: &Path) -> Result<Suite> {
    let folder = source.parent().unwrap_or(source);
    let mut suite = Suite::default();
    for store in [folder.join(".cph"), compete_folder(folder)] {
        suite.merge(other_tools::stored_for(source, &store)?);
    }
    if suite.found.cases.is_empty() {
        suite.merge(other_tools::stored_beside(source)?);
    }
    Ok(suite)
}

/// The places that [`search`] looks in, for a message.
pub fn places(folder: &Path) -> [PathBuf; 2] {
    [folder.to_owned(), folder.join(format!("{{{},.cph}}", CASE_FOLDERS.join(",")))]
}

fn is_case_folder(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    CASE_FOLDERS.iter().any(|known| name.eq_ignore_ascii_case(known)) && path.is_dir()
}
