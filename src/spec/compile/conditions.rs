//! One condition of a constraint, and the values that its range gives to letters such as `i`.

use super::builder::ModelBuilder;
use super::copies::Axis;
use super::coverage::{self, Coverage};
use super::mentions::Mentions;
use super::terms::TERMS;
use crate::spec::error::{Diagnostic, Origin};
use crate::spec::expr::{Expr, Op};
use crate::spec::syntax::{Term, TermKind};

/// One comparison or alternative of a constraint.
pub struct Condition<'a> {
    pub term: &'a Term,
    pub coverage: &'a Coverage,
    pub mentions: &'a Mentions,
    pub origin: &'a Origin,
}

/// Compiles the term, and makes guards of its conditions.
pub fn compile(builder: &mut ModelBuilder, condition: &Condition) -> Result<Expr, Diagnostic> {
    for term in &condition.coverage.conditions {
        let guard = TERMS.condition(builder, term)?;
        builder.context.guards.push(guard);
    }
    TERMS.condition(builder, condition.term)
}

/// The subscript of the current element. A range that covers the list may count it from elsewhere.
pub fn letter_value(
    builder: &mut ModelBuilder,
    condition: &Condition,
    letter: &str,
    axis: Axis,
) -> Result<Expr, Diagnostic> {
    let (current, first) = (axis.current(builder)?, axis.first(builder));
    let least = coverage::offsets(&condition.mentions.all, letter).min().unwrap_or(0);
    let is_named = !builder.first_subscripts.contains_key(&axis.list);
    let start = condition.coverage.starts.iter().find(|(own, _)| own == letter && !is_named);
    if start.is_none() && first == Expr::Const(1) && !is_named {
        reject_range_from_zero(condition, letter, least)?;
    }
    Ok(match start {
        Some((_, start)) => {
            current.with(Op::Add, start.clone().with(Op::Add, least).with(Op::Sub, first))
        }
        None => current,
    })
}

/// A part of a list that is counted from 0 would silently be another part.
fn reject_range_from_zero(
    condition: &Condition,
    letter: &str,
    least: i128,
) -> Result<(), Diagnostic> {
    for term in &condition.coverage.conditions {
        if let TermKind::Binary(Op::AtMost, sides) = &term.kind
            && sides.1.as_name() == Some(letter)
            && TERMS.constant(&sides.0).is_ok_and(|low| low.digits.saturating_add(least) < 1)
        {
            return Err(term.span.error(
                "this list starts at 1; to start at 0, write `a_0 ... a_{n-1}` or `repeat i in \
                 0..n:` in the layout",
            ));
        }
    }
    Ok(())
}
