//! `judge run`.

use anyhow::Result;
use clap::Args;

use super::exit::Exit;
use super::flags::{JobsFlag, LimitFlags};
use super::output;
use crate::judging::SingleJob;
use crate::model::Profile;
use crate::report::text;
use crate::run;

/// Build a solution and run it once, with the input that you type or pipe in
///
/// The time limit does not stop it, so that you have time to type. Press Ctrl-C to stop it.
#[derive(Args)]
#[command(after_help = "Examples:\n  judge run a\n  judge run a.cpp --debug < big.in")]
pub struct Arguments {
    /// A problem or a source file [default: the problem in the current folder]
    target: Option<String>,
    /// Use the debug build, which has overflow checks, assertions and sanitizers
    #[arg(long)]
    debug: bool,
    #[command(flatten)]
    limits: LimitFlags,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let events = output::events(text::run::report);
        let threads = JobsFlag::default().threads(&events);
        let single =
            SingleJob::load(self.target.as_deref(), self.limits.overrides(), threads, &events)?;
        let profile = if self.debug { Profile::Debug } else { Profile::Release };
        Ok(if run::run(&single, profile)? { Exit::Passed } else { Exit::Failed })
    }
}
