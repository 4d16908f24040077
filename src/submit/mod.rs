//! From a solution to a judge's verdict: bundle it, check that bundle, send it, and follow it.
//!
//! One text is made, compiled, run and sent, so what the judge gets is what was tested.

mod alone;
mod answer;
mod check;
mod deliver;
mod desktop;
mod record;

use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::disk::shown;
use crate::judging::Harness;
use crate::model::{Event, Job};
use crate::remote::{Page, Rules, Settings, SubmissionResult};
use crate::workspace::Workspace;

pub use alone::Packed;
use check::Depth;
pub use check::Finding;

/// One solution on its way to its judge.
pub struct Errand<'a> {
    pub workspace: &'a Workspace,
    pub harness: &'a Harness,
    pub job: &'a Job,
    pub threads: usize,
    pub user: &'a dyn User,
}

/// The person for whom it is done.
pub trait User: Sync {
    fn tell(&self, step: Step);

    /// Shows what is about to go where, and says whether to go on.
    fn confirm(&self, what: &str, target: &str) -> bool;

    /// Whether somebody is there to approve a login in a browser.
    fn is_present(&self) -> bool;
}

pub enum Step<'a> {
    /// The progress of a build or of the cases, or a warning.
    Judging(Event<'a>),
    Bundled(&'a Packed),
    Checked(&'a Job, &'a Finding),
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

pub enum Outcome {
    Judged(SubmissionResult),
    /// The browser or the user's own command has it, and there is no verdict to follow.
    HandedOver,
}

/// Nothing was sent, because the solution or the answer would not do.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

#[derive(Clone, Copy)]
pub struct Wishes {
    pub force: bool,
    /// Of an Advent of Code puzzle.
    pub part: Option<u8>,
}

impl Errand<'_> {
    /// The file for the problem's judge, and whether it compiles alone.
    pub fn bundle(&self) -> Result<(Packed, Finding)> {
        // Advent of Code never sees the source, so it sets no rules.
        let page = self.page()?.filter(|page| page.puzzle().is_none());
        let settings = page.map(|page| Settings::new(&page, &self.workspace.judges)).transpose()?;
        self.prepare(settings.map(|settings| settings.rules), Depth::Compile)
    }

    pub fn submit(&self, wishes: Wishes) -> Result<Outcome> {
        let Some(page) = self.page()? else {
            bail!(
                "{} has no URL, so its judge is unknown; put url = \"https://…\" in {}",
                self.job.problem.id,
                self.settings_file()
            );
        };
        let settings = Settings::new(&page, &self.workspace.judges)?;
        match (page.puzzle(), &settings.command) {
            (Some(puzzle), None) => return self.answer(&page, puzzle, wishes),
            _ if wishes.part.is_some() => bail!("--part is only for Advent of Code; leave it out"),
            _ => {}
        }
        let rules: Option<Rules> = page.puzzle().is_none().then(|| settings.rules.clone());
        let (packed, finding) = self.prepare(rules, Depth::Cases)?;
        self.insist_on(&finding, wishes)?;
        self.deliver(&page, &settings, &packed, wishes)
    }

    fn page(&self) -> Result<Option<Page>> {
        let page = match (&self.job.problem.url, &self.job.problem.title) {
            (Some(url), title) => Page::of_problem(url, title.as_deref()).map(Some),
            (None, Some(title)) => return Ok(Page::titled(title)?),
            (None, None) => Ok(None),
        };
        page.with_context(|| self.settings_file())
    }

    fn settings_file(&self) -> String {
        shown(&self.job.problem.folder.join("problem.toml"))
    }

    fn insist_on(&self, finding: &Finding, wishes: Wishes) -> Result<()> {
        self.object(
            wishes,
            match finding {
                Finding::Passed { .. } => return Ok(()),
                Finding::Compiled => "it is untested".into(),
                Finding::Untested(why) => format!("it is untested: {why}"),
                Finding::Failed { case, .. } => format!("it fails {}", case.name),
                Finding::Broken(_) => "it does not compile".into(),
            },
        )
    }

    /// Refuses to go on, or with `--force` only warns.
    fn object(&self, wishes: Wishes, reason: String) -> Result<()> {
        if !wishes.force {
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
        self.user.tell(Step::Judging(Event::Doing(what)));
    }

    fn warn(&self, text: &str) {
        self.user.tell(Step::Judging(Event::Warning(text)));
    }
}
