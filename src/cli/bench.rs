//! `judge bench`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use clap::Args;

use super::Exit;
use super::flags::RunFlags;
use super::select::Single;
use super::spec_flag::SpecFlag;
use crate::bench::{self, Bench, Step};
use crate::judging::Inputs;
use crate::model::{Event, Job, Profile, Summary, Verdict};
use crate::report::console::{self, Progress};
use crate::report::json::{self, Record};
use crate::report::svg::PLOT;
use crate::report::{self, phrases, svg};

/// Time a solution on the largest legal inputs, and fit how its time grows
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A problem or a source file [default: the problem in the current folder]
    target: Option<String>,
    #[command(flatten)]
    spec: SpecFlag,
    /// Also draw the growth in this .svg file
    #[arg(long, value_name = "FILE", value_parser = PLOT.parser())]
    svg: Option<PathBuf>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    running: RunFlags,
}

const EXAMPLES: &str = "\
Examples:
  judge bench standpipe                              will it be fast enough?
  judge bench problems/standpipe/brute.rs --svg growth.svg
  judge bench a.py --spec a.spec --time-limit 3s     a loose file";

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let Single { harness, mut job, .. } =
            Single::select(self.target.as_deref(), &self.running.overrides())?;
        let problem = Arc::make_mut(&mut job.problem);
        self.spec.apply(problem);
        // With no answer to give it, a checker's word proves nothing.
        problem.checker = None;
        let progress = Progress::default();
        let announce = |what: &str| progress.doing(what);
        let inputs = Inputs::of(&harness, &job.problem, &announce)?;
        let built = harness.build(&job, Profile::Release, &announce)?;
        progress.above(|| self.begin(&job, built.errors()))?;

        let mut summary = Summary::default();
        let Some(program) = built.program() else {
            summary.count(Verdict::Ce);
            return self.end(summary);
        };
        let names = bench::recipes(&inputs).into_iter().map(|recipe| recipe.name.len());
        let name_width = names.max().unwrap_or(0);
        let bench = Bench::new(&harness, &job, &inputs, program, &announce)?;
        let findings = bench.measure(&mut |step| {
            progress.above(|| match step {
                Step::Skipped { name, why } => {
                    console::warn(&format!("{name} is not timed: {why}"));
                    if self.json { report::bench::print_json_skipped(name, why) } else { Ok(()) }
                }
                Step::Timed(timing) => {
                    summary.count(timing.judgement.verdict);
                    if self.json {
                        return report::bench::print_json_timing(timing);
                    }
                    let limits = &job.problem.rules.limits;
                    console::print(&report::bench::line(timing, limits, name_width))
                }
            })
        });
        drop(progress);
        let findings = match findings {
            Ok(findings) => findings,
            Err(error) => {
                self.complain(&job, &error, &mut summary)?;
                return self.end(summary);
            }
        };

        if self.json {
            report::bench::print_json_growth(&findings)?;
        } else {
            console::print(&report::bench::conclusion(&job, &findings, &self.spec.spelled()))?;
        }
        // A failure on a small input stands, whatever the large ones would do.
        if let Some(why) = report::bench::too_small(&findings).filter(|_| summary.failed == 0) {
            self.complain(&job, &anyhow!(why), &mut summary)?;
        }
        self.svg.iter().try_for_each(|path| PLOT.write(path, svg::draw(&job, &findings)))?;
        self.end(summary)
    }

    fn begin(&self, job: &Job, errors: Option<&str>) -> Result<()> {
        match errors {
            _ if self.json => json::observe(Event::Built { job, errors }),
            Some(errors) => console::print(&(phrases::compile_error(job, errors) + "\n")),
            None => console::print(&phrases::heading(job)),
        }
    }

    fn complain(&self, job: &Job, error: &anyhow::Error, summary: &mut Summary) -> Result<()> {
        let event = Event::Unjudgeable { problem: &job.problem.id, error };
        summary.observe(event);
        if self.json {
            return json::observe(event);
        }
        console::complain(error);
        Ok(())
    }

    /// The limits were what was checked, so runs with no answer to compare are a pass.
    fn end(&self, summary: Summary) -> Result<Exit> {
        if self.json {
            json::print(&Record::summary(summary))?;
        }
        Ok(if summary.failed + summary.errors == 0 { Exit::Passed } else { summary.into() })
    }
}
