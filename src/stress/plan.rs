//! One input that a search means to try, and how it is made.

use std::sync::Arc;

use anyhow::Result;

use super::order::Extent;
use super::pool::KeptInput;
use crate::inputs::{Draw, InputSource};
use crate::judging::Harness;
use crate::model::{ComparedConstant, InputOrigin, InputRecipe};
use crate::spec::{EditRequest, GeneratedInput, Scale};

/// Few seeds give more values than this.
const MOST_VALUES_OF_SEED: u128 = 50;

#[derive(Clone)]
pub enum Plan {
    /// With `redraws`, an invalid input is replaced as in `judge gen`.
    Seed {
        seed: u64,
        redraws: bool,
    },
    Case {
        name: String,
        text: Arc<[u8]>,
    },
    Medium {
        seed: u64,
        extent: Extent,
    },
    Packed {
        seed: u64,
        tests: u32,
        extent: Extent,
    },
    /// Like a largest input of this shape, with up to about so many values.
    Reduced {
        seed: u64,
        shape: String,
        values: u64,
    },
    Edit(Edit),
    Largest {
        recipe: InputRecipe,
        with_reference: bool,
    },
}

#[derive(Clone)]
pub struct Edit {
    pub seed: u64,
    pub parent: KeptInput,
    pub other: Arc<[u8]>,
    pub constants: Arc<[ComparedConstant]>,
    /// Its length is the most values that the new input may have.
    pub extent: Extent,
}

pub enum Made {
    Valid(GeneratedInput),
    /// The validator rejected it, for this reason.
    Invalid(String),
    /// There is no such input, or none was found.
    Nothing(String),
}

impl Plan {
    pub fn origin(&self) -> InputOrigin {
        match self {
            Self::Seed { seed, .. } => InputOrigin::Recipe(InputRecipe::of_seed(*seed)),
            Self::Largest { recipe, .. } => InputOrigin::Recipe(recipe.clone()),
            Self::Case { name, .. } => InputOrigin::Case(name.clone()),
            Self::Medium { .. } | Self::Reduced { .. } => {
                InputOrigin::Search("an input of medium size")
            }
            Self::Packed { .. } => InputOrigin::Search("an input with many sub-tests"),
            Self::Edit(_) => InputOrigin::Search("an edited input"),
        }
    }

    pub fn has_small_values(&self) -> bool {
        match self {
            Self::Seed { seed, .. } => Extent::of_seed(*seed).has_small_values,
            Self::Medium { extent, .. } | Self::Packed { extent, .. } => extent.has_small_values,
            Self::Edit(edit) => edit.extent.has_small_values && edit.parent.extent.has_small_values,
            Self::Case { .. } | Self::Reduced { .. } | Self::Largest { .. } => false,
        }
    }

    /// Whether a crash of the reference may only mean that it was not written for such an input. On
    /// a seed, the user can narrow the inputs with `--set`.
    pub fn may_be_too_large(&self, input: &GeneratedInput) -> bool {
        match self {
            Self::Seed { .. } => false,
            Self::Edit(_) | Self::Medium { .. } | Self::Reduced { .. } => {
                input.size > MOST_VALUES_OF_SEED
            }
            Self::Case { .. } | Self::Packed { .. } | Self::Largest { .. } => true,
        }
    }

    pub fn make(&self, harness: &Harness, source: &InputSource) -> Result<Made> {
        let draw = match *self {
            Self::Seed { seed, redraws: true } => {
                return Ok(Made::Valid(source.make(harness, &InputRecipe::of_seed(seed))?));
            }
            Self::Seed { seed, .. } => {
                source.draw_once(harness, seed, Scale::of_seed(seed), None)?
            }
            Self::Medium { seed, extent } => {
                source.draw_once(harness, seed, extent.scale(), None)?
            }
            Self::Packed { seed, tests, extent: Extent { length, has_small_values } } => {
                let scale = Scale::Packed { tests, length, has_small_values };
                source.draw_once(harness, seed, scale, None)?
            }
            Self::Reduced { seed, ref shape, values } => {
                source.draw_once(harness, seed, Scale::Reduced { values }, Some(shape))?
            }
            Self::Case { ref text, .. } => {
                source.checked(harness, GeneratedInput::of_text(text.to_vec()))?
            }
            Self::Edit(ref edit) => match edit.make(source) {
                Some(input) => source.checked(harness, input)?,
                None => return Ok(Made::Nothing("no edit gave a valid input".into())),
            },
            // A spec that leaves out the bound on a sum, for example, allows billions of values.
            Self::Largest { ref recipe, .. } => match source.draw(harness, recipe) {
                Ok(draw) => draw,
                Err(error) => return Ok(Made::Nothing(format!("{error:#}"))),
            },
        };
        Ok(match draw {
            Draw::Valid(input) => Made::Valid(input),
            Draw::Invalid { reason, .. } => Made::Invalid(reason),
            Draw::Impossible(error) => Made::Nothing(error.headline().into()),
        })
    }
}

impl Edit {
    fn make(&self, source: &InputSource) -> Option<GeneratedInput> {
        source.constraints.spec.as_ref()?.edit(&EditRequest {
            seed: self.seed,
            input: &self.parent.text,
            other: &self.other,
            constants: &self.constants,
            max_values: self.extent.length as usize,
            has_small_values: self.extent.has_small_values,
            fixed: &source.fixed,
        })
    }
}
