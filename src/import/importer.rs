//! Creates a problem, or updates one: its settings, its samples, its solution and its skeletons.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::draft::ProblemDraft;
use super::placeholders::Placeholders;
use super::skeletons::{Skeleton, SkeletonWriter};
use super::staging::LockedFolder;
use super::template::{self, Template};
use super::{addition, cargo_examples, id, same_problem, samples, settings_file};
use crate::disk::{self, shown};
use crate::event::{ImportedProblem, StarterFile};
use crate::model::{Language, Protocol, escaped};
use crate::workspace::{self, Workspace};

pub enum ImportOutcome {
    AllImported,
    /// A problem could not be imported whole, or some of a contest's problems never arrived.
    Incomplete,
}

pub struct Importer {
    workspace: Workspace,
    root: PathBuf,
    language: Arc<Language>,
    /// A language asked for by name gets its file even beside a solution in another.
    is_chosen: bool,
    skeletons: BTreeSet<Skeleton>,
}

impl Importer {
    /// For the workspace around the current folder.
    pub fn here(language: Option<&str>) -> Result<Self> {
        let workspace = Workspace::around(&disk::current_folder()?)?;
        let Some(root) = workspace.root.clone() else {
            bail!("this folder is not in a workspace; make it one with `judge init`");
        };
        let is_chosen = language.is_some();
        let language = match (language, workspace.default_language()) {
            (None, Some(default)) => workspace.languages.named(default).with_context(|| {
                format!("{}: default_language", shown(&root.join("judge.toml")))
            })?,
            (chosen, _) => workspace.languages.named(chosen.unwrap_or("rust"))?,
        };
        Ok(Self {
            language: language.clone(),
            workspace,
            root,
            is_chosen,
            skeletons: BTreeSet::new(),
        })
    }

    /// Each problem gets these too.
    pub fn with_skeletons(self, skeletons: Vec<Skeleton>) -> Self {
        Self { skeletons: skeletons.into_iter().collect(), ..self }
    }

    pub(super) fn has_skeletons(&self) -> bool {
        !self.skeletons.is_empty()
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub(super) fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    /// The solution comes after the samples and the settings, so a problem that has one is complete.
    pub fn import(&self, mut draft: ProblemDraft) -> Result<Box<ImportedProblem>> {
        let problems = self.root.join("problems");
        let _lock = LockedFolder::open(&problems)?;
        same_problem::choose_id(&self.root, &mut draft);
        id::check(&self.workspace, &problems, &draft.id)?;
        let folder = problems.join(&draft.id);
        ensure!(
            !(self.has_skeletons() && workspace::is_package(&folder)),
            "{} is an ICPC package, which does not use these files; put its programs in its own folders",
            shown(&folder)
        );

        if !draft.samples.is_empty() {
            write_samples(&self.root.join("cases").join(&draft.id), &mut draft)?;
        }
        settings_file::write(&folder.join("problem.toml"), &mut draft)?;
        self.write_language(&folder, &mut draft.notes)?;
        // `judge test` reports what is wrong with a broken file.
        let stored = self.workspace.settings_in(&folder).unwrap_or_default();
        let (title, url) = (stored.title.or(draft.title.clone()), stored.url.or(draft.url.clone()));
        let placeholders = Placeholders::new(&draft.id, title.as_deref(), url.as_deref());
        let solution = self.write_solution(&folder, &placeholders, &mut draft.notes)?;
        let skeletons = self.write_skeletons(&solution.path, &placeholders, &mut draft.notes)?;
        if let Err(error) = cargo_examples::refresh(&problems) {
            draft.notes.push(format!("rust-analyzer will not see it: {error:#}"));
        }
        Ok(draft.into_imported(solution, skeletons).into())
    }

    /// Sets `language` if the new files would otherwise run in another language, or not at all.
    fn write_language(&self, folder: &Path, notes: &mut Vec<String>) -> Result<()> {
        let Self { workspace, language, .. } = self;
        let existing = workspace.solutions_in(folder);
        if !self.is_chosen && !existing.is_empty() {
            return Ok(());
        }
        let kept = existing.iter().find(|path| language.has_extension_of(path));
        let new = folder.join("main").with_extension(&language.extensions[0]);
        // `judge test` reports what is wrong with broken settings.
        let Ok(usual) = workspace.language_of(folder, kept.unwrap_or(&new)) else { return Ok(()) };
        let is_new_beside_another = kept.is_none() && !existing.is_empty() && !self.has_skeletons();
        let is_passed_over = is_new_beside_another && !workspace.languages.knows(&new);
        if usual.name == language.name && !is_passed_over {
            return Ok(());
        }
        let path = folder.join("problem.toml");
        // How an existing solution runs is for the user to change.
        if kept.is_some() || !settings_file::add(&path, "language", &language.name)? {
            let name = escaped(&language.name);
            notes.push(format!("to use {name}, set language = \"{name}\" in {}", shown(&path)));
        }
        Ok(())
    }

    fn write_solution(
        &self,
        folder: &Path,
        placeholders: &Placeholders,
        notes: &mut Vec<String>,
    ) -> Result<StarterFile> {
        let existing = self.workspace.solutions_in(folder);
        let in_language = existing.iter().find(|path| self.language.has_extension_of(path));
        // With skeletons, the language that the user asked for is theirs.
        let kept = match (self.is_chosen, self.has_skeletons()) {
            (false, _) => existing.first(),
            (true, false) => in_language,
            (true, true) => in_language.or(existing.first()),
        };
        if let Some(solution) = kept {
            return Ok(StarterFile { path: solution.clone(), is_new: false });
        }
        notes.extend(existing.iter().map(|other| {
            format!(
                "{} is a solution too; delete it, or name the file to test or submit",
                shown(other)
            )
        }));
        let template = Template::find(&self.workspace, &self.root, &self.language)?;
        if template.contents.is_empty() {
            notes.push(format!(
                "the solution is empty; new ones start as a copy of {}/{}",
                template::FOLDER,
                escaped(&template.file_name)
            ));
        }
        template.write_in(folder, placeholders, notes)
    }

    fn write_skeletons(
        &self,
        solution: &Path,
        placeholders: &Placeholders,
        notes: &mut Vec<String>,
    ) -> Result<Vec<StarterFile>> {
        if !self.has_skeletons() {
            return Ok(Vec::new());
        }
        let Self { workspace, root, is_chosen, .. } = self;
        let folder = solution.parent().unwrap_or(solution);
        let language =
            if *is_chosen { &self.language } else { &workspace.language_of(folder, solution)? };
        let settings = workspace.settings_in(folder)?;
        let protocol = Protocol::stated(settings.protocol, settings.objective).unwrap_or_default();
        let is_chosen = *is_chosen;
        let graded_solution = settings.grader.and(Some(solution));
        let writer = SkeletonWriter {
            workspace,
            root,
            folder,
            language,
            is_chosen,
            protocol,
            graded_solution,
            placeholders,
        };
        self.skeletons.iter().map(|&skeleton| writer.write(skeleton, notes)).collect()
    }
}

fn write_samples(cases: &Path, draft: &mut ProblemDraft) -> Result<()> {
    if let Some(edited) = samples::replace(cases, &draft.samples, draft.title.as_deref())? {
        draft.notes.push(format!("the samples that you had changed are now in {}", shown(&edited)));
    }
    for answer in addition::complete_from_samples(cases, &draft.samples)? {
        draft
            .notes
            .push(format!("a sample has the answer that your case lacked: {}", shown(&answer)));
    }
    Ok(())
}
