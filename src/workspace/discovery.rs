//! Which folders are problems, and which of their files play which role.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::walk::{Entry, walk};
use super::{Workspace, files_in, package};
use crate::model::natural_order;

impl Workspace {
    /// The folders of the problems at or below `top`, in natural order.
    pub fn problem_folders(&self, top: &Path) -> Result<Vec<PathBuf>> {
        let mut folders = Vec::new();
        let mut without_main: Vec<PathBuf> = Vec::new();
        let mut may_hold_problems = |folder: &Path| {
            if self.id_of(folder).is_none() && folder.ends_with("problems") {
                true
            } else if self.is_problem(folder) {
                folders.push(folder.to_owned());
                false
            } else if is_cargos(folder) {
                false
            } else {
                without_main.extend(self.has_code_and_cases(folder).then(|| folder.to_owned()));
                true
            }
        };
        if top.is_dir() && may_hold_problems(top) {
            walk(top, |path, entry| Ok(matches!(entry, Entry::Folder) && may_hold_problems(path)))?;
        }
        // Such a folder is a problem too, so that its lack of a `main` is reported.
        without_main.dedup_by(|below, above| below.starts_with(above));
        let parents: HashSet<&Path> =
            folders.iter().flat_map(|folder| folder.ancestors()).collect();
        without_main.retain(|folder| !parents.contains(folder.as_path()));
        folders.extend(without_main);
        folders.sort_by(|a, b| natural_order(&a.to_string_lossy(), &b.to_string_lossy()));
        Ok(folders)
    }

    pub fn is_problem(&self, folder: &Path) -> bool {
        folder.join("problem.toml").exists()
            || package::is_package(folder)
            || !self.solutions_in(folder).is_empty()
    }

    fn has_code_and_cases(&self, folder: &Path) -> bool {
        self.case_folder_of(folder).is_some_and(|cases| cases.is_dir())
            && files_in(folder).iter().any(|file| self.languages.knows(file))
    }

    /// A folder's `main.*`, in any language.
    pub fn solutions_in(&self, folder: &Path) -> Vec<PathBuf> {
        self.programs_named("main", &files_in(folder)).into_iter().cloned().collect()
    }

    /// The sources among `files` whose name is `stem`, in any letter case and any language.
    pub(super) fn programs_named<'a>(&self, stem: &str, files: &'a [PathBuf]) -> Vec<&'a PathBuf> {
        let is_named =
            |path: &Path| path.file_stem().is_some_and(|name| name.eq_ignore_ascii_case(stem));
        files.iter().filter(|path| is_named(path) && self.languages.knows(path)).collect()
    }
}

/// A library, or a folder of build products.
fn is_cargos(folder: &Path) -> bool {
    ["Cargo.toml", "CACHEDIR.TAG"].iter().any(|mark| folder.join(mark).exists())
}
