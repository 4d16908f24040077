//! Numbers that programs often treat wrongly or slowly, such as primes and powers of two.

use crate::spec::primes::is_prime;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Special {
    Prime,
    /// A product of small primes, which has very many divisors.
    Composite,
    PowerOfTwo,
    PowerOfTen,
    Square,
    Fibonacci,
}

impl Special {
    pub const ALL: [Self; 6] = [
        Self::Prime,
        Self::Composite,
        Self::PowerOfTwo,
        Self::PowerOfTen,
        Self::Square,
        Self::Fibonacci,
    ];

    /// Whether the numbers next to one are special too.
    pub fn has_neighbours(self) -> bool {
        matches!(self, Self::PowerOfTwo | Self::PowerOfTen | Self::Square)
    }

    /// A large number of this kind that is at most `limit`, or else `limit`.
    pub fn at_most(self, limit: u128) -> u128 {
        let (Ok(narrow), 2..) = (u64::try_from(limit), limit) else { return limit };
        match self {
            Self::Prime => (2..=narrow).rev().find(|&it| is_prime(it)).map_or(limit, u128::from),
            Self::Composite => many_divisors(limit),
            Self::PowerOfTwo => 1 << limit.ilog2(),
            Self::PowerOfTen => 10u128.pow(limit.ilog10()),
            Self::Square => limit.isqrt().pow(2),
            Self::Fibonacci => {
                let pairs = std::iter::successors(Some((1, 2)), |&(a, b)| Some((b, a + b)));
                pairs.map(|(a, _)| a).take_while(|&a| a <= limit).last().unwrap_or(limit)
            }
        }
    }
}

/// The factors are in the order of how many divisors each adds for its size. The last factor is
/// whatever still fits.
fn many_divisors(limit: u128) -> u128 {
    const FACTORS: [u128; 22] =
        [2, 3, 2, 5, 2, 3, 7, 2, 11, 13, 2, 3, 5, 17, 19, 2, 23, 7, 29, 3, 31, 37];
    let products = FACTORS.iter().scan(1, |product, factor| {
        *product *= factor;
        Some(*product)
    });
    let product = products.take_while(|&product| product <= limit).last().unwrap_or(1);
    limit / product * product
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_stays_below_its_limit() {
        let below = |limit| Special::ALL.map(|special| special.at_most(limit));
        assert_eq!(below(1_000_000), [999_983, 720_720, 524_288, 1_000_000, 1_000_000, 832_040]);
        assert_eq!(below(1), [1; 6]);
        assert_eq!(below(u128::MAX), [u128::MAX; 6]);
    }
}
