//! Where new inputs come from: the problem's `gen.*`, or else its `input.spec`.

use anyhow::{Context, Result, bail, ensure};

use super::constraints::{Constraints, shown_spec_path};
use super::program::InputProgram;
use super::samples::{draft, draft_for_case};
use crate::judging::Harness;
use crate::model::{Case, Ending, InputRecipe, InputSize, Problem};
use crate::spec::{self, FixedValue, GeneratedInput, InputRequest, Scale, Shape, Spec};

/// How many invalid inputs one recipe may give before it fails.
const SMALL_DRAWS: u64 = 100;
const LARGEST_DRAWS: u64 = 10;
/// Beyond the seeds that a search reaches, while a `gen.*` can still read them into 32 bits.
const REDRAW_STRIDE: u64 = 10_000_019;

const EXAMPLE: &str = "    n k
    a[n]
    where
    1 <= k <= n <= 2*10^5
    -10^9 <= a <= 10^9

`judge spec` prints a draft of that file, made from the cases.
A gen.* in that folder works too: it takes a seed and a size from 1 to 100, and prints an input";

pub struct InputSource {
    pub constraints: Constraints,
    /// From `--set`.
    pub fixed: Vec<FixedValue>,
    generator: Option<InputProgram>,
    /// The text of the spec, if it was drafted from the cases.
    pub draft: Option<String>,
}

pub enum Draw {
    Valid(GeneratedInput),
    /// Every input that was drawn broke the constraints. `size` is that of the largest.
    Invalid {
        reason: String,
        size: u128,
    },
    /// The spec has no such input, or none was found.
    Impossible(spec::Error),
}

impl Draw {
    fn of(input: GeneratedInput, violation: Option<String>) -> Self {
        match violation {
            Some(reason) => Self::Invalid { reason, size: input.intended_size },
            None => Self::Valid(input),
        }
    }
}

impl InputSource {
    /// `set` are the values of `--set`.
    pub fn build(harness: &Harness, problem: &Problem, set: &[String]) -> Result<Self> {
        ensure!(
            is_described(problem),
            "nothing describes the inputs of {}. Write {}, or name such a file with --spec:\n\n{EXAMPLE}",
            problem.id,
            shown_spec_path(problem),
        );
        Self::with_draft(harness, problem, set, None)
    }

    /// The same, but a draft stands in for a spec and a generator that the problem does not have.
    pub fn build_or_draft(harness: &Harness, problem: &Problem, set: &[String]) -> Result<Self> {
        match (!is_described(problem)).then(|| draft(problem, &harness.cache)) {
            Some(Ok(draft)) => Self::with_draft(harness, problem, set, Some(draft)),
            _ => Self::build(harness, problem, set),
        }
    }

    /// For shrinking a case, which needs a spec. A draft must then fit that case too.
    pub fn build_for_case(
        harness: &Harness,
        problem: &Problem,
        set: &[String],
        case: &Case,
    ) -> Result<Self> {
        let draft =
            problem.testing.spec.is_none().then(|| draft_for_case(problem, case, &harness.cache));
        Self::with_draft(harness, problem, set, draft.transpose()?)
    }

    fn with_draft(
        harness: &Harness,
        problem: &Problem,
        set: &[String],
        draft: Option<String>,
    ) -> Result<Self> {
        let mut constraints = Constraints::build(harness, problem)?;
        if let Some(text) = &draft {
            constraints.spec = Some(Spec::parse("the drafted spec", text)?);
        }
        let build = |source| InputProgram::build(harness, problem, source, "generator");
        let generator = problem.testing.generator.as_ref().map(build).transpose()?;
        let fix = |text: &String| Ok(spec_for("--set", &constraints)?.fixed_value(text)?);
        let fixed = set.iter().map(fix).collect::<Result<_>>()?;
        Ok(Self { constraints, fixed, generator, draft })
    }

    /// The name of the `gen.*`, if the inputs without a shape come from one.
    pub fn generator(&self) -> Option<&str> {
        self.generator
            .as_ref()
            .filter(|_| self.fixed.is_empty())
            .map(|program| program.name.as_str())
    }

    /// The names of the spec's shapes. A problem with a `gen.*` has none.
    pub fn shapes(&self) -> Vec<String> {
        let spec = self.constraints.spec.as_ref().filter(|_| self.generator.is_none());
        spec.map(Spec::shapes).unwrap_or_default().iter().map(|shape| shape.name().into()).collect()
    }

    /// The spec, if its edits of a valid input can be trusted. A `gen.*` may keep a promise that the
    /// spec does not state, and then only a validator knows of it.
    pub fn editing_spec(&self) -> Option<&Spec> {
        let is_trusted = self.generator().is_none() || self.constraints.has_validator();
        self.constraints.spec.as_ref().filter(|_| is_trusted)
    }

    /// How many sub-tests an input has, or 0 if the spec is not one of several tests.
    pub fn subtests(&self, input: &[u8]) -> usize {
        let divided = self.constraints.spec.as_ref().and_then(|spec| spec.divide(input));
        divided.map_or(0, |divided| divided.bounds.len().saturating_sub(1))
    }

    /// Like [`Self::draw`], for a caller that has no other recipe to try.
    pub fn make(&self, harness: &Harness, recipe: &InputRecipe) -> Result<GeneratedInput> {
        match self.draw(harness, recipe)? {
            Draw::Valid(input) => Ok(input),
            Draw::Invalid { reason, .. } => bail!(reason),
            Draw::Impossible(error) => Err(error.into()),
        }
    }

    pub fn draw(&self, harness: &Harness, recipe: &InputRecipe) -> Result<Draw> {
        let (seed, shape) = (recipe.seed, self.shape(recipe.shape.as_deref())?);
        let scale = match recipe.size {
            InputSize::OfSeed => Scale::of_seed(seed),
            InputSize::Smallest => Scale::SmallValues(1),
            InputSize::Largest { halvings } => Scale::Largest { halvings },
        };
        self.draw_valid(
            harness,
            InputRequest { seed, scale, shape: shape.as_ref(), fixed: &self.fixed },
        )
    }

    /// One input from the spec, for a caller that has many others to try.
    pub fn draw_once(
        &self,
        harness: &Harness,
        seed: u64,
        scale: Scale,
        shape: Option<&str>,
    ) -> Result<Draw> {
        let shape = self.shape(shape)?;
        self.draw_from_spec(
            harness,
            &InputRequest { seed, scale, shape: shape.as_ref(), fixed: &self.fixed },
        )
    }

    fn draw_from_spec(&self, harness: &Harness, request: &InputRequest) -> Result<Draw> {
        let spec = self.constraints.spec.as_ref().context("there is no input.spec")?;
        match spec.generate(request) {
            Ok(input) => self.checked(harness, input),
            Err(error) => Ok(Draw::Impossible(error)),
        }
    }

    /// Asks the validator about an input that the spec allows.
    pub fn checked(&self, harness: &Harness, input: GeneratedInput) -> Result<Draw> {
        let violation = self.constraints.validator_violation(harness, &input.text)?;
        Ok(Draw::of(input, violation))
    }

    pub fn shape(&self, name: Option<&str>) -> Result<Option<Shape>> {
        name.map(|name| Ok(spec_for("--shape", &self.constraints)?.shape(name)?)).transpose()
    }

    /// What is wrong with the way that the `gen.*` uses its seed.
    pub fn seed_warning(&self, harness: &Harness, seed: u64) -> Option<String> {
        const SEEDS: u64 = 8;
        let name = &self.generator.as_ref()?.name;
        let print = |step: u64| {
            let (seed, scale) = (seed.wrapping_add(step), Scale::AnyValues(20));
            match self.draw_valid(harness, InputRequest { seed, scale, shape: None, fixed: &[] }) {
                Ok(Draw::Valid(input)) => Some(input.text),
                _ => None,
            }
        };
        let first = Some(print(0)?);
        let mistake = if print(0) != first {
            "prints different inputs for one seed, so a seed will not find a failure again"
        } else if (1..SEEDS).all(|step| print(step) == first) {
            "prints the same input for different seeds, so the inputs repeat"
        } else {
            return None;
        };
        Some(format!("{name} {mistake}; seed its random numbers with its first argument"))
    }

    /// Only the spec understands a shape or a fixed value, so then the `gen.*` is not used.
    fn draw_valid(&self, harness: &Harness, request: InputRequest) -> Result<Draw> {
        let is_plain = request.shape.is_none() && request.fixed.is_empty();
        let generator = self.generator.as_ref().filter(|_| is_plain);
        let is_largest = matches!(request.scale, Scale::Largest { .. });
        let draws = if is_largest { LARGEST_DRAWS } else { SMALL_DRAWS };
        let (mut first_violation, mut size) = (None, 0);
        for draw in 0..draws {
            let seed = request.seed.wrapping_add(draw * REDRAW_STRIDE);
            // It may be that no input so small is valid.
            let scale = match request.scale {
                Scale::SmallValues(length) if draw < draws / 2 => {
                    Scale::SmallValues(length + draw / 4)
                }
                Scale::SmallValues(length) | Scale::AnyValues(length) => {
                    Scale::AnyValues(length + draw / 4)
                }
                largest => largest,
            };
            let drawn = match generator {
                Some(generator) => self.draw_from_generator(harness, generator, seed, scale)?,
                None => self.draw_from_spec(harness, &InputRequest { seed, scale, ..request })?,
            };
            let Draw::Invalid { reason, size: drawn_size } = drawn else { return Ok(drawn) };
            first_violation.get_or_insert(reason);
            size = drawn_size.max(size);
        }
        let (source, advice) = match generator {
            Some(generator) => (generator.name.as_str(), "fix it, or the constraints"),
            None => ("the spec", "tighten it, or write a gen.*"),
        };
        let reason = format!(
            "{source} made {draws} invalid inputs in a row; {advice}. With seed {}: {}",
            request.seed,
            first_violation.unwrap_or_default()
        );
        Ok(Draw::Invalid { reason, size })
    }

    fn draw_from_generator(
        &self,
        harness: &Harness,
        generator: &InputProgram,
        seed: u64,
        scale: Scale,
    ) -> Result<Draw> {
        let size = match scale {
            Scale::Largest { halvings } => 100u64.checked_shr(halvings).unwrap_or(0).max(1),
            _ => scale.length().clamp(1, 100),
        };
        let (exit, printed) =
            generator.run(harness, &[seed.to_string(), size.to_string()], None)?;
        ensure!(
            exit.ending == Ending::CLEAN,
            "with seed {seed} and size {size}, the generator {} {}",
            generator.name,
            exit.describe_failure()
        );
        let input = printed.cleaned(&harness.cache)?;
        let text = input.slice(0, u64::MAX)?;
        let length = text.len() as u128;
        Ok(Draw::of(
            GeneratedInput::new(text, length),
            self.constraints.violation(harness, &input)?,
        ))
    }
}

fn is_described(problem: &Problem) -> bool {
    problem.testing.spec.is_some() || problem.testing.generator.is_some()
}

fn spec_for<'a>(flag: &str, constraints: &'a Constraints) -> Result<&'a Spec> {
    let message = || format!("{flag} needs an input.spec; a gen.* takes only a seed and a size");
    constraints.spec.as_ref().with_context(message)
}
