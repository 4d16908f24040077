//! `judge new`.

use anyhow::Result;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::exit::Exit;
use super::flags::LanguageFlag;
use super::output;
use crate::import::{self, ImportOutcome, Importer, Skeleton};
use crate::report::text;

/// Start problems from the template, with their samples if the judge offers them
///
/// Samples come from Kattis, DOMjudge, CSES and Library Checker, and your input from Advent of
/// Code; for other judges, see `judge listen`. An existing solution is never changed.
#[derive(Args)]
#[command(after_help = "Examples:
  judge new round-1/a round-1/b --lang cpp
  judge new https://open.kattis.com/problems/hello
  judge new ./f                              start f in the current folder, such as a contest's
  judge new round-1/a --with brute,gen       add what `judge stress` needs")]
pub struct Arguments {
    /// Names for their folders under problems/, or the addresses of their pages
    #[arg(value_name = "ID|URL", required_unless_present = "with")]
    problems: Vec<String>,
    /// Add working skeletons of these files, also to an existing problem or the one in the current folder
    #[arg(long, value_name = "FILES", value_delimiter = ',', value_parser = skeleton_parser())]
    with: Vec<Skeleton>,
    #[command(flatten)]
    language: LanguageFlag,
}

fn skeleton_parser() -> impl TypedValueParser<Value = Skeleton> {
    PossibleValuesParser::new(Skeleton::ALL.map(Skeleton::name)).try_map(|name| {
        Skeleton::ALL.into_iter().find(|skeleton| skeleton.name() == name).ok_or("no skeleton")
    })
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let events = output::events(text::import::report);
        let importer = Importer::here(self.language.lang.as_deref())?.with_skeletons(self.with);
        let problems = if self.problems.is_empty() { vec![".".into()] } else { self.problems };
        Ok(import::new_problems(&importer, &problems, &events).into())
    }
}

impl From<ImportOutcome> for Exit {
    fn from(outcome: ImportOutcome) -> Self {
        match outcome {
            ImportOutcome::AllImported => Self::Passed,
            ImportOutcome::Incomplete => Self::CouldNotJudge,
        }
    }
}
