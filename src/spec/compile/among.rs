//! Compiles `b in a`: each value or word of `b` is one that the list `a` has had before it.

use super::builder::ModelBuilder;
use super::implied;
use crate::spec::error::{Diagnostic, Origin};
use crate::spec::expr::{Expr, Op};
use crate::spec::model::{Among, Model, Role};
use crate::spec::syntax::Term;
use crate::spec::var_set::{Var, VarSet};

pub fn state(
    builder: &mut ModelBuilder,
    [value, list]: [&Term; 2],
    origin: &Origin,
) -> Result<(), Diagnostic> {
    let named = |term: &Term| {
        let name = term.as_name().ok_or_else(|| term.span.error("expected a name"))?;
        builder.variable(name, term.span)
    };
    let (var, of) = (named(value)?, named(list)?);
    let model = &mut builder.model;
    let (own, source) = (&model.variables[var], &model.variables[of]);
    let is_word = model.is_bare_word(var);
    let id = source.loops_around().split_last().filter(|(_, outer)| own.scope.starts_with(outer));
    let Some((&id, _)) = id.filter(|_| source.position < own.position) else {
        return Err(list.span.error(format!(
            "`{}` must be a list that starts before `{}`; a set is written as in `{{-1, 1}}`",
            source.name, own.name
        )));
    };
    let is_alike =
        (own.role, own.places, &own.words) == (source.role, source.places, &source.words);
    if !is_alike || !(is_word || own.role == Role::Number) || own.among.is_some() {
        return Err(value.span.error(
            "a number or a word with no size in the layout can be in one list of the same kind",
        ));
    }
    let (chosen, any) = match (length(model, var), length(model, of)) {
        (Some(Expr::Var(chosen)), Some(length)) => (chosen, implied::of_any_element(&length)),
        _ => (var, Expr::Any(of)),
    };
    let among = Among { of, letter: is_word.then_some(var), origin: origin.clone() };
    for var in [var, chosen] {
        model.variables[var].among = Some(Box::new(among.clone()));
    }
    // A fast loop would not look at the list.
    model.variables[var].kept = true;
    model.variables[of].kept |= is_word;
    model.loops[id].collected.insert(of);
    let has_elements = Expr::Const(1).with(Op::AtMost, model.loops[id].length());
    let bounds = [(any.clone(), Expr::Var(chosen)), (Expr::Var(chosen), any)];
    for holds in bounds.map(|(a, b)| a.with(Op::AtMost, b)).into_iter().chain([has_elements]) {
        implied::add_where(model, holds, VarSet::of(chosen), origin);
    }
    Ok(())
}

/// `None` unless it is a letter.
fn length(model: &Model, var: Var) -> Option<Expr> {
    let variable = &model.variables[var];
    variable
        .innermost()
        .filter(|_| variable.role == Role::Letter)
        .map(|id| model.loops[id].count.clone())
}
