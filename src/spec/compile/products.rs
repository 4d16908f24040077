//! Reads `nm` as `n * m`, where the layout has no such name.

use super::names::Names;
use crate::spec::expr::Op;
use crate::spec::syntax::{Constraint, ConstraintKind, Term, TermKind};

pub fn spell_out(names: &Names, constraints: &mut [Constraint]) {
    for constraint in constraints {
        let ConstraintKind::Holds(term) = &mut constraint.kind else { continue };
        // In `nm^2` and `k/nm`, it is not clear what the sign applies to.
        let mut unclear = Vec::new();
        term.walk(&mut |term| match &term.kind {
            TermKind::Binary(Op::Pow, sides) => unclear.push(sides.0.span),
            TermKind::Binary(Op::Div | Op::Rem, sides) => unclear.push(sides.1.span),
            _ => {}
        });
        term.edit(&mut |term| {
            if !unclear.contains(&term.span)
                && let Some(product) = product(names, term)
            {
                *term = product;
            }
        });
    }
}

fn product(names: &Names, term: &Term) -> Option<Term> {
    let written = term.as_name().filter(|name| names.resolve(name, term.span).is_err())?;
    let letters: Vec<_> = written.chars().map(String::from).collect();
    let is_factor =
        |at: usize| names.is_known(&letters[at]) && !letters[..at].contains(&letters[at]);
    if letters.len() > 3 || !(0..letters.len()).all(is_factor) {
        return None;
    }
    let factors = letters.into_iter().map(|letter| Term::name(letter, term.span));
    factors.reduce(|product, factor| Term::binary(Op::Mul, product, factor))
}
