//! Trying inputs in parallel until one fails.
//!
//! Results are counted in the order of their inputs, however the runs finish, and every decision
//! depends only on what has been counted. So a search ends alike with any number of threads.

use std::collections::{HashSet, VecDeque};
use std::hash::{DefaultHasher, Hasher};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::order::{self, LengthCap};
use super::tester::{Failure, InputResult, Tester};
use crate::event::SearchProgress;
use crate::inputs::{Draw, InputSource};
use crate::judging::{Harness, for_each_in_parallel};
use crate::model::{InputRecipe, Judgement, Summary, Verdict, locked};

/// Beyond this many, inputs are not remembered, and each new one counts as different.
const REMEMBERED: usize = 1 << 22;

/// Where a search starts, and when it gives up.
#[derive(Clone, Copy)]
pub struct SearchBounds {
    pub seed: u64,
    pub runs: Option<usize>,
    pub duration: Option<Duration>,
}

#[derive(Default)]
pub struct SearchStats {
    pub progress: SearchProgress,
    pub summary: Summary,
    /// The last input that was too large, and what happened on it.
    pub last_too_large: Option<(InputRecipe, String)>,
    /// The shapes whose largest input proved nothing, each with the reason.
    pub skipped_shapes: Vec<(String, String)>,
    /// How many shapes the search has not come to.
    pub shapes_left: usize,
    pub first_unchecked: Option<Judgement>,
}

/// Why a search ended before its bounds.
pub enum SearchEnd {
    Failed(Box<Failure>),
    /// The reference or the jury failed on an input.
    Blocked {
        recipe: InputRecipe,
        reason: String,
        by_reference: bool,
    },
}

pub fn search(
    harness: &Harness,
    source: &InputSource,
    tester: &Tester,
    bounds: SearchBounds,
) -> Result<(SearchStats, Option<SearchEnd>)> {
    // Its token ends the runs that are still going when the search ends.
    let harness = &harness.child();
    let largest = source.largest_of_each_shape(bounds.seed);
    let stats = SearchStats { shapes_left: largest.len(), ..SearchStats::default() };
    let recipes = order::recipes(bounds.seed, bounds.runs, largest, tester.has_reference());
    let state = Mutex::new(SearchState::new(recipes, stats));
    let started = Instant::now();
    let next = || {
        let mut state = locked(&state);
        let begun = state.stats.progress.runs + state.pending.len();
        let is_late = bounds.duration.is_some_and(|duration| started.elapsed() >= duration);
        if bounds.runs.is_some_and(|runs| begun >= runs) || (is_late && begun > 0) {
            return None;
        }
        state.start_next()
    };
    for_each_in_parallel(harness.threads, harness.threads, |_| {
        while let Some((number, recipe)) = next() {
            let tried = try_recipe(harness, source, tester, &recipe);
            let mut state = locked(&state);
            state.finish(number, tried);
            state.stats.progress.elapsed = started.elapsed();
            if state.end.is_some() {
                harness.token().cancel();
            }
            harness.events.status(format!("no failure in {}", state.stats.progress));
        }
        Ok(())
    })?;
    harness.events.idle();
    let mut state = locked(&state);
    Ok((std::mem::take(&mut state.stats), state.end.take().transpose()?))
}

struct TriedInput {
    digest: u64,
    result: InputResult,
}

fn try_recipe(
    harness: &Harness,
    source: &InputSource,
    tester: &Tester,
    recipe: &InputRecipe,
) -> Result<TriedInput> {
    let too_large = |reason| Ok(TriedInput { digest: 0, result: InputResult::TooLarge(reason) });
    let input = match recipe.shape {
        None => source.make(harness, recipe)?,
        // A spec that leaves out the bound on a sum, for example, allows billions of values.
        Some(_) => match source.draw(harness, recipe) {
            Ok(Draw::Valid(input)) => input,
            Ok(Draw::Invalid { reason, .. }) => return too_large(reason),
            Ok(Draw::Impossible(error)) => return too_large(error.headline().into()),
            Err(error) => return too_large(format!("{error:#}")),
        },
    };
    let mut digest = DefaultHasher::new();
    digest.write(&input.text);
    Ok(TriedInput { digest: digest.finish(), result: tester.test(harness, recipe, &input.text)? })
}

struct SearchState<I> {
    recipes: I,
    /// The inputs that were started and are not yet counted, oldest first.
    pending: VecDeque<(InputRecipe, Option<Result<TriedInput>>)>,
    /// The number of the first of those.
    first_pending: usize,
    cap: LengthCap,
    seen: HashSet<u64>,
    stats: SearchStats,
    end: Option<Result<SearchEnd>>,
}

impl<I: Iterator<Item = InputRecipe>> SearchState<I> {
    fn new(recipes: I, stats: SearchStats) -> Self {
        let (pending, seen) = Default::default();
        Self { recipes, pending, first_pending: 0, cap: LengthCap::NONE, seen, stats, end: None }
    }

    fn start_next(&mut self) -> Option<(usize, InputRecipe)> {
        if self.end.is_some() {
            return None;
        }
        let recipe = self.recipes.find(|recipe| self.cap.allows(recipe))?;
        self.pending.push_back((recipe.clone(), None));
        Some((self.first_pending + self.pending.len() - 1, recipe))
    }

    fn finish(&mut self, number: usize, tried: Result<TriedInput>) {
        self.pending[number - self.first_pending].1 = Some(tried);
        while self.end.is_none()
            && let Some((recipe, Some(tried))) = self.pending.pop_front_if(|(_, it)| it.is_some())
        {
            self.first_pending += 1;
            // With one thread, it would never have been started.
            if self.cap.allows(&recipe) {
                self.end = tried.map(|tried| self.count(recipe, tried)).transpose();
                self.stats.progress.runs = self.stats.summary.total();
            }
        }
    }

    fn count(&mut self, recipe: InputRecipe, tried: TriedInput) -> Option<SearchEnd> {
        let stats = &mut self.stats;
        if recipe.shape.is_some() {
            stats.shapes_left -= 1;
        }
        match (tried.result, recipe.shape.clone()) {
            (InputResult::Passed(judgement), _) => {
                stats.summary.count(judgement.verdict);
                if self.seen.len() < REMEMBERED && !self.seen.insert(tried.digest) {
                    stats.progress.repeats += 1;
                }
                if judgement.verdict == Verdict::Ran {
                    stats.first_unchecked.get_or_insert(judgement);
                }
            }
            // Runs in parallel, and in the debug build, prove little about the time limit.
            (InputResult::Failed(failure), Some(shape))
                if failure.judged.verdict() == Verdict::Tle =>
            {
                let reason = "the solution ran out of time; `judge bench` measures that";
                stats.skipped_shapes.push((shape, reason.into()));
            }
            (InputResult::Failed(failure), _) => {
                stats.summary.count(failure.judged.verdict());
                return Some(SearchEnd::Failed(failure));
            }
            (InputResult::JuryFailed(reason), _) => {
                return Some(SearchEnd::Blocked { recipe, reason, by_reference: false });
            }
            // Nobody writes a brute force for the largest inputs, so there it may even crash. What
            // is too much in one shape says nothing about the next.
            (InputResult::TooLarge(reason) | InputResult::ReferenceFailed(reason), Some(shape)) => {
                stats.skipped_shapes.push((shape, reason));
            }
            (InputResult::TooLarge(reason), None) if self.cap.lower(&recipe) => {
                stats.last_too_large = Some((recipe, reason));
            }
            (InputResult::TooLarge(reason) | InputResult::ReferenceFailed(reason), None) => {
                return Some(SearchEnd::Blocked { recipe, reason, by_reference: true });
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Inputs longer than 4 are too large, and the jury fails on every tenth seed from 150.
    fn pretend(recipe: &InputRecipe) -> Result<TriedInput> {
        let result = match recipe.seed {
            _ if order::length(recipe) > 4 => InputResult::TooLarge("slow".into()),
            150.. if recipe.seed.is_multiple_of(10) => InputResult::JuryFailed("broken".into()),
            _ => InputResult::Passed(Verdict::Ac.because("")),
        };
        Ok(TriedInput { digest: recipe.seed % 7, result })
    }

    /// Keeps `threads` inputs running, and `picks` which of them finishes next.
    fn search_with(threads: usize, picks: &[usize]) -> (u64, usize, usize, Option<u64>) {
        let recipes = order::recipes(1, None, Vec::new(), true);
        let mut state = SearchState::new(recipes, SearchStats::default());
        let mut running = Vec::new();
        for pick in picks.iter().cycle() {
            running.extend((running.len()..threads).filter_map(|_| state.start_next()));
            if running.is_empty() {
                break;
            }
            let (number, recipe) = running.remove(pick % running.len());
            state.finish(number, pretend(&recipe));
        }
        let Some(Ok(SearchEnd::Blocked { recipe, .. })) = state.end else { panic!("it went on") };
        let SearchStats { progress, last_too_large, .. } = state.stats;
        (recipe.seed, progress.runs, progress.repeats, last_too_large.map(|(it, _)| it.seed))
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn the_order_in_which_runs_finish_changes_nothing(
            threads in 2..16usize,
            mut picks in prop::collection::vec(0..16usize, 1..20),
        ) {
            // The oldest run must finish at some time.
            picks.push(0);
            let alone = search_with(1, &[0]);
            prop_assert!(alone.1 > 7 && alone.2 == alone.1 - 7 && alone.3.is_some());
            prop_assert_eq!(search_with(threads, &picks), alone);
        }
    }
}
