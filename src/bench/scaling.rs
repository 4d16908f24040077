//! Timing one shape at doubling sizes, up to the largest or as far as the solution gets.

use std::time::Duration;

use anyhow::Result;

use super::fit;
use super::sampler::Sampler;
use super::series::{CLEARLY_MORE, Repeats, Series};
use crate::event::Growth;
use crate::inputs::Draw;
use crate::model::{InputRecipe, InputSize};
use crate::process::CPU_TIME_STEP;

/// How many sizes below the largest are kept.
const SIZES: usize = 6;
/// A size is run again while either of these allows: often if it is quick, else a few times.
const REPEATS: [Repeats; 2] = [
    Repeats { runs: 15, cpu: Duration::from_millis(200) },
    Repeats { runs: 5, cpu: Duration::from_millis(700) },
];
/// An input of up to this size costs nothing but the start-up time.
const NEGLIGIBLE: f64 = 32.0;

/// The growth up to `full`, and the first smaller input on which the solution failed.
pub fn measure_growth(
    sampler: &Sampler,
    full: &mut Series,
) -> Result<(Option<Growth>, Option<Series>)> {
    let Some(largest) = full.recipe.clone().filter(|_| !full.is_broken()) else {
        return Ok((None, None));
    };
    // It has no shape, because a shape would hold single values at their bounds.
    let recipe = InputRecipe { seed: largest.seed, size: InputSize::Smallest, shape: None };
    let Draw::Valid(input) = sampler.draw(&recipe)? else { return Ok((None, None)) };
    let Some(mut smallest) = sampler.run_once(Some(recipe), input)? else {
        return Ok((None, None));
    };
    if smallest.has_failed() {
        return Ok((None, Some(smallest)));
    }
    let mut smaller = time_smaller_sizes(sampler, &largest, full, &smallest)?;
    repeat_in_turns(sampler, smaller.iter_mut().chain([&mut smallest, full]).collect())?;

    let ended = smaller.iter().chain([&*full]).filter(|it| !it.was_stopped() && !it.is_broken());
    let stopped = full.was_stopped().then(|| full.point());
    let points = ended.map(Series::point).collect();
    let growth = fit::growth(largest.name(), &smallest.samples, points, stopped, CPU_TIME_STEP);
    Ok((Some(growth), smaller.into_iter().chain([smallest]).find(Series::has_failed)))
}

/// By rising size. Only the last can have failed.
fn time_smaller_sizes(
    sampler: &Sampler,
    largest: &InputRecipe,
    full: &Series,
    smallest: &Series,
) -> Result<Vec<Series>> {
    let mut most_halvings = full.most_halvings();
    if !full.was_stopped() {
        most_halvings = most_halvings.min(SIZES as u32);
    }
    // Subtracting the time of a smallest input that is not small would take real work out too.
    let least = if smallest.size > NEGLIGIBLE { 8.0 * smallest.size } else { 1.0 };
    let mut all: Vec<Series> = Vec::new();
    for halvings in (1..=most_halvings).rev() {
        let sizes =
            all.last().map_or(least, |last| CLEARLY_MORE * last.size)..full.size / CLEARLY_MORE;
        let Some(series) = sampler.run_halved(largest, halvings, sizes)? else { continue };
        let net = series.cpu().saturating_sub(smallest.cpu());
        let next_would_be_stopped = full.was_stopped() && net > sampler.time_limit() / 3;
        let is_last = series.has_failed() || next_would_be_stopped;
        all.push(series);
        if is_last {
            break;
        }
    }
    Ok(all.split_off(all.len().saturating_sub(SIZES)))
}

/// In turns, so that a busy moment of the machine affects all of them alike.
fn repeat_in_turns(sampler: &Sampler, mut all: Vec<&mut Series>) -> Result<()> {
    sampler.harness.events.status("timing each size again");
    let wants_more =
        |series: &Series| REPEATS.into_iter().any(|repeats| series.wants_more(repeats));
    while all.iter().any(|series| wants_more(series)) {
        for series in all.iter_mut().filter(|series| wants_more(series)) {
            sampler.run_again(series)?;
        }
    }
    Ok(())
}
