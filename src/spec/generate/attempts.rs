//! Makes attempts at an input until one is valid, and scales a largest input down.

use super::generator::{Generator, PrintedInput};
use super::picker::{Abort, Picker};
use super::request::{GeneratedInput, InputRequest, Scale};
use super::rng::Rng;
use super::shape::{Cap, Sizes};
use super::sizes::{self, FULL_SIZE_RETRIES};
use super::sketch::Sketch;
use super::strategy::Strategy;
use super::{rearrange, volume};
use crate::spec::error::Diagnostic;
use crate::spec::model::Model;
use crate::spec::read;

const MIN_ATTEMPTS: u32 = 6;
const MAX_ATTEMPTS: u32 = 400;
/// After this many solver steps and values, only `MIN_ATTEMPTS` are made.
const MAX_EFFORT: u64 = 300_000;

/// The attempt that succeeded.
struct ValidInput {
    printed: PrintedInput,
    /// How many times as large the first attempt would have been, if later ones lowered the sizes.
    shortfall: f64,
}

pub fn generate(model: &Model, request: &InputRequest) -> Result<GeneratedInput, Diagnostic> {
    let mut caps = request.shape.map_or(Vec::new(), |shape| shape.caps.clone());
    let by_value = model.free_sizes().is_empty();
    match request.scale {
        Scale::Largest { halvings: halvings @ 1.. } if by_value => {
            caps.extend(volume::value_caps(model, halvings));
        }
        Scale::Largest { halvings: halvings @ 1.. } => {
            let full = first_valid(model, request, &caps)?;
            caps.extend(volume::halved_caps(model, &full.printed.largest, halvings));
        }
        Scale::Reduced { values } => {
            let mut largest = Vec::from_iter(model.variables.iter().map(|it| it.range.high));
            caps.iter().for_each(|cap| largest[cap.var] = cap.range.nearest(largest[cap.var]));
            // One long test shows a slow loop, where many short ones would hide it.
            if request.shape.is_none_or(|shape| shape.sizes != Sizes::ManyTests) {
                sizes::test_counts(model).iter().for_each(|count| largest[count] = 1);
            }
            caps.extend(volume::reduced_caps(model, &largest, values));
        }
        _ => {}
    }
    let ValidInput { printed, shortfall } = first_valid(model, request, &caps)?;
    let printed = rearranged(model, request, &printed).unwrap_or(printed);
    if !request.scale.is_largest() {
        return Ok(GeneratedInput::new(printed.text, printed.values as u128));
    }
    let largest_value =
        || read::cells(model, &printed.text)?.iter().map(|value| value.unsigned_abs()).max();
    let size = if by_value { largest_value() } else { None }.unwrap_or(printed.values as u128);
    let intended_size = size + (size as f64 * (shortfall - 1.0)) as u128;
    Ok(GeneratedInput { text: printed.text, size, intended_size })
}

/// None if the input is to stay as it is, or if the rules do not allow the new order.
fn rearranged(
    model: &Model,
    request: &InputRequest,
    printed: &PrintedInput,
) -> Option<PrintedInput> {
    let mut rng = Rng::new(!request.seed);
    let seeds = match (request.shape, request.scale) {
        (Some(shape), _) => shape.rearrangements.clone(),
        (None, Scale::SmallValues(3..) | Scale::AnyValues(3..)) => {
            (0..rng.pick(&[0, 0, 0, 0, 1, 1, 2])).map(|_| rng.next()).collect()
        }
        _ => Vec::new(),
    };
    if seeds.is_empty() {
        return None;
    }
    let mut sketch = Sketch::read(model, &printed.text)?;
    for seed in seeds {
        rearrange::at_random(model, &mut sketch, &mut Rng::new(seed));
    }
    follow(model, request, &sketch, 2 * printed.values + 64)
}

/// A valid input that is as near to the sketch as one attempt gets.
pub fn follow(
    model: &Model,
    request: &InputRequest,
    sketch: &Sketch,
    max_values: usize,
) -> Option<PrintedInput> {
    let strategy = Strategy::new(model, request, 0).with_max_values(max_values);
    let mut generator = Generator::new(Picker::new(model, strategy, Rng::new(request.seed)));
    generator.run(request.fixed, &[], Some(sketch)).ok()?;
    Some(generator.finish()).filter(|printed| read::validate(model, &printed.text).is_ok())
}

fn first_valid(
    model: &Model,
    request: &InputRequest,
    caps: &[Cap],
) -> Result<ValidInput, Diagnostic> {
    let named = request.shape.filter(|shape| !shape.is_random());
    let what = match named {
        Some(shape) => format!("found no input of the shape `{}`", shape.name()),
        None => {
            "found no input that satisfies this spec (if there are some, a `gen.*` can build them)"
                .into()
        }
    };
    // A named shape must keep its values and its sizes.
    let attempts = if named.is_some() && request.scale.is_largest() {
        FULL_SIZE_RETRIES + 1
    } else {
        MAX_ATTEMPTS
    };
    let mut seeds = Rng::new(request.seed);
    let (mut effort, mut error, mut first_volume) = (0, None, None);
    for attempt in 0..attempts {
        let picker =
            Picker::new(model, Strategy::new(model, request, attempt), Rng::new(seeds.next()));
        let mut generator = Generator::new(picker);
        let outcome = generator.run(request.fixed, caps, None);
        effort += generator.effort();
        let volume = generator.volume().max(1) as f64;
        let first_volume = *first_volume.get_or_insert(volume);
        error = Some(match outcome {
            Ok(()) => {
                let printed = generator.finish();
                let Err(violation) = read::validate(model, &printed.text) else {
                    let shortfall =
                        if attempt > FULL_SIZE_RETRIES { first_volume / volume } else { 1.0 };
                    return Ok(ValidInput { printed, shortfall });
                };
                violation.span.error(format!("{what}: {}", violation.message))
            }
            Err(Abort::Fatal(error)) => return Err(*error),
            Err(Abort::Unmet(origin)) => {
                origin.span.error(format!("{what}: `{}` could not be met", origin.text))
            }
            Err(Abort::DeadEnd) => generator.contradiction(&what),
        });
        if attempt >= MIN_ATTEMPTS && effort > MAX_EFFORT {
            break;
        }
    }
    Err(error.unwrap_or_else(|| Diagnostic::without_span(what)))
}
