//! `judge test`.

use anyhow::Result;
use clap::{ArgMatches, Args};

use super::exit::Exit;
use super::flags::{CasesFlags, JobsFlag, JudgingFlags};
use super::output::ReportFlags;
use super::typed_flags;
use crate::model::Shard;
use crate::report::text::test::TestReporter;
use crate::test::Test;
use crate::workspace::Overrides;

/// Build solutions, run their cases in parallel, and show verdicts and diffs
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Problems, folders of problems, source files or packages [default: the problem in the current folder, or else all problems]
    #[arg(value_name = "TARGET")]
    targets: Vec<String>,
    /// Run only the cases or groups with this name or glob; may be repeated
    #[arg(long, value_name = "GLOB")]
    case: Vec<String>,
    #[command(flatten)]
    sources: CasesFlags,
    #[command(flatten)]
    jobs: JobsFlag,
    /// Stop at the first failure
    #[arg(long)]
    fail_fast: bool,
    /// Run only the cases that failed last time
    #[arg(long)]
    failed: bool,
    /// Use the debug build, which has overflow checks, assertions and sanitizers
    #[arg(long)]
    debug: bool,
    /// Run the first failing case again in the debug build [default: true]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true", hide_possible_values = true)]
    explain: Option<bool>,
    /// Run again whenever a file is saved, starting with the cases that failed
    #[arg(short, long)]
    watch: bool,
    /// Judge only part K of N of the problems; `judge merge` joins the parts
    #[arg(long, value_name = "K/N", conflicts_with_all = ["watch", "failed"])]
    shard: Option<Shard>,
    #[command(flatten)]
    report: ReportFlags,
    #[command(flatten)]
    judging: JudgingFlags,
}

const EXAMPLES: &str = "\
Examples:
  judge test                        test every problem
  judge test a --case 'sample/*'    test the problem a on its samples
  judge test a.cpp --watch          test a standalone file on the cases beside it, at every save";

impl Arguments {
    pub fn run(self, matches: &ArgMatches) -> Result<Exit> {
        let may_explain = !self.report.format.json;
        let events = self.report.events(TestReporter::default());
        let (CasesFlags { cases, command }, flags) = (self.sources, typed_flags::repeated(matches));
        let mut overrides = Overrides { cases, command, flags, ..self.judging.overrides() };
        overrides.settings.explain = self.explain;
        let test = Test {
            targets: self.targets,
            overrides,
            case_patterns: self.case,
            only_failed: self.failed,
            fail_fast: self.fail_fast,
            debug: self.debug,
            may_explain,
            shard: self.shard,
            threads: self.jobs.threads(&events),
        };
        Ok(if self.watch { test.watch(&events)? } else { test.run(&events)? }.into())
    }
}
