//! `judge new`.

use anyhow::Result;
use clap::Args;

use super::exit::Exit;
use super::flags::LanguageFlag;
use super::output;
use crate::import::{self, Importer};
use crate::report::text;

/// Start a problem from the template, with its samples if the judge offers them
///
/// Samples come from Kattis, DOMjudge, CSES and Library Checker, and your input from Advent of
/// Code; for other judges, see `judge listen`. An existing solution is never changed.
#[derive(Args)]
#[command(after_help = "Examples:
  judge new round-1/a
  judge new round-1/b --lang cpp
  judge new https://open.kattis.com/problems/hello")]
pub struct Arguments {
    /// A name for its folder under problems/, or the address of its page
    #[arg(value_name = "ID|URL")]
    problem: String,
    #[command(flatten)]
    language: LanguageFlag,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let events = output::events(text::import::report);
        let importer = Importer::here(self.language.lang.as_deref())?;
        import::new_problem(&importer, &self.problem, &events)?;
        Ok(Exit::Passed)
    }
}
