//! Timing each shape at full size, to find the worst.

use std::time::Duration;

use anyhow::Result;

use super::sampler::Sampler;
use super::series::{CLEARLY_MORE, Repeats, Series};
use crate::event::{BenchEvent, Event, Timing};
use crate::inputs::Draw;
use crate::model::{Case, InputRecipe};

/// Among quick shapes, a single run would find the slowest by chance.
const REPEATS: Repeats = Repeats { runs: 3, cpu: Duration::from_millis(100) };

#[derive(Default)]
pub struct Survey {
    pub timings: Vec<Timing>,
    /// The shapes of which no valid input was found.
    pub skipped: Vec<String>,
    /// Of the largest input that was drawn or aimed for.
    pub intended_size: u128,
    /// How many shapes were not run at full size, because one had to be stopped.
    pub untried: usize,
    pub worst: Option<Series>,
    /// With its place among the timings. It is not the worst if another input broke the solution.
    slowest: Option<(usize, Case)>,
}

impl Survey {
    /// Once a run has to be stopped, only the slowest of the remaining shapes follows.
    pub fn time_all(&mut self, sampler: &Sampler, recipes: &[InputRecipe]) -> Result<()> {
        for (index, recipe) in recipes.iter().enumerate() {
            let was_stopped = self.time(sampler, recipe, index == 0)?;
            if !was_stopped {
                continue;
            }
            if let Some(stopped) = self.worst.as_ref().filter(|worst| !worst.is_broken())
                && let Some(slower) = find_slower(sampler, recipe, stopped, &recipes[index + 1..])?
            {
                self.time(sampler, slower, false)?;
            }
            break;
        }
        self.untried = recipes.len() - self.timings.len() - self.skipped.len();
        Ok(())
    }

    /// Returns whether the run had to be stopped.
    fn time(&mut self, sampler: &Sampler, recipe: &InputRecipe, is_first: bool) -> Result<bool> {
        let events = &sampler.harness.events;
        let mut skip = |reason: String| {
            self.skipped.push(recipe.name());
            events.warn(format!("{} is not timed: {reason}", recipe.name()));
            events.send(Event::Bench(BenchEvent::Skipped { shape: recipe.name(), reason }))
        };
        let input = match sampler.draw(recipe)? {
            Draw::Valid(input) => input,
            Draw::Invalid { reason, size } => {
                self.intended_size = size.max(self.intended_size);
                return skip(reason).map(|()| false);
            }
            // The first shape is `random`. A correct spec may be unable to make any of the others.
            Draw::Impossible(error) if is_first => return Err(error.into()),
            Draw::Impossible(error) => return skip(error.headline().into()).map(|()| false),
        };
        self.intended_size = input.intended_size.max(self.intended_size);
        let Some(mut series) = sampler.run_once(Some(recipe.clone()), input)? else {
            return skip("the reference rejects its input".into()).map(|()| false);
        };
        settle(sampler, &mut series)?;
        let was_stopped = series.was_stopped();
        self.record(sampler, series)?;
        Ok(was_stopped)
    }

    /// Reports a time, and keeps its input if that fails or is the slowest.
    pub fn record(&mut self, sampler: &Sampler, series: Series) -> Result<()> {
        let mut timing = series.timing();
        if series.has_failed() {
            timing.file = Some(sampler.keep(&timing.name, &series.case)?);
        }
        sampler.harness.events.send(Event::Bench(BenchEvent::Timed(timing.clone())))?;
        if self.timings.iter().all(|earlier| earlier.execution.cpu < series.cpu()) {
            self.slowest = Some((self.timings.len(), series.case.clone()));
        }
        self.timings.push(timing);
        if self.worst.as_ref().is_none_or(|worst| series.is_worse_than(worst)) {
            self.worst = Some(series);
        }
        Ok(())
    }

    pub fn has_failure(&self) -> bool {
        self.worst.as_ref().is_some_and(Series::has_failed)
    }

    /// Gives the slowest timing its file, once no slower one can follow.
    pub fn keep_slowest(&mut self, sampler: &Sampler) -> Result<()> {
        if let Some((at, case)) = self.slowest.take()
            && self.timings[at].file.is_none()
        {
            self.timings[at].file = Some(sampler.keep("slowest", &case)?);
        }
        Ok(())
    }
}

/// Runs a quick input again, until its time can be compared with others.
pub fn settle(sampler: &Sampler, series: &mut Series) -> Result<()> {
    while series.wants_more(REPEATS) {
        sampler.run_again(series)?;
    }
    Ok(())
}

/// The slowest of `others`, if it is slower still than a shape that had to be stopped. They are
/// compared at the first size where that shape's time is clearly above the start-up time.
fn find_slower<'a>(
    sampler: &Sampler,
    recipe: &InputRecipe,
    stopped: &Series,
    others: &'a [InputRecipe],
) -> Result<Option<&'a InputRecipe>> {
    let mut start_up = None;
    for halvings in (1..=stopped.most_halvings()).rev() {
        let Some(mut own) = sampler.run_halved(recipe, halvings, ..)? else { continue };
        let start_up = *start_up.get_or_insert(own.cpu());
        if own.has_failed() {
            break;
        } else if own.cpu() < start_up + sampler.time_limit() / 20 {
            continue;
        }
        // One unlucky run must not hide every slower shape.
        sampler.run_again(&mut own)?;
        let (mut slowest, mut longest) = (None, own.cpu().mul_f64(CLEARLY_MORE));
        for other in others {
            match sampler.run_halved(other, halvings, ..)? {
                Some(series) if series.has_failed() => return Ok(Some(other)),
                Some(series) if series.cpu() > longest => {
                    (slowest, longest) = (Some(other), series.cpu())
                }
                _ => {}
            }
        }
        return Ok(slowest);
    }
    Ok(None)
}
