//! How the values of one variable are spread. Uniform values find few bugs.

use super::rng::Rng;
use crate::spec::range::{INFINITY, Range};

/// The position of an element in its list.
#[derive(Clone, Copy)]
pub struct ListPosition {
    pub at: usize,
    pub length: usize,
}

impl ListPosition {
    pub const ALONE: Self = Self { at: 0, length: 1 };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pattern {
    /// The part of the range in use starts here, or as near as it can while staying inside.
    pub start: i128,
    pub width: u128,
    pub spread: Spread,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spread {
    Uniform,
    /// Both bounds, zero, and their neighbours.
    Edges,
    /// Only `count` different values, which `salt` decides.
    Few {
        count: usize,
        salt: u64,
    },
    /// Runs of equal values, each this long.
    Runs {
        length: usize,
        salt: u64,
    },
    Ascending,
    Descending,
    Alternating,
    MostlyLow,
    MostlyHigh,
    Magnitudes,
    Middle,
    /// The top hundredth.
    NearTop,
}

impl Pattern {
    pub const UNIFORM: Self = Self::whole(Spread::Uniform);
    pub const LOWEST: Self = Self::window(-INFINITY, 0);
    pub const HIGHEST: Self = Self::window(INFINITY, 0);

    pub const fn whole(spread: Spread) -> Self {
        Self { start: 0, width: u128::MAX, spread }
    }

    pub const fn window(start: i128, width: u128) -> Self {
        Self { start, width, spread: Spread::Uniform }
    }

    /// A pattern for lists of about `length` values. With `near_zero`, they stay small.
    pub fn random(rng: &mut Rng, length: u64, near_zero: bool) -> Self {
        let salt = rng.next();
        let spread = match rng.below(20) {
            0 | 1 => Spread::Edges,
            2 | 3 => Spread::Few { count: 1 + rng.below(3), salt },
            4 => Spread::Runs { length: 2 + rng.below(length as usize / 3), salt },
            5 => Spread::Ascending,
            6 => Spread::Descending,
            7 => rng.pick(&[Spread::Alternating, Spread::Magnitudes]),
            8 => Spread::MostlyLow,
            9 => Spread::MostlyHigh,
            10 if !near_zero => Spread::Magnitudes,
            _ => Spread::Uniform,
        };
        let wide = 2 + rng.up_to(4 * u128::from(length) + 8);
        let width = rng.pick(&[1, 2, 4, wide, wide]);
        let (start, width) = match rng.below(if near_zero { 6 } else { 16 }) {
            0 | 1 => (0, width),
            2 => (1, width),
            3 | 4 => (-(width as i128), 2 * width),
            5 => (-1 - width as i128, width),
            6 | 7 => (INFINITY, width - 1),
            8 => (-INFINITY, width - 1),
            _ => (0, u128::MAX),
        };
        Self { start, width, spread }
    }

    /// The same pattern, with room for this many more values.
    fn widened(self, extra: u128) -> Self {
        Self { width: self.width.saturating_add(extra), ..self }
    }

    /// A pattern with more to choose from after each miss.
    #[inline]
    pub fn loosened(self, misses: usize) -> Self {
        match misses {
            0 => self,
            _ => Self { spread: Spread::Uniform, ..self.widened(1 << (2 * misses).min(127)) },
        }
    }

    #[inline]
    pub fn part_of(self, range: Range) -> Range {
        if self.width >= range.width() {
            return range;
        }
        let low = self.start.clamp(range.low, range.nth(range.width() - self.width));
        Range::new(low, low.saturating_add_unsigned(self.width))
    }

    #[inline(always)]
    pub fn draw(self, range: Range, position: ListPosition, rng: &mut Rng) -> i128 {
        let range = self.part_of(range);
        if self.spread == Spread::Uniform {
            rng.within(range)
        } else {
            self.spread.draw(range, position, rng)
        }
    }

    /// Draws one of `values`, which are in ascending order.
    #[inline(always)]
    pub fn pick(self, values: &[i128], position: ListPosition, rng: &mut Rng) -> i128 {
        values[self.draw(Range::positions(values), position, rng) as usize]
    }
}

impl Spread {
    fn draw(self, range: Range, ListPosition { at, length }: ListPosition, rng: &mut Rng) -> i128 {
        let width = range.width();
        let fixed =
            |salt: u64, number: usize| Rng::new(salt.wrapping_add(number as u64)).within(range);
        match self {
            Self::Edges => {
                let anchor = rng.pick(&[range.low, range.low, range.high, range.high, 0]);
                range.nearest(anchor.saturating_add(rng.pick(&[-1, 0, 0, 1])))
            }
            Self::Few { count, salt } => fixed(salt, rng.below(count)),
            Self::Runs { length, salt } => fixed(salt, at / length),
            Self::Ascending => range.nth(step(width, at, length, rng)),
            Self::Descending => range.nth(width - step(width, at, length, rng)),
            Self::Alternating if at % 2 == 0 => range.low,
            Self::Alternating => range.high,
            Self::MostlyLow if !rng.one_in(5) => range.low,
            Self::MostlyHigh if !rng.one_in(5) => range.high,
            Self::Magnitudes => {
                let zero = range.nearest(0);
                if zero == range.high || zero > range.low && rng.one_in(2) {
                    zero.saturating_sub_unsigned(rng.magnitude(zero.abs_diff(range.low)))
                } else {
                    zero.saturating_add_unsigned(rng.magnitude(zero.abs_diff(range.high)))
                }
            }
            Self::Middle => range.nth(width / 2),
            Self::NearTop => range.nth(width - rng.up_to(width / 100)),
            Self::Uniform | Self::MostlyLow | Self::MostlyHigh => rng.within(range),
        }
    }
}

/// An offset from 0 to `width` that never falls as `at` rises.
fn step(width: u128, at: usize, length: usize, rng: &mut Rng) -> u128 {
    let (at, length) = (at as u128, length as u128);
    match width / length {
        0 => at * (width + 1) / length,
        stride => at * stride + rng.up_to(stride - 1),
    }
}
