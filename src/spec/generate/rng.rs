//! Random numbers that depend on the seed alone: SplitMix64, with integer arithmetic throughout.
//!
//! Users keep seeds, so the sequence must never change. A crate would not promise that.

use crate::spec::range::Range;

pub struct Rng(u64);

impl Rng {
    pub fn new(seed: u64) -> Self {
        // Neighbouring seeds must not give the same sequence a step apart.
        Self(Self(seed).next())
    }

    #[inline]
    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// From 0 to `most`, both included.
    #[inline]
    pub fn up_to(&mut self, most: u128) -> u128 {
        if most < 1 << 48 {
            return (u128::from(self.next()) * (most + 1)) >> 64;
        }
        loop {
            let wide = u128::from(self.next()) << 64 | u128::from(self.next());
            if wide >> most.leading_zeros() <= most {
                return wide >> most.leading_zeros();
            }
        }
    }

    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        self.up_to(bound.saturating_sub(1) as u128) as usize
    }

    #[inline]
    pub fn within(&mut self, range: Range) -> i128 {
        range.nth(self.up_to(range.width()))
    }

    /// From 0 to `most`, with each number of bits about as likely as another.
    pub fn magnitude(&mut self, most: u128) -> u128 {
        let shift = self.below(most.checked_ilog2().unwrap_or(0) as usize + 1);
        self.up_to(most >> shift)
    }

    /// Some neighbouring positions in a list, usually few. It is empty only if the list is.
    pub fn part(&mut self, length: usize) -> std::ops::Range<usize> {
        let count = (1 + self.magnitude(length as u128) as usize).min(length);
        let count = self.pick(&[count.min(1), count]);
        let start = self.below(length - count + 1);
        start..start + count
    }

    pub fn one_in(&mut self, chances: usize) -> bool {
        self.below(chances) == 0
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
