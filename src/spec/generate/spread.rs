//! How the values of one variable are spread over a range. Uniform values find few bugs.

use super::collisions::HashTable;
use super::position::ListPosition;
use super::rng::Rng;
use super::special::Special;
use crate::spec::range::Range;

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
    /// Ascending to the middle of the list, and then descending.
    Peak,
    /// The lowest, the highest, the second lowest, and so on.
    Zigzag,
    /// Each value is the position that is `ahead` of its own, so the positions form a path. Past
    /// the end it goes back to this many sixteenths of the list, which closes a cycle.
    Chain {
        ahead: i8,
        back_to: u8,
    },
    Alternating,
    /// Two values in the Thue-Morse order, which defeats polynomial hashes modulo 2^64.
    ThueMorse,
    /// At one bound, but for one value in so many.
    Mostly {
        is_high: bool,
        except: usize,
    },
    Magnitudes,
    Middle,
    /// The top hundredth.
    NearTop,
    /// Such numbers, from the top of the range or of any magnitude.
    Special {
        kind: Special,
        is_near_top: bool,
    },
    Colliding(HashTable),
}

impl Spread {
    pub const MOSTLY_LOW: Self = Self::Mostly { is_high: false, except: 5 };
    pub const MOSTLY_HIGH: Self = Self::Mostly { is_high: true, except: 5 };

    /// For lists of about `length` values.
    pub fn random(rng: &mut Rng, length: u64) -> Self {
        let salt = rng.next();
        match rng.below(28) {
            0..=2 => Self::Edges,
            3..=5 => Self::Few { count: 1 + rng.magnitude(length.into()).min(9) as usize, salt },
            6 => Self::Runs { length: 2 + rng.below(length as usize / 3), salt },
            7 => Self::Ascending,
            8 => Self::Descending,
            9 => rng.pick(&[Self::Alternating, Self::Peak, Self::Zigzag, Self::ThueMorse]),
            10 => {
                Self::Chain { ahead: rng.pick(&[-1, 0, 0, 1, 1]), back_to: rng.pick(&[0, 8, 15]) }
            }
            11..=14 => {
                let except = 3 + rng.magnitude(length.into()) as usize;
                Self::Mostly { is_high: rng.one_in(2), except }
            }
            15 | 16 => Self::Magnitudes,
            17 => Self::special(rng),
            _ => Self::Uniform,
        }
    }

    pub fn special(rng: &mut Rng) -> Self {
        Self::Special { kind: rng.pick(&Special::ALL), is_near_top: rng.one_in(2) }
    }

    /// Whether its point is lost if the values are moved apart to make them differ.
    pub fn is_exact(self) -> bool {
        matches!(self, Self::Colliding(_) | Self::Chain { .. } | Self::Peak | Self::Zigzag)
    }

    pub fn draw(self, range: Range, position: ListPosition, rng: &mut Rng) -> i128 {
        let (ListPosition { at, length }, width) = (position, range.width());
        let fixed =
            |salt: u64, number: usize| Rng::new(salt.wrapping_add(number as u64)).within(range);
        let mut rank = |at: usize| range.nth(step(width, at, length, rng));
        match self {
            Self::Few { count, salt } => fixed(salt, rng.below(count)),
            Self::Runs { length, salt } => fixed(salt, at / length),
            Self::Ascending => rank(at),
            Self::Descending => rank(length - 1 - at),
            Self::Peak => rank((2 * at).min(2 * (length - at) - 1)),
            Self::Zigzag => rank(if at % 2 == 0 { at / 2 } else { length - 1 - at / 2 }),
            Self::Chain { ahead, back_to } => {
                let next = at.saturating_add_signed(ahead.into());
                let next = if next < length { next } else { length * usize::from(back_to) / 16 };
                range.nearest(range.nearest(0).saturating_add(next as i128))
            }
            Self::Alternating => range.nth(width * (at % 2) as u128),
            Self::ThueMorse => range.nth(width * u128::from(at.count_ones() % 2)),
            Self::Edges => {
                let anchor = rng.pick(&[range.low, range.low, range.high, range.high, 0]);
                range.nearest(anchor.saturating_add(rng.pick(&[-1, 0, 0, 1])))
            }
            Self::Mostly { except, .. } if rng.one_in(except) => rng.within(range),
            Self::Mostly { is_high: false, .. } => range.low,
            Self::Mostly { is_high: true, .. } => range.high,
            Self::Magnitudes => any_magnitude(range, rng),
            Self::Middle => range.nth(width / 2),
            Self::NearTop => range.nth(width - rng.up_to(width / 100)),
            Self::Special { kind, is_near_top } => {
                let near = match (is_near_top, length) {
                    (true, 1) => range.high,
                    (true, _) => Self::NearTop.draw(range, position, rng),
                    (false, _) => any_magnitude(range, rng),
                };
                let special = kind.at_most(near.unsigned_abs()) as i128 * near.signum();
                let beside = if kind.has_neighbours() { rng.pick(&[-1, 0, 1]) } else { 0 };
                range.nearest(special.saturating_add(beside))
            }
            Self::Colliding(table) => range.nearest(table.key(range, position)),
            Self::Uniform => rng.within(range),
        }
    }
}

/// Each number of digits is about as likely as another.
fn any_magnitude(range: Range, rng: &mut Rng) -> i128 {
    let zero = range.nearest(0);
    if zero == range.high || zero > range.low && rng.one_in(2) {
        zero.saturating_sub_unsigned(rng.magnitude(zero.abs_diff(range.low)))
    } else {
        zero.saturating_add_unsigned(rng.magnitude(zero.abs_diff(range.high)))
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
