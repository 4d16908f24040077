//! Making a failure smaller: by shrinking it along the spec, or with only a `gen.*`, by drawing
//! more small inputs.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::order;
use super::tester::{Failure, InputResult, Tester};
use crate::inputs::InputSource;
use crate::judging::{Harness, for_each_in_parallel};
use crate::model::{Bytes, InputRecipe, Verdict, counted, locked};
use crate::spec::{ShrinkOutcome, Spec};

/// After this long, a person would rather have the case as it is.
const TIMEOUT: Duration = Duration::from_secs(20);
/// How many more inputs a `gen.*` is asked for.
const REDRAWS: usize = 300;
/// Each step in shrinking an endless loop waits for the time limit, so it is first tried with this.
const SHORT_LIMIT: Duration = Duration::from_millis(250);

pub struct Shrinker<'a> {
    harness: &'a Harness,
    source: &'a InputSource,
    tester: &'a Tester,
    deadline: Instant,
}

/// An error ends the shrinking, but never loses what it has found by then.
struct Shrunk {
    smaller: Option<Failure>,
    /// Whether every step was tried.
    is_finished: Result<bool>,
}

impl<'a> Shrinker<'a> {
    pub fn new(harness: &'a Harness, source: &'a InputSource, tester: &'a Tester) -> Self {
        Self { harness, source, tester, deadline: Instant::now() + TIMEOUT }
    }

    /// The smallest failure with the same verdict, and why it may not be the smallest there is.
    pub fn shrink(&self, first: Failure) -> (Failure, Option<String>) {
        self.report_progress(&first, 0);
        let Shrunk { smaller, is_finished } = match &self.source.constraints.spec {
            Some(spec) => self.along_spec(spec, &first),
            None => self.redraw(&first),
        };
        let unfinished = match is_finished {
            Ok(true) => None,
            Ok(false) => Some("shrinking ran out of time".into()),
            Err(_) if self.harness.token().is_cancelled() => {
                Some("shrinking was interrupted".into())
            }
            Err(error) => Some(format!("shrinking stopped, because {error:#}")),
        };
        (smaller.unwrap_or(first), unfinished)
    }

    fn along_spec(&self, spec: &Spec, first: &Failure) -> Shrunk {
        if first.judged.verdict() == Verdict::Tle && self.tester.limits.time > SHORT_LIMIT {
            let quick = self.tester.with_time_limit(SHORT_LIMIT);
            let Shrunk { smaller, is_finished } =
                Shrinker { tester: &quick, ..*self }.edit(spec, first);
            let Some(smaller) = smaller else { return Shrunk { smaller, is_finished } };
            match self.reproduce(first, &first.recipe, &smaller.input) {
                Ok(None) if is_finished.is_ok() => {}
                Ok(confirmed) => return Shrunk { smaller: confirmed, is_finished },
                Err(error) => return Shrunk { smaller: None, is_finished: Err(error) },
            }
        }
        self.edit(spec, first)
    }

    /// Lets the spec propose simpler and simpler inputs.
    fn edit(&self, spec: &Spec, first: &Failure) -> Shrunk {
        let constraints = &self.source.constraints;
        let reproduce = |input: &[u8]| match constraints.validator_violation(self.harness, input)? {
            Some(_) => Ok(None),
            None => self.reproduce(first, &first.recipe, input),
        };
        let (mut smaller, mut error, mut runs) = (None, None, 0);
        let is_finished = spec.shrink(&first.input, &self.source.fixed, |input| {
            if Instant::now() >= self.deadline {
                return ShrinkOutcome::Stop;
            }
            runs += 1;
            let outcome = match reproduce(input) {
                Ok(None) => ShrinkOutcome::Passes,
                Ok(failure) => {
                    smaller = failure;
                    ShrinkOutcome::Fails
                }
                Err(cause) => {
                    error = Some(cause);
                    ShrinkOutcome::Stop
                }
            };
            self.report_progress(smaller.as_ref().unwrap_or(first), runs);
            outcome
        });
        Shrunk { smaller, is_finished: error.map_or(Ok(is_finished), Err) }
    }

    /// Among the next seeds that ask for no larger an input, the first with the shortest failing one.
    fn redraw(&self, first: &Failure) -> Shrunk {
        let later = order::recipes(first.recipe.seed, None, Vec::new(), true).skip(1);
        let is_small = |recipe: &InputRecipe| order::length(recipe) <= order::length(&first.recipe);
        let recipes: Vec<InputRecipe> = later.filter(is_small).take(REDRAWS).collect();
        // With its position among the recipes.
        let best: Mutex<Option<(Failure, usize)>> = Mutex::new(None);
        let is_better = |best: &Option<(Failure, usize)>, input: &[u8], position| match best {
            Some((failure, earlier)) => (input.len(), position) < (failure.input.len(), *earlier),
            None => input.len() < first.input.len(),
        };
        let runs = AtomicUsize::new(0);
        let drawn = for_each_in_parallel(recipes.len(), self.harness.threads, |position| {
            self.harness.token().check()?;
            if Instant::now() >= self.deadline {
                return Ok(());
            }
            // A generator that fails now must not cost the failure that has been found.
            let Ok(input) = self.source.make(self.harness, &recipes[position]) else {
                return Ok(());
            };
            let mut found = None;
            if is_better(&locked(&best), &input.text, position) {
                found = self.reproduce(first, &recipes[position], &input.text)?;
            }
            let mut best = locked(&best);
            if let Some(found) = found.filter(|_| is_better(&best, &input.text, position)) {
                *best = Some((found, position));
            }
            let smallest = best.as_ref().map_or(first, |(failure, _)| failure);
            self.report_progress(smallest, runs.fetch_add(1, Relaxed) + 1);
            Ok(())
        });
        let smaller = locked(&best).take().map(|(failure, _)| failure);
        Shrunk { smaller, is_finished: drawn.map(|()| Instant::now() < self.deadline) }
    }

    /// The failure on `input`, if it has the verdict of the `first`.
    fn reproduce(
        &self,
        first: &Failure,
        recipe: &InputRecipe,
        input: &[u8],
    ) -> Result<Option<Failure>> {
        Ok(match self.tester.test(self.harness, recipe, input)? {
            InputResult::Failed(failure) if failure.judged.verdict() == first.judged.verdict() => {
                Some(*failure)
            }
            _ => None,
        })
    }

    fn report_progress(&self, smallest: &Failure, runs: usize) {
        let size = Bytes(smallest.input.len() as u64);
        self.harness.events.status(format!("shrinking: {size} after {}", counted(runs, "run")));
    }
}
