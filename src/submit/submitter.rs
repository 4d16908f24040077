//! What sending a file and sending an answer share: finding the judge, the checks that `--force`
//! overrides, asking the user, and recording what happened.

use anyhow::{Context, Result, anyhow, ensure};

use super::check::CheckResult;
use super::outcome::{Abort, SubmitOutcome};
use super::records::{SubmissionRecord, SubmissionState};
use crate::disk::shown;
use crate::event::{Event, Events, Prompt, SubmitEvent};
use crate::judging::SingleJob;
use crate::model::{Problem, SubmissionResult};
use crate::remote::{self, RemoteProblem};

#[derive(Clone, Copy)]
pub struct SubmitOptions {
    /// Send without asking.
    pub yes: bool,
    pub force: bool,
    /// Of an Advent of Code puzzle.
    pub part: Option<u8>,
}

pub struct Submitter<'a> {
    pub single: &'a SingleJob,
    pub remote: RemoteProblem,
    pub options: SubmitOptions,
    pub prompt: &'a dyn Prompt,
}

impl Submitter<'_> {
    pub fn events(&self) -> &Events {
        &self.single.harness.events
    }

    /// The submission goes on even if the event cannot be shown.
    pub fn report(&self, event: SubmitEvent) {
        if let Err(error) = self.events().send(Event::Submit(event)) {
            self.events().error(&error);
        }
    }

    pub fn require_pass(&self, result: &CheckResult) -> Result<(), Abort> {
        self.refuse_unless_forced(&match result {
            CheckResult::Passed { .. } => return Ok(()),
            CheckResult::Compiled => "it is untested".into(),
            CheckResult::Untested(reason) => format!("it is untested: {reason}"),
            CheckResult::Failed(result) => format!("it fails {}", result.case.name),
            CheckResult::CompileError(_) => "it does not compile".into(),
        })
    }

    pub fn refuse_unless_forced(&self, reason: &str) -> Result<(), Abort> {
        if !self.options.force {
            return Err(Abort::not_submitted(&format!("{reason}\n--force submits it anyway")));
        }
        self.events().warn(format!("continuing, although {reason}"));
        Ok(())
    }

    /// Shows what is about to go where, and fails unless the user agrees.
    pub fn confirm(&self, what: String, target: String) -> Result<()> {
        self.report(SubmitEvent::ReadyToSend { what, target });
        let agrees = self.options.yes || self.prompt.confirm("Send it?");
        ensure!(agrees, "not submitted, because you did not confirm; answer y, or give --yes");
        Ok(())
    }

    /// Once the judge may have the submission, a full disk must not hide its verdict.
    pub fn save_or_warn(&self, record: &SubmissionRecord) {
        if let Err(error) = record.save() {
            self.events().warn(format!("{error:#}"));
        }
    }

    pub fn report_verdict(&self, result: SubmissionResult) -> Result<SubmitOutcome> {
        let verdict = result.verdict;
        self.events().send(Event::Submit(SubmitEvent::Judged(result)))?;
        Ok(SubmitOutcome::Judged(verdict))
    }

    /// Records an error in sending `what`, and adds what the user should do next.
    pub fn record_send_error(
        &self,
        mut record: SubmissionRecord,
        what: &str,
        error: remote::Error,
    ) -> anyhow::Error {
        let may_have_arrived = matches!(error, remote::Error::MaybeSent(_));
        record.state =
            if may_have_arrived { SubmissionState::MaybeSent } else { SubmissionState::NotSent };
        record.message = Some(error.to_string());
        self.save_or_warn(&record);
        if !may_have_arrived {
            return anyhow!("not submitted: {error}");
        }
        anyhow!(
            "{error}\n{what} may have arrived, so it is not sent again. Look at your submissions \
             to {}; if it is not there, use --force",
            self.remote.url()
        )
    }
}

/// The problem on its judge, if its URL or its title says which that is.
pub fn find_remote(problem: &Problem) -> Result<Option<RemoteProblem>> {
    let title = problem.title.as_deref();
    match (&problem.url, title) {
        (Some(url), _) => {
            RemoteProblem::with_title(url, title).map(Some).with_context(|| settings_file(problem))
        }
        (None, Some(title)) => Ok(RemoteProblem::find_by_title(title)?),
        (None, None) => Ok(None),
    }
}

pub fn settings_file(problem: &Problem) -> String {
    shown(&problem.folder.join("problem.toml"))
}
