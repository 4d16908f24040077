//! Takes a tested bundle to its judge: directly, through the browser, or by the user's command.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, anyhow};

use super::bundler::SavedBundle;
use super::desktop;
use super::outcome::{Abort, SubmitOutcome};
use super::records::{SubmissionLog, SubmissionRecord, SubmissionState};
use super::submitter::Submitter;
use crate::bundle::as_utf8;
use crate::disk::find_program;
use crate::event::SubmitEvent;
use crate::model::{SubmissionResult, credential_variables, escaped};
use crate::remote::{Error, JudgeSettings, Poller, PreparedSubmission};
use crate::remote::{StartPolling, Submission, SubmitMethod};

pub fn deliver(
    submitter: &Submitter,
    settings: &JudgeSettings,
    saved: &SavedBundle,
) -> Result<SubmitOutcome, Abort> {
    let Submitter { single, remote, options, prompt } = submitter;
    let delivery = Delivery { submitter, name: &saved.name, source: &saved.bundle.source };
    let log = SubmissionLog::open(remote, submitter.events())?;
    let is_same = |record: &&SubmissionRecord| {
        let copy = record.file().and_then(|path| fs::read(path).ok());
        copy.is_some_and(|copy| copy == delivery.source)
    };
    if let Some(sent) =
        log.records.iter().filter(is_same).find_map(SubmissionRecord::describe_if_sent)
    {
        submitter.refuse_unless_forced(&format!("this same file {sent}"))?;
    }
    if let Some(command) = &settings.command {
        return delivery.by_command(command, log);
    }

    submitter.events().status(format!("connecting to {}", remote.judge()));
    let approve = |url: &str| {
        desktop::open(url);
        submitter.report(SubmitEvent::LoginPending { url: url.into() });
    };
    let is_user_present = !options.yes || prompt.is_terminal();
    let source = single.job.solution.source();
    let method = remote.submit_method(&Submission {
        file_name: &saved.name,
        title: single.job.problem.title.as_deref(),
        languages: &settings.languages,
        language: source.map_or("", |source| &source.language.name),
        default_language: source.and_then(|source| source.language_on(remote.judge())),
        handle: settings.handle.as_deref(),
        approve: is_user_present.then_some(&approve),
    });
    let outcome = match method {
        Ok(SubmitMethod::Direct(prepared)) => delivery.directly(prepared, log),
        Ok(SubmitMethod::Browser) => delivery.by_browser(log),
        Ok(SubmitMethod::BrowserThenPoll(start)) => delivery.by_browser_then_poll(start, log),
        Ok(SubmitMethod::BrowserWithHint(hint)) => {
            delivery.by_browser(log).inspect(|_| submitter.report(SubmitEvent::Hint(hint.into())))
        }
        Err(error @ Error::BotCheck(_)) => delivery.by_browser(log).and(Err(paste_by_hand(&error))),
        Err(error) => Err(error).context("not submitted"),
    };
    Ok(outcome?)
}

struct Delivery<'a> {
    submitter: &'a Submitter<'a>,
    /// The file name that the judge sees.
    name: &'a str,
    source: &'a [u8],
}

impl Delivery<'_> {
    fn directly(&self, prepared: PreparedSubmission, log: SubmissionLog) -> Result<SubmitOutcome> {
        let Self { submitter, name, source } = *self;
        submitter.confirm(escaped(name), prepared.target.clone())?;
        let (mut record, copy) = log.add_file(SubmissionState::MaybeSent, name, source)?;
        submitter.events().status("sending");
        let poller = match prepared.send(source) {
            Ok(poller) => poller,
            Err(error @ Error::BotCheck(_)) => {
                record.state = SubmissionState::HandedOver;
                submitter.save_or_warn(&record);
                self.open_form(&copy);
                return Err(paste_by_hand(&error));
            }
            Err(error) => return Err(submitter.record_send_error(record, "The file", error)),
        };
        let url = poller.url.clone();
        record.state = SubmissionState::Sent;
        record.link = Some(url.clone());
        submitter.save_or_warn(&record);
        submitter.report(SubmitEvent::Sent { url: url.clone() });
        let result = self
            .follow(poller, record)
            .map_err(|error| anyhow!("{error}\nit was sent, and its verdict will be at {url}"))?;
        submitter.report_verdict(result)
    }

    fn by_browser(&self, log: SubmissionLog) -> Result<SubmitOutcome> {
        let (_, copy) = log.add_file(SubmissionState::HandedOver, self.name, self.source)?;
        self.open_form(&copy);
        Ok(SubmitOutcome::HandedOver)
    }

    fn by_browser_then_poll(
        &self,
        start: StartPolling,
        log: SubmissionLog,
    ) -> Result<SubmitOutcome> {
        let (mut record, copy) =
            log.add_file(SubmissionState::HandedOver, self.name, self.source)?;
        let poller = start();
        self.open_form(&copy);
        let result = poller.and_then(|poller| {
            record.link = Some(poller.url.clone());
            self.follow(poller, record)
        });
        self.submitter.report_verdict(result.map_err(|error| {
            anyhow!("the verdict cannot be followed, so look in the browser: {error}")
        })?)
    }

    fn by_command(&self, words: &[String], log: SubmissionLog) -> Result<SubmitOutcome, Abort> {
        let Self { submitter, name, source } = *self;
        let remote = &submitter.remote;
        let (line, url) = (escaped(words.join(" ")), remote.url().to_string());
        submitter.confirm(escaped(name), format!("{url}, by running `{line}`"))?;
        let (mut record, copy) = log.add_file(SubmissionState::HandedOver, name, source)?;
        // Each value is put in once, even if it contains the other's placeholder.
        let fill = |word: &String| {
            let parts =
                word.split("{url}").map(|part| part.replace("{file}", &copy.to_string_lossy()));
            parts.collect::<Vec<_>>().join(&url)
        };
        let name = fill(&words[0]);
        let mut command = Command::new(find_program(&name).unwrap_or(name.into()));
        for name in credential_variables().filter(|name| !remote.owns_variable(name)) {
            command.env_remove(name);
        }
        match command.args(words[1..].iter().map(fill)).status() {
            Ok(status) if status.success() => Ok(SubmitOutcome::HandedOver),
            Ok(status) => Err(Abort::Refused(format!("`{line}` failed ({status})"))),
            Err(error) => {
                record.state = SubmissionState::NotSent;
                submitter.save_or_warn(&record);
                let judge = remote.judge();
                Err(Abort::Error(anyhow!(
                    "cannot run `{line}`: {error}; check the `command` for {judge} in judge.toml"
                )))
            }
        }
    }

    /// Copies the file to the clipboard, and opens the judge's form in the browser.
    fn open_form(&self, file: &Path) {
        let copied = match as_utf8(self.source) {
            Ok(_) => desktop::copy(file),
            Err(line) => {
                self.submitter.events().warn(format!(
                    "line {line} is not UTF-8, and pasting would change it; upload the file instead"
                ));
                false
            }
        };
        let form = self.submitter.remote.form();
        let opened = desktop::open(&form);
        self.submitter.report(SubmitEvent::HandedOver { file: file.into(), form, copied, opened });
        // The form remembers the last language, and no extension tells PyPy from CPython.
        let Submitter { single, remote, .. } = self.submitter;
        if let Some(name) =
            single.job.solution.source().and_then(|it| it.language_on(remote.judge()))
        {
            self.submitter.report(SubmitEvent::Hint(format!("choose {name} as the language")));
        }
    }

    fn follow(
        &self,
        poller: Poller,
        mut record: SubmissionRecord,
    ) -> Result<SubmissionResult, Error> {
        let submitter = self.submitter;
        let result =
            poller.follow(&|status| submitter.report(SubmitEvent::JudgeStatus(status.into())))?;
        record.set_result(&result);
        submitter.save_or_warn(&record);
        Ok(result)
    }
}

fn paste_by_hand(bot_check: &Error) -> anyhow::Error {
    anyhow!("not submitted: {bot_check}; paste the file into the form")
}
