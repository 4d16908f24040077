//! `judge accept`.

use anyhow::Result;
use clap::Args;

use super::exit::Exit;
use super::flags::{CasesFolderFlag, JobsFlag};
use super::output;
use super::setting_flags::LimitFlags;
use crate::accept;
use crate::judging::SingleJob;
use crate::report::text;
use crate::workspace::Overrides;

/// Make a solution's output the answer of a case
///
/// An answer that the case has already is kept beside it, in a file such as 1.ans.bak.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A problem or a source file [default: the problem in the current folder]
    target: Option<String>,
    /// The case, or a group or glob of cases; may be repeated
    #[arg(long, value_name = "NAME", required = true)]
    case: Vec<String>,
    #[command(flatten)]
    folder: CasesFolderFlag,
    #[command(flatten)]
    limits: LimitFlags,
}

const EXAMPLES: &str = "\
Examples:
  judge accept a --case own/1
  judge accept problems/a/brute.py --case own    let the brute force answer your own cases";

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let events = output::events(text::accept::report);
        let overrides = Overrides { cases: self.folder.cases, ..self.limits.overrides() };
        let threads = JobsFlag::default().threads(&events);
        let single = SingleJob::load(self.target.as_deref(), overrides, threads, &events)?;
        accept::accept(&single, &self.case).map(Exit::of_success)
    }
}
