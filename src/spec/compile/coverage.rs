//! Reads the range after a constraint, such as `(1 <= i <= n)`. One that covers the whole list says
//! nothing more, and any other limits the constraint to those positions.

use super::builder::ModelBuilder;
use super::mentions::{Mention, Mentions};
use super::terms::TERMS;
use crate::spec::error::{Diagnostic, Span};
use crate::spec::expr::{Expr, Op};
use crate::spec::syntax::{BRACKETED, Constraint, ConstraintKind, Name, Term, TermKind};
use crate::spec::var_set::VarSet;

/// Where a constraint applies.
#[derive(Default)]
pub struct Coverage {
    /// The conditions, without the ranges that cover a whole list.
    pub conditions: Vec<Term>,
    /// The first value of each letter whose range does cover one.
    pub starts: Vec<(String, Expr)>,
}

/// `i <= n`, `1 < i` or `i < j`.
struct Order<'a> {
    at: usize,
    small: &'a Term,
    large: &'a Term,
    gap: i128,
}

/// `lists` are the variables whose loops a range may be about.
pub fn read(
    builder: &mut ModelBuilder,
    constraint: &Constraint,
    mentions: &Mentions,
    lists: VarSet,
) -> Result<Coverage, Diagnostic> {
    let conditions = flattened(builder, &constraint.when)?;
    let orders: Vec<_> = conditions.iter().enumerate().filter_map(as_order).collect();
    let mut coverage = Coverage::default();
    let mut covering = Vec::new();
    for (lower, upper) in orders.iter().flat_map(|a| orders.iter().map(move |b| (a, b))) {
        let (Some(letter), Some(last)) =
            (letter(builder, lower.large), letter(builder, upper.small))
        else {
            continue;
        };
        let leads_to = |order: &Order| {
            (order.small.as_name(), order.large.as_name()) == (Some(letter), Some(last))
        };
        if letter != last && !orders.iter().any(leads_to)
            || has_letter(builder, lower.small)
            || has_letter(builder, upper.large)
        {
            continue;
        }
        let first = TERMS.integer(builder, lower.small)?.with(Op::Add, lower.gap);
        let count = TERMS
            .integer(builder, upper.large)?
            .with(Op::Sub, upper.gap - 1)
            .with(Op::Sub, first.clone());
        let reach = reach(&mentions.all, letter);
        if is_whole(builder, &count.clone().with(Op::Add, reach), lists) {
            covering.extend([lower.at, upper.at]);
            coverage.starts.extend([letter, last].map(|letter| (letter.to_owned(), first.clone())));
        } else if reach > 0 && is_whole(builder, &count, lists) {
            return Err(upper.large.span.error(
                "this range goes past an end of the list; for a cycle, add a constraint on the \
                 last and the first element, as in `a_n != a_1`",
            ));
        }
    }
    let left = (0..conditions.len()).filter(|at| !covering.contains(at));
    coverage.conditions = left.map(|at| conditions[at].clone()).collect();
    if let Some(condition) = coverage.conditions.first().filter(|_| constraint.may_share_when)
        && !coverage.conditions.iter().all(|condition| as_relation(builder, condition).is_some())
    {
        return Err(condition.span.error(
            "this could also be about the constraint before the comma; join the two with `and` \
             if it is, or with `;` if it is not",
        ));
    }
    Ok(coverage)
}

/// In `1 <= a_i < a_j <= k <= n (i < j)`, the range is about only one of the comparisons.
pub fn drop_other_positions(
    builder: &ModelBuilder,
    coverage: &mut Coverage,
    constraint: &Constraint,
    term: &Term,
) -> Result<(), Diagnostic> {
    let ConstraintKind::Holds(whole) = &constraint.kind else { return Ok(()) };
    let whole = Mentions::of(builder, [whole])?;
    let own = Mentions::of(builder, coverage.conditions.iter().chain([term]))?;
    let has = |mentions: &Mentions, letter: &str| offsets(&mentions.all, letter).next().is_some();
    let is_elsewhere = |name: &Name| has(&whole, &name.text) && !has(&own, &name.text);
    let has_positions = has_letter(builder, term)
        || own.all.iter().any(|mention| !mention.subscripts.is_empty() && !mention.is_chosen);
    coverage.conditions.retain(|condition| {
        !condition.names().iter().any(is_elsewhere)
            || has_positions && as_relation(builder, condition).is_none()
    });
    Ok(())
}

fn flattened<'a>(builder: &ModelBuilder, when: &'a [Term]) -> Result<Vec<&'a Term>, Diagnostic> {
    let mut conditions = Vec::new();
    for term in when {
        let inside = term.arguments_of(BRACKETED);
        if inside.is_some() && !has_letter(builder, term) {
            return Err(term.span.error(
                "brackets after a constraint give its positions, as in `(1 <= i < n)`; put a \
                 comma before another constraint, or `if` before a condition",
            ));
        }
        let terms = inside.unwrap_or(std::slice::from_ref(term));
        conditions.extend(terms.iter().flat_map(|term| term.joined_by(Op::And)));
    }
    Ok(conditions)
}

fn as_order<'a>((at, condition): (usize, &&'a Term)) -> Option<Order<'a>> {
    let TermKind::Binary(op @ (Op::Less | Op::AtMost), sides) = &condition.kind else {
        return None;
    };
    Some(Order { at, small: &sides.0, large: &sides.1, gap: (*op == Op::Less).into() })
}

/// The parts of an `i < j` or an `i != j`.
pub fn as_relation<'a>(
    builder: &ModelBuilder,
    condition: &'a Term,
) -> Option<(&'a str, Op, &'a str)> {
    let TermKind::Binary(op @ (Op::Less | Op::AtMost | Op::Unequal), sides) = &condition.kind
    else {
        return None;
    };
    Some((letter(builder, &sides.0)?, *op, letter(builder, &sides.1)?))
}

fn letter<'a>(builder: &ModelBuilder, term: &'a Term) -> Option<&'a str> {
    term.as_name().filter(|name| builder.names.is_letter(name))
}

fn has_letter(builder: &ModelBuilder, term: &Term) -> bool {
    term.names().iter().any(|name| builder.names.is_letter(&name.text))
}

/// The offsets that the subscripts add to a letter.
pub fn offsets(mentions: &[Mention], letter: &str) -> impl Iterator<Item = i128> {
    let subscripts = mentions.iter().flat_map(|mention| &mention.subscripts);
    subscripts
        .filter(move |subscript| subscript.letter() == Some(letter))
        .filter_map(|subscript| subscript.offset())
}

/// How far apart the elements are that one value of a letter selects.
fn reach(mentions: &[Mention], letter: &str) -> i128 {
    offsets(mentions, letter).max().unwrap_or(0) - offsets(mentions, letter).min().unwrap_or(0)
}

/// Whether one of the loops around `lists` has this many elements, or there is no such loop.
fn is_whole(builder: &ModelBuilder, count: &Expr, lists: VarSet) -> bool {
    let model = &builder.model;
    let loops = lists.iter().flat_map(|var| &model.variables[var].scope);
    let sizes: Vec<_> = loops.flat_map(|&id| model.loops[id].sizes()).collect();
    // Expressions that agree on such unrelated values are the same, however they are written.
    let values: Vec<i128> = (0..VarSet::CAPACITY as i128).map(|var| 12 + 2 * var * var).collect();
    // As `len(s) == n` does, a rule may give a size another name.
    let is_tied = |size: &Expr| {
        let both = size.vars() | count.vars();
        let mut rules = model.stated_rules().map(|rule| &rule.holds);
        size.vars() != count.vars()
            && rules.any(|rule| match rule {
                Expr::Binary(Op::Equal, sides) if rule.vars() == both => {
                    let (left, right) = (sides.0.value(&values), sides.1.value(&values));
                    left.abs_diff(right) == size.value(&values).abs_diff(count.value(&values))
                }
                _ => false,
            })
    };
    sizes.is_empty()
        || sizes.iter().any(|size| size.value(&values) == count.value(&values) || is_tied(size))
}

/// Rejects dots, or the limits of a sum, that name only a part of a list.
pub fn require_whole(
    builder: &ModelBuilder,
    count: &Expr,
    lists: VarSet,
    span: Span,
) -> Result<(), Diagnostic> {
    if is_whole(builder, count, lists) {
        return Ok(());
    }
    Err(span.error(
        "this is not the whole list; for a part, write a range, as in `a_i < a_{i+1} (1 <= i < k)`, \
         or a condition, as in `count(i <= k and a_i == 0)`",
    ))
}
