//! `judge merge`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::Exit;
use crate::report::json::{self, Record};
use crate::report::junit;
use crate::report::junit::JUNIT;
use crate::report::merge::Merged;

/// Join the --json output of `judge test --shard` into one result
///
/// It refuses a shard that is missing, repeated, cut short, or made from other sources.
#[derive(Args)]
#[command(after_help = "Examples:
  judge merge shard-*.json
  judge merge shard-*.json --junit report.xml")]
pub struct Arguments {
    /// A report for each shard
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    /// Also write a JUnit report
    #[arg(long, value_name = "FILE", value_parser = JUNIT.parser())]
    junit: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let merged = Merged::read(&self.files)?;
        if self.json {
            merged.records.iter().try_for_each(json::print)?;
            json::print(&Record::summary(merged.summary))?;
        } else {
            merged.print()?;
        }
        self.junit
            .iter()
            .try_for_each(|path| JUNIT.write(path, junit::report(&merged.records)?))?;
        Ok(merged.summary.into())
    }
}
