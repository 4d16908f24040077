//! Compiles calls: `len`, `min`, `gcd`, `prime`, and those that a whole list gives, such as `sum`.

use super::builder::ModelBuilder;
use super::values::{Compiler, Scaled, Value, aligned};
use super::{copies, totals};
use crate::spec::error::{Diagnostic, Span};
use crate::spec::expr::{Expr, Op};
use crate::spec::model::{LoopKind, SummaryKind};
use crate::spec::syntax::{
    AMONG, FRACTION, FUNCTIONS, LIMITED_SUM, NOT, STRUCTURES, TUPLE, Term, TermKind,
};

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
    terms: Compiler,
    builder: &mut ModelBuilder,
    name: &str,
    arguments: &[Term],
    span: Span,
) -> Result<Value, Diagnostic> {
    match (name, arguments) {
        ("len", [list]) => length(builder, list),
        ("abs", [term]) => terms.absolute(builder, term),
        ("min", _) => fold(terms, builder, name, Op::Min, arguments, span),
        ("max", _) => fold(terms, builder, name, Op::Max, arguments, span),
        ("gcd", _) => fold(terms, builder, name, Op::Gcd, arguments, span),
        ("lcm", [a, b]) => {
            let (a, b) = (terms.integer(builder, a)?, terms.integer(builder, b)?);
            let divisor = a.clone().with(Op::Gcd, b.clone());
            Ok(Value::Number(a.with(Op::Div, divisor).with(Op::Mul, b).with(Op::Distance, 0), 0))
        }
        ("prime", [term]) => Ok(Value::Truth(terms.integer(builder, term)?.with(Op::Prime, 0))),
        (NOT, [term]) => Ok(Value::Truth(terms.condition(builder, term)?.negated())),
        (FRACTION, [above, below]) => {
            let quotient = Term::binary(Op::Div, above.clone(), below.clone());
            Ok(Value::Number(terms.integer(builder, &quotient)?, 0))
        }
        ("sum" | "sum_before", [term]) => {
            let Scaled { expr: term, places } =
                of_every_element(builder, |builder| terms.number(builder, term))?;
            if term.vars().iter().any(|var| builder.model.original(var).words.is_some()) {
                return Err(span.error("this can be a word, so it has no sum"));
            }
            match name {
                "sum" => totals::total(builder, term, places, false, span),
                _ => totals::running_sum(builder, name, term, places, span),
            }
        }
        (LIMITED_SUM, [sum, count]) => {
            let lists = builder.lists(&sum.names());
            let limits = (terms.integer(builder, count)?, lists, count.span);
            builder.limited_sums.push(limits);
            terms.number(builder, sum).map(|sum| Value::Number(sum.expr, sum.places))
        }
        ("count" | "count_before", [counted]) => {
            let term = of_every_element(builder, |builder| terms.condition(builder, counted))?;
            match name {
                "count" => totals::total(builder, term, 0, true, span),
                _ => totals::running_sum(builder, name, term, 0, span),
            }
        }
        _ => Err(span.error(match name {
            "lcm" => "`lcm` takes two arguments".into(),
            TUPLE => "a tuple can only be compared with another, as in `(x, y) != (0, 0)`".into(),
            AMONG => "`b in a` is a constraint of its own, with no condition; for the opposite, \
                write `a_i != b_j`"
                .into(),
            "frequency" => {
                "`frequency` is a constraint of its own, as in `frequency(a) <= 2`".into()
            }
            _ if STRUCTURES.contains(&name) || matches!(name, "balanced" | "padded" | "signed") => {
                format!("`{name}(...)` is a constraint of its own, and cannot be part of another")
            }
            _ if FUNCTIONS.contains(&name) => format!("`{name}` takes one argument"),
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
    compile: impl FnOnce(&mut ModelBuilder) -> Result<T, Diagnostic>,
) -> Result<T, Diagnostic> {
    let elements = std::mem::take(&mut builder.context.elements);
    let compiled = compile(builder);
    builder.context.elements = elements;
    compiled
}

/// The `min`, `max` or `gcd` of several values, or of one list.
fn fold(
    terms: Compiler,
    builder: &mut ModelBuilder,
    name: &str,
    op: Op,
    arguments: &[Term],
    span: Span,
) -> Result<Value, Diagnostic> {
    if let [list] = arguments {
        let Scaled { expr: Expr::Var(of), places } =
            of_every_element(builder, |builder| terms.number(builder, list))?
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
        Op::Gcd => Ok(Scaled { expr: terms.integer(builder, term)?, places: 0 }),
        _ => terms.number(builder, term),
    };
    let mut all = operand(builder, &arguments[0])?;
    for term in &arguments[1..] {
        all = aligned(op, all, operand(builder, term)?, span)?;
    }
    Ok(Value::Number(all.expr, all.places))
}
