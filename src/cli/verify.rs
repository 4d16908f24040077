//! `judge verify`.

use anyhow::{Result, ensure};
use clap::Args;

use super::Exit;
use super::flags::{self, JobsFlag, RuleFlags};
use super::select::no_cases;
use crate::judging::{Harness, Sink};
use crate::model::{Event, Expectation, JurySolution, Summary, Verdict};
use crate::report::console::Progress;
use crate::report::json::{self, Record};
use crate::report::verify as report;
use crate::verify::{Verification, verify};
use crate::workspace::{self, LoadedTarget, Target};

/// Check that every solution earns its expected verdict, and every input obeys the constraints
///
/// Expectations come from [expect] in problem.toml, or from an ICPC package's submissions/.
#[derive(Args)]
#[command(after_help = "Examples:\n  judge verify\n  judge verify ~/ncpc2018/babybites")]
pub struct Arguments {
    /// Problems, folders of them, or packages [default: the problem in the current folder, else all]
    #[arg(value_name = "TARGET")]
    targets: Vec<String>,
    #[command(flatten)]
    jobs: JobsFlag,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RuleFlags,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let overrides = self.rules.overrides();
        let targets = workspace::resolve(&self.targets, &overrides)?;
        let harness = Harness::new(targets[0].workspace.cache_limit)?;
        let mut summary = Summary::default();
        for target in &targets {
            let progress = Progress::default();
            let mut sink = |event: Event| match self.json {
                true => json::observe(event),
                false => progress.sink()(event),
            };
            match self.verify_one(&harness, target, &mut sink) {
                Ok(None) => {}
                Ok(Some(verification)) => {
                    drop(progress);
                    verification.add_to(&mut summary);
                    match self.json {
                        true => report::print_json(&verification)?,
                        false => report::print_table(&verification, &flags::spelled(&overrides))?,
                    }
                }
                Err(error) => {
                    summary.errors += 1;
                    sink(Event::Unjudgeable { problem: &target.id, error: &error })?;
                }
            }
        }
        match self.json {
            true => json::print(&Record::summary(summary))?,
            false => report::print_totals(summary)?,
        }
        Ok(summary.into())
    }

    /// Nothing for a problem, among many, that has no cases yet.
    fn verify_one(
        &self,
        harness: &Harness,
        target: &Target,
        sink: Sink,
    ) -> Result<Option<Verification>> {
        let LoadedTarget { mut problem, .. } = target.load(&self.rules.overrides())?;
        problem.warnings.iter().try_for_each(|warning| sink(Event::Warning(warning)))?;
        if problem.cases.is_empty() {
            ensure!(!target.is_named, no_cases(&problem));
            return sink(Event::Warning(&no_cases(&problem).to_string())).map(|()| None);
        }
        harness.settle_time_limit(&mut problem, self.jobs.threads(), sink)?;
        if let Some(file) = &target.file {
            let source = target.workspace.source(file)?;
            let expectation = Expectation::new(&[Verdict::Ac], &[]);
            let unlisted =
                JurySolution { name: source.name.clone(), source: Ok(source), expectation };
            problem.jury_solutions =
                vec![problem.jury_solution_at(file).cloned().unwrap_or(unlisted)];
        }
        ensure!(
            !problem.jury_solutions.is_empty(),
            "{} has no solution to verify; add a main.rs, or a package's submissions/accepted/",
            problem.id
        );
        verify(harness, problem, self.jobs.threads(), sink).map(Some)
    }
}
