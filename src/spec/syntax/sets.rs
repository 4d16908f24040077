//! Reads what follows `in` or `not in` inside a condition: `{1, 2}`, `{1, ..., n}`, `[1, n]`,
//! `1..=n`, or the name of a list.

use super::formulas::{between, negated, one_of};
use super::line::Line;
use super::terms::{arguments, nested, sum};
use super::tree::{AMONG, Term};
use crate::spec::error::Diagnostic;
use crate::spec::expr::Op;

enum Set {
    Members(Vec<Term>),
    List(Term),
    /// The least value, how a value compares with the end, and the end.
    Interval(Term, Op, Term),
}

/// One condition for each subject. `None` if there is no `in` here.
pub fn read(line: &mut Line, subjects: &[Term]) -> Result<Option<Vec<Term>>, Diagnostic> {
    let has_not = line.at_word(&["not"]) && line.peek(1).is_some_and(|next| next.is("in"));
    let is_negated = has_not || line.at("∉");
    if !(is_negated || line.at("in")) {
        return Ok(None);
    }
    line.next += 1 + usize::from(has_not);
    let set = set(line)?;
    let condition = |subject: &Term| {
        let is_inside = match &set {
            Set::Members(members) => one_of(subject, members)?,
            Set::List(list) => Term::call(AMONG, vec![subject.clone(), list.clone()], subject.span),
            Set::Interval(low, op, high) => between(low, subject, (*op, high)),
        };
        Ok(if is_negated { negated(is_inside) } else { is_inside })
    };
    subjects.iter().map(condition).collect::<Result<_, _>>().map(Some)
}

fn set(line: &mut Line) -> Result<Set, Diagnostic> {
    let error = line.error(
        "expected a set, as in `{-1, 1}`, or an interval, as in `[1, n]`; characters, as in \
         `s in [a-z]`, are a constraint of their own",
    );
    if line.eat("{") {
        let start = line.next;
        let low = nested(line, sum)?;
        if !line.eat("..=") {
            line.next = start;
            return arguments(line, "}").map(Set::Members);
        }
        let high = nested(line, sum)?;
        line.expect("}")?;
        return Ok(Set::Interval(low, Op::AtMost, high));
    }
    let is_bracketed = line.eat("[");
    let Ok(low) = nested(line, sum) else { return Err(error) };
    if line.at("..") {
        return Err(line.error("this could have its end or not; write `1..=n`, or `[0, n)`"));
    }
    if !line.eat(if is_bracketed { "," } else { "..=" }) {
        return if is_bracketed || low.as_name().is_none() {
            Err(error)
        } else {
            Ok(Set::List(low))
        };
    }
    let high = nested(line, sum)?;
    if is_bracketed && line.eat(")") {
        return Ok(Set::Interval(low, Op::Less, high));
    }
    if is_bracketed {
        line.expect("]")?;
    }
    Ok(Set::Interval(low, Op::AtMost, high))
}
