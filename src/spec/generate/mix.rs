//! A few random changes to a shape. They do not depend on the size of the input, so a mix that is
//! slow at a small size can then be made at full size.

use super::features::Feature;
use super::pattern::Pattern;
use super::rng::Rng;
use super::shape::{Cap, Shape, free_values, is_element};
use super::strategy::random_pattern;
use crate::spec::model::{Model, Role};
use crate::spec::range::Range;

pub fn add_to(shape: &mut Shape, model: &Model, features: &[(String, Feature)], seed: u64) {
    let rng = &mut Rng::new(seed);
    let choices = model.select(|variable| variable.role == Role::Choice);
    let values = Vec::from_iter((free_values(model) | choices).iter());
    let sizes = Vec::from_iter(model.free_sizes().iter());
    for _ in 0..rng.pick(&[1, 1, 2, 2, 3, 4, 6]) {
        let length = rng.pick(&[4, 20, 100, 400]);
        match rng.below(14) {
            0..=2 if !features.is_empty() => {
                features[rng.below(features.len())].1.add_to(shape, model)
            }
            3 | 4 if !sizes.is_empty() => {
                let var = rng.pick(&sizes);
                shape.caps.retain(|cap| cap.var != var);
                let highest = lowered(model.variables[var].range, rng);
                shape.caps.push(Cap { var, range: Range::at_most(highest) });
            }
            5..=7 => shape.rearrangements.push(rng.next()),
            8 => {
                let shared = Pattern::for_elements(rng, length);
                for var in free_values(model).iter().filter(|&var| is_element(model, var)) {
                    shape.patterns[var] = shared.with_places(model.variables[var].places, rng);
                }
            }
            _ if !values.is_empty() => {
                let var = rng.pick(&values);
                shape.patterns[var] = random_pattern(model, var, length, false, rng);
            }
            _ => {}
        }
    }
}

/// A size near one of its bounds, a fraction of the upper one, or its square root.
fn lowered(range: Range, rng: &mut Rng) -> i128 {
    let width = range.width();
    let any = rng.magnitude(width);
    let below_top = width.saturating_sub(1);
    range.nth(rng.pick(&[0, 1, 2, width.isqrt(), any, width / 4, width / 2, below_top, width]))
}
