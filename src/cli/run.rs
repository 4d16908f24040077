//! `judge run`.

use anyhow::Result;
use clap::{ArgMatches, Args};

use super::case_flags::{CasesFolderFlag, SubtestFlag};
use super::exit::Exit;
use super::flags::{JobsFlag, LimitFlags, LocalFlag};
use super::{output, typed_flags};
use crate::judging::SingleJob;
use crate::model::Profile;
use crate::report::text;
use crate::run;
use crate::subtest::CaseChoice;
use crate::workspace::Overrides;

/// Build a solution and run it once, on a case or on the input that you type or pipe in
///
/// The time limit does not stop it, so that you have time to type. Press Ctrl-C to stop it.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A problem or a source file [default: the problem in the current folder]
    target: Option<String>,
    /// Run on the input of this case, instead of stdin
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
    #[command(flatten)]
    subtest: SubtestFlag,
    #[command(flatten)]
    folder: CasesFolderFlag,
    #[command(flatten)]
    local: LocalFlag,
    /// Use the debug build, which has overflow checks, assertions and sanitizers
    #[arg(long)]
    debug: bool,
    #[command(flatten)]
    limits: LimitFlags,
}

const EXAMPLES: &str = "\
Examples:
  judge run a
  judge run a --case 1 --local    run on sample/1, with your debug output turned on
  judge run a.cpp --debug < big.in";

impl Arguments {
    pub fn run(self, matches: &ArgMatches) -> Result<Exit> {
        let events = output::events(text::run::report);
        let (cases, flags) = (self.folder.cases, typed_flags::repeated(matches));
        let mut overrides = Overrides { cases, flags, ..self.limits.overrides() };
        self.local.apply(&mut overrides);
        let threads = JobsFlag::default().threads(&events);
        let single = SingleJob::load(self.target.as_deref(), overrides, threads, &events)?;
        let choice = CaseChoice { name: self.case, subtest: self.subtest.subtest };
        let profile = if self.debug { Profile::Debug } else { Profile::Release };
        run::run(&single, &choice, profile).map(Exit::of_success)
    }
}
