//! What the text of the programs tells a search, in any language: their numbers and their words.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use crate::model::ComparedConstant;

#[derive(Default)]
pub struct SourceText {
    pub constants: Arc<[ComparedConstant]>,
    words: HashSet<Vec<u8>>,
}

impl SourceText {
    pub fn new(text: &str) -> Self {
        let constants = BTreeSet::from_iter(constants(text).into_iter().filter(|&it| it > 2));
        let compared = |constant| ComparedConstant { constant, closest: constant };
        let words = text.split(|letter: char| !letter.is_ascii_alphabetic());
        Self {
            constants: constants.into_iter().map(compared).collect(),
            words: words.map(|word| word.as_bytes().to_vec()).collect(),
        }
    }

    /// Whether a word of an output is a fixed one, such as `IMPOSSIBLE`, and not computed.
    pub fn has_word(&self, word: &[u8]) -> bool {
        self.words.contains(word)
    }
}

/// The numbers, and the codes of the single characters in quotes.
fn constants(text: &str) -> Vec<i64> {
    let letters = text.as_bytes().windows(3).filter_map(|three| match *three {
        [open @ (b'\'' | b'"'), letter, close] if open == close => Some(letter.into()),
        _ => None,
    });
    let (mut found, mut rest) = (Vec::from_iter(letters), text);
    while let Some(start) = rest.find(|letter: char| letter.is_ascii_alphanumeric()) {
        rest = &rest[start..];
        found.extend(expression(&mut rest));
        rest =
            rest.trim_start_matches(|letter: char| letter.is_ascii_alphanumeric() || letter == '_');
    }
    found
}

/// Takes a number, which may be a power or a shift and have another added, as in `10**9 + 7`.
fn expression(text: &mut &str) -> Option<i64> {
    let first = number_after("", text)?;
    let power = |base: i64, exponent: i64| base.checked_pow(exponent.try_into().ok()?);
    let value = if let Some(exponent) = number_after("e", text) {
        first.checked_mul(power(10, exponent)?)?
    } else if let Some(exponent) = number_after("**", text) {
        power(first, exponent)?
    } else if let Some(shift) = number_after("<<", text) {
        first.checked_mul(power(2, shift)?)?
    } else {
        first
    };
    value.checked_add(number_after("+", text).unwrap_or(0))
}

/// Takes nothing, unless the text starts with this operator and a number.
fn number_after(operator: &str, text: &mut &str) -> Option<i64> {
    let start = text.trim_start_matches(' ').strip_prefix(operator)?.trim_start_matches(' ');
    let rest = start.trim_start_matches(|letter: char| matches!(letter, '0'..='9' | '_' | '\''));
    let number = start[..start.len() - rest.len()].replace(['_', '\''], "").parse().ok()?;
    *text = rest;
    Some(number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constants_are_read_as_programs_write_them() {
        let text = "M = 10**9 + 7; x2 = 998_244_353 if c == '#' else 2e5+5; 1 << 20, 1'000LL, 9e99";
        let found = Vec::from_iter(SourceText::new(text).constants.iter().map(|it| it.constant));
        assert_eq!(found, [35, 1000, 200_005, 1 << 20, 998_244_353, 1_000_000_007]);
    }
}
