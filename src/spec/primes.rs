//! Whether a number is prime.

/// No composite number below 2^32, or else below 2^64, passes the Miller-Rabin test for all of
/// these bases.
const NARROW_BASES: [u64; 3] = [2, 7, 61];
const WIDE_BASES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];

pub fn is_prime(number: u64) -> bool {
    if let Some(&factor) = WIDE_BASES.iter().find(|&&factor| number.is_multiple_of(factor)) {
        return number == factor;
    }
    match number {
        ..1681 => number > 1,
        1681..0x1_0000_0000 => passes(number, &NARROW_BASES, |a, b| a * b % number),
        _ => passes(number, &WIDE_BASES, |a, b| {
            (u128::from(a) * u128::from(b) % u128::from(number)) as u64
        }),
    }
}

/// The Miller-Rabin test. `times` multiplies modulo `number`.
fn passes(number: u64, bases: &[u64], times: impl Fn(u64, u64) -> u64) -> bool {
    let twos = (number - 1).trailing_zeros();
    let odd = (number - 1) >> twos;
    bases.iter().all(|&base| {
        let power = (0..=odd.ilog2()).rev().fold(1, |power, bit| {
            let squared = times(power, power);
            if odd >> bit & 1 == 1 { times(squared, base) } else { squared }
        });
        let squares = std::iter::successors(Some(power), |&power| Some(times(power, power)));
        power == 1 || squares.take(twos as usize).any(|square| square == number - 1)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_trial_division() {
        for number in (0..20_000).chain((1 << 32) - 300..(1 << 32) + 300u64) {
            let has_factor = (2..=number.isqrt()).any(|factor| number.is_multiple_of(factor));
            assert_eq!(is_prime(number), number > 1 && !has_factor, "{number}");
        }
    }

    #[test]
    fn strong_pseudoprimes_are_not_prime() {
        assert!(![2047, 3_215_031_751, 3_825_123_056_546_413_051].into_iter().any(is_prime));
        assert!(is_prime((1 << 61) - 1) && is_prime(u64::MAX - 58));
    }
}
