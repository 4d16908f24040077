//! Finds the element that a subscript chooses, as in `a_1` or `a_k`.

use super::builder::ModelBuilder;
use super::copies::{axes, copy, summary};
use super::mentions::Mention;
use super::terms::TERMS;
use crate::spec::error::Diagnostic;
use crate::spec::expr::{Expr, Op};
use crate::spec::model::{Recall, Role, SummaryKind};
use crate::spec::var_set::Var;

/// The position of a mention in its list, counted from 0. The current constraint then applies only
/// where the list has that element.
pub fn position(builder: &mut ModelBuilder, mention: &Mention) -> Result<Expr, Diagnostic> {
    let own = builder.model.variables[mention.var].innermost();
    let mut position = Expr::Const(0);
    for (axis, subscript) in axes(builder, mention)?.into_iter().zip(&mention.subscripts) {
        if Some(axis.list) != own {
            continue;
        }
        let first = axis.first(builder);
        let along = TERMS.integer(builder, &subscript.term)?.with(Op::Sub, first.clone());
        let exists = [
            Expr::Const(0).with(Op::AtMost, along.clone()),
            along.clone().with(Op::Less, axis.size(builder)),
        ];
        if exists.contains(&Expr::Const(0)) {
            let name = builder.name(mention.var);
            return Err(mention.span.error(match first {
                Expr::Const(1) if exists[0] == Expr::Const(0) => format!(
                    "`{name}` starts at 1; to start at 0, write `{name}_0 ... {name}_{{n-1}}` or \
                     `repeat i in 0..n:` in the layout"
                ),
                _ => format!("`{name}` has no element {}", subscript.text),
            }));
        }
        builder.context.guards.extend(exists);
        position = match position {
            Expr::Const(0) => along,
            rows => rows.with(Op::Mul, axis.size(builder)).with(Op::Add, along),
        };
    }
    Ok(position)
}

/// The variable for an element such as `a_1` or `a_k`.
pub fn chosen(builder: &mut ModelBuilder, mention: &Mention) -> Result<Var, Diagnostic> {
    let (of, span) = (mention.var, mention.span);
    let axes = axes(builder, mention)?;
    let id = axes[axes.len() - 1].list;
    if axes
        .iter()
        .zip(&mention.subscripts)
        .any(|(axis, subscript)| axis.list != id && subscript.letter().is_none())
    {
        return Err(span.error(
            "one element can be chosen from a list or a grid, but not from a `repeat` of lists",
        ));
    }
    let position = position(builder, mention)?;
    let scope = builder.model.variables[of].scope.clone();
    let outer = &scope[..scope.len() - 1];
    let variables = &builder.model.variables;
    let is_ahead = |var: Var| {
        variables[var].position < builder.starts[&id] && outer.starts_with(&variables[var].scope)
    };
    if position.vars().iter().all(is_ahead) {
        return summary(builder, of, SummaryKind::Element(position), &mention.written, span);
    }
    let key = position.vars().iter().max_by_key(|&var| variables[var].position).unwrap_or(of);
    let key_variable = &variables[key];
    if key_variable.role != Role::Number
        || key_variable.position < builder.ends[&id]
        || !key_variable.scope.starts_with(outer)
        || !position.vars().iter().all(|var| key_variable.scope.starts_with(&variables[var].scope))
    {
        return Err(span.error(
            "a subscript must be a single value, or come after its list; check this in a \
             `validator.*`",
        ));
    }
    let is_same = |known: &&Recall| known.of == of && known.position == position;
    if let Some(known) = key_variable.selects.iter().find(is_same) {
        return Ok(known.var);
    }
    let (scope, at, forms) =
        (key_variable.scope.clone(), key_variable.position, key_variable.forms);
    let var = copy(builder, of, &mention.written, span, (&scope, at))?;
    builder.model.variables[var].forms = forms;
    builder.model.variables[key].selects.push(Recall { var, of, position, is_previous: false });
    Ok(var)
}
