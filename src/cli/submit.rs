//! `judge submit`.

use anyhow::Result;
use clap::{ArgMatches, Args};

use super::exit::Exit;
use super::flags::JobsFlag;
use super::setting_flags::BuildFlags;
use super::{output, typed_flags};
use crate::judging::SingleJob;
use crate::model::RemoteVerdict;
use crate::report::prompt::TerminalPrompt;
use crate::report::text;
use crate::submit::{self, SubmitOptions, SubmitOutcome};
use crate::workspace::Overrides;

/// Bundle a solution, test that bundle, send it, and wait for the verdict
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
    build: BuildFlags,
}

const EXAMPLES: &str = "\
The `url` in problem.toml chooses the judge. Kattis, DOMjudge, CSES, Library Checker and Advent of
Code get the submission directly. For other judges, the file is copied to the clipboard, and the
judge's form opens in your browser.

The exit status is 0 if the solution is accepted or is left for you to submit in the browser, 1 if
it fails here or on the judge, and 2 if there is no verdict.

Examples:
  judge submit kattis/hello
  judge submit codeforces/1850/a/main.cpp
  judge submit aoc/2024/7 --part 2 --yes";

impl Arguments {
    pub fn run(self, matches: &ArgMatches) -> Result<Exit> {
        let overrides =
            Overrides { flags: typed_flags::repeated(matches), ..self.build.overrides() };
        let events = output::events(text::submit::report);
        let threads = JobsFlag::default().threads(&events);
        let single = SingleJob::load(self.target.as_deref(), overrides, threads, &events)?;
        let options = SubmitOptions { yes: self.yes, force: self.force, part: self.part };
        Ok(match submit::submit(&single, options, &TerminalPrompt)? {
            SubmitOutcome::Judged(RemoteVerdict::Accepted) | SubmitOutcome::HandedOver => {
                Exit::Passed
            }
            SubmitOutcome::Judged(RemoteVerdict::JudgeError | RemoteVerdict::Unknown) => {
                Exit::CouldNotJudge
            }
            SubmitOutcome::Judged(_) | SubmitOutcome::Refused => Exit::Failed,
        })
    }
}
