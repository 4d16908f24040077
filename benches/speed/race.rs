//! Sides that take turns, so that whatever disturbs the machine disturbs them all alike.

use std::time::Duration;

use anyhow::{Context, Result};

use crate::run::{Run, Sample};
use crate::table::Figure;

/// A side that has used this much time stops once it has [`FEWEST_SAMPLES`].
const ALLOWANCE: Duration = Duration::from_secs(10);
const FEWEST_SAMPLES: usize = 3;

/// It is told the round's number, from 0, so that it can make a new edit each time.
type Attempt<'a> = Box<dyn FnMut(usize) -> Result<Sample> + 'a>;

#[derive(Default)]
pub struct Race<'a> {
    sides: Vec<(Side, Attempt<'a>)>,
}

pub struct Side {
    pub name: &'static str,
    samples: Vec<Sample>,
}

impl<'a> Race<'a> {
    pub fn side(self, name: &'static str, mut run: Run) -> Self {
        self.side_with(name, move |_| run.once())
    }

    pub fn side_with(
        mut self,
        name: &'static str,
        attempt: impl FnMut(usize) -> Result<Sample> + 'a,
    ) -> Self {
        self.sides.push((Side { name, samples: Vec::new() }, Box::new(attempt)));
        self
    }

    /// Round 0 builds programs and fills caches, and is not counted.
    pub fn hold(mut self, rounds: usize) -> Result<Vec<Side>> {
        for round in 0..=rounds {
            // The first two are what a target compares, so they stop together.
            let pair_has_enough = self.sides.iter().take(2).any(|(side, _)| side.has_enough());
            for (place, (side, attempt)) in self.sides.iter_mut().enumerate() {
                if pair_has_enough && place < 2 || side.has_enough() {
                    continue;
                }
                let sample = attempt(round).context(side.name)?;
                side.samples.extend((round > 0).then_some(sample));
            }
        }
        Ok(self.sides.into_iter().map(|(side, _)| side).collect())
    }
}

impl Side {
    fn has_enough(&self) -> bool {
        let used: Duration = self.samples.iter().map(|sample| sample.wall).sum();
        self.samples.len() >= FEWEST_SAMPLES && used > ALLOWANCE
    }

    pub fn time(&self) -> Figure {
        Figure::of(self.samples.iter().map(|sample| sample.wall.as_secs_f64() * 1000.0), "ms")
    }

    /// None unless it was weighed.
    pub fn memory(&self) -> Option<Figure> {
        let peaks: Option<Vec<f64>> = self.samples.iter().map(|sample| sample.peak_mib).collect();
        Some(Figure::of(peaks?, "MiB"))
    }
}
