//! Rejects a constraint on only a part of a list. A constraint holds for every element, so one that
//! names its positions, as `(1 <= i <= k)` and `a_1 < ... < a_k` do, must name all of them.

use super::builder::ModelBuilder;
use super::terms;
use crate::spec::error::Diagnostic;
use crate::spec::expr::{Expr, Op};
use crate::spec::syntax::{Constraint, ConstraintKind, TermKind};
use crate::spec::var_set::VarSet;

pub fn check(builder: &mut ModelBuilder, constraint: &Constraint) -> Result<(), Diagnostic> {
    let Some(positions) = &constraint.positions else { return Ok(()) };
    let count = terms::integer(builder, positions)?;
    let mut names = Vec::new();
    match &constraint.kind {
        ConstraintKind::Holds(term) => term.walk(&mut |term| {
            if let TermKind::Name(name) = &term.kind {
                names.push((name, term.span));
            }
        }),
        ConstraintKind::Letters(listed, _) | ConstraintKind::OneOf(listed, _) => {
            names.extend(listed.iter().map(|name| (&name.text, name.span)));
        }
    }
    let mut sizes: Vec<&Expr> = Vec::new();
    for (name, span) in names {
        for &id in &builder.model.variables[builder.variable(name, span)?].scope {
            sizes.extend(builder.model.loops[id].sizes());
        }
    }
    // Expressions that agree on such unrelated values are the same, however they are written.
    let values: Vec<i128> = (0..VarSet::CAPACITY as i128).map(|var| 12 + 2 * var * var).collect();
    // As `len(s) == n` does, a rule may give a size another name.
    let is_tied = |size: &Expr| {
        let both = size.vars() | count.vars();
        let mut rules = builder.model.stated_rules().map(|rule| &rule.holds);
        size.vars() != count.vars()
            && rules.any(|rule| matches!(rule, Expr::Binary(Op::Equal, _)) && rule.vars() == both)
    };
    let is_whole = |size: &&Expr| size.value(&values) == count.value(&values) || is_tied(size);
    if sizes.is_empty() || sizes.iter().any(is_whole) {
        return Ok(());
    }
    Err(positions.span.error(
        "this is not the whole list, and a constraint applies to every element; \
             for a part, give the list an index, as in `a[i in 1..=n]` with `i > k or a == 0`",
    ))
}
