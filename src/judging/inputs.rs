//! Where fresh inputs come from: the problem's `gen.*`, or else its `input.spec`.
//!
//! An input depends on its request alone, so `judge gen` can print whatever another command tried.

use anyhow::{Context, Result, ensure};

use super::{Constraints, Harness};
use crate::build::Announce;
use crate::disk::shown;
use crate::model::{Data, Ending, Problem, Program, Rules};
use crate::spec::{GeneratedInput, InputRequest, Scale};

/// How many illegal inputs one request may meet.
const SMALL_DRAWS: u64 = 100;
const LARGEST_DRAWS: u64 = 10;
/// Beyond the seeds that a search reaches, while a `gen.*` can still read them into 32 bits.
const REDRAW_STRIDE: u64 = 10_000_019;

pub struct Inputs {
    pub constraints: Constraints,
    generator: Option<(String, Program)>,
    has_validator: bool,
    rules: Rules,
}

/// An input that is legal, or why those that were drawn are not.
pub type Drawn = Result<GeneratedInput, Refusal>;

pub struct Refusal {
    pub why: String,
    /// Of the largest input that was drawn.
    pub size: u128,
}

impl Inputs {
    pub fn of(harness: &Harness, problem: &Problem, announce: Announce) -> Result<Self> {
        ensure!(
            problem.spec.is_some() || problem.generator.is_some(),
            "nothing describes the inputs of {}. Write {}, or name such a file with --spec:\n\n{EXAMPLE}",
            problem.id,
            shown(&problem.folder.join("input.spec")),
        );
        let constraints = Constraints::of(harness, problem, announce)?;
        let generator = problem.generator.as_ref().map(|source| {
            anyhow::Ok((
                source.name.clone(),
                harness.build_jury(problem, source, "generator", announce)?,
            ))
        });
        Ok(Self {
            constraints,
            generator: generator.transpose()?,
            has_validator: problem.validator.is_some(),
            rules: problem.rules.clone(),
        })
    }

    /// The name of the `gen.*`, if there is one.
    pub fn generator(&self) -> Option<&str> {
        self.generator.as_ref().map(|(name, _)| name.as_str())
    }

    /// Like [`Self::draw`], for a caller that has no other request to try.
    pub fn make(&self, harness: &Harness, request: &InputRequest) -> Result<GeneratedInput> {
        self.draw(harness, request)?.map_err(|refusal| anyhow::Error::msg(refusal.why))
    }

    /// A shape or a setting means something only to the spec, so it passes over the `gen.*`.
    pub fn draw(&self, harness: &Harness, request: &InputRequest) -> Result<Drawn> {
        let is_plain = request.shape.is_none() && request.fixed.is_empty();
        let spec = self.constraints.spec.as_ref().filter(|_| !is_plain || self.generator.is_none());
        let is_largest = matches!(request.scale, Scale::Largest { .. });
        let draws = if is_largest { LARGEST_DRAWS } else { SMALL_DRAWS };
        let (mut first_objection, mut size) = (None, 0);
        for draw in 0..draws {
            let seed = request.seed.wrapping_add(draw * REDRAW_STRIDE);
            // It may be that no input so small is legal.
            let scale = match request.scale {
                Scale::SmallValues(length) if draw < draws / 2 => {
                    Scale::SmallValues(length + draw / 4)
                }
                Scale::SmallValues(length) | Scale::AnyValues(length) => {
                    Scale::AnyValues(length + draw / 4)
                }
                largest => largest,
            };
            let (input, objection) = match spec {
                Some(spec) => {
                    let input = spec.generate(&InputRequest { seed, scale, ..*request })?;
                    let objection = self.objection(harness, &input.text)?;
                    (input, objection)
                }
                None => self.run_generator(harness, seed, generator_size(scale))?,
            };
            let Some(objection) = objection else { return Ok(Ok(input)) };
            first_objection.get_or_insert(objection);
            size = input.intended_size.max(size);
        }
        let (source, advice) = match self.generator().filter(|_| spec.is_none()) {
            Some(name) => (name, "fix it, or the constraints"),
            None => ("the spec", "tighten it, or write a gen.*"),
        };
        let why = format!(
            "{source} made {draws} illegal inputs in a row; {advice}. With seed {}: {}",
            request.seed,
            first_objection.unwrap_or_default()
        );
        Ok(Err(Refusal { why, size }))
    }

    /// What the validator has against an input that the spec allows.
    pub fn objection(&self, harness: &Harness, input: &[u8]) -> Result<Option<String>> {
        if !self.has_validator {
            return Ok(None);
        }
        self.constraints.objection(harness, &Data::Memory(input.into()))
    }

    /// What it prints, and how that breaks the constraints.
    fn run_generator(
        &self,
        harness: &Harness,
        seed: u64,
        size: u64,
    ) -> Result<(GeneratedInput, Option<String>)> {
        let (name, program) = self.generator.as_ref().context("there is no generator")?;
        let program = program.with_arguments([seed.to_string(), size.to_string()]);
        let reply = harness.consult(&program, &self.rules, None)?;
        ensure!(
            reply.ending == Ending::CLEAN,
            "with seed {seed} and size {size}, the generator {name} {}",
            reply.describe_failure()
        );
        let input = reply.stdout.cleaned(&harness.cache)?;
        let text = input.slice(0, u64::MAX)?;
        let size = text.len() as u128;
        Ok((GeneratedInput::new(text, size), self.constraints.violation(harness, &input)?))
    }
}

const EXAMPLE: &str = "    n k
    a[n]
    where
    1 <= k <= n <= 2*10^5
    -10^9 <= a <= 10^9

A gen.* there also serves: it takes a seed and a size from 1 to 100, and prints an input";

/// The second argument of a `gen.*`.
fn generator_size(scale: Scale) -> u64 {
    match scale {
        Scale::SmallValues(length) | Scale::AnyValues(length) => length.clamp(1, 100),
        Scale::Largest { halvings } => 100u64.checked_shr(halvings).unwrap_or(0).max(1),
    }
}
