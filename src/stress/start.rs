//! What a search starts from: the first seed, the problem's cases and the text of its programs.

use anyhow::{Result, bail};

use super::budget::micros;
use super::input_tester::InputTester;
use super::largest::LargestInputs;
use super::plan::Plan;
use super::planner::{Planner, PlannerSettings};
use super::search::SearchBounds;
use crate::inputs::{Draw, InputSource, own_samples};
use crate::judging::{Harness, reference_limits};
use crate::model::{InputRecipe, Problem};
use crate::spec::Spec;

pub struct Start {
    has_valid_seed: bool,
    /// Those that the spec allows.
    cases: Vec<Plan>,
}

impl Start {
    /// An error if there is no valid input to start from, which should not wait for the compilers.
    pub fn find(
        harness: &Harness,
        problem: &Problem,
        source: &InputSource,
        seed: u64,
    ) -> Result<Self> {
        let mut samples = Vec::new();
        // A case need not obey `--set`.
        if let Some(spec) = source.editing_spec().filter(|_| source.fixed.is_empty()) {
            samples = own_samples(problem, &harness.cache);
            samples.retain(|(_, text)| spec.validate(&text.input).is_ok());
        }
        let has_valid_seed = match source.draw(harness, &InputRecipe::of_seed(seed))? {
            Draw::Valid(_) => true,
            Draw::Impossible(error) => return Err(error.into()),
            // Edits of a case may keep a promise that new inputs almost never do.
            Draw::Invalid { reason, .. } => {
                let is_valid = |input| {
                    matches!(source.constraints.validator_violation(harness, input), Ok(None))
                };
                if source.generator().is_some()
                    || !samples.iter().any(|(_, text)| is_valid(&text.input))
                {
                    bail!(reason);
                }
                false
            }
        };
        let cases = samples
            .into_iter()
            .map(|(case, text)| Plan::Case { name: case.name.clone(), text: text.input.into() });
        Ok(Self { has_valid_seed, cases: cases.collect() })
    }

    pub fn planner(
        self,
        problem: &Problem,
        source: &InputSource,
        tester: &InputTester,
        bounds: SearchBounds,
    ) -> Planner {
        let uses_spec = source.generator().is_none();
        let settings = PlannerSettings {
            first_seed: bounds.seed,
            runs: bounds.runs,
            uses_spec,
            has_valid_seed: self.has_valid_seed,
            can_edit: source.editing_spec().is_some(),
            can_pack: uses_spec && source.constraints.spec.as_ref().is_some_and(Spec::has_tests),
            cases: self.cases,
            source_constants: tester.source_text.constants.clone(),
            timeout_cost: micros(reference_limits(problem.limits).time),
        };
        Planner::new(
            settings,
            LargestInputs::new(bounds.seed, source.shapes(), tester.has_reference()),
        )
    }
}
