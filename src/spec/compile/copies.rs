//! Declares the variables behind subscripts: indices, and copies of other elements of a list.

use super::builder::ModelBuilder;
use super::mentions::{self, Mention};
use crate::spec::error::{Diagnostic, Span};
use crate::spec::expr::{Expr, Op};
use crate::spec::model::{Index, LoopId, LoopKind, Recall, Role, Summary, SummaryKind};
use crate::spec::var_set::Var;

/// A direction in which a list is counted. A grid has two.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Axis {
    pub list: LoopId,
    pub is_rows: bool,
}

impl Axis {
    /// Its first subscript.
    pub fn first(self, builder: &ModelBuilder) -> Expr {
        match (builder.first_subscripts.get(&self.list), &builder.model.loops[self.list].index) {
            (None, Some(index)) => index.first.clone(),
            (firsts, _) => firsts.map_or(1, |firsts| firsts[usize::from(!self.is_rows)]).into(),
        }
    }

    pub fn size(self, builder: &ModelBuilder) -> Expr {
        let list = &builder.model.loops[self.list];
        list.rows.clone().filter(|_| self.is_rows).unwrap_or_else(|| list.count.clone())
    }

    /// The subscript of the current element.
    pub fn current(self, builder: &mut ModelBuilder) -> Result<Expr, Diagnostic> {
        let list = &builder.model.loops[self.list];
        if list.rows.is_none() {
            return index(builder, self.list).map(Expr::Var);
        }
        let (op, columns) = (if self.is_rows { Op::Div } else { Op::Rem }, list.count.clone());
        let along = current_position(builder, self.list)?.with(op, columns);
        Ok(along.with(Op::Add, self.first(builder)))
    }
}

/// The axis of each subscript of a mention.
pub fn axes(builder: &ModelBuilder, mention: &Mention) -> Result<Vec<Axis>, Diagnostic> {
    let model = &builder.model;
    let variable = &model.variables[mention.var];
    let name = &variable.name;
    let is_word = !mention.subscripts.is_empty() && mentions::is_whole_word(model, mention);
    let mut axes = Vec::new();
    for &list in &variable.scope[..variable.scope.len() - usize::from(is_word)] {
        axes.extend(model.loops[list].rows.as_ref().map(|_| Axis { list, is_rows: true }));
        axes.push(Axis { list, is_rows: false });
    }
    let problem = match axes.len().checked_sub(mention.subscripts.len()) {
        _ if axes.is_empty() => format!("`{name}` is a single value, so it has no subscript"),
        None => format!("`{name}` does not have this many subscripts"),
        Some(_) if is_word && !mention.is_plain() => format!(
            "`{name}` is a list of words, and only its letters can be chosen, as in `{name}_{{i,1}}`"
        ),
        Some(outer) if axes[..outer].last().is_some_and(|axis| axis.is_rows) => {
            format!(
                "`{name}` is a grid, so it has two subscripts, as in `{name}_{{i,j}}`; to compare \
                 rows of text, write `repeat n: {name}` in the layout"
            )
        }
        Some(outer) => return Ok(axes.split_off(outer)),
    };
    Err(mention.span.error(problem))
}

/// A loop gets an index when a constraint first needs one.
pub fn index(builder: &mut ModelBuilder, id: LoopId) -> Result<Var, Diagnostic> {
    let list = &builder.model.loops[id];
    if let Some(index) = &list.index {
        return Ok(index.var);
    }
    let (name, first) = match list.rows {
        Some(_) => ("the cell's number", Expr::Const(1)),
        None => ("the position", Axis { list: id, is_rows: false }.first(builder)),
    };
    let (span, scope) = (list.span, scope_inside(builder, id));
    let var = builder.derive(name, span, &scope, builder.starts[&id])?;
    let forms = builder.model.variables.iter().find(|own| own.scope == scope);
    let is_on_line = builder.model.loops[id].kind != LoopKind::Repeat;
    let forms = forms.and_then(|own| own.forms).filter(|_| is_on_line);
    let variable = &mut builder.model.variables[var];
    (variable.role, variable.forms) = (Role::Index, forms);
    builder.model.loops[id].index = Some(Index { var, first });
    Ok(var)
}

/// How many elements come before the current one.
pub fn current_position(builder: &mut ModelBuilder, id: LoopId) -> Result<Expr, Diagnostic> {
    let var = index(builder, id)?;
    let first = builder.model.loops[id].index.as_ref().map(|index| index.first.clone());
    Ok(Expr::Var(var).with(Op::Sub, first.unwrap_or(Expr::Const(1))))
}

fn scope_inside(builder: &ModelBuilder, id: LoopId) -> Vec<LoopId> {
    let mut scopes = builder.model.variables.iter().map(|variable| &variable.scope);
    let found = scopes.find_map(|scope| Some(&scope[..=scope.iter().position(|&own| own == id)?]));
    found.unwrap_or_default().to_vec()
}

/// A variable that holds some element of `of`.
pub fn copy(
    builder: &mut ModelBuilder,
    of: Var,
    name: &str,
    span: Span,
    (scope, position): (&[LoopId], usize),
) -> Result<Var, Diagnostic> {
    let original = &builder.model.variables[of];
    let (places, forms) = (original.places, original.forms);
    if forms.is_some_and(|forms| builder.model.variables[forms.choice].scope == original.scope) {
        return Err(span.error(format!(
            "`{}` is not on every line, so only `distinct` and `sorted` can compare its values",
            original.name
        )));
    }
    let var = builder.derive(name, span, scope, position)?;
    builder.model.variables[of].kept = true;
    let variable = &mut builder.model.variables[var];
    (variable.copy_of, variable.places, variable.forms) = (Some(of), places, forms);
    Ok(var)
}

/// A copy that gets a value in each repetition of `host`.
pub fn copy_in(
    builder: &mut ModelBuilder,
    host: LoopId,
    of: Var,
    name: &str,
    span: Span,
) -> Result<Var, Diagnostic> {
    let (scope, own) = (scope_inside(builder, host), &builder.model.variables[of].scope);
    if !scope.starts_with(&own[..own.len() - 1]) {
        return Err(span.error("these lists are in different repeats, so they cannot be compared"));
    }
    copy(builder, of, name, span, (&scope, builder.starts[&host] + 1))
}

/// The element of `of` at a position that is known at the start of each repetition of `host`.
pub fn recall(
    builder: &mut ModelBuilder,
    host: LoopId,
    (of, span): (Var, Span),
    position: Expr,
    is_previous: bool,
) -> Result<Var, Diagnostic> {
    let is_same = |known: &&Recall| {
        known.of == of && (known.position == position || known.is_previous && is_previous)
    };
    if let Some(known) = builder.model.loops[host].recalls.iter().find(is_same) {
        return Ok(known.var);
    }
    let is_early = |var: Var| builder.model.variables[var].position <= builder.starts[&host] + 1;
    if !position.vars().iter().all(is_early) {
        return Err(span.error("this subscript uses a value that comes after its list starts"));
    }
    let which = if is_previous { "the previous" } else { "another" };
    let name = format!("{which} {}", builder.name(of).trim_start_matches("the "));
    let var = copy_in(builder, host, of, &name, span)?;
    index(builder, host)?;
    builder.model.loops[host].recalls.push(Recall { var, of, position, is_previous });
    Ok(var)
}

/// The variable for something about the whole list or word that `of` is in.
pub fn summary(
    builder: &mut ModelBuilder,
    of: Var,
    kind: SummaryKind,
    name: &str,
    span: Span,
) -> Result<Var, Diagnostic> {
    let scope = builder.model.variables[of].scope.clone();
    let Some((&id, outer)) = scope.split_last().filter(|(id, _)| builder.ends.contains_key(id))
    else {
        return Err(span.error(format!("`{}` is a single value, not a list", builder.name(of))));
    };
    let is_same = |known: &&Summary| known.of == of && known.kind == kind;
    if let Some(known) = builder.model.loops[id].summaries.iter().find(is_same) {
        return Ok(known.var);
    }
    let var = copy(builder, of, name, span, (outer, builder.ends[&id]))?;
    if matches!(kind, SummaryKind::Element(_)) {
        index(builder, id)?;
    }
    builder.model.loops[id].summaries.push(Summary { var, of, kind });
    Ok(var)
}
