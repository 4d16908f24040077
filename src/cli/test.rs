//! `judge test`.

use std::path::PathBuf;

use anyhow::Result;
use clap::{ArgMatches, Args};

use super::exit::Exit;
use super::flags::{CasesFolderFlag, CommandFlag, JobsFlag, SubtestFlag};
use super::output::{self, ReportFlags};
use super::setting_flags::{JudgingFlags, LocalFlag};
use super::typed_flags;
use crate::model::{Detail, Shard};
use crate::report::json::ExplainingReporter;
use crate::report::svg::{PLOT, SvgReporter};
use crate::report::text::test::TestReporter;
use crate::test::{Explaining, Test, watch};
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
    subtest: SubtestFlag,
    /// Show every case in full: its input, its output and stderr
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    local: LocalFlag,
    #[command(flatten)]
    folder: CasesFolderFlag,
    #[command(flatten)]
    command: CommandFlag,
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
    /// Find the sub-test that fails, and run a failure again in the debug build [default: true, except with --json]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true", hide_possible_values = true)]
    explain: Option<bool>,
    /// Run again whenever a file is saved, starting with the cases that failed; on a terminal, keys run other commands
    #[arg(short, long)]
    watch: bool,
    /// Judge only part K of N of the problems; `judge merge` joins the parts
    #[arg(long, value_name = "K/N", conflicts_with_all = ["watch", "failed", "subtest"])]
    shard: Option<Shard>,
    #[command(flatten)]
    report: ReportFlags,
    /// Also plot the scores of a problem with an objective, as an SVG file
    #[arg(long, value_name = "FILE", value_parser = PLOT.parser())]
    svg: Option<PathBuf>,
    #[command(flatten)]
    judging: JudgingFlags,
}

const EXAMPLES: &str = "\
Examples:
  judge test                        test every problem
  judge test a --case 'sample/*'    test the problem a on its samples
  judge test a -v --local           show every case, with your debug output turned on
  judge test a --case 1 --subtest 9
  judge test a.cpp --watch          test a standalone file on the cases beside it, at every save";

impl Arguments {
    pub fn run(self, matches: &ArgMatches) -> Result<Exit> {
        let is_json = self.report.format.json;
        let explaining = match (is_json, self.explain) {
            (false, _) => Explaining::Shown,
            (true, Some(true)) => Explaining::All,
            (true, _) => Explaining::None,
        };
        let events = match explaining {
            Explaining::All => {
                self.report.with_files(output::events(ExplainingReporter::default()))
            }
            _ => self.report.events(TestReporter::default()),
        };
        let events = match self.svg {
            Some(path) => events.and(SvgReporter(path)),
            None => events,
        };
        let (cases, command) = (self.folder.cases, self.command.command);
        let flags = typed_flags::repeated(matches);
        let mut overrides = Overrides { cases, command, flags, ..self.judging.overrides() };
        overrides.settings.explain = self.explain;
        self.local.apply(&mut overrides);
        let test = Test {
            targets: self.targets,
            overrides,
            case_patterns: self.case,
            subtest: self.subtest.subtest,
            only_failed: self.failed,
            fail_fast: self.fail_fast,
            debug: self.debug,
            detail: if self.verbose && !is_json { Detail::Full } else { Detail::Brief },
            explaining,
            shard: self.shard,
            threads: self.jobs.threads(&events),
        };
        if self.watch {
            return watch(test, !is_json, &events).map(|()| Exit::Passed);
        }
        Ok(test.run(&events)?.into())
    }
}
