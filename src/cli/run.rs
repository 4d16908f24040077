//! `judge run`.

use anyhow::Result;
use clap::{ArgMatches, Args};

use super::exit::Exit;
use super::one_case::OneCaseFlags;
use super::setting_flags::LimitFlags;
use crate::model::Profile;
use crate::run;

/// Build a solution and run it once, on a case or on the input that you type or pipe in
///
/// The time limit does not stop it, so that you have time to type. Press Ctrl-C to stop it.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Run on the input of this case, instead of stdin
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
    #[command(flatten)]
    input: OneCaseFlags,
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
        let (single, choice) = self.input.load(self.case, self.limits.overrides(), matches)?;
        let profile = if self.debug { Profile::Debug } else { Profile::Release };
        run::run(&single, &choice, profile).map(Exit::of_success)
    }
}
