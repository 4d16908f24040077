//! `judge bundle` and `judge submit` for a person. The steps go to stderr, and what a script may
//! want goes to stdout.

use std::io::{self, IsTerminal};

use anyhow::Result;

use super::failure;
use crate::disk::shown;
use crate::event::{BundleInfo, Event, SubmitEvent};
use crate::model::{Colours, Profile, RemoteVerdict, SubmissionResult, Summary, counted, escaped};
use crate::report::console::{self, BAD, BOLD, DIM, GOOD, NOTABLE, paint};
use crate::report::phrases::{compile_error, field};
use crate::report::status_line;

const LABEL_WIDTH: usize = 7;

pub fn report(event: &Event) -> Result<()> {
    let Event::Submit(event) = event else { return Ok(()) };
    match event {
        SubmitEvent::Bundled(bundle) => step(&row("bundle", &describe_bundle(bundle))),
        SubmitEvent::Passed { summary, slowest } => {
            step(&row("tested", &describe_pass(summary, *slowest)))
        }
        SubmitEvent::CompileError { job, messages } => step(&compile_error(job, messages)),
        SubmitEvent::Failed { job, result } => {
            let rerun = field("rerun", job.rerun_command(Profile::Release, &result.case));
            status_line::remove();
            console::eprint_line_with(
                Colours::Any,
                (failure::view(job, result) + &rerun).trim_end(),
            );
        }
        SubmitEvent::LoginPending { url } => {
            step(&row("login", &format!("approve it at {url}")));
            status_line::set_text("waiting for your approval");
        }
        SubmitEvent::ReadyToSend { what, target } => {
            step(&row("submit", &format!("{} to {}", paint(BOLD, what), paint(BOLD, target))));
        }
        SubmitEvent::HandedOver { file, form, copied, opened } => {
            let copied =
                if *copied { "(on your clipboard)" } else { "(no clipboard here; copy it)" };
            let opened =
                if *opened { "(open in your browser)" } else { "(no browser here; open it)" };
            let file = row("file", &format!("{} {}", shown(file), paint(DIM, copied)));
            result(&(file + &row("form", &format!("{form} {}", paint(DIM, opened)))))?;
        }
        SubmitEvent::Hint(text) => step(&row("note", text)),
        SubmitEvent::Sent { url } => result(&row("sent", url))?,
        SubmitEvent::JudgeStatus(text) if io::stderr().is_terminal() => status_line::set_text(text),
        SubmitEvent::JudgeStatus(text) => step(&row("status", text)),
        SubmitEvent::Judged(judged) => result(&describe_verdict(judged))?,
    }
    Ok(())
}

/// The status line belongs to the step before, so it is removed.
fn step(text: &str) {
    status_line::remove();
    console::eprint_line(text.trim_end());
}

fn result(text: &str) -> Result<()> {
    status_line::remove();
    console::print(text)
}

fn row(label: &str, text: &str) -> String {
    format!("{} {text}\n", paint(DIM, format!("{label:LABEL_WIDTH$}")))
}

fn describe_bundle(bundle: &BundleInfo) -> String {
    let mut text = format!("{}, {}", escaped(&bundle.name), bundle.size);
    if let Some(limit) = bundle.size_limit {
        text += &format!(" of {limit}");
    }
    if bundle.is_minified {
        text += ", library minified";
    }
    if let Some(year) = bundle.edition {
        text += &format!(", edition {year}");
    }
    if !bundle.imports.is_empty() {
        text += &format!(", with the judge's {}", bundle.imports.join(" and "));
    }
    text
}

fn describe_pass(summary: &Summary, slowest: f64) -> String {
    let mut text = paint(GOOD, format!("{} passed", counted(summary.passed, "case")));
    if summary.unchecked > 0 {
        text += &format!(", {} unchecked", summary.unchecked);
    }
    format!("{text}; the slowest took {:.0}% of the time limit", slowest * 100.0)
}

fn describe_verdict(judged: &SubmissionResult) -> String {
    let SubmissionResult { verdict, summary, log } = judged;
    let (style, hint) = match verdict {
        RemoteVerdict::Accepted => (GOOD, ""),
        RemoteVerdict::JudgeError => (NOTABLE, "; the fault is the judge's, so ask its staff"),
        RemoteVerdict::Unknown => {
            (NOTABLE, "; this verdict is not a known one, so look on the judge's site")
        }
        _ => (BAD, ""),
    };
    let log: String = log.lines().map(|line| format!("  {line}\n")).collect();
    let label = console::padded(&paint(style, verdict), LABEL_WIDTH);
    format!("{label} {}{hint}\n{log}", paint(BOLD, summary))
}
