//! `judge new`.

use anyhow::Result;
use clap::Args;

use super::exit::Exit;
use crate::event::Events;
use crate::import::{self, Importer};
use crate::report::diagnostics::Diagnostics;
use crate::report::import::print_problem;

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

#[derive(Args)]
pub struct LanguageFlag {
    /// rust, cpp, c, python, java, or one from judge.toml [default: its default_language, else rust]
    #[arg(long, value_name = "LANGUAGE")]
    lang: Option<String>,
}

impl LanguageFlag {
    pub fn importer(&self) -> Result<Importer> {
        Importer::here(self.lang.as_deref())
    }
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let progress = Events::new(Diagnostics);
        let asking = |judge: &str| progress.status(format!("asking {judge}"));
        let (imported, fetched) = import::start(&self.language.importer()?, &self.problem, asking)?;
        drop(progress);
        print_problem(&imported, None)?;
        fetched.map(|()| Exit::Passed)
    }
}
