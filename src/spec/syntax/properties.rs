//! Reads what follows `is` or `are`: `p is prime`, `a_i are distinct`, `n is a multiple of k`.

use super::lexer::TokenKind;
use super::line::Line;
use super::tree::{TUPLE, Term, TermKind};
use super::{conditions, terms};
use crate::spec::error::Diagnostic;
use crate::spec::expr::Op;

const PROPERTIES: &str = "after `is` or `are`, write prime, even, odd, distinct, coprime, sorted, a \
    permutation, a multiple of something, or between two bounds; or else use a formula";

/// Reads the `is prime` after some subjects, if it is there.
pub fn read(line: &mut Line, subjects: &[Term]) -> Result<Option<Term>, Diagnostic> {
    if !line.eat_word(&["is", "are"]) {
        return Ok(None);
    }
    let (mut stated, error) = (Vec::new(), line.error(PROPERTIES));
    let mut is_clear = false;
    loop {
        while line.eat_word(&["a", "an", "all", "pairwise", "either"]) {}
        if line.eat_word(&["number", "numbers", "integer", "integers"]) {
            is_clear = true;
        } else if let Some(conditions) = property(line, subjects)? {
            stated.extend(conditions);
        } else if stated.is_empty() && !is_clear {
            return Err(error);
        } else {
            let span = subjects[0].span;
            let always = Term::binary(Op::Equal, Term::integer(0, span), Term::integer(0, span));
            stated.extend(stated.is_empty().then_some(always));
            return Ok(Some(Term { kind: TermKind::All(stated), span }));
        }
    }
}

/// The conditions that one property stands for. `None` if there is none here.
fn property(line: &mut Line, subjects: &[Term]) -> Result<Option<Vec<Term>>, Diagnostic> {
    let span = subjects[0].span;
    let each = |condition: &dyn Fn(Term) -> Term| subjects.iter().cloned().map(condition).collect();
    let call = |function| each(&|subject| Term::call(function, vec![subject], span));
    let remainder = |divisor: Term, remainder| {
        each(&|subject| {
            let rest = Term::binary(Op::Rem, subject, divisor.clone());
            Term::binary(Op::Equal, rest, Term::integer(remainder, span))
        })
    };
    let within = |(low, high): (Term, Term)| each(&|subject| between(&low, subject, &high));
    let stated: Vec<Term> = if is_value(line) {
        let mut values = vec![terms::sum(line)?];
        while eat_before_value(line, ",") || eat_before_value(line, "or") {
            values.push(terms::sum(line)?);
        }
        each(&|subject| conditions::one_of(&subject, values.clone()))
    } else if line.eat_word(&["prime", "primes"]) {
        call("prime")
    } else if line.eat_word(&["sorted"]) {
        call("sorted")
    } else if line.eat_word(&["even"]) {
        remainder(Term::integer(2, span), 0)
    } else if line.eat_word(&["odd"]) {
        remainder(Term::integer(2, span), 1)
    } else if line.eat_word(&["divisible", "multiple", "multiples"]) && line.eat_word(&["by", "of"])
    {
        remainder(terms::sum(line)?, 0)
    } else if line.eat_word(&["between"]) {
        let low = terms::sum(line)?;
        line.expect("and")?;
        let bounds = within((low, terms::sum(line)?));
        skip_inclusive(line);
        bounds
    } else if line.eat_word(&["distinct", "different", "unique"]) {
        match subjects {
            [only] => {
                let parts = only.arguments_of(TUPLE).unwrap_or(subjects);
                vec![Term::call("distinct", parts.to_vec(), span)]
            }
            _ => all_different(subjects)?,
        }
    } else if let [a, b] = subjects
        && line.eat_word(&["coprime"])
    {
        let divisor = Term::call("gcd", vec![a.clone(), b.clone()], span);
        vec![Term::binary(Op::Equal, divisor, Term::integer(1, span))]
    } else if line.eat_word(&["permutation", "permutations"]) {
        match line.eat_word(&["of"]).then(|| counted(line)).transpose()? {
            None => call("permutation"),
            Some(bounds) => {
                [call(if bounds.0.is_one() { "permutation" } else { "distinct" }), within(bounds)]
                    .concat()
            }
        }
    } else {
        return Ok(None);
    };
    Ok(Some(stated))
}

pub fn between(low: &Term, value: Term, high: &Term) -> Term {
    let span = value.span;
    let bounds = [(low.clone(), value.clone()), (value, high.clone())];
    Term { kind: TermKind::All(bounds.map(|(a, b)| Term::binary(Op::AtMost, a, b)).into()), span }
}

fn is_value(line: &Line) -> bool {
    line.at("-")
        || line
            .peek(0)
            .is_some_and(|it| matches!(it.kind, TokenKind::Number(_) | TokenKind::Quoted(_)))
}

/// Takes the sign in `1, 2 or 3`, unless the value after it starts another comparison.
fn eat_before_value(line: &mut Line, sign: &str) -> bool {
    let start = line.next;
    if line.eat(sign) {
        line.eat("or");
        let value = line.next;
        if is_value(line)
            && terms::sum(line).is_ok()
            && !line.peek(0).is_some_and(|it| it.is_comparison())
        {
            line.next = value;
            return true;
        }
    }
    line.next = start;
    false
}

fn skip_inclusive(line: &mut Line) {
    if let Some(at) = (0..2).find(|&at| line.peek(at).is_some_and(|it| it.is_word(&["inclusive"])))
    {
        let is_bracketed = line.at("(");
        line.next += at + 1;
        _ = is_bracketed && line.eat(")");
    }
}

/// The bounds of `(1, 2, ..., n)`, `1..n` or `the integers from 1 to n`.
fn counted(line: &mut Line) -> Result<(Term, Term), Diagnostic> {
    while line.eat_word(&["the", "integers", "numbers", "from"]) {}
    let close = [("(", ")"), ("{", "}")].into_iter().find(|(open, _)| line.eat(open));
    let low = terms::sum(line)?;
    if !(line.eat("..=") || line.eat("..") || line.eat_word(&["to", "through"])) {
        return Err(line.error("expected the numbers of the permutation, as in `1, 2, ..., n`"));
    }
    let high = terms::sum(line)?;
    close.map_or(Ok(()), |(_, close)| line.expect(close))?;
    Ok((low, high))
}

/// `a, b, c are distinct`.
fn all_different(subjects: &[Term]) -> Result<Vec<Term>, Diagnostic> {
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
    Ok(pairs.map(differ).collect())
}
