//! Compiles a condition between elements whose positions follow from each other, such as
//! `a_{i-1} <= a_i` and `g_{i,j} = g_{j,i}`.
//!
//! The latest element that the condition mentions is the current one. That gives each letter its
//! value, and the other elements are then recalled from their lists.

use super::builder::ModelBuilder;
use super::conditions::{self, Condition};
use super::copies::{self, Axis};
use super::mentions::{Mention, SubscriptKind};
use super::terms::TERMS;
use super::{elements, rules};
use crate::spec::error::Diagnostic;
use crate::spec::expr::Op;
use crate::spec::model::LoopId;
use crate::spec::var_set::Var;

const TOO_MANY: &str = "these subscripts cannot be used together; check this in a `validator.*`";

/// Where the other elements of the same list are, compared with the current one.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Others {
    Earlier,
    /// The rule applies only where they happen to be earlier.
    IfEarlier,
    /// The rule applies only where they happen to be the current one.
    IfSame,
}

/// `moving` are the mentions that have a letter in a subscript.
pub fn state(
    builder: &mut ModelBuilder,
    condition: &Condition,
    mut moving: Vec<&Mention>,
) -> Result<(), Diagnostic> {
    let variables = &builder.model.variables;
    let start =
        |mention: &Mention| variables[mention.var].innermost().map(|id| builder.starts[&id]);
    let offsets =
        |mention: &Mention| Vec::from_iter(mention.subscripts.iter().map(|it| it.offset()));
    moving.sort_by_key(|mention| std::cmp::Reverse((start(mention), offsets(mention))));
    let mut rivals: Vec<_> =
        moving.iter().copied().filter(|it| start(it) == start(moving[0])).collect();
    let views = if rivals.iter().all(|rival| is_shifted(rival, moving[0])) {
        vec![(moving[0], Others::Earlier)]
    } else {
        rivals.retain(|rival| rival.subscript_texts() != moving[0].subscript_texts());
        if rivals.iter().any(|rival| rival.subscript_texts() != rivals[0].subscript_texts()) {
            return Err(condition.term.span.error(TOO_MANY));
        }
        vec![
            (moving[0], Others::IfEarlier),
            (rivals[0], Others::IfEarlier),
            (moving[0], Others::IfSame),
        ]
    };
    let context = builder.context.clone();
    for (current, others) in views {
        builder.context = context.clone();
        bind(builder, condition, &moving, current, others)?;
        let holds = conditions::compile(builder, condition)?;
        rules::state(builder, holds, condition.origin)?;
    }
    Ok(())
}

/// Whether two mentions differ only in what they add to their letters.
fn is_shifted(a: &Mention, b: &Mention) -> bool {
    a.subscripts.iter().rev().zip(b.subscripts.iter().rev()).all(|(a, b)| {
        a.text == b.text || a.letter() == b.letter() && a.offset().and(b.offset()).is_some()
    })
}

/// Makes one mention the current element, and finds the variables for the others.
fn bind(
    builder: &mut ModelBuilder,
    condition: &Condition,
    moving: &[&Mention],
    current: &Mention,
    others: Others,
) -> Result<(), Diagnostic> {
    let axes = copies::axes(builder, current)?;
    let host = axes[axes.len() - 1].list;
    for (&axis, subscript) in axes.iter().zip(&current.subscripts) {
        let here = axis.current(builder)?;
        match subscript.letter().filter(|letter| !builder.context.letters.contains_key(*letter)) {
            Some(letter) => {
                builder.context.letters.insert(letter.into(), here.clone());
                let value = match subscript.kind {
                    SubscriptKind::Moving { offset, .. } => here.with(Op::Sub, offset),
                    // A mirror is its own inverse.
                    _ => TERMS.integer(builder, &subscript.term)?,
                };
                builder.context.letters.insert(letter.into(), value);
            }
            None => {
                let guard = here.with(Op::Equal, TERMS.integer(builder, &subscript.term)?);
                builder.context.guards.push(guard);
            }
        }
    }
    for mention in moving {
        let var = element(builder, mention, (current, &axes), host, others)?;
        builder.context.elements.insert(mention.written.clone(), var);
    }
    for (&axis, subscript) in axes.iter().zip(&current.subscripts) {
        if let SubscriptKind::Moving { letter, offset } = &subscript.kind {
            let value =
                conditions::letter_value(builder, condition, letter, axis)?.with(Op::Sub, *offset);
            builder.context.letters.insert(letter.clone(), value);
        }
    }
    Ok(())
}

fn element(
    builder: &mut ModelBuilder,
    mention: &Mention,
    (current, current_axes): (&Mention, &[Axis]),
    host: LoopId,
    others: Others,
) -> Result<Var, Diagnostic> {
    let axes = copies::axes(builder, mention)?;
    let own = axes[axes.len() - 1].list;
    let mut is_current = true;
    for (axis, subscript) in axes.iter().zip(&mention.subscripts) {
        let is_beside = |other: &Axis| {
            other == axis
                || (other.list, axis.list) == (host, own)
                    && other.is_rows == axis.is_rows
                    && builder.model.loops[host].length() == builder.model.loops[own].length()
                    && other.first(builder) == axis.first(builder)
        };
        let mut known = current_axes.iter().zip(&current.subscripts);
        let is_same = known.any(|(other, its)| is_beside(other) && its.text == subscript.text);
        let is_free =
            subscript.letter().is_some_and(|it| !builder.context.letters.contains_key(it));
        let is_outer = builder.model.variables[current.var].scope.contains(&axis.list)
            && !current_axes.contains(axis);
        if is_free && !(is_outer && subscript.offset() == Some(0))
            || !is_same && !is_free && axis.list != own
        {
            return Err(mention.span.error(TOO_MANY));
        }
        is_current &= is_same || is_free;
    }
    if is_current {
        return Ok(mention.var);
    }
    let position = elements::position(builder, mention)?;
    let is_open = builder.model.variables[current.var].scope.contains(&own);
    if is_open && own != host {
        return Err(mention.span.error(TOO_MANY));
    }
    if own == host && others != Others::Earlier {
        let op = if others == Others::IfSame { Op::Equal } else { Op::Less };
        let guard = position.clone().with(op, copies::current_position(builder, host)?);
        builder.context.guards.push(guard);
        if others == Others::IfSame {
            return Ok(mention.var);
        }
    }
    let step =
        |mention: &Mention| mention.subscripts.last().and_then(|subscript| subscript.offset());
    let is_previous = own == host
        && others == Others::Earlier
        && builder.model.loops[host].rows.is_none()
        && step(mention).map(|offset| offset + 1) == step(current);
    copies::recall(builder, host, (mention.var, mention.span), position, is_previous)
}
