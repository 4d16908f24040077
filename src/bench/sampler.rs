//! Making an input from a recipe, and timing the solution on it.

use std::ops::RangeBounds;
use std::time::Duration;

use anyhow::Result;

use super::series::Series;
use crate::inputs::{Draw, InputSource};
use crate::judging::{Evaluator, Harness};
use crate::model::{Case, InputRecipe, InputSize};
use crate::spec::GeneratedInput;

pub struct Sampler<'a> {
    pub harness: &'a Harness,
    pub source: &'a InputSource,
    pub evaluator: Evaluator,
    pub time_limit: Duration,
}

impl Sampler<'_> {
    pub fn draw(&self, recipe: &InputRecipe) -> Result<Draw> {
        self.harness.events.status(format!("timing {}", recipe.name()));
        self.source.draw(self.harness, recipe)
    }

    pub fn run_once(&self, recipe: InputRecipe, input: GeneratedInput) -> Result<Series> {
        let case = Case::new(recipe.name(), input.text.into(), None);
        let first = self.evaluator.evaluate(self.harness, &case)?;
        Ok(Series::new(recipe, case, input.size as f64, first))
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
                self.run_once(recipe, input).map(Some)
            }
            _ => Ok(None),
        }
    }
}
