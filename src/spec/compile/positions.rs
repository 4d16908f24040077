//! Compiles a condition by the kind of its subscripts, and gives a value to the `i` of `a_i != i`.

use super::builder::ModelBuilder;
use super::conditions::{Condition, compile, letter_value};
use super::copies::{self, Axis};
use super::mentions::{self, Mention};
use super::structures::Pending;
use super::{elements, implied, neighbours, pairs, rules};
use crate::spec::error::Diagnostic;
use crate::spec::expr::Op;
use crate::spec::model::LoopId;
use crate::spec::syntax::TermKind;
use crate::spec::var_set::Var;

/// Adds the condition to the model, or returns the structure that it amounts to.
pub fn state(
    builder: &mut ModelBuilder,
    condition: &Condition,
) -> Result<Option<Pending>, Diagnostic> {
    let Condition { term, mentions, origin, .. } = *condition;
    if let TermKind::Binary(_, sides) = &term.kind
        && let Some(name) = sides.0.as_name().filter(|&name| sides.1.as_name() == Some(name))
    {
        return Err(term.span.error(format!(
            "this compares `{name}` with itself; write two elements as in `a_i != a_j` or \
             `a_i < a_{{i+1}}`"
        )));
    }
    if let Some(inner) = mentions.all.iter().find(|it| it.comparison.is_none() && !it.is_plain()) {
        return Err(inner.span.error("in here, write the whole list, as `a` or `a_i`"));
    }
    for mention in mentions.direct().filter(|mention| mention.is_chosen) {
        let var = elements::chosen(builder, mention)?;
        builder.context.elements.insert(mention.written.clone(), var);
    }
    if let Some(letters) = pairs::letters(builder, condition) {
        return pairs::state(builder, condition, letters);
    }
    match as_order(builder, condition) {
        Some((op, var, 1)) => return Ok(Some(Pending::order(op, var, origin))),
        Some((Op::Less, var, _)) if let Some(id) = builder.model.variables[var].innermost() => {
            implied::add_for_distinct(&mut builder.model, id, &[var], origin);
        }
        _ => {}
    }
    let moving: Vec<_> =
        mentions.direct().filter(|it| !it.subscripts.is_empty() && !it.is_chosen).collect();
    if moving.iter().all(|mention| mention.is_plain()) && !has_turned_subscripts(&moving) {
        bind_plain_letters(builder, condition)?;
        let holds = compile(builder, condition)?;
        return rules::state(builder, holds, origin).map(|()| None);
    }
    neighbours::state(builder, condition, moving).map(|()| None)
}

/// If the condition orders a whole list, as `a_i < a_{i+1}` does: its operator, the list, and the
/// step from the smaller element to the larger.
fn as_order(builder: &ModelBuilder, condition: &Condition) -> Option<(Op, Var, i128)> {
    let TermKind::Binary(op @ (Op::Less | Op::AtMost), sides) = &condition.term.kind else {
        return None;
    };
    let [small, large] = &condition.mentions.all[..] else { return None };
    let ([before], [after]) = (&small.subscripts[..], &large.subscripts[..]) else { return None };
    let step = after.offset()? - before.offset()?;
    let is_order = sides.0.as_name().and(sides.1.as_name()).is_some()
        && small.var == large.var
        && before.letter() == after.letter()
        && step.abs() == 1
        && condition.coverage.conditions.is_empty()
        && match builder.model.is_bare_word(small.var) {
            true => step == 1 && mentions::is_whole_word(&builder.model, small),
            false => copies::axes(builder, small).is_ok(),
        };
    is_order.then_some((*op, small.var, step))
}

/// Whether one comparison has `g_{i,j}` and `h_{j,i}`.
fn has_turned_subscripts(mentions: &[&Mention]) -> bool {
    let are_turned = |a: &Mention, b: &Mention| {
        a.comparison == b.comparison
            && a.subscripts.len() > 1
            && a.subscripts.len() == b.subscripts.len()
            && a.subscript_texts() != b.subscript_texts()
    };
    mentions.iter().any(|a| mentions.iter().any(|b| are_turned(a, b)))
}

/// Gives values to the letters that stand outside subscripts, where no element is recalled.
fn bind_plain_letters(builder: &mut ModelBuilder, condition: &Condition) -> Result<(), Diagnostic> {
    let mut mentions: Vec<_> = condition
        .mentions
        .all
        .iter()
        .filter(|it| !it.is_chosen || it.subscripts[0].letter().is_some())
        .collect();
    mentions
        .sort_by_key(|mention| std::cmp::Reverse(builder.model.variables[mention.var].position));
    for (letter, span) in &condition.mentions.letters {
        let letter_at = |mention: &Mention| {
            mention.subscripts.iter().position(|it| it.letter() == Some(letter))
        };
        let subscripted = mentions.iter().find_map(|&mention| Some((mention, letter_at(mention)?)));
        let variables = &builder.model.variables;
        if builder.names.is_index(letter) {
            let own = variables[builder.list(letter, *span)?].innermost();
            let is_alike = |&id: &LoopId| {
                own.is_some_and(|own| {
                    builder.model.loops[own].count == builder.model.loops[id].count
                })
            };
            if subscripted
                .is_none_or(|(mention, _)| variables[mention.var].scope.iter().any(is_alike))
            {
                continue;
            }
        }
        let axis = match subscripted {
            Some((mention, at)) => copies::axes(builder, mention)?[at],
            None => {
                let mut scopes = mentions.iter().map(|mention| &variables[mention.var].scope);
                match scopes.find(|scope| !scope.is_empty()).map(|scope| &scope[..]) {
                    Some(&[list]) if builder.model.loops[list].rows.is_none() && letter == "i" => {
                        Axis { list, is_rows: false }
                    }
                    _ => continue,
                }
            }
        };
        let value = letter_value(builder, condition, letter, axis)?;
        builder.context.letters.insert(letter.clone(), value);
    }
    Ok(())
}
