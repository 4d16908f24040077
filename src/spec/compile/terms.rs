//! Compiles terms into integer expressions: reals are scaled, and letters become their codes.

use super::all_pairs;
use super::builder::ModelBuilder;
use crate::spec::error::{Diagnostic, Span};
use crate::spec::expr::{Expr, Op};
use crate::spec::model::{LoopKind, Role, Total};
use crate::spec::range::INFINITY;
use crate::spec::syntax::{Decimal, MAX_PLACES, OVERFLOW, STRUCTURES, Term, TermKind};
use crate::spec::var_set::Var;

const ZERO_CODE: i128 = b'0' as i128;

/// A number, times ten to the power `places`.
struct Scaled {
    expr: Expr,
    places: u32,
}

enum Value {
    /// Times ten to this power.
    Number(Expr, u32),
    Letter(Expr),
    Truth(Expr),
}

pub fn condition(builder: &mut ModelBuilder, term: &Term) -> Result<Expr, Diagnostic> {
    match compile(builder, term)? {
        Value::Truth(expr) => Ok(expr),
        _ => Err(term.span.error("expected a comparison, such as `1 <= n <= 100`")),
    }
}

pub fn integer(builder: &mut ModelBuilder, term: &Term) -> Result<Expr, Diagnostic> {
    match number(builder, term)? {
        Scaled { expr, places: 0 } => Ok(expr),
        _ => Err(term.span.error("this must be an integer, but decimals make it a real")),
    }
}

/// The value of an expression with no names in it.
pub fn constant(term: &Term) -> Result<Decimal, Diagnostic> {
    match number(&mut ModelBuilder::default(), term)? {
        Scaled { expr: Expr::Const(digits), places } => Ok(Decimal { digits, places }),
        _ => Err(term.span.error("expected a number")),
    }
}

fn number(builder: &mut ModelBuilder, term: &Term) -> Result<Scaled, Diagnostic> {
    let value = compile(builder, term)?;
    as_number(builder, value, term.span)
}

fn as_number(builder: &ModelBuilder, value: Value, span: Span) -> Result<Scaled, Diagnostic> {
    let is_digit = |var: Var| {
        let range = builder.model.variables[var].range;
        range.low >= ZERO_CODE && range.high <= ZERO_CODE + 9
    };
    match value {
        Value::Number(expr, places) => Ok(Scaled { expr, places }),
        Value::Letter(Expr::Var(var)) if is_digit(var) => {
            Ok(Scaled { expr: Expr::Var(var).with(Op::Sub, ZERO_CODE), places: 0 })
        }
        Value::Letter(_) => {
            Err(span.error("this is text, where a number is expected; a word's length is `len(s)`"))
        }
        Value::Truth(_) => Err(span.error("this is a comparison, where a number is expected")),
    }
}

fn compile(builder: &mut ModelBuilder, term: &Term) -> Result<Value, Diagnostic> {
    let span = term.span;
    let value = match &term.kind {
        TermKind::Number(number) => Value::Number(number.digits.into(), number.places),
        TermKind::Quoted(word) => match word.as_bytes() {
            &[letter] => Value::Letter(Expr::Const(letter.into())),
            _ => return Err(span.error("text is compared one ASCII character at a time")),
        },
        TermKind::Name(name) => {
            let var = builder.variable(name, span)?;
            match &builder.model.variables[var] {
                variable if variable.role == Role::Letter => Value::Letter(Expr::Var(var)),
                variable => Value::Number(Expr::Var(var), variable.places),
            }
        }
        TermKind::All(comparisons) => Value::Truth(all(builder, comparisons)?),
        TermKind::Binary(op @ (Op::And | Op::Or), sides) => {
            Value::Truth(condition(builder, &sides.0)?.with(*op, condition(builder, &sides.1)?))
        }
        TermKind::Binary(op, sides) if op.is_comparison() => {
            Value::Truth(comparison(builder, *op, &sides.0, &sides.1)?)
        }
        TermKind::Binary(op, sides) => arithmetic(builder, *op, &sides.0, &sides.1)?,
        TermKind::Bars(inner) if matches!(compile(builder, inner)?, Value::Letter(_)) => {
            length(builder, inner)?
        }
        TermKind::Bars(inner) => absolute(builder, inner)?,
        TermKind::Call(name, arguments) => call(builder, name, arguments, span)?,
    };
    match value {
        Value::Number(Expr::Const(value), _) if value.unsigned_abs() >= INFINITY as u128 => {
            Err(span.error(OVERFLOW))
        }
        Value::Number(_, places) if places > MAX_PLACES => Err(span.error(OVERFLOW)),
        value => Ok(value),
    }
}

/// Balanced, so that a long chain is not a deep expression.
fn all(builder: &mut ModelBuilder, terms: &[Term]) -> Result<Expr, Diagnostic> {
    if let [only] = terms {
        return condition(builder, only);
    }
    let (left, right) = terms.split_at(terms.len() / 2);
    Ok(all(builder, left)?.with(Op::And, all(builder, right)?))
}

fn comparison(
    builder: &mut ModelBuilder,
    op: Op,
    left: &Term,
    right: &Term,
) -> Result<Expr, Diagnostic> {
    all_pairs::reject(builder, left, right)?;
    let digit_code = |digit| Expr::Const(digit + ZERO_CODE);
    match (compile(builder, left)?, compile(builder, right)?) {
        (Value::Letter(Expr::Var(_)), Value::Letter(Expr::Var(_))) => {
            Err(left.span.error("two words cannot be compared; check that in a `validator.*`"))
        }
        (Value::Letter(a), Value::Letter(b)) => Ok(a.with(op, b)),
        (Value::Letter(a), Value::Number(Expr::Const(b @ 0..=9), 0)) if has_digits(builder, &a) => {
            Ok(a.with(op, digit_code(b)))
        }
        (Value::Number(Expr::Const(a @ 0..=9), 0), Value::Letter(b)) if has_digits(builder, &b) => {
            Ok(digit_code(a).with(op, b))
        }
        (a, b) => {
            let (a, b) = (as_number(builder, a, left.span)?, as_number(builder, b, right.span)?);
            if a.places > 0 || b.places > 0 {
                reject_fractions(left)?;
                reject_fractions(right)?;
            }
            Ok(aligned(op, a, b, left.span)?.expr)
        }
    }
}

fn has_digits(builder: &ModelBuilder, letter: &Expr) -> bool {
    letter.vars().iter().any(|var| {
        (ZERO_CODE..=ZERO_CODE + 9).any(|code| builder.model.variables[var].set_allows(code))
    })
}

fn arithmetic(
    builder: &mut ModelBuilder,
    op: Op,
    left: &Term,
    right: &Term,
) -> Result<Value, Diagnostic> {
    let overflow = || left.span.error(OVERFLOW);
    let decimal = |number: Decimal| Value::Number(number.digits.into(), number.places);
    if !matches!(op, Op::Div | Op::Rem | Op::Pow) {
        let (a, b) = (number(builder, left)?, number(builder, right)?);
        if op != Op::Mul {
            let Scaled { expr, places } = aligned(op, a, b, left.span)?;
            return Ok(Value::Number(expr, places));
        }
        // `1.5 * 10^5` is an integer, as `1.5e5` is.
        if let Scaled { expr: Expr::Const(digits), places: places @ 1.. } = a
            && let Scaled { expr: Expr::Const(factor @ 10..), places: 0 } = b
            && 10i128.pow(factor.ilog10()) == factor
        {
            let product = Decimal { digits, places }.shifted(factor.ilog10().into());
            return product.map(decimal).ok_or_else(overflow);
        }
        return Ok(Value::Number(a.expr.with(op, b.expr), a.places + b.places));
    }
    match (op, integer(builder, left)?, integer(builder, right)?) {
        (Op::Div | Op::Rem, _, Expr::Const(0)) => Err(right.span.error("this divides by zero")),
        (Op::Pow, Expr::Const(10), Expr::Const(exponent @ ..0)) => {
            Ok(decimal(Decimal { digits: 1, places: 0 }.shifted(exponent).ok_or_else(overflow)?))
        }
        (Op::Pow, _, Expr::Const(..0)) => {
            Err(right.span.error("only 10 can have a negative exponent"))
        }
        (_, a, b) => Ok(Value::Number(a.with(op, b), 0)),
    }
}

fn absolute(builder: &mut ModelBuilder, term: &Term) -> Result<Value, Diagnostic> {
    let Scaled { expr, places } = number(builder, term)?;
    Ok(Value::Number(expr.with(Op::Distance, 0), places))
}

fn length(builder: &ModelBuilder, term: &Term) -> Result<Value, Diagnostic> {
    if let TermKind::Name(name) = &term.kind
        && let var = builder.variable(name, term.span)?
        && let Some(id) = builder.model.variables[var].innermost()
        && builder.model.loops[id].kind != LoopKind::Repeat
    {
        return Ok(Value::Number(builder.model.loops[id].count.clone(), 0));
    }
    Err(term
        .span
        .error("only an array or a word has a length; a word is declared as in `s in [a-z]`"))
}

fn call(
    builder: &mut ModelBuilder,
    name: &str,
    arguments: &[Term],
    span: Span,
) -> Result<Value, Diagnostic> {
    match (name, arguments) {
        ("len", [list]) => length(builder, list),
        ("abs", [term]) => absolute(builder, term),
        ("min", [a, b]) => arithmetic(builder, Op::Min, a, b),
        ("max", [a, b]) => arithmetic(builder, Op::Max, a, b),
        ("sum", [term]) => {
            let Scaled { expr: term, places } = number(builder, term)?;
            total(builder, term, places, false, span)
        }
        ("count", [counted]) => {
            let term = condition(builder, counted)?;
            total(builder, term, 0, true, span)
        }
        _ => Err(span.error(match name {
            "len" | "abs" | "sum" | "count" => format!("`{name}` takes one argument"),
            "min" | "max" => format!(
                "`{name}` takes two arguments; a bound on a list already applies to each \
                 element"
            ),
            _ if STRUCTURES.contains(&name) => {
                format!("`{name}(...)` is a constraint of its own, and cannot be part of another")
            }
            _ => format!(
                "`{name}` is not one of len, abs, min, max, sum, count, {}; a `validator.*` \
                    can check the rest",
                STRUCTURES.join(", ")
            ),
        })),
    }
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
        let var = builder.declare(&shown, span, Role::Derived)?;
        let variable = &mut builder.model.variables[var];
        (variable.scope, variable.forms) = (scope.to_vec(), forms);
        (variable.position, variable.places) = (builder.ends[&id], places);
        Ok(var)
    };
    let var = derive(builder, outer)?;
    let part = if term == Expr::Var(last) { last } else { derive(builder, &scope)? };
    builder.model.loops[id].totals.push(Total { var, term, part, is_count });
    Ok(Value::Number(Expr::Var(var), places))
}

/// Next to a real, `1/2` is meant as 0.5, but it would be computed as 0.
fn reject_fractions(term: &Term) -> Result<(), Diagnostic> {
    let mut fraction = None;
    term.walk(&mut |term| {
        if let TermKind::Binary(Op::Div, sides) = &term.kind
            && let (Ok(above), Ok(below)) = (constant(&sides.0), constant(&sides.1))
            && above.digits.checked_rem(below.digits) != Some(0)
        {
            fraction = Some(term.span);
        }
    });
    match fraction {
        Some(span) => Err(span.error("`/` divides integers; write a fraction as in `0.5`")),
        None => Ok(()),
    }
}

/// Applies `op` once both sides have the same number of places.
fn aligned(op: Op, left: Scaled, right: Scaled, span: Span) -> Result<Scaled, Diagnostic> {
    let places = left.places.max(right.places);
    let scale = |Scaled { expr, places: own }| match expr.with(Op::Mul, 10i128.pow(places - own)) {
        Expr::Const(i128::MIN | i128::MAX) => Err(span.error(OVERFLOW)),
        scaled => Ok(scaled),
    };
    Ok(Scaled { expr: scale(left)?.with(op, scale(right)?), places })
}
