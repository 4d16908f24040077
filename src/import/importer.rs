//! Creates a problem, or updates one: its settings, its solution and its samples.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use toml_edit::{DocumentMut, value};

use super::draft::ProblemDraft;
use super::staging::{self, LockedFolder};
use super::template::{self, Template};
use super::{addition, cargo_examples, id, same_problem, samples};
use crate::disk::{self, shown};
use crate::event::{ImportedProblem, StarterFile};
use crate::model::{Language, escaped};
use crate::workspace::Workspace;

pub struct Importer {
    workspace: Workspace,
    root: PathBuf,
    language: Arc<Language>,
    /// A language asked for by name gets its file even beside a solution in another.
    is_chosen: bool,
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
        Ok(Self { language: language.clone(), workspace, root, is_chosen })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub(super) fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    /// The solution comes last, so that a problem which has one is complete.
    pub fn import(&self, mut draft: ProblemDraft) -> Result<Box<ImportedProblem>> {
        let problems = self.root.join("problems");
        let _lock = LockedFolder::open(&problems)?;
        same_problem::choose_id(&self.root, &mut draft);
        id::check(&self.workspace, &problems, &draft.id)?;
        let folder = problems.join(&draft.id);

        if !draft.samples.is_empty() {
            write_samples(&self.root.join("cases").join(&draft.id), &mut draft)?;
        }
        write_settings(&folder.join("problem.toml"), &mut draft)?;
        let solution = self.write_solution(&folder, &mut draft.notes)?;
        if let Err(error) = cargo_examples::refresh(&problems) {
            draft.notes.push(format!("rust-analyzer will not see it: {error:#}"));
        }
        Ok(draft.into_imported(solution).into())
    }

    fn write_solution(&self, folder: &Path, notes: &mut Vec<String>) -> Result<StarterFile> {
        let existing = self.workspace.solutions_in(folder);
        if let Some(solution) = existing
            .iter()
            .find(|path| !self.is_chosen || template::is_written_in(&self.language, path))
        {
            return Ok(StarterFile { path: solution.clone(), is_new: false });
        }
        notes.extend(existing.iter().map(|other| {
            format!(
                "{} is a solution too; delete it, or name the file to test or submit",
                shown(other)
            )
        }));
        let Template { file_name, contents } =
            Template::find(&self.workspace, &self.root, &self.language)?;
        if contents.is_empty() {
            notes.push(format!(
                "the solution is empty; new ones start as a copy of {}/{}",
                template::FOLDER,
                escaped(&file_name)
            ));
        }
        let solution = folder.join(file_name);
        let is_new = disk::create(&solution, contents)?;
        Ok(StarterFile { path: solution, is_new })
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

/// An existing file is the user's, and is not changed. The exception is a file that has only the URL,
/// which `judge new` writes for a judge that gives no limits.
fn write_settings(path: &Path, draft: &mut ProblemDraft) -> Result<()> {
    let filled = |mut settings: DocumentMut| {
        for (key, text) in draft.settings() {
            settings.entry(key).or_insert(value(text));
        }
        settings.to_string()
    };
    let hint = if draft.settings().next().is_none() {
        "# time_limit = \"2s\"\n# memory_limit = \"256MiB\"\n"
    } else {
        ""
    };
    if disk::create(path, filled(DocumentMut::new()) + hint)? {
        return Ok(());
    }
    let text = disk::read_text(path)?;
    // `judge test` reports what is wrong with a broken file.
    let Ok(own) = text.parse::<DocumentMut>() else { return Ok(()) };
    if own.iter().all(|(key, _)| key == "url") {
        let filled = filled(own);
        return if filled == text { Ok(()) } else { staging::edit(path, &text, &filled) };
    }
    let differs = |(key, text): &(&str, String)| {
        *key != "title" && own.get(key).and_then(|own| own.as_str()) != Some(text)
    };
    let differences: Vec<String> = draft
        .settings()
        .filter(differs)
        .map(|(key, text)| format!("{key} = \"{}\"", escaped(text)))
        .collect();
    if !differences.is_empty() {
        draft
            .notes
            .push(format!("kept your problem.toml; the judge says {}", differences.join(", ")));
    }
    Ok(())
}
