//! `judge build`.

use anyhow::Result;
use clap::Args;

use super::exit::Exit;
use super::flags::JobsFlag;
use super::output;
use super::setting_flags::{LimitFlags, LocalFlag};
use crate::judging::SingleJob;
use crate::model::Profile;
use crate::report::text;
use crate::run;

/// Build a solution, and print the command that starts it
///
/// The compiler's errors and warnings go to stderr, so stdout has only that command.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A problem or a source file [default: the problem in the current folder]
    target: Option<String>,
    /// Use the debug build, which has overflow checks, assertions and sanitizers
    #[arg(long)]
    debug: bool,
    #[command(flatten)]
    local: LocalFlag,
    #[command(flatten)]
    limits: LimitFlags,
}

const EXAMPLES: &str = "\
Examples:
  judge build a
  perf record $(judge build a) < big.in
  python3 testing_tool.py -f 1.in $(judge build a.cpp)";

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let events = output::events(text::run::report_build);
        let mut overrides = self.limits.overrides();
        self.local.apply(&mut overrides);
        let threads = JobsFlag::default().threads(&events);
        let single = SingleJob::load(self.target.as_deref(), overrides, threads, &events)?;
        let profile = if self.debug { Profile::Debug } else { Profile::Release };
        run::build(&single, profile).map(Exit::of_success)
    }
}
