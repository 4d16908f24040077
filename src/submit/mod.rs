//! From a solution to a judge's verdict: bundle it, check that bundle, send it, and follow it.
//!
//! One text is made, compiled, run and sent, so what the judge gets is what was tested.

mod bundler;
mod check;
mod deliver;
mod desktop;
mod puzzle;
mod records;

use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::disk::shown;
use crate::judging::Harness;
use crate::model::{Job, SubmissionResult};
use crate::remote::{JudgeSettings, RemoteProblem, SourceRules};
use crate::workspace::Workspace;

pub use bundler::SavedBundle;
use check::CheckDepth;
pub use check::CheckResult;

/// One solution on its way to its judge.
pub struct Submitter<'a> {
    pub workspace: &'a Workspace,
    pub harness: &'a Harness,
    pub job: &'a Job,
    pub user: &'a dyn Prompt,
}

/// The person for whom it is done.
pub trait Prompt: Sync {
    fn tell(&self, event: SubmitEvent);

    /// Shows what is about to go where, and says whether to go on.
    fn confirm(&self, what: &str, target: &str) -> bool;

    /// Whether somebody is there to approve a login in a browser.
    fn is_present(&self) -> bool;
}

pub enum SubmitEvent<'a> {
    Bundled(&'a SavedBundle),
    Checked(&'a Job, &'a CheckResult),
    /// A login waits to be approved on this page.
    Approve(&'a str),
    HandedOver {
        file: &'a Path,
        form: &'a str,
        copied: bool,
        opened: bool,
    },
    /// A setting that would let `submit` do more.
    Advice(&'a str),
    /// The judge has it, at this address.
    Sent(&'a str),
    /// What the judge is doing.
    Status(&'a str),
}

pub enum SubmitOutcome {
    Judged(SubmissionResult),
    /// The browser or the user's own command has it, and there is no verdict to follow.
    HandedOver,
}

/// Nothing was sent, because the solution or the answer would not do.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

#[derive(Clone, Copy)]
pub struct SubmitOptions {
    pub force: bool,
    /// Of an Advent of Code puzzle.
    pub part: Option<u8>,
}

impl Submitter<'_> {
    /// The file for the problem's judge, and whether it compiles alone.
    pub fn bundle(&self) -> Result<(SavedBundle, CheckResult)> {
        // Advent of Code never sees the source, so it sets no rules.
        let page = self.page()?.filter(|page| page.puzzle().is_none());
        let settings =
            page.map(|page| JudgeSettings::new(&page, &self.workspace.judges)).transpose()?;
        self.prepare(settings.map(|settings| settings.rules), CheckDepth::Compile)
    }

    pub fn submit(&self, options: SubmitOptions) -> Result<SubmitOutcome> {
        let Some(page) = self.page()? else {
            bail!(
                "{} has no URL, so its judge is unknown; put url = \"https://…\" in {}",
                self.job.problem.id,
                self.settings_file()
            );
        };
        let settings = JudgeSettings::new(&page, &self.workspace.judges)?;
        match (page.puzzle(), &settings.command) {
            (Some(puzzle), None) => return self.answer(&page, puzzle, options),
            _ if options.part.is_some() => bail!("--part is only for Advent of Code; leave it out"),
            _ => {}
        }
        let rules: Option<SourceRules> = page.puzzle().is_none().then(|| settings.rules.clone());
        let (saved, check) = self.prepare(rules, CheckDepth::Cases)?;
        self.require_pass(&check, options)?;
        self.deliver(&page, &settings, &saved, options)
    }

    fn page(&self) -> Result<Option<RemoteProblem>> {
        let page = match (&self.job.problem.url, &self.job.problem.title) {
            (Some(url), title) => RemoteProblem::with_title(url, title.as_deref()).map(Some),
            (None, Some(title)) => return Ok(RemoteProblem::find_by_title(title)?),
            (None, None) => Ok(None),
        };
        page.with_context(|| self.settings_file())
    }

    fn settings_file(&self) -> String {
        shown(&self.job.problem.folder.join("problem.toml"))
    }

    fn require_pass(&self, check: &CheckResult, options: SubmitOptions) -> Result<()> {
        self.refuse_unless_forced(
            options,
            match check {
                CheckResult::Passed { .. } => return Ok(()),
                CheckResult::Compiled => "it is untested".into(),
                CheckResult::Untested(why) => format!("it is untested: {why}"),
                CheckResult::Failed { case, .. } => format!("it fails {}", case.name),
                CheckResult::CompileError(_) => "it does not compile".into(),
            },
        )
    }

    /// Refuses to go on, or with `--force` only warns.
    fn refuse_unless_forced(&self, options: SubmitOptions, reason: String) -> Result<()> {
        if !options.force {
            bail!(Refusal(format!("not submitted, because {reason}\n--force submits it anyway")));
        }
        self.warn(&format!("going on, although {reason}"));
        Ok(())
    }

    fn confirm(&self, what: &str, target: &str) -> Result<()> {
        anyhow::ensure!(self.user.confirm(what, target), "not submitted; answer y, or give --yes");
        Ok(())
    }

    fn doing(&self, what: &str) {
        self.harness.events.status(what);
    }

    fn warn(&self, text: &str) {
        self.harness.events.warn(text);
    }
}
