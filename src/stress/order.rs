//! The order of the seeds, by how much they ask of a brute force.

use crate::model::InputRecipe;
use crate::spec::Scale;

/// Rounds of seeds, each from small to large, with no end. `first` comes first, so that a seed which
/// failed fails again at once.
pub fn seeds(first: u64, per_round: u64) -> impl Iterator<Item = InputRecipe> {
    (0..).flat_map(move |round: u64| {
        let steps = 0..per_round;
        let mut seeds =
            Vec::from_iter(steps.map(|step| first.wrapping_add(round * per_round + step)));
        seeds.sort_by_key(|&seed| (seed != first, Extent::of_seed(seed).length));
        seeds.into_iter().map(InputRecipe::of_seed)
    })
}

/// What decides whether a brute force can finish an input.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    /// About how long its lists are.
    pub length: u64,
    pub has_small_values: bool,
}

impl Extent {
    pub fn of_seed(seed: u64) -> Self {
        let scale = Scale::of_seed(seed);
        Self { length: scale.length(), has_small_values: matches!(scale, Scale::SmallValues(_)) }
    }

    pub fn scale(self) -> Scale {
        match self.has_small_values {
            true => Scale::SmallValues(self.length),
            false => Scale::AnyValues(self.length),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_round_has_each_seed_once_from_small_to_large(seed: u64, runs in 1..=100u64) {
            let round = Vec::from_iter(seeds(seed, runs).take(runs as usize));
            prop_assert_eq!(round[0].seed, seed);
            prop_assert!(round[1..].is_sorted_by_key(|it| Extent::of_seed(it.seed).length));
            let offsets = BTreeSet::from_iter(round.iter().map(|it| it.seed.wrapping_sub(seed)));
            prop_assert_eq!(offsets, BTreeSet::from_iter(0..runs));
        }
    }
}
