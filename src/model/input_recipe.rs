//! Which input to generate. A recipe alone decides the input, so `judge gen` can print whatever
//! another command has tried.

use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub struct InputRecipe {
    pub seed: u64,
    pub size: InputSize,
    /// The name of one of the spec's shapes.
    pub shape: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputSize {
    /// The seed decides, and most seeds give a small input.
    OfSeed,
    Smallest,
    /// The largest valid input, halved this many times.
    Largest {
        halvings: u32,
    },
}

impl InputSize {
    pub const LARGEST: Self = Self::Largest { halvings: 0 };
}

impl InputRecipe {
    pub fn of_seed(seed: u64) -> Self {
        Self { seed, size: InputSize::OfSeed, shape: None }
    }

    pub fn largest(seed: u64, shape: Option<String>) -> Self {
        Self { seed, size: InputSize::LARGEST, shape }
    }

    /// One word, for a table: `sorted`, `seed-3`, or `sorted/8` at an eighth of the size.
    pub fn name(&self) -> String {
        let name = self.shape.clone().unwrap_or_else(|| format!("seed-{}", self.seed));
        match self.size {
            InputSize::Smallest => "smallest".into(),
            InputSize::Largest { halvings: halvings @ 1.. } => {
                format!("{name}/{}", 1u128 << halvings)
            }
            _ => name,
        }
    }
}

impl fmt::Display for InputRecipe {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.shape {
            Some(shape) => write!(f, "the largest `{shape}` input"),
            None => write!(f, "seed {}", self.seed),
        }
    }
}

/// Where an input that `stress` tried came from.
#[derive(Clone, Debug)]
pub enum InputOrigin {
    Recipe(InputRecipe),
    /// One of the problem's cases, by its name.
    Case(String),
    /// Only the same search makes it again. The text says what kind of input it is.
    Search(&'static str),
}

impl InputOrigin {
    pub fn recipe(&self) -> Option<&InputRecipe> {
        match self {
            Self::Recipe(recipe) => Some(recipe),
            _ => None,
        }
    }
}

impl fmt::Display for InputOrigin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Recipe(recipe) => recipe.fmt(f),
            Self::Case(name) => write!(f, "the case {name}"),
            Self::Search(kind) => f.write_str(kind),
        }
    }
}
