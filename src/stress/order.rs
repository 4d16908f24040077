//! Which inputs a search tries: rounds of seeds, each from small to large, and between them the
//! largest input of each shape.

use crate::inputs::InputSource;
use crate::model::InputRecipe;
use crate::spec::Scale;

/// A reference is usually a brute force, so with one the largest inputs come this many rounds apart.
const ROUNDS_PER_SHAPE: u64 = 10;

/// About how long the lists of an input are.
pub fn length(recipe: &InputRecipe) -> u64 {
    match InputSource::scale_of(recipe) {
        Scale::SmallValues(length) | Scale::AnyValues(length) => length,
        _ => u64::MAX,
    }
}

fn has_small_values(recipe: &InputRecipe) -> bool {
    matches!(InputSource::scale_of(recipe), Scale::SmallValues(_))
}

/// It has no end. `first_seed` comes first, so that a seed which failed fails again at once.
pub fn recipes(
    first_seed: u64,
    runs: Option<usize>,
    largest: Vec<InputRecipe>,
    has_reference: bool,
) -> impl Iterator<Item = InputRecipe> {
    let per_round = runs.map_or(Scale::CYCLE, |runs| Scale::CYCLE.min(runs as u64));
    let mut largest = largest.into_iter();
    (0..).flat_map(move |round: u64| {
        let seeds = (0..per_round).map(|step| first_seed.wrapping_add(round * per_round + step));
        let mut recipes: Vec<InputRecipe> = seeds.map(InputRecipe::of_seed).collect();
        recipes.sort_by_key(|recipe| (recipe.seed != first_seed, length(recipe)));
        if !has_reference {
            recipes.extend(&mut largest);
        } else if (round + 1).is_multiple_of(ROUNDS_PER_SHAPE) {
            recipes.extend(largest.next());
        }
        recipes
    })
}

/// The longest inputs that the programs can still be expected to finish. Large values can be too
/// much for a brute force where long lists are not, so inputs without them have their own cap.
pub struct LengthCap {
    small_values: u64,
    any_values: u64,
}

impl LengthCap {
    pub const NONE: Self = Self { small_values: u64::MAX, any_values: u64::MAX };

    pub fn allows(&self, recipe: &InputRecipe) -> bool {
        length(recipe) <= if has_small_values(recipe) { self.small_values } else { self.any_values }
    }

    /// Drops well below `recipe`, because inputs just under it would be almost as slow. Returns
    /// whether anything is left to try.
    pub fn lower(&mut self, recipe: &InputRecipe) -> bool {
        let shorter = length(recipe) - length(recipe).div_ceil(3);
        self.any_values = self.any_values.min(shorter);
        if has_small_values(recipe) {
            self.small_values = shorter;
        }
        self.small_values > 0
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;

    fn largest(names: [&str; 2]) -> Vec<InputRecipe> {
        names.map(|name| InputRecipe::largest(1, Some(name.into()))).into()
    }

    #[test]
    fn a_reference_spreads_the_largest_inputs_out() {
        let positions = |has_reference| {
            let all = recipes(1, None, largest(["a", "b"]), has_reference).take(5000).enumerate();
            Vec::from_iter(all.filter(|(_, recipe)| recipe.shape.is_some()).map(|(at, _)| at))
        };
        assert_eq!(positions(false), [100, 101]);
        assert_eq!(positions(true), [1000, 2001]);
    }

    #[test]
    fn large_values_that_are_too_much_leave_the_small_ones_alone() {
        let find = |scale| {
            let mut all = (0..).map(InputRecipe::of_seed);
            all.find(|recipe| InputSource::scale_of(recipe) == scale).unwrap()
        };
        let [small, any] =
            [Scale::SmallValues, Scale::AnyValues].map(|scale| move |n| find(scale(n)));
        let mut cap = LengthCap::NONE;
        assert!(cap.lower(&any(6)));
        assert_eq!([any(4), any(5), small(8)].map(|it| cap.allows(&it)), [true, false, true]);
        assert!(cap.lower(&small(3)));
        assert_eq!([small(2), small(3), any(3)].map(|it| cap.allows(&it)), [true, false, false]);
        assert!(!cap.lower(&small(1)));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_round_has_each_seed_once_from_small_to_large(seed: u64, runs in 1..=100usize) {
            let round = Vec::from_iter(recipes(seed, Some(runs), Vec::new(), true).take(runs));
            prop_assert_eq!(round[0].seed, seed);
            prop_assert!(round[1..].is_sorted_by_key(length));
            let offsets = BTreeSet::from_iter(round.iter().map(|it| it.seed.wrapping_sub(seed)));
            prop_assert_eq!(offsets, BTreeSet::from_iter(0..runs as u64));
        }
    }
}
