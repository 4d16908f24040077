//! `judge submit`.

use anyhow::Result;
use clap::Args;

use super::exit::Exit;
use super::flags::{JobsFlag, SandboxFlag};
use crate::event::Events;
use crate::judging::SingleJob;
use crate::model::RemoteVerdict;
use crate::report::console;
use crate::report::diagnostics::Diagnostics;
use crate::report::submit::{self as report, Console};
use crate::submit::{Refusal, SubmitOptions, SubmitOutcome, Submitter};

/// Bundle a solution, test that bundle, send it, and follow the verdict
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A problem or a source file [default: the problem in the current folder]
    target: Option<String>,
    /// Do not ask before sending
    #[arg(short, long)]
    yes: bool,
    /// Send it even if it fails, is untested, or may have been sent before
    #[arg(long)]
    force: bool,
    /// The Advent of Code part to answer, from that line of the output [default: the first unsolved]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=2))]
    part: Option<u8>,
    #[command(flatten)]
    sandbox: SandboxFlag,
}

const EXAMPLES: &str = "\
The `url` in problem.toml chooses the judge. Kattis, DOMjudge, CSES, Library Checker and Advent of
Code are sent to directly; for any other, the file is copied and the judge's form is opened.

Exit status: 0 if accepted or handed over, 1 if rejected or refused, 2 if there is no verdict.

Examples:
  judge submit kattis/hello
  judge submit codeforces/1850/a/main.cpp
  judge submit aoc/2024/7 --part 2 --yes";

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let single = load(self.target.as_deref(), self.sandbox)?;
        let options = SubmitOptions { force: self.force, part: self.part };
        let judgement =
            match with_submitter(&single, !self.yes, |submitter| submitter.submit(options)) {
                Ok(SubmitOutcome::Judged(judgement)) => judgement,
                Ok(SubmitOutcome::HandedOver) => return Ok(Exit::Passed),
                Err(error) => return refused(error),
            };
        report::verdict(&judgement)?;
        Ok(match judgement.verdict {
            RemoteVerdict::Accepted => Exit::Passed,
            RemoteVerdict::JudgeError | RemoteVerdict::Unknown => Exit::CouldNotJudge,
            _ => Exit::Failed,
        })
    }
}

/// Does `work` with its steps shown, and leaves the terminal clear for the result.
pub fn with_submitter<T>(single: &SingleJob, asks: bool, work: impl FnOnce(&Submitter) -> T) -> T {
    let SingleJob { target, harness, job, .. } = single;
    let done =
        work(&Submitter { workspace: &target.workspace, harness, job, user: &Console::new(asks) });
    harness.events.idle();
    done
}

pub fn load(target: Option<&str>, sandbox: SandboxFlag) -> Result<SingleJob> {
    let events = Events::new(Diagnostics);
    SingleJob::load(target, sandbox.overrides(), JobsFlag::default().threads(&events), &events)
}

/// A refusal is the solution's failure. Any other error stays one.
pub fn refused(error: anyhow::Error) -> Result<Exit> {
    if !error.is::<Refusal>() {
        return Err(error);
    }
    console::error(&format!("{error:#}"));
    Ok(Exit::Failed)
}
