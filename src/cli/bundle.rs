//! `judge bundle`.

use std::path::PathBuf;

use anyhow::Result;
use clap::{ArgMatches, Args};

use super::exit::Exit;
use super::flags::JobsFlag;
use super::setting_flags::BuildFlags;
use super::{output, typed_flags};
use crate::judging::SingleJob;
use crate::report::text;
use crate::submit::{self, BundleOutcome};
use crate::workspace::Overrides;

/// Print the one source file that a judge would get
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A problem or a source file [default: the problem in the current folder]
    target: Option<String>,
    /// Write it to this file instead
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    build: BuildFlags,
}

const EXAMPLES: &str = "\
The file contains the solution and the local library code or headers that it uses. It is compiled
alone first, as the judge of the problem's URL would compile it.

Examples:
  judge bundle a
  judge bundle a.cpp -o submission.cpp";

impl Arguments {
    pub fn run(self, matches: &ArgMatches) -> Result<Exit> {
        let overrides =
            Overrides { flags: typed_flags::repeated(matches), ..self.build.overrides() };
        let events = output::events(text::submit::report);
        let threads = JobsFlag::default().threads(&events);
        let single = SingleJob::load(self.target.as_deref(), overrides, threads, &events)?;
        Ok(match submit::bundle(&single, self.output.as_deref())? {
            BundleOutcome::Written => Exit::Passed,
            BundleOutcome::Refused => Exit::Failed,
        })
    }
}
