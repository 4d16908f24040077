//! Cases gathered from several places, with whatever else those places say about the problem.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::folder::FoundCases;
use crate::disk::path_name;
use crate::model::{Case, Scoring, natural_order};
use crate::workspace::problem_builder::ProblemBuilder;
use crate::workspace::{Settings, Workspace};

#[derive(Default)]
pub struct Suite {
    pub found: FoundCases,
    pub settings: Vec<Settings>,
    pub checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
    /// What the problem needs that `judge` cannot do.
    pub unsupported: Option<String>,
    pub scoring: Option<Result<Scoring>>,
    pub interacts_once: bool,
    /// The files that hold several cases each.
    pub case_files: Vec<PathBuf>,
}

impl From<FoundCases> for Suite {
    fn from(found: FoundCases) -> Self {
        Self { found, ..Self::default() }
    }
}

impl Suite {
    pub fn merge(&mut self, other: Self) {
        self.found.cases.extend(other.found.cases);
        self.found.cases.sort_by(|a, b| natural_order(&a.name, &b.name));
        self.found.warnings.extend(other.found.warnings);
        self.found.ignored_files.extend(other.found.ignored_files);
        self.settings.extend(other.settings);
        self.case_files.extend(other.case_files);
    }

    /// Takes the cases found in `folder`. If a name is taken, they all become a group, named by
    /// the folder's path from `top` or else by its own name.
    pub fn merge_folder(&mut self, mut found: FoundCases, folder: &Path, top: &Path) {
        let is_taken = |case: &Case| {
            self.found.cases.binary_search_by(|own| natural_order(&own.name, &case.name)).is_ok()
        };
        if found.cases.iter().any(is_taken) {
            let below = folder.strip_prefix(top).ok().filter(|_| folder != top);
            let group = below.map(Path::as_os_str).or(folder.file_name()).unwrap_or_default();
            for case in &mut found.cases {
                case.name = format!("{}/{}", path_name(group.as_ref()), case.name);
            }
        }
        self.merge(found.into());
    }

    pub fn apply_to(self, builder: &mut ProblemBuilder, workspace: &Workspace) -> Result<()> {
        let source = |path: Option<PathBuf>| path.map(|path| workspace.source(&path)).transpose();
        // Before the cases are there, because one that has its own comparison keeps it.
        for settings in &self.settings {
            settings.apply(builder);
        }
        builder.checker = source(self.checker)?.or(builder.checker.take());
        builder.interactor = source(self.interactor)?.or(builder.interactor.take());
        match self.scoring {
            Some(scoring) => builder.set_scoring(scoring),
            None => (builder.problem.scoring, builder.problem.scoring_error) = (None, None),
        }
        let problem = &mut builder.problem;
        problem.options.interacts_once = self.interacts_once;
        problem.cases = self.found.cases;
        problem.warnings.extend(self.found.warnings);
        problem.storage.searched.extend(self.case_files);
        problem.storage.ignored_files = self.found.ignored_files;
        problem
            .storage
            .ignored_files
            .retain(|file| problem.cases.is_empty() && !workspace.is_code_or_settings(file));
        problem.unsupported = self.unsupported.or(problem.unsupported.take());
        Ok(())
    }
}
