//! Adds a condition to the model as a rule, and decides at which variable the reader checks it.

use super::builder::{Link, ModelBuilder, PartialRule};
use crate::spec::error::{Diagnostic, Origin};
use crate::spec::expr::{Expr, Order};
use crate::spec::model::{Forms, Role, Rule, RuleKind};
use crate::spec::range::Range;
use crate::spec::var_set::{Var, VarSet};

const MAX_RULES: usize = 1000;

/// Adds a rule that the reader checks, as soon as its last variable has a value. It applies where
/// the guards of the current constraint hold.
pub fn state(builder: &mut ModelBuilder, holds: Expr, origin: &Origin) -> Result<(), Diagnostic> {
    let mut guards = std::mem::take(&mut builder.context.guards);
    guards.retain(|guard| *guard != Expr::Const(1));
    let guarded = holds.clone().given(&guards);
    // The guards that only say where the elements exist would clutter a message.
    let model = &builder.model;
    let lengths: VarSet = model.loops.iter().map(|list| list.length().vars()).collect();
    let hidden = (lengths | model.select(|variable| variable.role == Role::Index)) - holds.vars();
    let is_copy = |var: Var| builder.model.variables[var].copy_of.is_some();
    if guarded != Expr::Const(1) && (!guards.is_empty() || holds.vars().iter().any(is_copy)) {
        builder.partial_rules.push(PartialRule { holds, guards, origin: origin.clone() });
    }
    let holds = guarded;
    let vars = holds.vars();
    if builder.model.rules.len() >= MAX_RULES {
        return Err(origin.span.error(format!("a spec may have at most {MAX_RULES} comparisons")));
    }
    if vars.is_empty() {
        return if holds == Expr::Const(0) {
            Err(origin.span.error("this is never true"))
        } else {
            Ok(())
        };
    }
    let guards = builder.model.guards(vars);
    if guards.contains(&Expr::Const(0)) && builder.model.form_guards(vars).contains(&Expr::Const(0))
    {
        return Err(origin.span.error("these values are never in the same form of their line"));
    }
    let Link { last, each } = builder.link(vars, origin.span)?;
    let anchor = anchor(builder, last, vars);
    let variable = &mut builder.model.variables[anchor];
    match constant_bound(&holds) {
        Some(bound) => variable.bounds = variable.bounds.intersect(bound),
        None => variable.checks.push(builder.model.rules.len()),
    }
    let rule = Rule::new(holds, guards, RuleKind::Stated { each }, origin);
    builder.model.rules.push(Rule { shown: vars - hidden, ..rule });
    Ok(())
}

/// Forms may read the names they share in any order, so a rule on those waits for the line's end.
fn anchor(builder: &ModelBuilder, last: Var, vars: VarSet) -> Var {
    let variables = &builder.model.variables;
    let Some(Forms { choice, .. }) = variables[last].forms else {
        return last;
    };
    let forms =
        vars.iter().filter_map(|var| variables[var].forms).filter(|forms| forms.choice == choice);
    let counts: Vec<_> = forms.map(Forms::count).collect();
    let is_shared = counts.len() > 1 && counts.iter().any(|&count| count > 1);
    if is_shared && variables[last].scope == variables[choice].scope { choice } else { last }
}

/// What `holds` allows, if it compares a lone variable with a constant.
fn constant_bound(holds: &Expr) -> Option<Range> {
    match holds.as_order()? {
        Order { small: Expr::Const(low), large: Expr::Var(_), gap } => {
            Some(Range::at_least(low + gap))
        }
        Order { small: Expr::Var(_), large: Expr::Const(high), gap } => {
            Some(Range::at_most(high - gap))
        }
        _ => None,
    }
}
