//! Shrinks a failing input: first its sizes, then its values, until neither can get smaller.
//!
//! An edit does not have to keep the input valid. Each result is checked against the spec, and the
//! solution runs only on one that is valid and simpler.

mod cut;
mod flat_input;
mod print;
mod rewrite;
mod row_filter;
mod shrinker;
mod sizes;
mod values;
mod windows;

#[cfg(test)]
pub use print::print;
pub use shrinker::ShrinkOutcome;

use super::fixed_value::FixedValue;
use super::model::Model;
use shrinker::Shrinker;

pub fn shrink(
    model: &Model,
    input: &[u8],
    fixed: &[FixedValue],
    attempt: &mut dyn FnMut(&[u8]) -> ShrinkOutcome,
) -> bool {
    let Some(shrinker) = &mut Shrinker::new(model, input, fixed, attempt) else {
        return false;
    };
    sizes::cut_whole_lists(shrinker);
    if sizes::is_large(shrinker) {
        values::clear_variables(shrinker);
    }
    windows::keep_windows(shrinker);
    loop {
        let before = shrinker.improvements();
        sizes::cut_sizes(shrinker);
        values::simplify_values(shrinker);
        if shrinker.improvements() == before {
            values::try_small_values(shrinker);
            values::simplify_pairs(shrinker);
        }
        if shrinker.improvements() == before {
            return !shrinker.is_done();
        }
    }
}
