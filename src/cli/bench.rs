//! `judge bench`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::{ArgMatches, Args};

use super::exit::Exit;
use super::flags::{JobsFlag, SpecFlag};
use super::output::JsonFlag;
use super::setting_flags::RunFlags;
use super::typed_flags;
use crate::bench;
use crate::judging::SingleJob;
use crate::model::parse_duration;
use crate::report::svg::{PLOT, SvgReporter};
use crate::report::text::bench::BenchReporter;
use crate::workspace::Overrides;

/// Time a solution on the largest valid inputs, and show how its time grows
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A problem or a source file, or several solutions to compare [default: the problem in the
    /// current folder]
    #[arg(value_name = "TARGET")]
    targets: Vec<String>,
    /// Also search for slower inputs, for this long
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    duration: Option<Duration>,
    #[command(flatten)]
    spec: SpecFlag,
    /// Also draw the growth in this .svg file
    #[arg(long, value_name = "FILE", value_parser = PLOT.parser())]
    svg: Option<PathBuf>,
    #[command(flatten)]
    format: JsonFlag,
    #[command(flatten)]
    running: RunFlags,
}

const EXAMPLES: &str = "\
Examples:
  judge bench a                                     see whether a is fast enough
  judge bench a --duration 20s                      also search for slower inputs
  judge bench a.cpp b.cpp --spec a.spec             compare two solutions
  judge bench problems/a/brute.py --svg growth.svg
  judge bench a.py --spec a.spec --time-limit 3s    time a standalone file";

impl Arguments {
    pub fn run(self, matches: &ArgMatches) -> Result<Exit> {
        let mut events = self.format.events(BenchReporter::new(self.targets.len()));
        if let Some(path) = self.svg {
            ensure!(self.targets.len() <= 1, "--svg draws one solution; name only one");
            events = events.and(SvgReporter(path));
        }
        let (spec, flags) = (self.spec.spec, typed_flags::repeated(matches));
        let overrides = Overrides { spec, flags, ..self.running.overrides() };
        let threads = JobsFlag::default().threads(&events);
        let load = |name| SingleJob::load(name, overrides.clone(), threads, &events);
        let first = load(self.targets.first().map(String::as_str))?;
        let others = self.targets.iter().skip(1).map(|name| load(Some(name)));
        let summary = bench::run(&first, &others.collect::<Result<Vec<_>>>()?, self.duration)?;
        // Only the limits are checked here, so a run with no answer to compare with is a pass.
        Ok(if summary.failed + summary.errors == 0 { Exit::Passed } else { summary.into() })
    }
}
