//! `judge debug`.

use anyhow::Result;
use clap::{ArgMatches, Args};

use super::case_flags::{CasesFolderFlag, SubtestFlag};
use super::exit::Exit;
use super::flags::{JobsFlag, LocalFlag, RunFlags};
use super::{output, typed_flags};
use crate::debug;
use crate::judging::SingleJob;
use crate::report::text;
use crate::subtest::CaseChoice;
use crate::workspace::Overrides;

/// Open gdb, lldb or pdb on a case, with its input connected
///
/// If the solution crashes, the debugger stops there. Otherwise it stops at the first line.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A problem or a source file [default: the problem in the current folder]
    target: Option<String>,
    /// The case to run [default: the last one that failed]
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
    #[command(flatten)]
    subtest: SubtestFlag,
    #[command(flatten)]
    folder: CasesFolderFlag,
    #[command(flatten)]
    local: LocalFlag,
    #[command(flatten)]
    running: RunFlags,
}

const EXAMPLES: &str = "\
Examples:
  judge debug a                         debug the case that failed last
  judge debug a --case 2 --subtest 9    debug one sub-test of sample/2";

impl Arguments {
    pub fn run(self, matches: &ArgMatches) -> Result<Exit> {
        let events = output::events(text::run::report);
        let (cases, flags) = (self.folder.cases, typed_flags::repeated(matches));
        let mut overrides = Overrides { cases, flags, ..self.running.overrides() };
        self.local.apply(&mut overrides);
        let threads = JobsFlag::default().threads(&events);
        let single = SingleJob::load(self.target.as_deref(), overrides, threads, &events)?;
        let choice = CaseChoice { name: self.case, subtest: self.subtest.subtest };
        debug::debug(&single, &choice).map(Exit::of_success)
    }
}
