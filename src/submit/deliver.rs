//! Takes a tested bundle to its judge: directly, through the browser, or by the user's command.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, anyhow, bail};

use super::records::{SubmissionLog, SubmissionRecord, SubmissionState};
use super::{Refusal, SavedBundle, SubmitEvent, SubmitOptions, SubmitOutcome, Submitter, desktop};
use crate::bundle::as_utf8;
use crate::model::{credential_variables, escaped};
use crate::remote::{
    Error, JudgeSettings, Poller, PreparedSubmission, RemoteProblem, StartPolling, Submission,
    SubmitMethod,
};

impl Submitter<'_> {
    pub(super) fn deliver(
        &self,
        page: &RemoteProblem,
        settings: &JudgeSettings,
        saved: &SavedBundle,
        options: SubmitOptions,
    ) -> Result<SubmitOutcome> {
        let log = SubmissionLog::open(page, |warning| self.warn(warning))?;
        let is_same = |record: &&SubmissionRecord| {
            let copy = record.file().and_then(|path| std::fs::read(path).ok());
            copy.is_some_and(|copy| copy == saved.bundle.source)
        };
        if let Some(arrival) =
            log.records.iter().filter(is_same).find_map(SubmissionRecord::arrival)
        {
            self.refuse_unless_forced(options, format!("this same file {arrival}"))?;
        }
        let delivery = Delivery { submitter: self, page, saved };
        if let Some(command) = &settings.command {
            return delivery.by_command(command, log);
        }

        self.doing(&format!("connecting to {}", page.judge()));
        let approve = |url: &str| {
            desktop::open(url);
            self.user.tell(SubmitEvent::Approve(url));
        };
        let names = self.job.solution.source().map(|source| &source.file_type.on_judge);
        let submit_method = page.submit_method(&Submission {
            file_name: &saved.name,
            title: self.job.problem.title.as_deref(),
            languages: &settings.languages,
            default_language: names.and_then(|names| names.get(page.judge())).map(String::as_str),
            handle: settings.handle.as_deref(),
            approve: self.user.is_present().then_some(&approve),
        });
        match submit_method {
            Ok(SubmitMethod::Direct(prepared)) => delivery.directly(prepared, log),
            Ok(SubmitMethod::Browser) => delivery.by_browser(None, log),
            Ok(SubmitMethod::BrowserThenPoll(start)) => delivery.by_browser(Some(start), log),
            Ok(SubmitMethod::BrowserWithHint(advice)) => delivery
                .by_browser(None, log)
                .inspect(|_| self.user.tell(SubmitEvent::Advice(advice))),
            Err(check @ Error::BotCheck(_)) => {
                delivery.by_browser(None, log)?;
                Err(left_to_the_user(&check))
            }
            Err(error) => Err(error).context("not submitted"),
        }
    }

    /// Once the judge may have the submission, a full disk must not hide its verdict.
    pub(super) fn keep(&self, record: &SubmissionRecord) {
        if let Err(error) = record.save() {
            self.warn(&format!("{error:#}"));
        }
    }

    /// Records a fault in sending `what`, and says where that leaves the user.
    pub(super) fn unsent(
        &self,
        mut record: SubmissionRecord,
        what: &str,
        page: &RemoteProblem,
        fault: Error,
    ) -> anyhow::Error {
        let in_doubt = matches!(fault, Error::MaybeSent(_));
        record.state = if in_doubt { SubmissionState::MaybeSent } else { SubmissionState::NotSent };
        record.message = Some(fault.to_string());
        self.keep(&record);
        if !in_doubt {
            return anyhow!("not submitted: {fault}");
        }
        anyhow!(
            "{fault}\n{what} may have arrived, so it is not sent again. Look at your submissions \
             to {}; if it is not there, use --force",
            page.url()
        )
    }
}

struct Delivery<'a> {
    submitter: &'a Submitter<'a>,
    page: &'a RemoteProblem,
    saved: &'a SavedBundle,
}

impl Delivery<'_> {
    fn directly(&self, prepared: PreparedSubmission, log: SubmissionLog) -> Result<SubmitOutcome> {
        let SavedBundle { name, bundle, .. } = self.saved;
        self.submitter.confirm(&escaped(name), &prepared.target)?;
        let (mut record, copy) = log.add_file(SubmissionState::MaybeSent, name, &bundle.source)?;
        self.submitter.doing("sending");
        match prepared.send(&bundle.source) {
            Ok(poller) => {
                (record.state, record.link) = (SubmissionState::Sent, Some(poller.url.clone()));
                self.submitter.keep(&record);
                self.submitter.user.tell(SubmitEvent::Sent(&poller.url));
                let standing = format!("it was sent, and its verdict will be at {}", poller.url);
                self.follow(poller, record).map_err(|fault| anyhow!("{fault}\n{standing}"))
            }
            Err(check @ Error::BotCheck(_)) => {
                record.state = SubmissionState::HandedOver;
                self.submitter.keep(&record);
                self.hand_over(&copy);
                Err(left_to_the_user(&check))
            }
            Err(fault) => Err(self.submitter.unsent(record, "The file", self.page, fault)),
        }
    }

    fn by_browser(
        &self,
        start_polling: Option<StartPolling>,
        log: SubmissionLog,
    ) -> Result<SubmitOutcome> {
        let SavedBundle { name, bundle, .. } = self.saved;
        let (mut record, copy) = log.add_file(SubmissionState::HandedOver, name, &bundle.source)?;
        let poller = start_polling.map(|look| look());
        self.hand_over(&copy);
        let Some(poller) = poller else { return Ok(SubmitOutcome::HandedOver) };
        let followed = poller.and_then(|poller| {
            record.link = Some(poller.url.clone());
            self.follow(poller, record)
        });
        followed.map_err(|fault| {
            anyhow!("the verdict cannot be followed, so look in the browser: {fault}")
        })
    }

    fn by_command(&self, command: &[String], log: SubmissionLog) -> Result<SubmitOutcome> {
        let SavedBundle { name, bundle, .. } = self.saved;
        let line = escaped(command.join(" "));
        self.submitter
            .confirm(&escaped(name), &format!("{}, by running `{line}`", self.page.url()))?;
        let (mut record, copy) = log.add_file(SubmissionState::HandedOver, name, &bundle.source)?;
        let fill = |word: &String| {
            let parts =
                word.split("{url}").map(|part| part.replace("{file}", &copy.to_string_lossy()));
            parts.collect::<Vec<_>>().join(&self.page.url().to_string())
        };
        let mut sender = Command::new(fill(&command[0]));
        for name in credential_variables().filter(|name| !self.page.owns_variable(name)) {
            sender.env_remove(name);
        }
        match sender.args(command[1..].iter().map(fill)).status() {
            Ok(status) if status.success() => Ok(SubmitOutcome::HandedOver),
            Ok(status) => bail!(Refusal(format!("`{line}` failed ({status})"))),
            Err(error) => {
                record.state = SubmissionState::NotSent;
                self.submitter.keep(&record);
                let judge = self.page.judge();
                bail!("cannot run `{line}`: {error}; check the `command` for {judge} in judge.toml")
            }
        }
    }

    fn hand_over(&self, file: &Path) {
        let form = &self.page.form();
        let text = as_utf8(&self.saved.bundle.source).inspect_err(|line| {
            self.submitter.warn(&format!(
                "line {line} is not UTF-8, and pasting would change it; upload the file instead"
            ));
        });
        let (copied, opened) = (text.is_ok() && desktop::copy(file), desktop::open(form));
        self.submitter.user.tell(SubmitEvent::HandedOver { file, form, copied, opened });
    }

    fn follow(&self, poller: Poller, mut record: SubmissionRecord) -> Result<SubmitOutcome, Error> {
        let judgement =
            poller.follow(&|status| self.submitter.user.tell(SubmitEvent::Status(status)))?;
        record.judged(&judgement);
        self.submitter.keep(&record);
        Ok(SubmitOutcome::Judged(judgement))
    }
}

fn left_to_the_user(check: &Error) -> anyhow::Error {
    anyhow!("not submitted: {check}; paste the file into the form")
}
