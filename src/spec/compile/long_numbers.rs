//! Works out the digits of a bound that does not fit in 128 bits, such as `2 * 10^{1000} - 1`.

use super::values::Compiler;
use crate::spec::expr::Op;
use crate::spec::syntax::{Term, TermKind};

const MAX_DIGITS: i128 = 10_000_000;
/// A power of another base than 10 takes quadratic time.
const MAX_EXPONENT: i128 = 10_000;

/// The lowest digit comes first, and zero has none.
type Digits = Vec<u8>;

/// Whether this is a bound that makes the values below it long numbers.
pub fn is_long(terms: Compiler, term: &Term) -> bool {
    term.is_constant() && terms.constant(term).is_err() && evaluate(terms, term).is_some()
}

/// The character codes of `term + change`, if that is a constant and is not negative.
pub fn letters(terms: Compiler, term: &Term, change: i128) -> Option<Vec<i128>> {
    let mut digits = scaled(evaluate(terms, term)?, 1, change)?;
    digits.resize(digits.len().max(1), 0);
    Some(digits.into_iter().rev().map(|digit| (b'0' + digit).into()).collect())
}

fn small(terms: Compiler, term: &Term) -> Option<i128> {
    terms.constant(term).ok().filter(|number| number.places == 0).map(|number| number.digits)
}

fn evaluate(terms: Compiler, term: &Term) -> Option<Digits> {
    if let Some(number) = small(terms, term) {
        return scaled(Vec::new(), 1, number);
    }
    let TermKind::Binary(op, sides) = &term.kind else { return None };
    match (op, small(terms, &sides.0), small(terms, &sides.1)) {
        (Op::Pow, Some(10), Some(zeros @ 0..=MAX_DIGITS)) => {
            Some([vec![0; zeros as usize], vec![1]].concat())
        }
        (Op::Pow, Some(base @ 0..=1000), Some(exponent @ 0..=MAX_EXPONENT)) => {
            let (times, rest) = (exponent / 8, base.pow(exponent as u32 % 8));
            (0..times)
                .try_fold(scaled(Vec::new(), 1, rest)?, |power, _| scaled(power, base.pow(8), 0))
        }
        (Op::Mul, Some(factor), _) => scaled(evaluate(terms, &sides.1)?, factor, 0),
        (Op::Mul, _, Some(factor)) => scaled(evaluate(terms, &sides.0)?, factor, 0),
        (Op::Add, _, Some(change)) => scaled(evaluate(terms, &sides.0)?, 1, change),
        (Op::Sub, _, Some(change)) => scaled(evaluate(terms, &sides.0)?, 1, -change),
        _ => None,
    }
}

/// `digits * factor + change`, unless that is negative.
fn scaled(mut digits: Digits, factor: i128, change: i128) -> Option<Digits> {
    let mut carry = change;
    for digit in &mut digits {
        if factor == 1 && carry == 0 {
            break;
        }
        carry = carry.checked_add(factor.checked_mul((*digit).into())?)?;
        (*digit, carry) = (carry.rem_euclid(10) as u8, carry.div_euclid(10));
    }
    while carry > 0 {
        digits.push((carry % 10) as u8);
        carry /= 10;
    }
    digits.truncate(digits.iter().rposition(|&digit| digit > 0).map_or(0, |top| top + 1));
    (carry == 0).then_some(digits)
}
