//! Reads the English around formulas: `p is prime`, `all a_i are distinct`, and the conditions
//! under which a constraint applies, such as `for all 1 <= i < n` and `(i != j)`.

use super::lexer::TokenKind;
use super::line::Line;
use super::terms;
use super::tree::{BRACKETED, TUPLE, Term, TermKind};
use crate::spec::error::Diagnostic;
use crate::spec::expr::Op;

/// After a value, these words are not names.
pub const WORDS: [&str; 9] = ["for", "if", "when", "whenever", "with", "then", "is", "are", "mod"];
const CONDITIONS: [&str; 4] = ["for", "if", "when", "whenever"];
const PROPERTIES: &str = "after `is` or `are`, write prime, even, odd, distinct, sorted or a \
    permutation, or else use a formula; start a comment with `#`";

/// Whether the line only says, as AtCoder's statements do, that the values are integers.
pub fn is_about_integers(line: &Line) -> bool {
    let words = ["all", "the", "input", "inputs", "values", "numbers", "given", "are", "integers"];
    line.tokens.last().is_some_and(|last| last.is_word(&["integers"]))
        && line.tokens.iter().all(|token| token.is_word(&words) || token.is("in"))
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
}

/// Reads the `is prime` after some subjects, if it is there.
pub fn property(line: &mut Line, subjects: &[Term]) -> Result<Option<Term>, Diagnostic> {
    if !line.eat_word(&["is", "are"]) {
        return Ok(None);
    }
    while line.eat_word(&["a", "an", "all", "pairwise"]) {}
    let mut stated = vec![adjective(line, subjects)?];
    while line.at_word(&["prime", "primes", "even", "odd"]) {
        stated.push(adjective(line, subjects)?);
    }
    line.eat_word(&["number", "numbers", "integer", "integers"]);
    Ok(Some(Term { kind: TermKind::All(stated), span: subjects[0].span }))
}

fn adjective(line: &mut Line, subjects: &[Term]) -> Result<Term, Diagnostic> {
    let (error, span) = (line.error(PROPERTIES), subjects[0].span);
    let Some(word) = line.name() else { return Err(error) };
    let word = word.text.to_lowercase();
    let is_distinct = matches!(&*word, "distinct" | "different" | "unique");
    if is_distinct && subjects.len() > 1 {
        return all_different(subjects);
    }
    let mut stated = Vec::new();
    for subject in subjects {
        let call = |function| Term::call(function, vec![subject.clone()], span);
        let parity = |remainder| {
            let half = Term::binary(Op::Rem, subject.clone(), Term::integer(2, span));
            Term::binary(Op::Equal, half, Term::integer(remainder, span))
        };
        stated.push(match (&*word, subject.arguments_of(TUPLE)) {
            (_, Some(parts)) if is_distinct => Term::call("distinct", parts.to_vec(), span),
            _ if is_distinct => call("distinct"),
            ("prime" | "primes", _) => call("prime"),
            ("sorted" | "permutation", _) => call(&word),
            ("even", _) => parity(0),
            ("odd", _) => parity(1),
            _ => return Err(error),
        });
    }
    Ok(Term { kind: TermKind::All(stated), span })
}

/// `a, b, c are distinct`.
fn all_different(subjects: &[Term]) -> Result<Term, Diagnostic> {
    let span = subjects[0].span;
    let is_element = |name: &str| name.ends_with("_i") || name.ends_with("_j");
    if subjects.len() > 20 || subjects.iter().filter_map(Term::as_name).any(is_element) {
        return Err(span.error(
            "this has several meanings; write `distinct(x, y)` for pairs, `distinct(x); \
             distinct(y)` for each list, or `x != y`",
        ));
    }
    let pairs = (0..subjects.len()).flat_map(|later| (0..later).map(move |at| (at, later)));
    let differ = |(at, later): (usize, usize)| {
        Term::binary(Op::Unequal, subjects[at].clone(), subjects[later].clone())
    };
    Ok(Term { kind: TermKind::All(pairs.map(differ).collect()), span })
}

/// Whether a `for` or an `if` is next, and is not a name of the layout.
pub fn at_condition(line: &Line, ahead: usize) -> bool {
    let starts_term = line.peek(ahead + 1).is_some_and(|next| {
        !matches!(next.kind, TokenKind::Symbol(_)) || next.is("(") || next.is("|")
    });
    line.peek(ahead).is_some_and(|token| token.is("∀") || token.is_word(&CONDITIONS) && starts_term)
}

/// The conditions that stand here, before or after a constraint.
pub fn conditions(line: &mut Line) -> Result<Vec<Term>, Diagnostic> {
    let mut found = Vec::new();
    loop {
        if line.at(",") && at_condition(line, 1) && !is_next_constraints(line) {
            line.next += 1;
        }
        if line.at_range() {
            let span = line.span();
            line.next += 1;
            let has_word = line.eat_word(&CONDITIONS);
            let inside = listed(line)?;
            found.extend(if has_word { inside } else { vec![Term::call(BRACKETED, inside, span)] });
            line.expect(")")?;
        } else if at_condition(line, 0) {
            line.next += 1;
            found.extend(listed(line)?);
        } else {
            return Ok(found);
        }
    }
}

/// In `A, if B then C`, the condition belongs to what follows it.
fn is_next_constraints(line: &Line) -> bool {
    line.tokens[line.next..].iter().any(|token| token.is_word(&["then"]) || token.is(":"))
}

/// The `all i, j with 1 <= i < j <= n` after a `for`.
fn listed(line: &mut Line) -> Result<Vec<Term>, Diagnostic> {
    let mut found = Vec::new();
    while line.eat_word(&["all", "each", "every", "any", "pair", "pairs"]) {}
    loop {
        let term = terms::nested(line, terms::condition)?;
        if term.as_name().is_none() && term.arguments_of(TUPLE).is_none() {
            found.push(term);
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
