//! Making a failure smaller: by shrinking it along the spec, or with only a `gen.*`, by drawing
//! more small inputs.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::input_tester::{InputTester, Mode};
use super::order::{self, Extent};
use super::programs::{Failure, InputResult};
use crate::inputs::InputSource;
use crate::judging::{Harness, for_each_in_parallel};
use crate::model::{Bytes, InputOrigin, InputRecipe, Verdict, counted, locked};
use crate::spec::{Scale, ShrinkOutcome, Spec};

/// After this long, a person would rather have the case as it is.
pub const TIMEOUT: Duration = Duration::from_secs(20);
/// How many more inputs a `gen.*` is asked for.
const REDRAWS: usize = 300;
/// Each step in shrinking an endless loop waits for the time limit, so it is first tried with this.
const SHORT_LIMIT: Duration = Duration::from_millis(250);
/// Below this many bytes, it is the values and not the size that make a reference slow.
const LARGE: usize = 64;

struct Shrinker<'a> {
    harness: &'a Harness,
    source: &'a InputSource,
    tester: &'a InputTester<'a>,
    deadline: Instant,
    /// The reference is not asked about an input of this many bytes or more. It would take long to
    /// run out of time again.
    too_large: &'a AtomicUsize,
}

/// An error ends the shrinking, but never loses what it has found by then.
struct Shrunk {
    smaller: Option<Failure>,
    /// Whether every step was tried.
    is_finished: Result<bool>,
}

/// The smallest failure with the same verdict, and why it may not be the smallest there is.
/// `origin` changes if that comes from another seed.
pub fn shrink(
    harness: &Harness,
    source: &InputSource,
    tester: &InputTester,
    first: Failure,
    origin: &mut InputOrigin,
    timeout: Duration,
) -> (Failure, Option<String>) {
    let is_unanswered = tester.has_reference() && first.answer.is_none();
    let too_large =
        &AtomicUsize::new(if is_unanswered { first.input.len() / 2 } else { usize::MAX });
    Shrinker { harness, source, tester, deadline: Instant::now() + timeout, too_large }
        .shrink(first, origin)
}

impl Shrinker<'_> {
    fn shrink(&self, first: Failure, origin: &mut InputOrigin) -> (Failure, Option<String>) {
        self.report_progress(&first, 0);
        let Shrunk { smaller, is_finished } = match (&self.source.constraints.spec, origin) {
            (Some(spec), _) => self.along_spec(spec, &first),
            (None, InputOrigin::Recipe(recipe)) => self.redraw(&first, recipe),
            (None, _) => return (first, None),
        };
        let is_unjudged = |smallest: &Failure| {
            smallest.judged.verdict() == Verdict::Wa && self.is_too_large(&smallest.input)
        };
        let unfinished = match is_finished {
            Ok(true) if is_unjudged(smaller.as_ref().unwrap_or(&first)) => {
                Some("the reference is too slow for it, and the parts that were tried pass".into())
            }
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
        if first.judged.verdict() == Verdict::Tle && self.tester.time_limit() > SHORT_LIMIT {
            let quick = self.tester.with_time_limit(SHORT_LIMIT);
            let Shrunk { smaller, is_finished } =
                Shrinker { tester: &quick, ..*self }.edit(spec, first);
            let Some(smaller) = smaller else { return Shrunk { smaller, is_finished } };
            match self.reproduce(first, &smaller.input) {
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
            None => self.reproduce(first, input),
        };
        let (mut smaller, mut error, mut runs) = (None, None, 0);
        let is_finished = spec.shrink(&first.input, &self.source.fixed, |input| {
            if Instant::now() >= self.deadline {
                return ShrinkOutcome::Stop;
            }
            runs += 1;
            let outcome = match reproduce(input) {
                Ok(None) if self.is_too_large(input) => ShrinkOutcome::TooLarge,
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
    fn redraw(&self, first: &Failure, recipe: &mut InputRecipe) -> Shrunk {
        let later = order::seeds(recipe.seed, Scale::CYCLE).skip(1);
        let length = |recipe: &InputRecipe| Extent::of_seed(recipe.seed).length;
        let is_small = |other: &InputRecipe| length(other) <= length(recipe);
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
                found = self.reproduce(first, &input.text)?;
            }
            let mut best = locked(&best);
            if let Some(found) = found.filter(|_| is_better(&best, &input.text, position)) {
                *best = Some((found, position));
            }
            let smallest = best.as_ref().map_or(first, |(failure, _)| failure);
            self.report_progress(smallest, runs.fetch_add(1, Relaxed) + 1);
            Ok(())
        });
        let smaller = locked(&best).take().map(|(failure, position)| {
            *recipe = recipes[position].clone();
            failure
        });
        Shrunk { smaller, is_finished: drawn.map(|()| Instant::now() < self.deadline) }
    }

    /// The failure on `input`, if it has the verdict of the `first`.
    fn reproduce(&self, first: &Failure, input: &[u8]) -> Result<Option<Failure>> {
        let verdict = first.judged.verdict();
        let mode = match self.is_too_large(input) {
            false => Mode::Forked,
            true if verdict == Verdict::Wa => return Ok(None),
            true => Mode::Alone,
        };
        match self.tester.test(self.harness, input, mode)? {
            InputResult::Failed(failure) if failure.judged.verdict() == verdict => {
                Ok(Some(*failure))
            }
            InputResult::TooLarge(_) | InputResult::ReferenceFailed(_) if input.len() > LARGE => {
                self.too_large.store(input.len() * 3 / 4, Relaxed);
                self.reproduce(first, input)
            }
            _ => Ok(None),
        }
    }

    fn is_too_large(&self, input: &[u8]) -> bool {
        input.len() >= self.too_large.load(Relaxed)
    }

    fn report_progress(&self, smallest: &Failure, runs: usize) {
        let size = Bytes(smallest.input.len() as u64);
        self.harness.events.status(format!("shrinking: {size} after {}", counted(runs, "run")));
    }
}
