//! `judge list`.

use anyhow::Result;
use clap::Args;

use super::Exit;
use crate::report::{console, list};
use crate::workspace::{self, Overrides};

/// Show problems with their limits and cases
#[derive(Args)]
#[command(after_help = "Examples:\n  judge list\n  judge list codeforces/1850 --json")]
pub struct Arguments {
    /// Problems, or folders of them [default: the problem in the current folder, else all]
    #[arg(value_name = "TARGET")]
    targets: Vec<String>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let overrides = Overrides::default();
        let targets = workspace::resolve(&self.targets, &overrides)?;
        let loaded = targets
            .iter()
            .filter_map(|target| target.load(&overrides).inspect_err(console::complain).ok());
        let problems: Vec<_> = loaded.map(|subject| subject.problem).collect();
        if self.json {
            problems.iter().try_for_each(list::print_json)?;
        } else if !problems.is_empty() {
            list::print_table(&problems)?;
        }
        Ok(if problems.len() == targets.len() { Exit::Passed } else { Exit::CouldNotJudge })
    }
}
