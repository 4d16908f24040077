//! `judge spec`.

use anyhow::Result;
use clap::Args;

use super::exit::Exit;
use super::flags::CasesFolderFlag;
use crate::event::Events;
use crate::generate;
use crate::report::diagnostics::Diagnostics;
use crate::workspace::Overrides;

/// Print an input.spec that is drafted from the cases
///
/// Its constraints are guesses. Replace them with those of the statement.
#[derive(Args)]
#[command(after_help = "Examples:\n  judge spec a\n  judge spec a > problems/a/input.spec")]
pub struct Arguments {
    /// A problem or a source file [default: the problem in the current folder]
    target: Option<String>,
    #[command(flatten)]
    folder: CasesFolderFlag,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let overrides = Overrides { cases: self.folder.cases, ..Overrides::default() };
        generate::print_draft(self.target.as_deref(), &overrides, &Events::new(Diagnostics))?;
        Ok(Exit::Passed)
    }
}
