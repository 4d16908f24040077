//! The harness copies cases and sources for a program, so a link among them could hand over a file
//! that the sandbox hides.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::Harness;
use crate::disk::{CacheFolder, shown};
use crate::model::{Problem, Source};
use crate::process::Visibility;
use crate::workspace::package_owning_cases;

impl Harness {
    pub(super) fn refuse_hidden_cases(&self, problem: &Problem) -> Result<()> {
        self.refuse_hidden(problem, problem.case_files().map(PathBuf::from))
    }

    pub(super) fn refuse_hidden_code(&self, problem: &Problem, source: &Source) -> Result<()> {
        let filled = (source.filled.iter())
            .flat_map(|filled| filled.files.iter().map(|(path, _)| filled.folder.join(path)));
        self.refuse_hidden(problem, filled.chain([source.path.clone()]))
    }

    fn refuse_hidden(
        &self,
        problem: &Problem,
        mut files: impl Iterator<Item = PathBuf>,
    ) -> Result<()> {
        if !problem.rules.sandbox {
            return Ok(());
        }
        let package = package_owning_cases(&problem.case_folder).map(PathBuf::from);
        let folders = [&problem.folder, &problem.case_folder].into_iter().chain(&problem.searched);
        // A package's `data` can itself be a link, so a folder counts only under its real name.
        let is_real = |folder: &&PathBuf| folder.canonicalize().is_ok_and(|real| real == **folder);
        let real = folders.chain(&package).filter(is_real);
        let own =
            [CacheFolder::Builds, CacheFolder::Outputs].map(|folder| self.cache.path(folder, ""));
        let visibility = Visibility::new(real.cloned().chain(own));
        match files.find(|file| visibility.hides(file)) {
            Some(file) => bail!(
                "{} leads to a file that the sandbox hides; remove it, or put a copy in its place",
                shown(&file)
            ),
            None => Ok(()),
        }
    }
}
