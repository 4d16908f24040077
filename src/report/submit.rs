//! `bundle` and `submit` as a person sees them. The steps go to stderr, and the result to stdout.

use std::io::{self, IsTerminal, Write};

use anyhow::Result;

use super::console::{self, BAD, BOLD, DIM, GOOD, NOTABLE, paint};
use super::phrases::{compile_error, field};
use super::{failure, status_line};
use crate::disk::shown;
use crate::model::{Job, Profile, RemoteVerdict, SubmissionResult, counted, escaped};
use crate::submit::{CheckResult, Prompt, SavedBundle, SubmitEvent};

pub struct Console {
    /// Whether to ask before sending.
    asks: bool,
}

impl Console {
    pub fn new(asks: bool) -> Self {
        Self { asks }
    }

    /// Ends the line of progress, which belongs to the step before.
    fn clear(&self) {
        status_line::remove();
    }

    fn say(&self, text: &str) {
        self.clear();
        console::eprint_line(text.trim_end());
    }

    /// What a script may want. The submission stands even if nobody reads this.
    fn print(&self, text: &str) {
        self.clear();
        _ = console::print(text).inspect_err(|error| console::error(&format!("{error:#}")));
    }
}

impl Prompt for Console {
    fn tell(&self, event: SubmitEvent) {
        match event {
            SubmitEvent::Bundled(saved) => self.say(&row("bundle", &describe(saved))),
            SubmitEvent::Checked(job, check) => {
                describe_check(job, check).iter().for_each(|text| self.say(text))
            }
            SubmitEvent::Approve(url) => {
                self.say(&row("login", &format!("approve it at {url}")));
                status_line::set_text("waiting for your approval");
            }
            SubmitEvent::HandedOver { file, form, copied, opened } => {
                let note = |done, yes, no| paint(DIM, if done { yes } else { no });
                let copied = note(copied, "(on your clipboard)", "(no clipboard here; copy it)");
                let opened = note(opened, "(open in your browser)", "(no browser here; open it)");
                self.print(&row("file", &format!("{} {copied}", shown(file))));
                self.print(&row("form", &format!("{form} {opened}")));
            }
            SubmitEvent::Advice(text) => self.say(&row("note", text)),
            SubmitEvent::Sent(url) => self.print(&row("sent", url)),
            SubmitEvent::Status(status) if io::stderr().is_terminal() => {
                status_line::set_text(status)
            }
            SubmitEvent::Status(status) => self.say(&row("status", status)),
        }
    }

    fn confirm(&self, what: &str, target: &str) -> bool {
        self.say(&row("submit", &format!("{} to {}", paint(BOLD, what), paint(BOLD, target))));
        if !self.asks {
            return true;
        }
        _ = write!(anstream::stderr(), "{} ", paint(NOTABLE, "Send it? [y/N]"));
        let mut reply = String::new();
        _ = io::stdin().read_line(&mut reply);
        if !(io::stdin().is_terminal() && reply.ends_with('\n')) {
            console::eprint_line("");
        }
        ["y", "yes"].contains(&reply.trim().to_lowercase().as_str())
    }

    fn is_present(&self) -> bool {
        self.asks || io::stdin().is_terminal()
    }
}

pub fn verdict(judgement: &SubmissionResult) -> Result<()> {
    let SubmissionResult { verdict, summary, log } = judgement;
    let (style, remark) = match verdict {
        RemoteVerdict::Accepted => (GOOD, ""),
        RemoteVerdict::JudgeError => (NOTABLE, "; the fault is the judge's, so ask its staff"),
        RemoteVerdict::Unknown => {
            (NOTABLE, "; this verdict is not a known one, so look on the judge's site")
        }
        _ => (BAD, ""),
    };
    let log: String = log.lines().map(|line| format!("  {line}\n")).collect();
    let label = console::padded(&paint(style, verdict), LABEL_WIDTH);
    console::print(&format!("{label} {}{remark}\n{log}", paint(BOLD, summary)))
}

const LABEL_WIDTH: usize = 7;

fn row(label: &str, text: &str) -> String {
    format!("{} {text}\n", paint(DIM, format!("{label:LABEL_WIDTH$}")))
}

fn describe(saved: &SavedBundle) -> String {
    let mut text = format!("{}, {}", escaped(&saved.name), saved.bundle.size());
    text.extend(saved.size_limit.map(|limit| format!(" of {limit}")));
    text.extend(saved.bundle.minified.then_some(", library minified"));
    text.extend(saved.edition.map(|year| format!(", edition {year}")));
    if !saved.bundle.imports.is_empty() {
        text += &format!(", with the judge's {}", saved.bundle.imports.join(" and "));
    }
    text
}

fn describe_check(job: &Job, check: &CheckResult) -> Option<String> {
    Some(match check {
        CheckResult::Compiled | CheckResult::Untested(_) => return None,
        CheckResult::Passed { summary, slowest } => {
            let mut text = paint(GOOD, format!("{} passed", counted(summary.passed, "case")));
            text.extend(
                (summary.unchecked > 0).then(|| format!(", {} unchecked", summary.unchecked)),
            );
            row(
                "tested",
                &format!("{text}; the slowest took {:.0}% of the time limit", slowest * 100.0),
            )
        }
        CheckResult::CompileError(errors) => compile_error(job, errors),
        CheckResult::Failed { result, .. } => {
            let rerun = job.test_command(Profile::Release).flag("case", &result.case.name);
            failure::view(job, result) + &field("rerun", rerun)
        }
    })
}
