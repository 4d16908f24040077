//! Builds the terms that a notation stands for, such as the comparisons behind `x in {1, 2}`.

use super::tree::{FRACTION, NOT, TUPLE, Term, TermKind};
use crate::spec::error::{Diagnostic, Span};
use crate::spec::expr::Op;

pub fn negated(condition: Term) -> Term {
    let span = condition.span;
    Term::call(NOT, vec![condition], span)
}

fn joined(op: Op, terms: impl Iterator<Item = Term>, span: Span) -> Term {
    terms.reduce(|all, next| Term::binary(op, all, next)).unwrap_or(Term::integer(0, span))
}

/// Tuples are compared part by part, and a fraction is compared without rounding.
pub fn compared(op: Op, left: &Term, right: &Term) -> Result<Term, Diagnostic> {
    if let (Some(lefts), Some(rights)) = (left.arguments_of(TUPLE), right.arguments_of(TUPLE)) {
        if lefts.len() != rights.len() {
            return Err(left.span.error("these tuples have different lengths"));
        }
        if matches!(op, Op::Less | Op::AtMost) {
            return Ok(in_dictionary_order(op, lefts, rights));
        }
        let parts = lefts.iter().zip(rights).map(|(a, b)| Term::binary(op, a.clone(), b.clone()));
        return Ok(joined(if op == Op::Equal { Op::And } else { Op::Or }, parts, left.span));
    }
    let times = |term: &Term, factor: &Term| Term::binary(Op::Mul, term.clone(), factor.clone());
    let is_number = |term: &Term| matches!(term.kind, TermKind::Number(_));
    Ok(match (left.arguments_of(FRACTION), right.arguments_of(FRACTION)) {
        (Some([a, b]), Some([c, d])) if is_number(b) && is_number(d) => {
            Term::binary(op, times(a, d), times(c, b))
        }
        (Some([a, b]), _) if is_number(b) => Term::binary(op, a.clone(), times(right, b)),
        (_, Some([c, d])) if is_number(d) => Term::binary(op, times(left, d), c.clone()),
        _ => Term::binary(op, left.clone(), right.clone()),
    })
}

/// The first part that differs decides.
fn in_dictionary_order(op: Op, lefts: &[Term], rights: &[Term]) -> Term {
    let first = |op| Term::binary(op, lefts[0].clone(), rights[0].clone());
    if lefts.len() == 1 {
        return first(op);
    }
    let rest = in_dictionary_order(op, &lefts[1..], &rights[1..]);
    Term::binary(Op::And, first(Op::AtMost), Term::binary(Op::Or, first(Op::Less), rest))
}

pub fn one_of(subject: &Term, members: &[Term]) -> Result<Term, Diagnostic> {
    let equal = members.iter().map(|member| compared(Op::Equal, subject, member));
    Ok(joined(Op::Or, equal.collect::<Result<Vec<_>, _>>()?.into_iter(), subject.span))
}

pub fn between(low: &Term, value: &Term, (op, high): (Op, &Term)) -> Term {
    let bounds = vec![
        Term::binary(Op::AtMost, low.clone(), value.clone()),
        Term::binary(op, value.clone(), high.clone()),
    ];
    Term { kind: TermKind::All(bounds), span: value.span }
}

/// The condition that each element of a list has `op` to the next, or the next to it.
pub fn ordered(list: &Term, op: Op, is_reversed: bool) -> Result<Term, Diagnostic> {
    if !is_reversed {
        let structure = if op == Op::Less { "increasing" } else { "sorted" };
        return Ok(Term::call(structure, vec![list.clone()], list.span));
    }
    let name = list_name(list)?;
    let element = |subscript| Term::name(format!("{name}_{subscript}"), list.span);
    Ok(Term::binary(op, element("i+1"), element("i")))
}

pub fn list_name(list: &Term) -> Result<&str, Diagnostic> {
    let name = list.as_name().ok_or_else(|| list.span.error("expected the name of a list"))?;
    Ok(name.strip_suffix("_i").unwrap_or(name))
}
