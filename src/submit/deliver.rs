//! Takes a tested bundle to its judge: directly, through the browser, or by the user's command.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, anyhow, bail};

use super::record::{Ledger, Record, State};
use super::{Errand, Outcome, Packed, Refusal, Step, Wishes, desktop};
use crate::bundle::as_utf8;
use crate::model::{AOC_SESSION, account_variable, credential_variables, escaped};
use crate::remote::{Connection, Error, Lookout, Page, Route, Settings, Submission, Ticket};

impl Errand<'_> {
    pub(super) fn deliver(
        &self,
        page: &Page,
        settings: &Settings,
        packed: &Packed,
        wishes: Wishes,
    ) -> Result<Outcome> {
        let ledger = Ledger::open(page, |warning| self.warn(warning))?;
        let is_same = |record: &&Record| {
            let copy = record.file().and_then(|path| std::fs::read(path).ok());
            copy.is_some_and(|copy| copy == packed.bundle.source)
        };
        if let Some(arrival) = ledger.records.iter().filter(is_same).find_map(Record::arrival) {
            self.object(wishes, format!("this same file {arrival}"))?;
        }
        let delivery = Delivery { errand: self, page, packed };
        if let Some(command) = &settings.command {
            return delivery.by_command(command, ledger);
        }

        self.doing(&format!("connecting to {}", page.judge()));
        let approve = |url: &str| {
            desktop::open(url);
            self.user.tell(Step::Approve(url));
        };
        let route = page.route(&Submission {
            file_name: &packed.name,
            title: self.job.problem.title.as_deref(),
            settings,
            approve: self.user.is_present().then_some(&approve),
        });
        match route {
            Ok(Route::Direct(connection)) => delivery.directly(connection, ledger),
            Ok(Route::Browser(lookout)) => delivery.by_browser(lookout, ledger),
            Ok(Route::Unwatched(advice)) => {
                delivery.by_browser(None, ledger).inspect(|_| self.user.tell(Step::Advice(advice)))
            }
            Err(check @ Error::BotCheck(_)) => {
                delivery.by_browser(None, ledger)?;
                Err(left_to_the_user(&check))
            }
            Err(error) => Err(error).context("not submitted"),
        }
    }

    /// Once the judge may have the submission, a full disk must not hide its verdict.
    pub(super) fn keep(&self, record: &Record) {
        if let Err(error) = record.save() {
            self.warn(&format!("{error:#}"));
        }
    }

    /// Records a fault in sending `what`, and says where that leaves the user.
    pub(super) fn unsent(
        &self,
        mut record: Record,
        what: &str,
        page: &Page,
        fault: Error,
    ) -> anyhow::Error {
        let in_doubt = matches!(fault, Error::MaybeSent(_));
        record.state = if in_doubt { State::MaybeSent } else { State::NotSent };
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
    errand: &'a Errand<'a>,
    page: &'a Page,
    packed: &'a Packed,
}

impl Delivery<'_> {
    fn directly(&self, connection: Connection, ledger: Ledger) -> Result<Outcome> {
        let Packed { name, bundle, .. } = self.packed;
        self.errand.confirm(&escaped(name), &connection.target)?;
        let (mut record, copy) = ledger.add_file(State::MaybeSent, name, &bundle.source)?;
        self.errand.doing("sending");
        match connection.send(&bundle.source) {
            Ok(ticket) => {
                (record.state, record.link) = (State::Sent, Some(ticket.url.clone()));
                self.errand.keep(&record);
                self.errand.user.tell(Step::Sent(&ticket.url));
                let standing = format!("it was sent, and its verdict will be at {}", ticket.url);
                self.follow(ticket, record).map_err(|fault| anyhow!("{fault}\n{standing}"))
            }
            Err(check @ Error::BotCheck(_)) => {
                record.state = State::HandedOver;
                self.errand.keep(&record);
                self.hand_over(&copy);
                Err(left_to_the_user(&check))
            }
            Err(fault) => Err(self.errand.unsent(record, "The file", self.page, fault)),
        }
    }

    fn by_browser(&self, lookout: Option<Lookout>, ledger: Ledger) -> Result<Outcome> {
        let Packed { name, bundle, .. } = self.packed;
        let (mut record, copy) = ledger.add_file(State::HandedOver, name, &bundle.source)?;
        let ticket = lookout.map(|look| look());
        self.hand_over(&copy);
        let Some(ticket) = ticket else { return Ok(Outcome::HandedOver) };
        let followed = ticket.and_then(|ticket| {
            record.link = Some(ticket.url.clone());
            self.follow(ticket, record)
        });
        followed.map_err(|fault| {
            anyhow!("the verdict cannot be followed, so look in the browser: {fault}")
        })
    }

    fn by_command(&self, command: &[String], ledger: Ledger) -> Result<Outcome> {
        let Packed { name, bundle, .. } = self.packed;
        let line = escaped(command.join(" "));
        self.errand
            .confirm(&escaped(name), &format!("{}, by running `{line}`", self.page.url()))?;
        let (mut record, copy) = ledger.add_file(State::HandedOver, name, &bundle.source)?;
        let fill = |word: &String| {
            let parts =
                word.split("{url}").map(|part| part.replace("{file}", &copy.to_string_lossy()));
            parts.collect::<Vec<_>>().join(self.page.url())
        };
        let mut sender = Command::new(fill(&command[0]));
        let own = account_variable(self.page.judge(), "");
        for name in credential_variables() {
            let is_own = name.to_string_lossy().starts_with(&own)
                || (name == AOC_SESSION && self.page.judge() == "aoc");
            if !is_own {
                sender.env_remove(name);
            }
        }
        match sender.args(command[1..].iter().map(fill)).status() {
            Ok(status) if status.success() => Ok(Outcome::HandedOver),
            Ok(status) => bail!(Refusal(format!("`{line}` failed ({status})"))),
            Err(error) => {
                record.state = State::NotSent;
                self.errand.keep(&record);
                let judge = self.page.judge();
                bail!("cannot run `{line}`: {error}; check the `command` for {judge} in judge.toml")
            }
        }
    }

    fn hand_over(&self, file: &Path) {
        let form = &self.page.form();
        let text = as_utf8(&self.packed.bundle.source).inspect_err(|line| {
            self.errand.warn(&format!(
                "line {line} is not UTF-8, and pasting would change it; upload the file instead"
            ));
        });
        let (copied, opened) = (text.is_ok() && desktop::copy(file), desktop::open(form));
        self.errand.user.tell(Step::HandedOver { file, form, copied, opened });
    }

    fn follow(&self, ticket: Ticket, mut record: Record) -> Result<Outcome, Error> {
        let judgement = ticket.follow(&|status| self.errand.user.tell(Step::Status(status)))?;
        record.judged(&judgement);
        self.errand.keep(&record);
        Ok(Outcome::Judged(judgement))
    }
}

fn left_to_the_user(check: &Error) -> anyhow::Error {
    anyhow!("not submitted: {check}; paste the file into the form")
}
