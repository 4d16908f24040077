//! Compares the time of several commands, called sides. They take turns, so that other load on the
//! machine affects all of them equally.

use std::time::Duration;

use anyhow::{Context, Result};

use crate::command::{Sample, TimedCommand};
use crate::table::Figure;

/// A side that has used this much time stops once it has [`MIN_SAMPLES`].
const TIME_PER_SIDE: Duration = Duration::from_secs(10);
const MIN_SAMPLES: usize = 3;

/// Takes one sample. It gets the number of the round, from 0, so it can make a new edit each time.
type Sampler<'a> = Box<dyn FnMut(usize) -> Result<Sample> + 'a>;

#[derive(Default)]
pub struct Comparison<'a> {
    sides: Vec<(Side, Sampler<'a>)>,
}

pub struct Side {
    pub name: &'static str,
    samples: Vec<Sample>,
}

impl<'a> Comparison<'a> {
    pub fn side(self, name: &'static str, mut run: TimedCommand) -> Self {
        self.side_with(name, move |_| run.once())
    }

    pub fn side_with(
        mut self,
        name: &'static str,
        sampler: impl FnMut(usize) -> Result<Sample> + 'a,
    ) -> Self {
        self.sides.push((Side { name, samples: Vec::new() }, Box::new(sampler)));
        self
    }

    /// Round 0 builds programs and fills caches, and is not counted.
    pub fn run(mut self, rounds: usize) -> Result<Vec<Side>> {
        for round in 0..=rounds {
            // A target compares the first two sides, so they stop together.
            let pair_has_enough = self.sides.iter().take(2).any(|(side, _)| side.has_enough());
            for (place, (side, sampler)) in self.sides.iter_mut().enumerate() {
                if pair_has_enough && place < 2 || side.has_enough() {
                    continue;
                }
                let sample = sampler(round).context(side.name)?;
                if round > 0 {
                    side.samples.push(sample);
                }
            }
        }
        Ok(self.sides.into_iter().map(|(side, _)| side).collect())
    }
}

impl Side {
    fn has_enough(&self) -> bool {
        let used: Duration = self.samples.iter().map(|sample| sample.wall).sum();
        self.samples.len() >= MIN_SAMPLES && used > TIME_PER_SIDE
    }

    pub fn time(&self) -> Figure {
        Figure::of(self.samples.iter().map(|sample| sample.wall.as_secs_f64() * 1000.0), "ms")
    }

    /// None unless the command ran under GNU time.
    pub fn memory(&self) -> Option<Figure> {
        let peaks: Option<Vec<f64>> = self.samples.iter().map(|sample| sample.peak_mib).collect();
        Some(Figure::of(peaks?, "MiB"))
    }
}
