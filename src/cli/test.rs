//! `judge test`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::Exit;
use super::batch::Batch;
use super::flags::{self, JobsFlag, RuleFlags};
use crate::judging::{Constraints, History, Judge, Plan};
use crate::model::{Case, Event, Job, Profile, Summary, Verdict};
use crate::process::Cancelled;
use crate::report::console::{self, Progress};
use crate::report::json::{self, Record};
use crate::report::junit;
use crate::report::terminal::{self, Terminal};
use crate::workspace::{self, Choices, Target};

/// Build solutions, run their cases in parallel, and show verdicts and diffs
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Problems, folders of them, source files or packages [default: the problem you stand in, else all]
    #[arg(value_name = "TARGET")]
    targets: Vec<String>,
    /// Take the cases from this folder or ICPC package
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,
    /// Run only the cases, or groups, with this name or glob; may be repeated
    #[arg(long, value_name = "GLOB")]
    case: Vec<String>,
    /// Judge this command instead of building a solution
    #[arg(long, value_name = "CMD")]
    command: Option<String>,
    #[command(flatten)]
    jobs: JobsFlag,
    /// Stop at the first failure
    #[arg(long)]
    fail_fast: bool,
    /// Run only the cases that failed last time
    #[arg(long)]
    failed: bool,
    /// Use the checked build: overflow checks, assertions and sanitizers
    #[arg(long)]
    debug: bool,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    /// Also write a JUnit report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    rules: RuleFlags,
}

const EXAMPLES: &str = "\
Examples:
  judge test                              every problem
  judge test standpipe --case 'sample/*'  some cases of one
  judge test a.cpp                        a loose file, on the cases beside it";

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let targets = workspace::resolve(&self.targets, &self.choices())?;
        let judge = Judge::new(targets[0].workspace.cache_limit)?;
        let profile = if self.debug { Profile::Checked } else { Profile::Judge };
        let batch = self.gather(&judge, &targets)?;
        self.judge(&judge, &batch, profile)
    }

    fn choices(&self) -> Choices {
        Choices { cases: self.cases.clone(), command: self.command.clone(), ..self.rules.choices() }
    }

    fn gather(&self, judge: &Judge, targets: &[Target]) -> Result<Batch> {
        let mut batch = Batch::load(judge, targets, &self.choices(), self.jobs.threads())?;
        batch.keep_named(&self.case)?;
        if self.failed {
            batch.keep_failed(judge);
        }
        Ok(batch)
    }

    fn judge(&self, judge: &Judge, batch: &Batch, profile: Profile) -> Result<Exit> {
        let rerun_flags =
            flags::spelled(&self.choices()) + if self.debug { " --debug" } else { "" };
        let mut terminal = Terminal::new(&batch.jobs, rerun_flags);
        let mut summary = Summary::default();
        let mut records = Vec::new();
        let mut remember = History::recorder(&judge.cache);
        let mut first_failure = None;
        let mut sink = |event: Event| {
            summary.observe(event);
            remember(event);
            if let Event::Judged { job, case, result } = event
                && first_failure.is_none()
                && result.ruling.verdict.is_failure()
            {
                first_failure = Some((job.clone(), case.clone(), result.ruling.verdict));
            }
            records.extend(self.junit.as_ref().and_then(|_| Record::of(event)));
            if self.json { json::observe(event) } else { terminal.observe(event) }
        };
        for (problem, error) in &batch.errors {
            sink(Event::Unjudgeable { problem, error })?;
        }
        let plan = Plan { threads: self.jobs.threads(), profile, fail_fast: self.fail_fast };
        judge.run(&batch.jobs, plan, &mut sink)?;

        if self.json {
            json::print(&Record::summary(summary))?;
        } else {
            terminal.finish(summary)?;
            if let Some((job, case, verdict)) = first_failure {
                self.look_closer(judge, &job, &case, verdict)?;
            }
        }
        self.junit.iter().try_for_each(|path| junit::write(path, &records))?;
        if summary.passed + summary.failed + summary.errors == 0 && summary.unchecked > 0 {
            console::warn(
                "nothing was checked, because no case has an answer; put NAME.ans beside NAME.in",
            );
        }
        Ok(summary.into())
    }

    /// What more can be said about a failure, once the person has seen it.
    fn look_closer(&self, judge: &Judge, job: &Job, case: &Case, verdict: Verdict) -> Result<()> {
        let progress = Progress::default();
        let announce = |what: &str| progress.doing(what);
        let tell = |finding: Result<Option<String>>| match finding {
            Ok(finding) => {
                progress.above(|| finding.iter().try_for_each(|text| terminal::print_finding(text)))
            }
            Err(error) if error.is::<Cancelled>() => Err(error),
            Err(error) => Ok(progress.above(|| console::warn(&format!("{error:#}")))),
        };
        let violation = Constraints::of(judge, &job.problem, &announce)
            .and_then(|constraints| constraints.violation(judge, &case.input));
        tell(violation.map(|found| {
            found.map(|why| format!("the input of {} breaks the constraints: {why}", case.name))
        }))?;
        if job.problem.rules.explain && !self.debug && matches!(verdict, Verdict::Wa | Verdict::Re)
        {
            let finding = judge.explain(job, case, &announce);
            tell(finding.map(|found| {
                found.map(|what| format!("on {}, the checked build {what}", case.name))
            }))?;
        }
        Ok(())
    }
}
