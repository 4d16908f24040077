//! Times one shape at doubling sizes, up to the largest or to as far as the solution gets.

use std::ops::RangeBounds;
use std::time::Duration;

use anyhow::Result;

use super::fit::{Law, Point, StartUp, Unfit};
use super::series::{Patience, Series};
use super::{Bench, Recipe};
use crate::spec::Scale;

/// How many sizes below the largest are kept.
const RUNGS: usize = 6;
/// A rung is run again while either of these lasts: often if it is quick, and a few times if it is not.
const PATIENCE: [Patience; 2] = [(15, Duration::from_millis(200)), (5, Duration::from_millis(700))];
/// A size or a time has to be this many times another to count as different.
const CLEARLY_MORE: f64 = 1.3;
/// An input of up to this size costs nothing but the start-up time.
const NEGLIGIBLE: f64 = 32.0;

/// How the time of the slowest shape depends on the size of the input.
pub struct Growth {
    /// The runs that came to their end, by rising size.
    pub points: Vec<Point>,
    /// The run at full size, if it did not.
    pub stopped: Option<Point>,
    pub start_up: Duration,
    pub law: Result<Law, Unfit>,
}

impl Growth {
    /// `smallest` are the times of the smallest input.
    pub fn of(smallest: &[Duration], points: Vec<Point>, stopped: Option<Point>) -> Self {
        let start_up = StartUp::of(smallest);
        let law = match Law::fit(&points, start_up) {
            Err(Unfit::TooFast) if stopped.is_some() => Err(Unfit::TooSteep),
            law => law,
        };
        Self { law, points, stopped, start_up: start_up.cpu }
    }

    /// What the run that was stopped would have taken.
    pub fn estimate(&self) -> Option<Duration> {
        self.law.ok()?.estimate(self.stopped?)
    }
}

impl Bench<'_> {
    /// The series below `full`, by rising size. Only the last can have failed.
    pub(super) fn climb(
        &self,
        recipe: &Recipe,
        full: &Series,
        smallest: &Series,
    ) -> Result<Vec<Series>> {
        let lowest = if full.was_stopped() { depth(full) } else { depth(full).min(RUNGS as u32) };
        // Subtracting the time of a smallest input that is not small takes real work out with it.
        let least = if smallest.size > NEGLIGIBLE { 8.0 * smallest.size } else { 1.0 };
        let mut rungs: Vec<Series> = Vec::new();
        for halvings in (1..=lowest).rev() {
            let above = rungs.last().map_or(least, |rung| CLEARLY_MORE * rung.size);
            let Some(rung) = self.rung(recipe, halvings, above..full.size / CLEARLY_MORE)? else {
                continue;
            };
            let net = rung.cpu().saturating_sub(smallest.cpu());
            let next_is_hopeless = full.was_stopped() && net > self.jury.rules.limits.time / 3;
            let is_last = rung.has_failed() || next_is_hopeless;
            rungs.push(rung);
            if is_last {
                break;
            }
        }
        Ok(rungs.split_off(rungs.len().saturating_sub(RUNGS)))
    }

    /// The slowest of `others`, if it is slower still than a shape that had to be stopped. They are
    /// compared at the first size where that shape's time is clear of the start-up time.
    pub(super) fn rival<'r>(
        &self,
        stopped: &Recipe,
        full: &Series,
        others: &'r [Recipe],
    ) -> Result<Option<&'r Recipe>> {
        let mut start_up = None;
        for halvings in (1..=depth(full)).rev() {
            let Some(mut rung) = self.rung(stopped, halvings, ..)? else { continue };
            let start_up = *start_up.get_or_insert(rung.cpu());
            if rung.has_failed() {
                break;
            } else if rung.cpu() < start_up + self.jury.rules.limits.time / 20 {
                continue;
            }
            // One unlucky run must not hide every rival.
            rung.add(self.run(&rung.case)?);
            let (mut slowest, mut record) = (None, rung.cpu().mul_f64(CLEARLY_MORE));
            for other in others {
                match self.rung(other, halvings, ..)? {
                    Some(rung) if rung.has_failed() => return Ok(Some(other)),
                    Some(rung) if rung.cpu() > record => {
                        (slowest, record) = (Some(other), rung.cpu())
                    }
                    _ => {}
                }
            }
            return Ok(slowest);
        }
        Ok(None)
    }

    /// One run below full size, if there is a legal input there whose size is among `sizes`.
    fn rung(
        &self,
        recipe: &Recipe,
        halvings: u32,
        sizes: impl RangeBounds<f64>,
    ) -> Result<Option<Series>> {
        let name = format!("{}/{}", recipe.name, 1u128 << halvings);
        (self.announce)(&format!("timing {name}"));
        let input = self.draw(recipe, Scale::Largest { halvings })?.ok();
        let input = input.filter(|input| sizes.contains(&(input.size as f64)));
        input.map(|input| self.start(&name, input)).transpose()
    }

    /// Runs them again in turns, so that a busy spell of the machine falls on all alike.
    pub(super) fn steady(&self, all: &mut [&mut Series]) -> Result<()> {
        (self.announce)("timing each size again");
        let wants_more =
            |series: &Series| PATIENCE.into_iter().any(|patience| series.wants_more(patience));
        while all.iter().any(|series| wants_more(series)) {
            for series in all.iter_mut().filter(|series| wants_more(series)) {
                series.add(self.run(&series.case)?);
            }
        }
        Ok(())
    }
}

/// How many times an input can be halved.
fn depth(full: &Series) -> u32 {
    (full.size as u128).max(1).ilog2()
}

pub fn growth(smallest: &Series, rungs: &[Series], full: &Series) -> Growth {
    let ended = rungs.iter().chain([full]).filter(|rung| !rung.was_stopped() && !rung.is_broken());
    let stopped = full.was_stopped().then(|| full.point());
    Growth::of(&smallest.samples, ended.map(Series::point).collect(), stopped)
}
