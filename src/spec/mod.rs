//! The `input.spec` language: one description of an input drives reading, generating and shrinking.
//!
//! `syntax` parses the text, and `compile` turns it into a `model`: a layout of values and the
//! rules between them. `read` walks that layout over an input. `generate` walks it while the
//! `solver` keeps each value's range to what the rules still allow. `shrink` edits the values of an
//! input that was read. Every generated or shrunk input is checked by `read` before it is used.

mod collected;
mod compile;
mod disjoint_sets;
mod error;
mod expr;
mod fixed_value;
mod generate;
mod model;
mod pair_tree;
mod polygon;
mod primes;
mod range;
mod read;
mod shrink;
mod solver;
mod syntax;
#[cfg(test)]
mod tests;
mod var_set;
mod write;

pub use disjoint_sets::DisjointSets;
pub use error::{Error, Violation};
pub use fixed_value::FixedValue;
pub use generate::{
    EditRequest, Enlargement, GeneratedInput, InputRequest, Rng, Scale, Shape, mixed_name,
};
pub use shrink::ShrinkOutcome;

use crate::model::DividedInput;
use error::SpecFile;
use model::Model;

/// A problem's input format and constraints.
#[derive(Debug)]
pub struct Spec {
    source: SpecFile,
    model: Model,
}

impl Spec {
    /// Parses `text`. `file` is how messages name it.
    pub fn parse(file: &str, text: &str) -> Result<Self, Error> {
        let source = SpecFile::new(file, text);
        match syntax::parse(source.text()).and_then(|syntax| compile::compile(&syntax)) {
            Ok(model) => Ok(Self { source, model }),
            Err(error) => Err(source.locate(error)),
        }
    }

    /// The first place where an input, with plain line ends, breaks the layout or a constraint.
    pub fn validate(&self, input: &[u8]) -> Result<(), Violation> {
        read::validate(&self.model, input)
            .map_err(|violation| self.source.violation(input, violation))
    }

    /// None unless the layout is one of several tests, and the input has it.
    pub fn divide(&self, input: &[u8]) -> Option<DividedInput> {
        read::divide(&self.model, input)
    }

    /// Builds a valid input. The same request gives the same bytes on any machine.
    pub fn generate(&self, request: &InputRequest) -> Result<GeneratedInput, Error> {
        generate::generate(&self.model, request).map_err(|error| self.source.locate(error))
    }

    /// A valid input that differs a little from a valid one. None if no edit was found.
    pub fn edit(&self, request: &EditRequest) -> Option<GeneratedInput> {
        generate::edit(&self.model, request)
    }

    /// A valid input with the sizes that `request` asks for, and the structure of a smaller one.
    pub fn enlarge(
        &self,
        input: &[u8],
        way: Enlargement,
        request: &InputRequest,
    ) -> Option<GeneratedInput> {
        generate::enlarge(&self.model, input, way, request)
    }

    /// Whether every input has the same number of values.
    pub fn has_one_length(&self) -> bool {
        self.model.free_sizes().is_empty()
    }

    /// Whether an input is a list of independent tests, so that [`Scale::Packed`] applies.
    pub fn has_tests(&self) -> bool {
        read::test_loop(&self.model).is_some()
    }

    /// The shapes that mean something for this spec. The first is `random`.
    pub fn shapes(&self) -> Vec<Shape> {
        generate::all_shapes(&self.model)
    }

    /// The shape of this name, or an error that lists the names.
    pub fn shape(&self, name: &str) -> Result<Shape, Error> {
        generate::named_shape(&self.model, name).map_err(|error| self.source.locate(error))
    }

    /// Reads a `NAME=VALUE` or `NAME=LOW..HIGH`, as given to `--set`.
    pub fn fixed_value(&self, text: &str) -> Result<FixedValue, Error> {
        FixedValue::parse(&self.model, text).map_err(|error| self.source.locate(error))
    }

    /// Looks for the simplest input that still fails, starting from one that does.
    ///
    /// `attempt` sees only valid inputs that respect `fixed`, each once, and each simpler than the
    /// last that failed. The result says whether every step was tried: a large input may use up the
    /// effort.
    pub fn shrink(
        &self,
        input: &[u8],
        fixed: &[FixedValue],
        mut attempt: impl FnMut(&[u8]) -> ShrinkOutcome,
    ) -> bool {
        shrink::shrink(&self.model, input, fixed, &mut attempt)
    }
}
