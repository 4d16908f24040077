//! Whether two numbers are within a tolerance, as the decimals that they are written as.
//!
//! Floats decide wherever their rounding cannot matter. The rest is decided digit by digit, in a
//! time that depends on how many digits are written and not on the exponents.

use std::cmp::{Ordering, Reverse};

use crate::model::Comparison;

pub fn is_close(expected: &[u8], actual: &[u8], comparison: Comparison) -> bool {
    if comparison.absolute_tolerance.is_none() && comparison.relative_tolerance.is_none() {
        return false;
    }
    let (Some(wanted), Some(got)) = (rounded(expected), rounded(actual)) else { return false };
    let [absolute, relative] = [comparison.absolute_tolerance, comparison.relative_tolerance]
        .map(|bound| bound.unwrap_or(0.0));
    let allowed = absolute.max(relative * wanted.abs());
    let excess = (wanted - got).abs() - allowed;
    let rounding = 4.0 * f64::EPSILON * (wanted.abs() + got.abs() + allowed)
        + f64::MIN_POSITIVE * (1.0 + relative);
    // Never true of an overflow, which makes `rounding` infinite.
    if excess.abs() > rounding {
        return excess < 0.0;
    }
    is_exactly_close(expected, actual, absolute, relative).unwrap_or(false)
}

/// The nearest float, which may be infinite. `nan` and `inf` themselves are words.
pub fn rounded(token: &[u8]) -> Option<f64> {
    let is_word = token.last().is_some_and(u8::is_ascii_alphabetic);
    str::from_utf8(token).ok().filter(|_| !is_word)?.parse().ok()
}

#[cold]
fn is_exactly_close(expected: &[u8], actual: &[u8], absolute: f64, relative: f64) -> Option<bool> {
    let (expected, actual) = (Decimal::parse(expected)?, Decimal::parse(actual)?);
    let error = expected.minus(&actual).magnitude();
    let is_within = |allowed: Decimal| error.minus(&allowed).sign().is_le();
    let share = expected.magnitude().times(Term::written(relative)?);
    Some(is_within(Decimal(vec![Term::written(absolute)?])) || is_within(share))
}

/// `factor * 10^power`.
#[derive(Clone, Copy)]
struct Term {
    factor: i128,
    power: i128,
}

impl Term {
    /// The shortest decimal that rounds to `number`, which is what a person wrote. It has at most
    /// 17 digits.
    fn written(number: f64) -> Option<Self> {
        let Decimal(digits) = Decimal::parse(format!("{number:e}").as_bytes())?;
        let factor = digits.iter().fold(0, |sum, digit| 10 * sum + digit.factor);
        Some(Self { factor, power: digits.last()?.power })
    }
}

/// The sum of its terms, which are in falling order of their powers.
struct Decimal(Vec<Term>);

impl Decimal {
    /// The terms of one power add up to less than 10^19, so all later ones cannot cancel this.
    const DECISIVE: i128 = 10i128.pow(20);

    /// One term for each digit of a token that [`rounded`] accepts.
    fn parse(token: &[u8]) -> Option<Self> {
        let text = str::from_utf8(token).ok()?;
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let sign = if mantissa.starts_with('-') { -1 } else { 1 };
        let mantissa = mantissa.trim_start_matches(['-', '+']);
        let whole_digits = mantissa.find('.').unwrap_or(mantissa.len());
        let highest = i128::from(exponent.parse::<i64>().ok()?) + whole_digits as i128 - 1;
        let digits = mantissa.chars().filter_map(|character| character.to_digit(10));
        let term = |(digit, place): (u32, i128)| Term {
            factor: sign * i128::from(digit),
            power: highest - place,
        };
        Some(Self(digits.zip(0..).map(term).collect()))
    }

    fn times(&self, by: Term) -> Self {
        let scaled =
            |term: &Term| Term { factor: term.factor * by.factor, power: term.power + by.power };
        Self(self.0.iter().map(scaled).collect())
    }

    fn minus(&self, other: &Self) -> Self {
        let mut terms = other.times(Term { factor: -1, power: 0 }).0;
        terms.extend(&self.0);
        terms.sort_by_key(|term| Reverse(term.power));
        Self(terms)
    }

    fn magnitude(&self) -> Self {
        self.times(Term { factor: if self.sign().is_lt() { -1 } else { 1 }, power: 0 })
    }

    fn sign(&self) -> Ordering {
        let mut sum = Term { factor: 0, power: 0 };
        for term in &self.0 {
            while sum.factor != 0 && sum.power > term.power {
                if sum.factor.abs() > Self::DECISIVE {
                    return sum.factor.cmp(&0);
                }
                sum = Term { factor: 10 * sum.factor, power: sum.power - 1 };
            }
            sum = Term { factor: sum.factor + term.factor, power: term.power };
        }
        sum.factor.cmp(&0)
    }
}
