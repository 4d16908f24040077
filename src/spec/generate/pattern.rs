//! Where the values of one variable come from: a part of its range, and a spread over that part.

use super::position::ListPosition;
use super::rng::Rng;
use super::spread::Spread;
use crate::spec::range::{INFINITY, Range};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pattern {
    start: Start,
    width: Width,
    pub spread: Spread,
    /// The values are multiples of this, and the part of the range is measured in them.
    unit: i128,
}

/// Where the part of the range starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Start {
    /// At this value, or as near as it can while staying inside.
    At(i128),
    /// At this many 256ths of the range.
    Inside(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Width {
    Of(u128),
    /// It has this many sixteenths of the bits that the width of the range has.
    Root(u8),
}

impl Pattern {
    pub const UNIFORM: Self = Self::whole(Spread::Uniform);
    pub const LOWEST: Self = Self::window(-INFINITY, 0);
    pub const HIGHEST: Self = Self::window(INFINITY, 0);

    pub const fn whole(spread: Spread) -> Self {
        Self { spread, ..Self::window(0, u128::MAX) }
    }

    pub const fn window(start: i128, width: u128) -> Self {
        Self { start: Start::At(start), width: Width::Of(width), spread: Spread::Uniform, unit: 1 }
    }

    /// For lists of about `length` values, which stay small.
    pub fn near_zero(rng: &mut Rng, length: u64) -> Self {
        let width = small_width(rng, length);
        let (start, width) = match rng.below(6) {
            0 | 1 => (0, width),
            2 => (1, width),
            3 | 4 => (-(width as i128), 2 * width),
            _ => (-1 - width as i128, width),
        };
        Self { spread: Spread::random(rng, length), ..Self::window(start, width) }
    }

    /// For lists of about `length` values of any magnitude.
    pub fn for_elements(rng: &mut Rng, length: u64) -> Self {
        let (small, root) = (small_width(rng, length), Width::Root(2 + rng.below(13) as u8));
        let inside = Start::Inside(rng.next() as u8);
        let (start, width) = match rng.below(16) {
            0..=3 => return Self::near_zero(rng, length),
            4 | 5 => (Start::At(INFINITY), Width::Of(small - 1)),
            6 => (Start::At(-INFINITY), Width::Of(small - 1)),
            7 => (inside, rng.pick(&[Width::Of(small), root])),
            8 | 9 => (Start::At(0), root),
            _ => (Start::At(0), Width::Of(u128::MAX)),
        };
        let unit = if rng.one_in(16) { rng.pick(&[2, 10, 1000, 1 << 16, 1 << 32]) } else { 1 };
        Self { start, width, spread: Spread::random(rng, length), unit }
    }

    /// For a single value. Most are at an extreme, because many bugs need one value at its maximum
    /// while the others are 0, 1 or 2.
    pub fn for_single(rng: &mut Rng, length: u64) -> Self {
        match rng.below(16) {
            0..=2 => Self::HIGHEST,
            3 => Self::window(INFINITY, 2),
            4 => Self::window(-INFINITY, rng.pick(&[0, 2])),
            5..=7 => Self::window(0, 2),
            8 | 9 => Self::near_zero(rng, length),
            10..=12 => Self::whole(Spread::Magnitudes),
            13 => Self::whole(Spread::special(rng)),
            _ => Self::UNIFORM,
        }
    }

    /// The same for a real with this many places. Its last digits are mostly zero, so that it is not
    /// always within a rounding error of a bound.
    pub fn with_places(self, places: u32, rng: &mut Rng) -> Self {
        if places == 0 {
            return self;
        }
        let digits = rng.pick(&[0, 0, 1, 1, 2, 3, places]).min(places);
        Self { unit: 10i128.pow(places - digits), ..self }
    }

    /// A pattern with more to choose from after each miss.
    #[inline]
    pub fn loosened(self, misses: usize) -> Self {
        let width = match (misses, self.width) {
            (0, _) => return self,
            (_, Width::Of(width)) => Width::Of(width.saturating_add(1 << (2 * misses).min(127))),
            (_, Width::Root(root)) => Width::Root((usize::from(root) + 2 * misses).min(17) as u8),
        };
        Self { width, spread: Spread::Uniform, unit: 1, ..self }
    }

    /// Whether each value is a uniform draw from [`Self::part_of`] its range.
    pub fn is_uniform(self) -> bool {
        self.spread == Spread::Uniform && self.unit == 1
    }

    #[inline]
    pub fn part_of(self, range: Range) -> Range {
        let width = match self.width {
            Width::Of(width) => width,
            Width::Root(root) => {
                let bits = (range.width() | 1).ilog2() + 1;
                1u128.checked_shl(bits * u32::from(root) / 16).unwrap_or(u128::MAX)
            }
        };
        if width >= range.width() {
            return range;
        }
        let spare = range.width() - width;
        let low = match self.start {
            Start::At(start) => start.clamp(range.low, range.nth(spare)),
            Start::Inside(share) => {
                range.nth(spare.checked_mul(share.into()).map_or(spare / 2, |it| it / 256))
            }
        };
        Range::new(low, low.saturating_add_unsigned(width))
    }

    #[inline(always)]
    pub fn draw(self, range: Range, position: ListPosition, rng: &mut Rng) -> i128 {
        if self.is_uniform() {
            rng.within(self.part_of(range))
        } else {
            self.draw_spread(range, position, rng)
        }
    }

    fn draw_spread(self, range: Range, position: ListPosition, rng: &mut Rng) -> i128 {
        let unit = self.unit;
        if unit > 1 {
            let units = Range::new(-(-range.low).div_euclid(unit), range.high.div_euclid(unit));
            if units.low < units.high {
                return unit * self.spread.draw(self.part_of(units), position, rng);
            }
        }
        self.spread.draw(self.part_of(range), position, rng)
    }

    /// Draws one of `values`, which are in ascending order.
    #[inline(always)]
    pub fn pick(self, values: &[i128], position: ListPosition, rng: &mut Rng) -> i128 {
        values[self.draw(Range::positions(values), position, rng) as usize]
    }
}

fn small_width(rng: &mut Rng, length: u64) -> u128 {
    let wide = 2 + rng.up_to(4 * u128::from(length) + 8);
    let between = 2 + rng.magnitude(wide);
    rng.pick(&[1, 2, 4, between, wide, wide])
}
