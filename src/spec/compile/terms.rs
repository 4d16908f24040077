//! Compiles terms into integer expressions: reals are scaled, and letters become their codes.

use super::builder::ModelBuilder;
use super::functions::{call, length};
use super::values::{Compiler, Scaled, Value, ZERO_CODE, aligned, as_number};
use super::words;
use crate::spec::error::Diagnostic;
use crate::spec::expr::{Expr, Op};
use crate::spec::model::Role;
use crate::spec::range::INFINITY;
use crate::spec::syntax::{Decimal, MAX_PLACES, OVERFLOW, Term, TermKind};

pub const TERMS: Compiler = Compiler(compile);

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
        TermKind::Binary(op @ (Op::And | Op::Or), sides) => Value::Truth(
            TERMS.condition(builder, &sides.0)?.with(*op, TERMS.condition(builder, &sides.1)?),
        ),
        TermKind::Binary(op, sides) if op.is_comparison() => {
            Value::Truth(comparison(builder, *op, &sides.0, &sides.1)?)
        }
        TermKind::Binary(op, sides) => arithmetic(builder, *op, &sides.0, &sides.1)?,
        TermKind::Bars(inner) if matches!(compile(builder, inner)?, Value::Letter(_)) => {
            length(builder, inner)?
        }
        TermKind::Bars(inner) => TERMS.absolute(builder, inner)?,
        TermKind::Call(name, arguments) => call(TERMS, builder, name, arguments, span)?,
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
        return TERMS.condition(builder, only);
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
    if let Some(holds) = words::comparison(TERMS, builder, op, left, right)? {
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
        let (a, b) = (TERMS.number(builder, left)?, TERMS.number(builder, right)?);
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
    match (op, TERMS.integer(builder, left)?, TERMS.integer(builder, right)?) {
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

/// Next to a real, `1/2` is meant as 0.5, but it would be computed as 0.
fn reject_fractions(term: &Term) -> Result<(), Diagnostic> {
    let mut fraction = None;
    term.walk(&mut |term| {
        if let TermKind::Binary(Op::Div, sides) = &term.kind
            && let (Ok(above), Ok(below)) = (TERMS.constant(&sides.0), TERMS.constant(&sides.1))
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
