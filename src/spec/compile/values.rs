//! What a term is compiled to, and how to ask for a value of one kind.

use super::builder::ModelBuilder;
use crate::spec::error::{Diagnostic, Span};
use crate::spec::expr::{Expr, Op};
use crate::spec::syntax::{Decimal, OVERFLOW, Term};
use crate::spec::var_set::Var;

pub const ZERO_CODE: i128 = b'0' as i128;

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

/// Compiles any term. The code for one kind of term gets this, for the terms inside that one.
#[derive(Clone, Copy)]
pub struct Compiler(pub fn(&mut ModelBuilder, &Term) -> Result<Value, Diagnostic>);

impl Compiler {
    pub fn condition(self, builder: &mut ModelBuilder, term: &Term) -> Result<Expr, Diagnostic> {
        match (self.0)(builder, term)? {
            Value::Truth(expr) => Ok(expr),
            _ => Err(term.span.error("expected a comparison, such as `1 <= n <= 100`")),
        }
    }

    pub fn integer(self, builder: &mut ModelBuilder, term: &Term) -> Result<Expr, Diagnostic> {
        match self.number(builder, term)? {
            Scaled { expr, places: 0 } => Ok(expr),
            _ => Err(term.span.error("this must be an integer, but decimals make it a real")),
        }
    }

    /// The value of an expression with no names in it.
    pub fn constant(self, term: &Term) -> Result<Decimal, Diagnostic> {
        match self.number(&mut ModelBuilder::default(), term)? {
            Scaled { expr: Expr::Const(digits), places } => Ok(Decimal { digits, places }),
            _ => Err(term.span.error("expected a number")),
        }
    }

    pub fn number(self, builder: &mut ModelBuilder, term: &Term) -> Result<Scaled, Diagnostic> {
        let value = (self.0)(builder, term)?;
        as_number(builder, value, term.span)
    }

    pub fn absolute(self, builder: &mut ModelBuilder, term: &Term) -> Result<Value, Diagnostic> {
        let Scaled { expr, places } = self.number(builder, term)?;
        Ok(Value::Number(expr.with(Op::Distance, 0), places))
    }
}

pub fn as_number(builder: &ModelBuilder, value: Value, span: Span) -> Result<Scaled, Diagnostic> {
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

/// Applies `op` once both sides have the same number of places.
pub fn aligned(op: Op, left: Scaled, right: Scaled, span: Span) -> Result<Scaled, Diagnostic> {
    let places = left.places.max(right.places);
    let scale = |Scaled { expr, places: own }| match expr.with(Op::Mul, 10i128.pow(places - own)) {
        Expr::Const(i128::MIN | i128::MAX) => Err(span.error(OVERFLOW)),
        scaled => Ok(scaled),
    };
    Ok(Scaled { expr: scale(left)?.with(op, scale(right)?), places })
}
