//! Compiles the constraints below `where`, each by its kind.

use super::builder::ModelBuilder;
use super::{implied, rules, structures, terms};
use crate::spec::error::{Diagnostic, Origin};
use crate::spec::expr::{Expr, Op};
use crate::spec::model::{Role, ValueSet};
use crate::spec::syntax::{Constraint, ConstraintKind, Name, Term, TermKind};

pub fn compile(builder: &mut ModelBuilder, constraints: &[Constraint]) -> Result<(), Diagnostic> {
    let mut deferred = Vec::new();
    for Constraint { kind, origin, .. } in constraints {
        match kind {
            ConstraintKind::Holds(term) => holds(builder, term, origin, &mut deferred)?,
            ConstraintKind::OneOf(names, values) => {
                names.iter().try_for_each(|name| one_of(builder, name, values, origin))?
            }
            ConstraintKind::Letters(names, _) => {
                for name in names {
                    if builder.model.variables[builder.variable(&name.text, name.span)?].role
                        != Role::Letter
                    {
                        return Err(name.span.error(format!(
                            "`{}` is a size or an index, so it cannot be text",
                            name.text
                        )));
                    }
                }
            }
        }
    }
    // A graph takes its vertices from bounds, which may be stated below it.
    for (term, origin) in deferred {
        structures::compile(builder, term, origin)?;
    }
    for id in 0..builder.model.loops.len() {
        implied::add_for_loop(&mut builder.model, id);
    }
    Ok(())
}

fn holds<'a>(
    builder: &mut ModelBuilder,
    term: &'a Term,
    origin: &'a Origin,
    structures: &mut Vec<(&'a Term, &'a Origin)>,
) -> Result<(), Diagnostic> {
    match &term.kind {
        _ if term.is_structure() => structures.push((term, origin)),
        TermKind::All(terms) => {
            terms.iter().try_for_each(|term| holds(builder, term, origin, structures))?
        }
        TermKind::Binary(Op::And, sides) => {
            holds(builder, &sides.0, origin, structures)?;
            holds(builder, &sides.1, origin, structures)?;
        }
        _ => {
            let condition = terms::condition(builder, term)?;
            rules::state(builder, condition, origin)?;
        }
    }
    Ok(())
}

fn one_of(
    builder: &mut ModelBuilder,
    name: &Name,
    terms: &[Term],
    origin: &Origin,
) -> Result<(), Diagnostic> {
    let var = builder.variable(&name.text, name.span)?;
    let mut values = Vec::new();
    for term in terms {
        if matches!(term.kind, TermKind::Quoted(_) | TermKind::Name(_)) {
            return Err(term.span.error(
                "a set can only have numbers; for characters write `[LR]`, and for words give \
                the line forms: `\"add\" x | \"del\" x`",
            ));
        }
        match terms::integer(builder, term)? {
            Expr::Const(value) => values.push(value),
            _ => return Err(term.span.error("expected a number")),
        }
    }
    let variable = &mut builder.model.variables[var];
    if variable.role != Role::Number || variable.places > 0 || variable.set.is_some() {
        return Err(name
            .span
            .error(format!("`{}` must be a printed integer, with no other set", name.text)));
    }
    variable.limit_to(ValueSet { values, origin: origin.clone() });
    Ok(())
}
