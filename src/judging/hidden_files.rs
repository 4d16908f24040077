//! The harness copies cases and sources for a program, so a link among them could give it a file
//! that the sandbox hides.

use std::path::PathBuf;

use anyhow::{Result, bail};

use crate::disk::{Cache, CacheFolder, real_path, shown};
use crate::model::{Problem, Source};
use crate::process::Visibility;
use crate::workspace::package_owning_cases;

pub fn refuse_hidden_cases(problem: &Problem, cache: &Cache) -> Result<()> {
    refuse_hidden(problem, problem.case_files().map(PathBuf::from), cache)
}

pub fn refuse_hidden_code(problem: &Problem, source: &Source, cache: &Cache) -> Result<()> {
    let graders = source.grader.iter().flat_map(|grader| grader.files());
    // The compiler may read this folder anyway, and problems may share a grader in it.
    let is_readable = |file: &PathBuf| real_path(file).is_ok_and(|it| it.starts_with(&source.base));
    refuse_hidden(problem, source.files().chain(graders.filter(|it| !is_readable(it))), cache)
}

fn refuse_hidden(
    problem: &Problem,
    mut files: impl Iterator<Item = PathBuf>,
    cache: &Cache,
) -> Result<()> {
    if !problem.options.sandbox {
        return Ok(());
    }
    let storage = &problem.storage;
    let package = package_owning_cases(&storage.folder).map(PathBuf::from);
    let folders = [&problem.folder, &storage.folder].into_iter().chain(&storage.searched);
    // A package's `data` can itself be a link, so a folder counts only under its real name.
    let is_real = |folder: &&PathBuf| real_path(folder).is_ok_and(|real| real == **folder);
    let real = folders.chain(&package).filter(is_real);
    let own = [CacheFolder::Builds, CacheFolder::Outputs].map(|folder| cache.path(folder, ""));
    let visibility = Visibility::new(real.cloned().chain(own));
    match files.find(|file| visibility.hides(file)) {
        Some(file) => bail!(
            "{} leads to a file that the sandbox hides; remove it, or put a copy in its place",
            shown(&file)
        ),
        None => Ok(()),
    }
}
