//! `judge stress`: looking for an input on which a solution fails, and making that input small.
//!
//! `order` says which inputs are tried, `tester` tries one, `search` does so in parallel, `shrink`
//! makes the first failure smaller, `save` keeps it as a case, and `outcome` reports it.

mod notes;
mod order;
mod outcome;
mod save;
mod search;
mod shrink;
mod tester;

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use crate::disk::shown;
use crate::event::{Event, StressEvent};
use crate::inputs::InputSource;
use crate::judging::SingleJob;
use crate::model::{Bytes, InputRecipe, Profile, Source, Summary, Verdict};
use crate::process::DeferredSignals;
use notes::DraftEnd;
use outcome::{Found, keep_input, report_draft, report_failure, report_no_failure};
use search::SearchEnd;
use shrink::Shrinker;
use tester::Tester;

pub use outcome::StressOutcome;
pub use search::SearchBounds;

/// Where the heading says that the inputs come from.
const DRAFT: &str = "a spec drafted from the cases";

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

impl Stress {
    pub fn run(&self, single: &SingleJob) -> Result<StressOutcome> {
        let SingleJob { harness, job, .. } = single;
        let source = InputSource::build_or_draft(harness, &job.problem, &self.set)?;
        // A spec that nothing satisfies should not wait for the compilers.
        source.make(harness, &InputRecipe::of_seed(self.bounds.seed))?;
        if let Some(warning) = source.seed_warning(harness, self.bounds.seed) {
            harness.events.warn(warning);
        }

        let reference = self.reference(single)?;
        // With nothing to judge the output, the debug build's own checks are all that can fail.
        let is_unjudged = reference.is_none() && job.problem.kind.interactor().is_none();
        let profile = if self.debug || is_unjudged { Profile::Debug } else { Profile::Release };
        let Some(mut tester) = Tester::build(harness, job, profile, reference.as_ref())? else {
            harness.events.send(Event::summary(Summary::of([Verdict::Ce])))?;
            return Ok(StressOutcome::Failed);
        };
        let mut fallbacks = source.constraints.fork_validator(harness, &job.problem)?;
        fallbacks.extend(tester.fork(harness, job, profile, reference.as_ref())?);
        harness.events.send(Event::Stress(StressEvent::Started {
            job: job.clone(),
            profile,
            reference: reference.map(|source| source.name),
            generator: source
                .generator()
                .or(source.draft.as_ref().map(|_| DRAFT))
                .map(String::from),
        }))?;

        let (stats, end) = search::search(harness, &source, &tester, self.bounds)?;
        match end {
            None => {
                let draft_note =
                    source.draft.as_ref().map(|_| notes::on_draft(job, DraftEnd::NoFailure));
                report_no_failure(harness, job, &stats, fallbacks.into_iter().chain(draft_note))
            }
            Some(SearchEnd::Blocked { recipe, reason, by_reference }) => {
                let advice = match by_reference && source.constraints.spec.is_some() {
                    true => {
                        "\n  if it is too much for a brute force, narrow the inputs, as with --set n=1..8"
                    }
                    false => "",
                };
                let place = match source.draft {
                    Some(_) => {
                        format!("that input is {}", shown(&keep_input(single, &source, &recipe)?))
                    }
                    None => format!("`{}` prints that input", job.gen_command(&recipe)),
                };
                report_draft(single, &source, DraftEnd::Blocked)?;
                bail!("on {recipe}, {reason}\n  {place}{advice}")
            }
            Some(SearchEnd::Failed(failure)) => {
                let _signals = DeferredSignals::install(harness.token());
                _ = harness.events.send(Event::Stress(StressEvent::Failed {
                    recipe: failure.recipe.clone(),
                    verdict: failure.judged.verdict(),
                    progress: stats.progress,
                }));
                let original_size = Bytes(failure.input.len() as u64);
                let (failure, unfinished) =
                    Shrinker::new(harness, &source, &tester).shrink(*failure);
                let found = Found { failure, original_size, unfinished, profile };
                report_failure(single, &source, &stats, found, self.may_explain)?;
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
}
