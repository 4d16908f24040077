//! Starting a problem, or bringing one up to date: its settings, its solution and its samples.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use toml_edit::{DocumentMut, value};

use super::staging::{self, Lock};
use super::template::{self, Template};
use super::{cargo_examples, id, same_problem, samples};
use crate::disk::{self, shown};
use crate::model::{Bytes, Language, escaped, parse_duration};
use crate::remote::{RemoteProblem, Sample};
use crate::workspace::Workspace;

/// What is known of a problem before any of it is written.
#[derive(Default)]
pub struct ProblemDraft {
    pub id: String,
    pub title: Option<String>,
    /// The name of its contest; empty if that is not known.
    pub group: String,
    pub url: Option<String>,
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<Bytes>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub samples: Vec<Sample>,
    /// What the user should know about it.
    pub notes: Vec<String>,
}

impl ProblemDraft {
    pub fn named(id: &str) -> Self {
        Self { id: id.into(), ..Self::default() }
    }

    pub fn at(page: &RemoteProblem) -> Self {
        Self { url: Some(page.url().to_string()), ..Self::named(&page.id()) }
    }

    /// Takes the limits that a judge states, except those that `problem.toml` would refuse, such as 0.
    pub(super) fn set_limits(&mut self, millis: Option<f64>, mib: Option<f64>) {
        self.time_limit = millis.and_then(|millis| parse_duration(&format!("{millis}ms")).ok());
        self.memory_limit = mib
            .filter(|&mib| mib >= 1.0)
            .and_then(|mib| format!("{}MiB", mib.round()).parse().ok());
        let missing = match (self.time_limit, self.memory_limit) {
            (Some(_), Some(_)) => return,
            (None, Some(_)) => "time limit",
            (Some(_), None) => "memory limit",
            (None, None) => "time or memory limit",
        };
        self.notes.push(format!(
            "the judge gave no {missing}, so the default applies until you set one in problem.toml"
        ));
    }

    /// The keys of its `problem.toml`.
    fn settings(&self) -> impl Iterator<Item = (&'static str, String)> {
        let time = |limit: Duration| match limit.subsec_millis() {
            0 => format!("{}s", limit.as_secs()),
            _ => format!("{}ms", limit.as_millis()),
        };
        let keys = [
            ("title", self.title.clone()),
            ("url", self.url.clone()),
            ("time_limit", self.time_limit.map(time)),
            ("memory_limit", self.memory_limit.map(|limit| format!("{}MiB", limit.as_mib()))),
            ("input_file", self.input_file.clone()),
            ("output_file", self.output_file.clone()),
        ];
        keys.into_iter().filter_map(|(key, text)| Some((key, text?)))
    }
}

pub struct Imported {
    /// Its notes include those made while writing it.
    pub draft: ProblemDraft,
    pub solution: PathBuf,
    /// False where the user had a solution already.
    pub is_new: bool,
}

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
        let workspace =
            Workspace::around(&std::env::current_dir().context("the current folder is gone")?)?;
        let Some(root) = workspace.root.clone() else {
            bail!("this folder is in no workspace; make it one with `judge init`");
        };
        let is_chosen = language.is_some();
        let language = match (language, workspace.default_language()) {
            (None, Some(usual)) => workspace.languages.named(usual).with_context(|| {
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
    pub fn import(&self, mut draft: ProblemDraft) -> Result<Imported> {
        let problems = self.root.join("problems");
        let _turn = Lock::on(&problems)?;
        same_problem::choose_id(&self.root, &mut draft);
        id::check(&self.workspace, &problems, &draft.id)?;
        let folder = problems.join(&draft.id);

        if !draft.samples.is_empty()
            && let Some(edited) = samples::replace(
                &self.root.join("cases").join(&draft.id),
                &draft.samples,
                draft.title.as_deref(),
            )?
        {
            draft
                .notes
                .push(format!("the samples that you had changed are now in {}", shown(&edited)));
        }
        write_settings(&folder.join("problem.toml"), &mut draft)?;
        let (solution, is_new) = self.write_solution(&folder, &mut draft.notes)?;
        if let Err(error) = cargo_examples::refresh(&problems) {
            draft.notes.push(format!("rust-analyzer will not see it: {error:#}"));
        }
        Ok(Imported { draft, solution, is_new })
    }

    fn write_solution(&self, folder: &Path, notes: &mut Vec<String>) -> Result<(PathBuf, bool)> {
        let existing = self.workspace.solutions_in(folder);
        if let Some(solution) = existing
            .iter()
            .find(|path| !self.is_chosen || template::is_written_in(&self.language, path))
        {
            return Ok((solution.clone(), false));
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
        Ok((solution, is_new))
    }
}

/// Settings that exist are the user's. The one exception is a file that has only the URL, as `judge
/// new` leaves it for a judge that offers nothing: that is filled in.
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
    // What is wrong with a broken file is for `judge test` to say.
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
