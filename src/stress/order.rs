//! The order of the seeds, and how long the inputs may still be.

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

    pub fn of_any(length: u64) -> Self {
        Self { length, has_small_values: false }
    }

    pub fn scale(self) -> Scale {
        match self.has_small_values {
            true => Scale::SmallValues(self.length),
            false => Scale::AnyValues(self.length),
        }
    }
}

/// The longest inputs that the programs can still be expected to finish. Large values can be too
/// much for a brute force where long lists are not, so inputs without them have their own cap.
pub struct LengthCap {
    small_values: u64,
    any_values: u64,
}

impl LengthCap {
    pub const NONE: Self = Self { small_values: u64::MAX, any_values: u64::MAX };

    pub fn longest(&self, has_small_values: bool) -> u64 {
        if has_small_values { self.small_values } else { self.any_values }
    }

    pub fn allows(&self, extent: Extent) -> bool {
        extent.length <= self.longest(extent.has_small_values)
    }

    /// Drops to half, because inputs just under it would be almost as slow. Returns whether
    /// anything is left to try.
    pub fn lower(&mut self, too_much: Extent) -> bool {
        let shorter = too_much.length / 2;
        self.any_values = self.any_values.min(shorter);
        if too_much.has_small_values {
            self.small_values = self.small_values.min(shorter);
        }
        self.small_values > 0
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;

    #[test]
    fn large_values_that_are_too_much_leave_the_small_ones_alone() {
        let [small, any] =
            [true, false].map(|has_small_values| move |length| Extent { length, has_small_values });
        let mut cap = LengthCap::NONE;
        assert!(cap.lower(any(8)));
        assert_eq!([any(4), any(5), small(8)].map(|it| cap.allows(it)), [true, false, true]);
        assert!(cap.lower(small(4)));
        assert_eq!([small(2), small(3), any(3)].map(|it| cap.allows(it)), [true, false, false]);
        assert!(!cap.lower(small(1)));
    }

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
