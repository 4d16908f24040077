//! `judge merge`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::exit::Exit;
use super::output::ReportFlags;
use crate::merge;
use crate::report::text;

/// Join the --json reports of `judge test --shard` into one result
///
/// It refuses a shard that is missing, repeated, incomplete, or made from other sources.
#[derive(Args)]
#[command(after_help = "Examples:
  judge merge shard-*.json
  judge merge shard-*.json --junit report.xml")]
pub struct Arguments {
    /// One report for each shard
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    report: ReportFlags,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        Ok(merge::run(&self.files, &self.report.events(text::merge::report))?.into())
    }
}
