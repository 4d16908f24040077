//! `judge stress`: looking for an input on which a solution fails, and making that input small.
//!
//! `order` says which inputs are tried, `tester` tries one, `search` does so in parallel, `shrink`
//! makes the first failure smaller, and `save` keeps it as a case.

mod notes;
mod order;
mod save;
mod search;
mod shrink;
mod tester;

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use crate::disk::shown;
use crate::event::{Counterexample, Event, StressEvent};
use crate::explain::explain;
use crate::inputs::InputSource;
use crate::judging::{Harness, SingleJob};
use crate::model::{Bytes, Case, InputRecipe, Job, Profile, Source, Summary, Verdict};
use crate::process::DeferredSignals;
use search::{SearchEnd, SearchStats};
use shrink::Shrinker;
use tester::{Failure, Tester};

pub use search::SearchBounds;

pub struct Stress {
    /// The reference, if it is not the problem's `brute.*`.
    pub against: Option<PathBuf>,
    /// The values of `--set`.
    pub set: Vec<String>,
    pub bounds: SearchBounds,
    pub debug: bool,
    /// Whether the report can show explanations. The setting `explain` may still turn them off.
    pub may_explain: bool,
}

pub enum StressOutcome {
    NoFailure,
    /// It does not compile, or fails on some input.
    Failed,
    /// The problem's checker cannot be trusted.
    NotChecked,
}

impl Stress {
    pub fn run(&self, single: &SingleJob) -> Result<StressOutcome> {
        let SingleJob { harness, job, .. } = single;
        let source = InputSource::build(harness, &job.problem, &self.set)?;
        // A spec that nothing satisfies should not wait for the compilers.
        source.make(harness, &InputRecipe::of_seed(self.bounds.seed))?;
        if let Some(warning) = source.seed_warning(harness, self.bounds.seed) {
            harness.events.warn(warning);
        }

        let reference = self.reference(single)?;
        // With nothing to judge the output, the debug build's own checks are all that can fail.
        let is_unjudged = reference.is_none() && job.problem.kind.interactor().is_none();
        let profile = if self.debug || is_unjudged { Profile::Debug } else { Profile::Release };
        let Some(tester) = Tester::build(harness, job, profile, reference.as_ref())? else {
            harness.events.send(Event::summary(Summary::of([Verdict::Ce])))?;
            return Ok(StressOutcome::Failed);
        };
        harness.events.send(Event::Stress(StressEvent::Started {
            job: job.clone(),
            profile,
            reference: reference.map(|source| source.name),
            generator: source.generator().map(String::from),
        }))?;

        let (stats, end) = search::search(harness, &source, &tester, self.bounds)?;
        match end {
            None => report_no_failure(harness, job, &stats),
            Some(SearchEnd::Blocked { recipe, reason, by_reference }) => {
                let advice = match by_reference && job.problem.testing.spec.is_some() {
                    true => {
                        "\n  if it is too much for a brute force, narrow the inputs, as with --set n=1..8"
                    }
                    false => "",
                };
                let command = job.gen_command(&recipe);
                bail!("on {recipe}, {reason}\n  `{command}` prints that input{advice}")
            }
            Some(SearchEnd::Failed(failure)) => {
                let _signals = DeferredSignals::install(harness.token());
                _ = harness.events.send(Event::Stress(StressEvent::Failed {
                    recipe: failure.recipe.clone(),
                    verdict: failure.judged.verdict(),
                    progress: stats.progress,
                }));
                let shrinker = Shrinker::new(harness, &source, &tester);
                self.report_failure(single, profile, &stats, &shrinker, *failure)?;
                Ok(StressOutcome::Failed)
            }
        }
    }

    /// An interactor needs none, unless a checker follows it.
    fn reference(&self, SingleJob { target, job, .. }: &SingleJob) -> Result<Option<Source>> {
        let problem = &job.problem;
        let reference = match &self.against {
            Some(path) => {
                let found =
                    path.canonicalize().or_else(|_| problem.folder.join(path).canonicalize());
                let found =
                    found.with_context(|| format!("cannot use --against {}", shown(path)))?;
                Some(target.workspace.source(&found)?)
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
            .filter(|_| problem.kind.interactor().is_none() || problem.kind.checker().is_some()))
    }

    fn report_failure(
        &self,
        single: &SingleJob,
        profile: Profile,
        stats: &SearchStats,
        shrinker: &Shrinker,
        first: Failure,
    ) -> Result<()> {
        let SingleJob { harness, job, .. } = single;
        let original_size = Bytes(first.input.len() as u64);
        let (failure, unfinished) = shrinker.shrink(first);
        harness.events.idle();
        let mut saved = save::save(&job.problem, &failure, &harness.cache);
        if saved.other_folder.is_none() {
            saved.case.name = listed_name(single, &saved.case).unwrap_or(saved.case.name);
        }
        let notes = notes::on_failure(&failure, original_size, unfinished, &saved);
        let result = failure.judged.into_result_with_evidence(
            &saved.case,
            &job.identity(),
            &harness.cache,
        )?;
        let counterexample = Counterexample {
            job: job.clone(),
            profile,
            recipe: failure.recipe,
            result: result.clone(),
            size: Bytes(failure.input.len() as u64),
            original_size,
            other_folder: saved.other_folder,
        };
        harness.events.send(Event::Stress(StressEvent::Counterexample(counterexample.into())))?;
        finish(harness, stats, notes)?;
        if self.may_explain {
            explain(harness, &[(job, &result)], profile)?;
        }
        Ok(())
    }
}

fn report_no_failure(harness: &Harness, job: &Job, stats: &SearchStats) -> Result<StressOutcome> {
    let progress = stats.progress;
    let outcome = match stats.first_unchecked.as_ref().filter(|it| it.needs_fixing()) {
        Some(reason) => {
            let message = format!("no output was checked in {progress}: {reason}");
            harness.events.problem_error(&job.problem.id, message)?;
            StressOutcome::NotChecked
        }
        None => {
            let all_were_checked = stats.summary.unchecked == 0;
            harness
                .events
                .send(Event::Stress(StressEvent::NoFailure { progress, all_were_checked }))?;
            StressOutcome::NoFailure
        }
    };
    finish(harness, stats, notes::on_no_failure(stats))?;
    Ok(outcome)
}

fn finish(harness: &Harness, stats: &SearchStats, notes: Vec<String>) -> Result<()> {
    notes.into_iter().try_for_each(|note| harness.events.send(Event::Note(note)))?;
    harness.events.send(Event::summary(stats.summary))
}

/// The cases of a standalone file take their names from wherever they are found.
fn listed_name(single: &SingleJob, saved: &Case) -> Option<String> {
    let path = saved.input.path()?;
    let mut listed = single.target.load(&single.overrides).ok()?.problem.cases.into_iter();
    listed.find(|case| case.input.path() == Some(path)).map(|case| case.name)
}
