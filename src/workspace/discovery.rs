//! Which folders are problems, and which of their files play which role.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{Workspace, files_in, package};
use crate::model::natural_order;

impl Workspace {
    /// The folders of the problems at or below `top`, in natural order.
    pub fn problem_folders(&self, top: &Path) -> Vec<PathBuf> {
        let mut folders = Vec::new();
        let mut without_main: Vec<PathBuf> = Vec::new();
        let mut walk = WalkDir::new(top).follow_links(true).into_iter();
        while let Some(entry) = walk.next() {
            let Some(entry) = entry.ok().filter(|entry| entry.file_type().is_dir()) else {
                continue;
            };
            let folder = entry.path();
            if self.id_of(folder).is_none() && folder.ends_with("problems") {
                continue;
            }
            if entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".") {
                walk.skip_current_dir();
            } else if self.is_problem(folder) {
                folders.push(folder.to_owned());
                walk.skip_current_dir();
            } else if is_cargos(folder) {
                walk.skip_current_dir();
            } else if self.has_code_and_cases(folder) {
                without_main.push(folder.to_owned());
            }
        }
        // Such a folder is a problem too, so that its lack of a `main` is reported.
        without_main.dedup_by(|below, above| below.starts_with(above));
        without_main.retain(|above| !folders.iter().any(|folder| folder.starts_with(above)));
        folders.extend(without_main);
        folders.sort_by(|a, b| natural_order(&a.to_string_lossy(), &b.to_string_lossy()));
        folders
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
