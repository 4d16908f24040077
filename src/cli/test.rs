//! `judge test`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::Exit;
use super::batch::Batch;
use super::explain::Explainer;
use super::flags::{self, JobsFlag, RuleFlags};
use crate::judging::{Harness, History, Plan};
use crate::model::{Event, Profile, Shard, Summary};
use crate::process::Cancelled;
use crate::report::json::{self, Record, Stamp};
use crate::report::junit::JUNIT;
use crate::report::terminal::Terminal;
use crate::report::{console, junit, phrases};
use crate::watch::Watch;
use crate::workspace::{self, Overrides, Target};

/// Build solutions, run their cases in parallel, and show verdicts and diffs
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Problems, folders of them, source files or packages [default: the problem in the current folder, else all]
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
    /// Run the first failing case again in the checked build [default: true]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true", hide_possible_values = true)]
    explain: Option<bool>,
    /// Run again on every save, the last failures first
    #[arg(short, long)]
    watch: bool,
    /// Judge only part K of N of the problems; `judge merge` joins the parts
    #[arg(long, value_name = "K/N", conflicts_with_all = ["watch", "failed"])]
    shard: Option<Shard>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    /// Also write a JUnit report
    #[arg(long, value_name = "FILE", value_parser = JUNIT.parser())]
    junit: Option<PathBuf>,
    #[command(flatten)]
    rules: RuleFlags,
}

const EXAMPLES: &str = "\
Examples:
  judge test                              every problem
  judge test standpipe --case 'sample/*'  some cases of one
  judge test a.cpp --watch                a loose file, on the cases beside it, at every save";

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let mut targets = workspace::resolve(&self.targets, &self.overrides())?;
        if self.watch {
            return self.keep_watching();
        }
        let harness = Harness::new(targets[0].workspace.cache_limit)?;
        harness.runners.warm_up();
        let stamp = self.shard.map(|shard| {
            let flags = format!("{} {:?}", self.rerun_flags(), self.case);
            let sources = workspace::digest(&targets, &self.overrides(), &flags);
            targets.retain(|target| shard.holds(&target.id));
            Stamp { shard, sources }
        });
        let batch = self.gather(&harness, &targets)?;
        if let Some(shard) = self.shard.filter(|_| batch.jobs.is_empty() && batch.errors.is_empty())
        {
            console::warn(&format!("shard {shard} has nothing to judge"));
        }
        self.harness(&harness, &batch, self.plan(), stamp)
    }

    fn keep_watching(&self) -> Result<Exit> {
        let mut watch = Watch::new()?;
        loop {
            if !self.json {
                console::clear()?;
            }
            match self.run_watched(&mut watch) {
                Err(error) if error.is::<Cancelled>() => {}
                outcome => {
                    _ = outcome.inspect_err(console::complain);
                    phrases::print_waiting();
                }
            }
            watch.wait()?;
        }
    }

    /// Everything is read again, because a save may have changed any of it.
    fn run_watched(&self, watch: &mut Watch) -> Result<()> {
        let targets = workspace::resolve(&self.targets, &self.overrides())?;
        let harness = Harness::new(targets[0].workspace.cache_limit)?;
        watch.cancels(harness.runners.token());
        for target in &targets {
            watch.add_target(target, &self.overrides())?;
        }
        let mut batch = self.gather(&harness, &targets)?;
        batch.put_failed_first(&harness);
        let plan = Plan { not_before: Some(watch.quiet_from()), ..self.plan() };
        let judged = self.harness(&harness, &batch, plan, None);
        watch.add_builds(&harness.builder)?;
        judged.map(drop)
    }

    fn overrides(&self) -> Overrides {
        let mut overrides = self.rules.overrides();
        overrides.settings.explain = self.explain;
        Overrides { cases: self.cases.clone(), command: self.command.clone(), ..overrides }
    }

    fn rerun_flags(&self) -> String {
        flags::spelled(&self.overrides()) + if self.debug { " --debug" } else { "" }
    }

    fn plan(&self) -> Plan {
        let profile = match (self.debug, self.watch) {
            (true, _) => Profile::Debug,
            (false, true) => Profile::Incremental,
            (false, false) => Profile::Release,
        };
        Plan { profile, fail_fast: self.fail_fast, ..Plan::new(self.jobs.threads()) }
    }

    fn gather(&self, harness: &Harness, targets: &[Target]) -> Result<Batch> {
        let mut batch = Batch::new(self.shard.is_none());
        batch.load(harness, targets, &self.overrides(), self.jobs.threads())?;
        batch.keep_named(&self.case)?;
        if self.failed {
            batch.keep_failed(harness);
        }
        Ok(batch)
    }

    fn harness(
        &self,
        harness: &Harness,
        batch: &Batch,
        plan: Plan,
        shard: Option<Stamp>,
    ) -> Result<Exit> {
        let mut terminal = Terminal::new(&batch.jobs, self.rerun_flags());
        let mut summary = Summary::default();
        let mut explainer = Explainer::default();
        let mut records = Vec::new();
        let mut doubts = BTreeMap::new();
        let mut remember = History::recorder(&harness.cache);
        let mut sink = |event: Event| {
            summary.observe(event);
            if let Event::Judged { job, result, .. } = event
                && let Some(doubt) = result.doubt()
            {
                doubts.entry(job.problem.id.clone()).or_insert_with(|| doubt.to_string());
            }
            explainer.observe(event);
            remember(event);
            records.extend(self.junit.as_ref().and_then(|_| Record::of(event)));
            if self.json { json::observe(event) } else { terminal.observe(event) }
        };
        for (problem, error) in &batch.errors {
            sink(Event::Unjudgeable { problem, error })?;
        }
        harness.run(&batch.jobs, plan, &mut sink)?;

        if self.json {
            json::print(&Record::Summary { format: json::FORMAT, totals: summary, shard })?;
        } else {
            terminal.finish(summary)?;
        }
        self.junit.iter().try_for_each(|path| JUNIT.write(path, junit::report(&records)?))?;
        for (problem, doubt) in &doubts {
            console::warn(&format!("{problem} was not checked: {doubt}"));
        }
        let is_unchecked = summary.passed + summary.failed + summary.errors == 0;
        if is_unchecked && summary.unchecked > 0 && doubts.is_empty() {
            console::warn(
                "nothing was checked: no case has an answer; put NAME.ans beside NAME.in",
            );
        }
        if !self.json {
            explainer.report(harness, plan.profile)?;
        }
        Ok(summary.into())
    }
}
