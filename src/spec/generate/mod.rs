//! Builds valid inputs from a seed.
//!
//! Values are chosen in the order they are printed, each from the range that the solver leaves
//! it. Lists with a structure are planned whole, and sums are shared out as budgets. A dead end
//! is still possible under unusual constraints; then the repetition, or the input, starts over.

mod fast_loop;
mod fixed_value;
mod graphs;
mod lists;
mod pattern;
mod plans;
mod rng;
mod shape;
mod sizes;
mod totals;
mod walk;

pub use fixed_value::FixedValue;
pub use shape::Shape;

use super::compile::contradiction;
use super::error::Diagnostic;
use super::expr::{Var, members};
use super::model::{Model, Role};
use super::read;
use super::solve::Range;
use rng::Rng;
use walk::{Abort, Generator};

/// The most values that an input may have.
const MAX_VALUES: usize = 50_000_000;
/// The least and the most attempts at one input.
const ATTEMPTS: std::ops::Range<u32> = 6..400;
/// After this many solver steps and values, no attempt is made beyond the least.
const MAX_EFFORT: u64 = 300_000;

/// Which input to build.
#[derive(Clone, Copy, Debug)]
pub struct InputRequest<'a> {
    pub seed: u64,
    pub scale: Scale,
    /// With none, the seed picks patterns for the values, but the largest input is `random`.
    pub shape: Option<&'a Shape>,
    pub fixed: &'a [FixedValue],
}

/// How large an input is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// Lists of up to about this length, holding values near zero.
    SmallValues(u64),
    /// Lists of up to about this length, holding any values.
    AnyValues(u64),
    /// The largest legal input, or one of about `1 / 2^halvings` its size in the same proportions.
    Largest { halvings: u32 },
}

impl Scale {
    /// Any this many seeds in a row have the same mix of scales.
    pub const CYCLE: u64 = 100;

    /// The scale that a seed stands for: mostly tiny, as failing inputs can be and as brute forces
    /// need, and now and then long enough to overflow a sum or fill a block.
    pub fn of_seed(seed: u64) -> Self {
        let rank = seed % Self::CYCLE * 37 % Self::CYCLE;
        let length = match rank {
            ..80 => 1 + rank / 10,
            80..94 => rank - 71,
            _ => [30, 40, 50, 70, 100, 300][rank as usize - 94],
        };
        if rank.is_multiple_of(3) { Self::AnyValues(length) } else { Self::SmallValues(length) }
    }
}

#[derive(Debug)]
pub struct GeneratedInput {
    pub text: Vec<u8>,
    /// What to fit growth against: the number of values and letters. Where every input has the
    /// same number, as when it is just `n`, it is the largest of them. Halving can reach the lower
    /// bounds, and then this stops falling.
    pub size: u128,
    /// About the size that was aimed for. It is more, where a largest input had to be smaller.
    pub intended_size: u128,
}

impl GeneratedInput {
    pub fn new(text: Vec<u8>, size: u128) -> Self {
        Self { text, size, intended_size: size }
    }

    /// What to tell whoever asked for a largest input, if this is far from one.
    pub fn shortfall(&self) -> Option<String> {
        (self.size < self.intended_size / 2).then(|| {
            format!(
                "found no input of about {} values, which the bounds allow, so this has {}",
                self.intended_size, self.size
            )
        })
    }
}

/// An input, and what it takes to scale it down.
struct BuiltInput {
    text: Vec<u8>,
    values: usize,
    /// The largest value given to each size.
    largest: Vec<i128>,
    /// How many times as large the first attempt would have been, if sizes were given up since.
    shortfall: f64,
}

pub fn generate(model: &Model, request: &InputRequest) -> Result<GeneratedInput, Diagnostic> {
    let full = build(model, request, &[])?;
    let Scale::Largest { halvings } = request.scale else {
        return Ok(GeneratedInput::new(full.text, full.values as u128));
    };
    let by_value = members(model.sizes).all(|size| model.variables[size].range.is_point());
    let built = match halvings {
        0 => full,
        _ if by_value => build(model, request, &value_caps(model, halvings))?,
        _ => build(model, request, &sizes::caps(model, &full.largest, halvings))?,
    };
    let largest_value =
        || read::cells(model, &built.text)?.iter().map(|value| value.unsigned_abs()).max();
    let size = by_value.then(largest_value).flatten().unwrap_or(built.values as u128);
    let intended_size = size + (size as f64 * (built.shortfall - 1.0)) as u128;
    Ok(GeneratedInput { text: built.text, size, intended_size })
}

fn value_caps(model: &Model, halvings: u32) -> Vec<(Var, Range)> {
    let cap = |var: Var| {
        let Range { low, high } = model.variables[var].range;
        (var, Range::new((low >> halvings.min(127)).min(low.max(0)), high >> halvings.min(127)))
    };
    members(
        model.select(|variable| variable.role == Role::Number && variable.scope.is_empty())
            & !model.sizes,
    )
    .map(cap)
    .collect()
}

fn build(
    model: &Model,
    request: &InputRequest,
    caps: &[(Var, Range)],
) -> Result<BuiltInput, Diagnostic> {
    let named = request.shape.filter(|shape| !shape.is_random());
    let what = match named {
        Some(shape) => format!("found no input of the shape `{}`", shape.name()),
        None => {
            "found no input that satisfies this spec (if there are some, a `gen.*` can build them)"
                .into()
        }
    };
    let is_largest = matches!(request.scale, Scale::Largest { .. });
    // A named shape gives up neither its values nor its sizes.
    let attempts =
        if named.is_some() && is_largest { sizes::FULL_SIZE_RETRIES + 1 } else { ATTEMPTS.end };
    let mut random = Rng::new(request.seed);
    let (mut effort, mut error, mut first_volume) = (0, None, None);
    for attempt in 0..attempts {
        let mut generator = Generator::new(model, request, Rng::new(random.next()), attempt);
        let outcome = generator.run(request.fixed, caps);
        effort += generator.effort();
        let conflict = generator.solver.conflict;
        let volume = sizes::volume_at(model, &generator.largest).max(1) as f64;
        let shortfall = *first_volume.get_or_insert(volume) / volume;
        error = Some(match outcome.map(|()| generator.finish()) {
            Ok(built) => match read::validate(model, &built.text) {
                Ok(()) if attempt > sizes::FULL_SIZE_RETRIES => {
                    return Ok(BuiltInput { shortfall, ..built });
                }
                Ok(()) => return Ok(built),
                Err(violation) => violation.span.error(format!("{what}: {}", violation.message)),
            },
            Err(Abort::Refused(error)) => return Err(*error),
            Err(Abort::Unmet(origin)) => {
                origin.span.error(format!("{what}: `{}` could not be met", origin.text))
            }
            Err(Abort::DeadEnd) => contradiction(conflict, &what),
        });
        if attempt >= ATTEMPTS.start && effort > MAX_EFFORT {
            break;
        }
    }
    Err(error.unwrap_or_else(|| Diagnostic::without_span(what)))
}
