//! Compiles calls: `len`, `min`, `gcd`, `prime`, and those that a whole list gives, such as `sum`.

use super::builder::ModelBuilder;
use super::copies;
use super::terms::{Scaled, Value, absolute, aligned, condition, integer, number};
use crate::spec::error::{Diagnostic, Span};
use crate::spec::expr::{Expr, Op};
use crate::spec::model::{LoopKind, SummaryKind, Total};
use crate::spec::syntax::{FRACTION, FUNCTIONS, LIMITED_SUM, STRUCTURES, TUPLE, Term, TermKind};

pub fn length(builder: &ModelBuilder, term: &Term) -> Result<Value, Diagnostic> {
    if let TermKind::Name(name) = &term.kind
        && let var = builder.variable(name, term.span)?
        && builder.model.variables[var].copy_of.is_none()
        && let Some(id) = builder.model.variables[var].innermost()
        && builder.model.loops[id].kind != LoopKind::Repeat
    {
        return Ok(Value::Number(builder.model.loops[id].count.clone(), 0));
    }
    Err(term
        .span
        .error("only an array or a word has a length; a word is declared as in `s in [a-z]`"))
}

pub fn call(
    builder: &mut ModelBuilder,
    name: &str,
    arguments: &[Term],
    span: Span,
) -> Result<Value, Diagnostic> {
    match (name, arguments) {
        ("len", [list]) => length(builder, list),
        ("abs", [term]) => absolute(builder, term),
        ("min", _) => fold(builder, name, Op::Min, arguments, span),
        ("max", _) => fold(builder, name, Op::Max, arguments, span),
        ("gcd", _) => fold(builder, name, Op::Gcd, arguments, span),
        ("lcm", [a, b]) => {
            let (a, b) = (integer(builder, a)?, integer(builder, b)?);
            let divisor = a.clone().with(Op::Gcd, b.clone());
            Ok(Value::Number(a.with(Op::Div, divisor).with(Op::Mul, b).with(Op::Distance, 0), 0))
        }
        ("prime", [term]) => Ok(Value::Truth(integer(builder, term)?.with(Op::Prime, 0))),
        (FRACTION, [above, below]) => {
            let quotient = Term::binary(Op::Div, above.clone(), below.clone());
            Ok(Value::Number(integer(builder, &quotient)?, 0))
        }
        ("sum", [term]) => {
            let Scaled { expr: term, places } = of_every_element(builder, term, number)?;
            if term.vars().iter().any(|var| builder.model.original(var).words.is_some()) {
                return Err(span.error("this can be a word, so it has no sum"));
            }
            total(builder, term, places, false, span)
        }
        (LIMITED_SUM, [sum, count]) => {
            let lists =
                sum.names().into_iter().filter_map(|it| builder.list(&it.text, it.span).ok());
            let lists = lists.collect();
            let limits = (integer(builder, count)?, lists, count.span);
            builder.limited_sums.push(limits);
            number(builder, sum).map(|sum| Value::Number(sum.expr, sum.places))
        }
        ("count", [counted]) => {
            let term = of_every_element(builder, counted, condition)?;
            total(builder, term, 0, true, span)
        }
        _ => Err(span.error(match name {
            "len" | "abs" | "sum" | "count" | "prime" => format!("`{name}` takes one argument"),
            "lcm" => "`lcm` takes two arguments".into(),
            TUPLE => "a tuple can only be compared with another, as in `(x, y) != (0, 0)`".into(),
            "frequency" => {
                "`frequency` is a constraint of its own, as in `frequency(a) <= 2`".into()
            }
            _ if STRUCTURES.contains(&name) => {
                format!("`{name}(...)` is a constraint of its own, and cannot be part of another")
            }
            _ => format!(
                "`{name}` is not one of {}, {}; a `validator.*` can check the rest",
                FUNCTIONS.join(", "),
                STRUCTURES.join(", ")
            ),
        })),
    }
}

/// In a `sum`, `a_i` is each element, whichever one it is outside.
fn of_every_element<T>(
    builder: &mut ModelBuilder,
    term: &Term,
    compile: fn(&mut ModelBuilder, &Term) -> Result<T, Diagnostic>,
) -> Result<T, Diagnostic> {
    let elements = std::mem::take(&mut builder.context.elements);
    let compiled = compile(builder, term);
    builder.context.elements = elements;
    compiled
}

/// The `min`, `max` or `gcd` of several values, or of one list.
fn fold(
    builder: &mut ModelBuilder,
    name: &str,
    op: Op,
    arguments: &[Term],
    span: Span,
) -> Result<Value, Diagnostic> {
    if let [list] = arguments {
        let Scaled { expr: Expr::Var(of), places } = of_every_element(builder, list, number)?
        else {
            return Err(
                span.error(format!("`{name}` takes several numbers, or the name of a list"))
            );
        };
        if places > 0 && op == Op::Gcd || builder.model.variables[of].words.is_some() {
            return Err(span.error(format!("`{name}` needs a list of integers")));
        }
        let shown = format!("{name}({})", builder.name(of));
        let var = copies::summary(builder, of, SummaryKind::Fold(op), &shown, span)?;
        let lists =
            builder.model.variables[of].innermost().map(|id| builder.model.loops[id].length());
        builder.context.guards.extend(lists.map(|length| Expr::Const(1).with(Op::AtMost, length)));
        return Ok(Value::Number(Expr::Var(var), places));
    }
    let operand = |builder: &mut ModelBuilder, term| match op {
        Op::Gcd => Ok(Scaled { expr: integer(builder, term)?, places: 0 }),
        _ => number(builder, term),
    };
    let mut all = operand(builder, &arguments[0])?;
    for term in &arguments[1..] {
        all = aligned(op, all, operand(builder, term)?, span)?;
    }
    Ok(Value::Number(all.expr, all.places))
}

/// The variable for a sum or count over the innermost loop of `term`.
fn total(
    builder: &mut ModelBuilder,
    term: Expr,
    places: u32,
    is_count: bool,
    span: Span,
) -> Result<Value, Diagnostic> {
    let nothing_repeats = || span.error("nothing in here is an array or inside a `repeat`");
    let last = term
        .vars()
        .iter()
        .max_by_key(|&var| builder.model.variables[var].position)
        .ok_or_else(nothing_repeats)?;
    let scope = builder.model.variables[last].scope.clone();
    let Some((&id, outer)) = scope.split_last().filter(|(id, _)| builder.ends.contains_key(id))
    else {
        return Err(nothing_repeats());
    };
    builder.link(term.vars(), span)?;
    let is_repeat = builder.model.loops[id].kind == LoopKind::Repeat;
    let guards = if is_repeat { builder.model.form_guards(term.vars()) } else { Vec::new() };
    let shown = format!(
        "{}({})",
        if is_count { "count" } else { "sum" },
        if term == Expr::Var(last) { builder.name(last) } else { "..." }
    );
    let term = guards.into_iter().fold(term, |term, guard| guard.with(Op::Mul, term));
    if let Some(known) = builder.model.loops[id].totals.iter().find(|total| total.term == term) {
        return Ok(Value::Number(Expr::Var(known.var), places));
    }
    let forms = builder.model.variables[last].forms.filter(|_| !is_repeat);
    let derive = |builder: &mut ModelBuilder, scope: &[usize]| {
        let var = builder.derive(&shown, span, scope, builder.ends[&id])?;
        let variable = &mut builder.model.variables[var];
        (variable.forms, variable.places) = (forms, places);
        Ok(var)
    };
    let var = derive(builder, outer)?;
    let part = if term == Expr::Var(last) { last } else { derive(builder, &scope)? };
    builder.model.loops[id].totals.push(Total { var, term, part, is_count });
    Ok(Value::Number(Expr::Var(var), places))
}
