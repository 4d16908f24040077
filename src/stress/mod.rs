//! `judge stress`: looking for an input on which a solution fails, and making that input small.
//!
//! The `planner` chooses each input, from the `feedback` on earlier ones. `search` tries them
//! in parallel with the `input_tester`, and the `tally` counts their results in order. `shrink`
//! makes the first failure smaller, `save` keeps it as a case, and `outcome` reports it.

mod budget;
mod existing_case;
mod feedback;
mod input_tester;
mod largest;
mod notes;
mod order;
mod outcome;
mod plan;
mod planner;
mod pool;
mod programs;
mod queue;
mod save;
mod search;
mod shrink;
mod size_limits;
mod source_text;
mod start;
mod tally;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::disk::{real_path, shown};
use crate::event::{Event, StressEvent};
use crate::inputs::InputSource;
use crate::judging::{SingleJob, cases_named, only_case};
use crate::model::{Bytes, Case, InputOrigin, InputRecipe, Profile, Source, Summary, Verdict};
use crate::process::DeferredSignals;
use crate::spec::Scale;
use input_tester::InputTester;
use notes::DraftEnd;
use outcome::{Found, report_blocked, report_failure, report_no_failure};
use start::Start;
use tally::{SearchEnd, SearchStats};

pub use outcome::StressOutcome;
pub use search::SearchBounds;

/// Where the heading says that the inputs come from.
const DRAFT: &str = "a spec drafted from the cases";

pub struct Stress {
    /// The reference, if it is not the problem's `brute.*`.
    pub against: Option<PathBuf>,
    /// The values of `--set`.
    pub set: Vec<String>,
    /// The case to shrink, instead of a search.
    pub case: Option<String>,
    pub bounds: SearchBounds,
    pub debug: bool,
    /// Whether the report can show explanations. The setting `explain` may still turn them off.
    pub may_explain: bool,
}

/// Where the failing input is to come from.
enum Task<'a> {
    Search(Start),
    Shrink(&'a Case, Vec<u8>),
}

impl Stress {
    pub fn run(&self, single: &SingleJob) -> Result<StressOutcome> {
        let SingleJob { harness, job, .. } = single;
        let (source, task) = self.task(single)?;
        let reference = self.reference(single)?;
        // With nothing to judge the output, the debug build's own checks are all that can fail.
        let is_unjudged = reference.is_none() && job.problem.kind.partner().is_none();
        let is_debug = self.debug || is_unjudged && self.case.is_none();
        let profile = if is_debug { Profile::Debug } else { Profile::Release };
        let Some(mut tester) =
            InputTester::build(harness, job, &source.constraints, profile, reference.as_ref())?
        else {
            harness.events.send(Event::summary(Summary::of([Verdict::Ce])))?;
            return Ok(StressOutcome::Failed);
        };
        let generator = source.generator().filter(|_| self.case.is_none());
        harness.events.send(Event::Stress(StressEvent::Started {
            job: job.clone(),
            profile,
            reference: reference.as_ref().map(|source| source.name.clone()),
            generator: generator.or(source.draft.as_ref().map(|_| DRAFT)).map(String::from),
        }))?;

        let (case, (stats, end)) = match task {
            Task::Search(start) => {
                let planner = start.planner(&job.problem, &source, &tester, self.bounds);
                (None, search::search(harness, &source, &mut tester, planner, self.bounds)?)
            }
            Task::Shrink(case, input) => {
                (Some(case), existing_case::judge(single, &tester, case, input)?)
            }
        };
        let (mut origin, failure) = match end {
            None => {
                let note = match case {
                    Some(case) => {
                        Some(format!("{} does not fail, so there is nothing to shrink", case.name))
                    }
                    None => {
                        source.draft.as_ref().map(|_| notes::on_draft(job, DraftEnd::NoFailure))
                    }
                };
                return report_no_failure(harness, job, &stats, note);
            }
            Some(SearchEnd::Blocked(blocked)) => {
                return Err(report_blocked(single, &source, blocked)?);
            }
            Some(SearchEnd::Failed(origin, failure)) => (origin, *failure),
        };

        let _signals = DeferredSignals::install(harness.token());
        let (verdict, progress) = (failure.judged.verdict(), stats.progress);
        _ = harness.events.send(Event::Stress(StressEvent::Failed {
            origin: origin.clone(),
            verdict,
            progress,
        }));
        let original = failure.input.clone();
        let timeout = self.bounds.duration.filter(|_| case.is_some()).unwrap_or(shrink::TIMEOUT);
        let (failure, unfinished) =
            shrink::shrink(harness, &source, &tester, failure, &mut origin, timeout);
        let (seed, runs) = self.to_find_again(&origin, &stats);
        let found = Found {
            existing: case.filter(|_| failure.input == original).cloned(),
            original_size: Bytes(original.len() as u64),
            failure,
            origin,
            seed,
            runs,
            unfinished,
            profile,
        };
        report_failure(single, &source, &stats, found, self.may_explain)?;
        Ok(StressOutcome::Failed)
    }

    fn task<'a>(&self, single: &'a SingleJob) -> Result<(InputSource, Task<'a>)> {
        let (harness, problem) = (&single.harness, &*single.job.problem);
        if let Some(name) = &self.case {
            let case = only_case(&cases_named(problem, std::slice::from_ref(name))?, "shrinking")?;
            let source = InputSource::build_for_case(harness, problem, &self.set, case)?;
            let input = existing_case::read(harness, &source, case)?;
            return Ok((source, Task::Shrink(case, input)));
        }
        let source = InputSource::build_or_draft(harness, problem, &self.set)?;
        let start = Start::find(harness, problem, &source, self.bounds.seed)?;
        if let Some(warning) = source.seed_warning(harness, self.bounds.seed) {
            harness.events.warn(warning);
        }
        Ok((source, Task::Search(start)))
    }

    /// The values for `--seed` and `--runs`.
    fn to_find_again(
        &self,
        origin: &InputOrigin,
        stats: &SearchStats,
    ) -> (Option<u64>, Option<u64>) {
        match origin {
            _ if self.case.is_some() => (None, None),
            InputOrigin::Recipe(InputRecipe { seed, shape: None, .. }) => (Some(*seed), None),
            // Fewer runs than a round would make the first round shorter, and so another search.
            _ => {
                let own =
                    self.bounds.runs.map(|runs| runs as u64).filter(|&runs| runs < Scale::CYCLE);
                (Some(self.bounds.seed), own.or(Some(stats.planned.max(Scale::CYCLE))))
            }
        }
    }

    /// A tester needs none. Nor does an interactor, unless a checker follows it.
    fn reference(&self, SingleJob { target, job, .. }: &SingleJob) -> Result<Option<Source>> {
        let problem = &job.problem;
        let reference = match &self.against {
            Some(path) => {
                let found = real_path(path).or_else(|_| real_path(problem.folder.join(path)));
                let found =
                    found.with_context(|| format!("cannot use --against {}", shown(path)))?;
                let grader = problem.testing.grader.clone();
                Some(Source { grader, ..target.workspace.source(&found)? })
            }
            None => problem.testing.brute.clone(),
        };
        if let (Some(reference), Some(solution)) = (&reference, job.solution.source()) {
            ensure!(
                reference.path != solution.path,
                "{} would be compared with itself; name another solution with --against",
                solution.name
            );
        }
        Ok(reference
            .filter(|_| problem.kind.partner().is_none() || problem.kind.checker().is_some()))
    }
}
