//! Making an input from a recipe, and timing the solution on it.

use std::ops::RangeBounds;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::promise::Promise;
use super::series::Series;
use crate::disk::{self, CacheFolder};
use crate::inputs::{Draw, InputSource};
use crate::judging::{Evaluator, Harness};
use crate::model::{Case, InputRecipe, InputSize, Job};
use crate::spec::GeneratedInput;

pub struct Sampler<'a> {
    pub harness: &'a Harness,
    pub source: &'a InputSource,
    pub evaluator: Evaluator,
    pub job: &'a Arc<Job>,
    pub promise: &'a Promise,
}

impl Sampler<'_> {
    pub fn draw(&self, recipe: &InputRecipe) -> Result<Draw> {
        self.harness.events.status(format!("timing {}", recipe.name()));
        self.source.draw(self.harness, recipe)
    }

    pub fn time_limit(&self) -> Duration {
        self.job.problem.limits.time
    }

    /// None if the solution fails, but the reference rejects the input.
    pub fn run_once(
        &self,
        recipe: Option<InputRecipe>,
        input: GeneratedInput,
    ) -> Result<Option<Series>> {
        let name = match &recipe {
            Some(recipe) => recipe.name(),
            None => format!("edited-{}", &disk::key([&input.text])[..4]),
        };
        let case = Case::new(name, input.text.into(), None);
        let first = self.evaluator.evaluate(self.harness, &case)?;
        let series = Series::new(recipe, case, input.size as f64, first);
        let is_invalid =
            series.has_failed() && self.promise.is_broken(self.harness, &series.case)?;
        Ok((!is_invalid).then_some(series))
    }

    /// Puts an input in the cache, in a place that is always the same for one solution and label.
    pub fn keep(&self, label: &str, case: &Case) -> Result<PathBuf> {
        let name = format!("bench-{}.in", &disk::key([&self.job.identity(), label])[..8]);
        case.input.keep_at(self.harness.cache.folder(CacheFolder::Outputs)?.join(name))
    }

    pub fn run_again(&self, series: &mut Series) -> Result<()> {
        series.add(self.evaluator.evaluate(self.harness, &series.case)?);
        Ok(())
    }

    /// One run below full size, if there is a valid input there whose size is among `sizes`.
    pub fn run_halved(
        &self,
        largest: &InputRecipe,
        halvings: u32,
        sizes: impl RangeBounds<f64>,
    ) -> Result<Option<Series>> {
        let recipe = InputRecipe { size: InputSize::Largest { halvings }, ..largest.clone() };
        match self.draw(&recipe)? {
            Draw::Valid(input) if sizes.contains(&(input.size as f64)) => {
                self.run_once(Some(recipe), input)
            }
            _ => Ok(None),
        }
    }
}
