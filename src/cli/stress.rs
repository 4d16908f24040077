//! `judge stress`.

use std::time::Duration;

use anyhow::Result;
use clap::{ArgMatches, Args};

use super::exit::Exit;
use super::flags::{JobsFlag, ReferenceFlags, SetFlag, SpecFlag};
use super::output::JsonFlag;
use super::setting_flags::JudgingFlags;
use super::typed_flags;
use crate::judging::SingleJob;
use crate::model::parse_duration;
use crate::report::text;
use crate::stress::{SearchBounds, Stress, StressOutcome};
use crate::workspace::Overrides;

/// Find an input on which a solution fails, make it small, and save it as a case
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A problem or a source file [default: the problem in the current folder]
    target: Option<String>,
    #[command(flatten)]
    reference: ReferenceFlags,
    #[command(flatten)]
    spec: SpecFlag,
    #[command(flatten)]
    set: SetFlag,
    /// Shrink this failing case, instead of searching for one
    #[arg(long, value_name = "NAME", conflicts_with_all = ["seed", "runs"])]
    case: Option<String>,
    /// The seed of the first input; the same seed gives the same search
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Stop after this many inputs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    runs: Option<u32>,
    /// Stop after this time [default: 10s, unless --runs is given; 20s with --case]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    duration: Option<Duration>,
    #[command(flatten)]
    jobs: JobsFlag,
    #[command(flatten)]
    format: JsonFlag,
    #[command(flatten)]
    judging: JudgingFlags,
}

const EXAMPLES: &str = "\
Examples:
  judge stress a                      compare with its brute.*, on inputs from its input.spec
  judge stress a --duration 1m --set n=1..3
  judge stress a --case 17            shrink a case that fails
  judge stress a.cpp --against brute.py --spec a.spec
  judge stress a.cpp --spec a.spec    with no brute.*, look for crashes and overflow";

const DEFAULT_DURATION: Duration = Duration::from_secs(10);

impl Arguments {
    pub fn run(self, matches: &ArgMatches) -> Result<Exit> {
        let events = self.format.events(text::stress::report);
        let (spec, flags) = (self.spec.spec, typed_flags::repeated(matches));
        let overrides = Overrides { spec, flags, ..self.judging.overrides() };
        let single = SingleJob::load(
            self.target.as_deref(),
            overrides,
            self.jobs.threads(&events),
            &events,
        )?;
        let is_endless = self.runs.is_none() && self.case.is_none();
        let stress = Stress {
            case: self.case,
            against: self.reference.against,
            set: self.set.set,
            bounds: SearchBounds {
                seed: self.seed,
                runs: self.runs.map(|runs| runs as usize),
                duration: self.duration.or(is_endless.then_some(DEFAULT_DURATION)),
            },
            debug: self.reference.debug,
            may_explain: !self.format.json,
        };
        Ok(match stress.run(&single)? {
            StressOutcome::NoFailure => Exit::Passed,
            StressOutcome::Failed => Exit::Failed,
            StressOutcome::NotChecked => Exit::CouldNotJudge,
        })
    }
}
