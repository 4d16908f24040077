//! `judge verify`.

use anyhow::Result;
use clap::{ArgMatches, Args};

use super::exit::Exit;
use super::flags::JobsFlag;
use super::output::JsonFlag;
use super::setting_flags::JudgingFlags;
use super::typed_flags;
use crate::report::text;
use crate::verify;
use crate::workspace::Overrides;

/// Check that each solution gets its expected verdict, and that each input obeys the constraints
///
/// The expected verdicts come from [expect] in problem.toml, or from an ICPC package's submissions/.
#[derive(Args)]
#[command(after_help = "Examples:\n  judge verify\n  judge verify ~/packages/hello")]
pub struct Arguments {
    /// Problems, folders of problems, or packages [default: the problem in the current folder, or else all problems]
    #[arg(value_name = "TARGET")]
    targets: Vec<String>,
    #[command(flatten)]
    jobs: JobsFlag,
    #[command(flatten)]
    format: JsonFlag,
    #[command(flatten)]
    judging: JudgingFlags,
}

impl Arguments {
    pub fn run(self, matches: &ArgMatches) -> Result<Exit> {
        let events = self.format.events(text::verify::report);
        let overrides =
            Overrides { flags: typed_flags::repeated(matches), ..self.judging.overrides() };
        Ok(verify::run(&self.targets, &overrides, self.jobs.threads(&events), &events)?.into())
    }
}
