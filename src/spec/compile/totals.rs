//! Declares the variables for `sum` and `count`, and for `sum_before` and `count_before`.

use super::builder::ModelBuilder;
use super::values::Value;
use crate::spec::error::{Diagnostic, Span};
use crate::spec::expr::{Expr, Op};
use crate::spec::model::{LoopId, LoopKind, RunningSum, Total};
use crate::spec::var_set::Var;

/// What is added in each repetition of a loop.
struct Addend {
    /// It is 0 on a line that does not have its values.
    term: Expr,
    /// The last of its variables to be read.
    last: Var,
    id: LoopId,
    /// How a message shows the sum.
    name: String,
}

/// The loop is the innermost one of `term`.
fn addend(
    builder: &mut ModelBuilder,
    function: &str,
    term: Expr,
    span: Span,
) -> Result<Addend, Diagnostic> {
    let variables = &builder.model.variables;
    let last = term.vars().iter().max_by_key(|&var| variables[var].position);
    let id = last.and_then(|last| variables[last].innermost());
    let Some((last, id)) = last.zip(id.filter(|id| builder.ends.contains_key(id))) else {
        return Err(span.error("nothing in here is an array or inside a `repeat`"));
    };
    builder.link(term.vars(), span)?;
    let is_repeat = builder.model.loops[id].kind == LoopKind::Repeat;
    let guards = if is_repeat { builder.model.form_guards(term.vars()) } else { Vec::new() };
    let name =
        format!("{function}({})", if term == Expr::Var(last) { builder.name(last) } else { "..." });
    let term = guards.into_iter().fold(term, |term, guard| guard.with(Op::Mul, term));
    Ok(Addend { term, last, id, name })
}

impl Addend {
    /// Declares a variable in `depth` of the loops around the term.
    fn derive(
        &self,
        builder: &mut ModelBuilder,
        (depth, position): (usize, usize),
        places: u32,
        span: Span,
    ) -> Result<Var, Diagnostic> {
        let last = &builder.model.variables[self.last];
        let forms = last.forms.filter(|_| builder.model.loops[self.id].kind != LoopKind::Repeat);
        let scope = last.scope[..depth].to_vec();
        let var = builder.derive(&self.name, span, &scope, position)?;
        let variable = &mut builder.model.variables[var];
        (variable.forms, variable.places) = (forms, places);
        Ok(var)
    }
}

/// A sum or a count over the whole loop.
pub fn total(
    builder: &mut ModelBuilder,
    term: Expr,
    places: u32,
    is_count: bool,
    span: Span,
) -> Result<Value, Diagnostic> {
    let addend = addend(builder, if is_count { "count" } else { "sum" }, term, span)?;
    let Addend { last, id, .. } = addend;
    if let Some(known) = builder.model.loops[id].totals.iter().find(|it| it.term == addend.term) {
        return Ok(Value::Number(Expr::Var(known.var), places));
    }
    let (depth, end) = (builder.model.variables[last].scope.len(), builder.ends[&id]);
    let var = addend.derive(builder, (depth - 1, end), places, span)?;
    let part = match addend.term == Expr::Var(last) {
        true => last,
        false => addend.derive(builder, (depth, end), places, span)?,
    };
    builder.model.loops[id].totals.push(Total { var, term: addend.term, part, is_count });
    Ok(Value::Number(Expr::Var(var), places))
}

/// A sum or a count over the repetitions before the current one.
pub fn running_sum(
    builder: &mut ModelBuilder,
    function: &str,
    term: Expr,
    places: u32,
    span: Span,
) -> Result<Value, Diagnostic> {
    let addend = addend(builder, function, term, span)?;
    let Addend { last, id, .. } = addend;
    let mut sums = builder.model.loops[id].running_sums.iter();
    if let Some(known) = sums.find(|known| known.term == addend.term) {
        return Ok(Value::Number(Expr::Var(known.var), places));
    }
    let place = (builder.model.variables[last].scope.len(), builder.starts[&id] + 1);
    let var = addend.derive(builder, place, places, span)?;
    builder.model.loops[id].running_sums.push(RunningSum { var, term: addend.term });
    Ok(Value::Number(Expr::Var(var), places))
}
