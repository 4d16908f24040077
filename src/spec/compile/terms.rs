//! Compiles terms into integer expressions: reals are scaled, and letters become their codes.

use super::builder::ModelBuilder;
use super::functions::{call, length};
use super::words;
use crate::spec::error::{Diagnostic, Span};
use crate::spec::expr::{Expr, Op};
use crate::spec::model::Role;
use crate::spec::range::INFINITY;
use crate::spec::syntax::{Decimal, MAX_PLACES, OVERFLOW, Term, TermKind};
use crate::spec::var_set::Var;

const ZERO_CODE: i128 = b'0' as i128;

/// A number, times ten to the power `places`.
pub struct Scaled {
    pub expr: Expr,
    pub places: u32,
}

pub enum Value {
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

pub fn number(builder: &mut ModelBuilder, term: &Term) -> Result<Scaled, Diagnostic> {
    let value = compile(builder, term)?;
    as_number(builder, value, term.span)
}

fn as_number(builder: &ModelBuilder, value: Value, span: Span) -> Result<Scaled, Diagnostic> {
    let is_digit = |var: Var| {
        let range = builder.model.original(var).range;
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
            _ => return Err(span.error("this can only be compared with a word")),
        },
        TermKind::Name(name) if let Some(value) = builder.context.letters.get(name) => {
            Value::Number(value.clone(), 0)
        }
        TermKind::Name(name) => {
            let var = builder.variable(name, span)?;
            match builder.model.original(var) {
                variable if variable.is_long_number => {
                    return Err(words::long_arithmetic(name, span));
                }
                variable if variable.words.as_ref().is_some_and(|words| !words.has_numbers) => {
                    return Err(
                        span.error(format!("`{name}` is a word, where a number is expected"))
                    );
                }
                variable if variable.role == Role::Letter => Value::Letter(Expr::Var(var)),
                variable if variable.role == Role::Choice => {
                    Value::Number(Expr::Var(var).with(Op::Add, 1), 0)
                }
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
    if let Some(holds) = words::comparison(builder, op, left, right)? {
        return Ok(holds);
    }
    let digit_code = |digit| Expr::Const(digit + ZERO_CODE);
    match (compile(builder, left)?, compile(builder, right)?) {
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
            Ok(words::only_for_numbers(&builder.model, op, aligned(op, a, b, left.span)?.expr))
        }
    }
}

fn has_digits(builder: &ModelBuilder, letter: &Expr) -> bool {
    letter.vars().iter().any(|var| {
        (ZERO_CODE..=ZERO_CODE + 9).any(|code| builder.model.original(var).set_allows(code))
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

pub fn absolute(builder: &mut ModelBuilder, term: &Term) -> Result<Value, Diagnostic> {
    let Scaled { expr, places } = number(builder, term)?;
    Ok(Value::Number(expr.with(Op::Distance, 0), places))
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
pub fn aligned(op: Op, left: Scaled, right: Scaled, span: Span) -> Result<Scaled, Diagnostic> {
    let places = left.places.max(right.places);
    let scale = |Scaled { expr, places: own }| match expr.with(Op::Mul, 10i128.pow(places - own)) {
        Expr::Const(i128::MIN | i128::MAX) => Err(span.error(OVERFLOW)),
        scaled => Ok(scaled),
    };
    Ok(Scaled { expr: scale(left)?.with(op, scale(right)?), places })
}
