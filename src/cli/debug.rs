//! `judge debug`.

use anyhow::Result;
use clap::{ArgMatches, Args};

use super::exit::Exit;
use super::one_case::OneCaseFlags;
use super::setting_flags::RunFlags;
use crate::debug;

/// Open gdb, lldb or pdb on a case, with its input connected
///
/// If the solution crashes, the debugger stops there. Otherwise it stops at the first line.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The case to run [default: the last one that failed]
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
    #[command(flatten)]
    input: OneCaseFlags,
    #[command(flatten)]
    running: RunFlags,
}

const EXAMPLES: &str = "\
Examples:
  judge debug a                         debug the case that failed last
  judge debug a --case 2 --subtest 9    debug one sub-test of sample/2";

impl Arguments {
    pub fn run(self, matches: &ArgMatches) -> Result<Exit> {
        let (single, choice) = self.input.load(self.case, self.running.overrides(), matches)?;
        debug::debug(&single, &choice).map(Exit::of_success)
    }
}
