//! Reads the English around formulas: the wording of a bound, and the conditions under which a
//! constraint applies, such as `for all 1 <= i < n` and `(i != j)`.

use super::lexer::{Token, TokenKind};
use super::line::{CONDITIONS, Line, WORDS};
use super::tree::{BRACKETED, TUPLE, Term};
use super::{conditions, terms};
use crate::spec::error::Diagnostic;

/// Each phrase, and the symbol that it stands for, if any. A phrase comes before its prefixes.
#[rustfmt::skip]
const WORDINGS: &[(&str, &str)] = &[
    ("it is guaranteed that", ""), ("over all test cases", ""), ("across all test cases", ""),
    ("in all test cases", ""), ("for all test cases", ""), ("over all testcases", ""),
    ("over all tests", ""), ("across all tests", ""), ("all input values are integers", ""),
    ("all values in input are integers", ""), ("all values in the input are integers", ""),
    ("the sum of the values of", "∑"), ("the total sum of", "∑"), ("the sum of", "∑"),
    ("sum of", "∑"), ("does not exceed", "<="), ("do not exceed", "<="), ("will not exceed", "<="),
    ("doesn' t exceed", "<="), ("is not greater than", "<="), ("is no more than", "<="),
    ("is at most", "<="), ("is at least", ">="), ("is less than or equal to", "<="),
    ("is greater than or equal to", ">="), ("is less than", "<"), ("is greater than", ">"),
    ("is equal to", "=="), ("is not equal to", "!="),
];

/// Replaces the phrases that stand for a symbol, or for nothing.
pub fn replace_wordings(tokens: &mut Vec<Token>) {
    for &(phrase, symbol) in WORDINGS {
        let length = phrase.split(' ').count();
        let is_phrase = |run: &[Token]| {
            run.iter()
                .zip(phrase.split(' '))
                .all(|(token, word)| token.text.eq_ignore_ascii_case(word))
        };
        while let Some(at) = tokens.windows(length).position(is_phrase) {
            let token = Token { kind: TokenKind::Symbol(symbol), ..tokens[at].clone() };
            tokens.splice(at..at + length, (!symbol.is_empty()).then_some(token));
        }
    }
}

/// Skips the `all` of `all a_i are distinct`.
pub fn skip_article(line: &mut Line) {
    while line.at_word(&["all", "each", "every", "the"])
        && line.peek(1).is_some_and(|next| {
            next.name().is_some() && !next.is_word(&WORDS)
                || next.is("(") && !line.at_word(&["the"])
        })
    {
        line.next += 1;
    }
    if line.at_word(&["pairs", "points"]) && line.peek(1).is_some_and(|next| next.is("(")) {
        line.next += 1;
    }
}

/// The conditions that stand here, before their constraint or after it.
pub fn conditions(line: &mut Line, is_before: bool) -> Result<Vec<Term>, Diagnostic> {
    let mut found = Vec::new();
    loop {
        if line.at(",") && line.at_condition(1) && !belongs_to_next_constraint(line) {
            line.next += 1;
        }
        if line.at_range() {
            let span = line.span();
            line.next += 1;
            let has_word = line.eat_word(&CONDITIONS);
            let inside = listed(line, false)?;
            found.extend(if has_word { inside } else { vec![Term::call(BRACKETED, inside, span)] });
            line.expect(")")?;
        } else if line.at_condition(0) {
            line.next += 1;
            found.extend(listed(line, is_before)?);
        } else {
            return Ok(found);
        }
    }
}

/// In `A, if B then C`, the condition belongs to what follows it.
fn belongs_to_next_constraint(line: &Line) -> bool {
    line.tokens[line.next..].iter().any(|token| token.is_word(&["then"]) || token.is(":"))
}

/// The `all i, j with 1 <= i < j <= n` after a `for`.
fn listed(line: &mut Line, is_before: bool) -> Result<Vec<Term>, Diagnostic> {
    let mut found = Vec::new();
    while line.eat_word(&["all", "each", "every", "any", "valid", "pair", "pairs"]) {}
    loop {
        let term = terms::nested(line, conditions::condition)?;
        if term.as_name().is_none() && term.arguments_of(TUPLE).is_none() {
            found.push(term);
        }
        // In `if i != j, a_i != a_j`, the constraint itself follows the comma.
        let has_element = |token: &Token| token.name().is_some_and(|name| name.contains('_'));
        if is_before
            && line.at(",")
            && !belongs_to_next_constraint(line)
            && line.tokens[line.next..].iter().any(has_element)
        {
            return Ok(found);
        }
        let is_joined = line.eat(",")
            || line.eat("where")
            || line.eat_word(&["with"])
            || line.eat_word(&["such"]) && line.eat_word(&["that"]);
        if !is_joined || line.at_word(&["then"]) {
            return Ok(found);
        }
    }
}
