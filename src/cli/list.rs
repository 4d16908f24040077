//! `judge list`.

use anyhow::Result;
use clap::Args;

use super::exit::Exit;
use super::output::JsonFlag;
use crate::list;
use crate::report::text;

/// Show problems with their limits and cases
#[derive(Args)]
#[command(after_help = "Examples:\n  judge list\n  judge list round-1 --json")]
pub struct Arguments {
    /// Problems, or folders of problems [default: the problem in the current folder, or else all problems]
    #[arg(value_name = "TARGET")]
    targets: Vec<String>,
    #[command(flatten)]
    format: JsonFlag,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let all_were_read = list::run(&self.targets, &self.format.events(text::list::report))?;
        Ok(if all_were_read { Exit::Passed } else { Exit::CouldNotJudge })
    }
}
