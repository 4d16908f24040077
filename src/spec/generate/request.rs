//! Which input to generate, and what comes back.

use super::shape::Shape;
use crate::model::ComparedConstant;
use crate::spec::fixed_value::FixedValue;

/// Which input to build.
#[derive(Clone, Copy, Debug)]
pub struct InputRequest<'a> {
    pub seed: u64,
    pub scale: Scale,
    /// With none, the seed picks patterns for the values, but the largest input is `random`.
    pub shape: Option<&'a Shape>,
    pub fixed: &'a [FixedValue],
}

/// Which edit of an input to make.
pub struct EditRequest<'a> {
    pub seed: u64,
    pub input: &'a [u8],
    /// Another input, from which parts can be taken.
    pub other: &'a [u8],
    /// What the programs compare their values with.
    pub constants: &'a [ComparedConstant],
    pub max_values: usize,
    /// Whether values must not move far from zero.
    pub has_small_values: bool,
    pub fixed: &'a [FixedValue],
}

/// How large an input is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// Lists of up to about this length, holding values near zero.
    SmallValues(u64),
    /// Lists of up to about this length, holding any values.
    AnyValues(u64),
    /// The largest valid input, or one of about `1 / 2^halvings` its size in the same proportions.
    Largest { halvings: u32 },
    /// Like the largest input, but with up to about this many values. It is quick to make.
    Reduced { values: u64 },
    /// Up to this many tests of a multi-test input, each with its own patterns and short lists.
    Packed { tests: u32, length: u64, has_small_values: bool },
}

impl Scale {
    /// Any this many seeds in a row have the same mix of scales.
    pub const CYCLE: u64 = 100;

    pub const LARGEST: Self = Self::Largest { halvings: 0 };

    /// Whether the sizes are as large as their bounds allow.
    pub(super) fn is_largest(self) -> bool {
        matches!(self, Self::Largest { .. } | Self::Reduced { .. })
    }

    /// The length of list that random patterns should suit.
    pub fn length(self) -> u64 {
        match self {
            Self::SmallValues(length) | Self::AnyValues(length) | Self::Packed { length, .. } => {
                length
            }
            Self::Largest { .. } | Self::Reduced { .. } => 100,
        }
    }

    /// The scale that a seed stands for. Most are tiny, which a brute force needs and most bugs
    /// allow. A few are long enough to overflow a sum or fill a block.
    pub fn of_seed(seed: u64) -> Self {
        let rank = seed % Self::CYCLE * 37 % Self::CYCLE;
        let length = match rank {
            ..80 => 1 + rank / 10,
            80..94 => rank - 71,
            _ => [30, 40, 50, 70, 100, 300][rank as usize - 94],
        };
        if rank.is_multiple_of(3) { Self::AnyValues(length) } else { Self::SmallValues(length) }
    }
}

#[derive(Debug)]
pub struct GeneratedInput {
    pub text: Vec<u8>,
    /// What to fit growth against: the number of values and letters. Where every input has the
    /// same number, as when it is just `n`, it is the largest of them. Halving can reach the lower
    /// bounds, and then this stops falling.
    pub size: u128,
    /// About the size that was aimed for. It is more, where a largest input had to be smaller.
    pub intended_size: u128,
}

impl GeneratedInput {
    pub fn new(text: Vec<u8>, size: u128) -> Self {
        Self { text, size, intended_size: size }
    }

    /// For an input from elsewhere. A value and the space after it take at least two bytes.
    pub fn of_text(text: Vec<u8>) -> Self {
        let size = text.len() as u128 / 2;
        Self::new(text, size)
    }

    /// A warning, if a largest input was asked for and this one is much smaller.
    pub fn shortfall(&self) -> Option<String> {
        (self.size < self.intended_size / 2).then(|| {
            format!(
                "found no input of about {} values, which the bounds allow, so this has {}",
                self.intended_size, self.size
            )
        })
    }
}
