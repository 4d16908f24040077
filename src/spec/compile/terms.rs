//! Compiles terms into integer expressions: reals are scaled, and letters become their codes.

use super::Compiler;
use crate::spec::error::{Diagnostic, Span};
use crate::spec::expr::{Expr, Op, Var, members};
use crate::spec::model::{LoopKind, Role, Total};
use crate::spec::solve::INFINITY;
use crate::spec::syntax::{Decimal, MAX_PLACES, OVERFLOW, STRUCTURES, Term, TermKind};

const ZERO_CODE: i128 = b'0' as i128;

enum Value {
    /// Times ten to this power.
    Number(Expr, u32),
    Letter(Expr),
    Truth(Expr),
}

impl Compiler {
    pub(super) fn condition(&mut self, term: &Term) -> Result<Expr, Diagnostic> {
        match self.term(term)? {
            Value::Truth(expr) => Ok(expr),
            _ => Err(term.span.error("expected a comparison, such as `1 <= n <= 100`")),
        }
    }

    pub(super) fn integer(&mut self, term: &Term) -> Result<Expr, Diagnostic> {
        match self.number(term)? {
            (expr, 0) => Ok(expr),
            _ => Err(term.span.error("this must be an integer, but decimals make it a real")),
        }
    }

    pub(super) fn constant(&mut self, term: &Term) -> Result<Decimal, Diagnostic> {
        match self.number(term)? {
            (Expr::Const(digits), places) => Ok(Decimal { digits, places }),
            _ => Err(term.span.error("expected a number")),
        }
    }

    pub(super) fn variable(&self, written: &str, span: Span) -> Result<Var, Diagnostic> {
        let name = self.names.resolve(written, span)?;
        let var = self.model.named(name);
        var.ok_or_else(|| {
            span.error(format!("`{name}` is read later; a size can use only earlier values"))
        })
    }

    fn number(&mut self, term: &Term) -> Result<(Expr, u32), Diagnostic> {
        let value = self.term(term)?;
        self.as_number(value, term.span)
    }

    fn as_number(&self, value: Value, span: Span) -> Result<(Expr, u32), Diagnostic> {
        let is_digit = |var: Var| {
            let range = self.model.variables[var].range;
            range.low >= ZERO_CODE && range.high <= ZERO_CODE + 9
        };
        match value {
            Value::Number(expr, places) => Ok((expr, places)),
            Value::Letter(Expr::Var(var)) if is_digit(var) => {
                Ok((Expr::Var(var).with(Op::Sub, ZERO_CODE), 0))
            }
            Value::Letter(_) => {
                Err(span
                    .error("this is text, where a number is expected; a word's length is `len(s)`"))
            }
            Value::Truth(_) => Err(span.error("this is a comparison, where a number is expected")),
        }
    }

    fn term(&mut self, term: &Term) -> Result<Value, Diagnostic> {
        let span = term.span;
        let value = match &term.kind {
            TermKind::Number(number) => Value::Number(number.digits.into(), number.places),
            TermKind::Quoted(word) => match word.as_bytes() {
                &[letter] => Value::Letter(Expr::Const(letter.into())),
                _ => return Err(span.error("text is compared one ASCII character at a time")),
            },
            TermKind::Name(name) => {
                let var = self.variable(name, span)?;
                match &self.model.variables[var] {
                    variable if variable.role == Role::Letter => Value::Letter(Expr::Var(var)),
                    variable => Value::Number(Expr::Var(var), variable.places),
                }
            }
            TermKind::All(comparisons) => Value::Truth(self.all(comparisons)?),
            TermKind::Binary(op @ (Op::And | Op::Or), sides) => {
                Value::Truth(self.condition(&sides.0)?.with(*op, self.condition(&sides.1)?))
            }
            TermKind::Binary(op, sides) if op.is_comparison() => {
                Value::Truth(self.comparison(*op, &sides.0, &sides.1)?)
            }
            TermKind::Binary(op, sides) => self.arithmetic(*op, &sides.0, &sides.1)?,
            TermKind::Bars(inner) if matches!(self.term(inner)?, Value::Letter(_)) => {
                self.length(inner)?
            }
            TermKind::Bars(inner) => self.absolute(inner)?,
            TermKind::Call(name, arguments) => self.call(name, arguments, span)?,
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
    fn all(&mut self, terms: &[Term]) -> Result<Expr, Diagnostic> {
        if let [only] = terms {
            return self.condition(only);
        }
        let (left, right) = terms.split_at(terms.len() / 2);
        Ok(self.all(left)?.with(Op::And, self.all(right)?))
    }

    fn comparison(&mut self, op: Op, left: &Term, right: &Term) -> Result<Expr, Diagnostic> {
        self.reject_all_pairs(left, right)?;
        let digit_code = |digit| Expr::Const(digit + ZERO_CODE);
        match (self.term(left)?, self.term(right)?) {
            (Value::Letter(Expr::Var(_)), Value::Letter(Expr::Var(_))) => {
                Err(left.span.error("two words cannot be compared; check that in a `validator.*`"))
            }
            (Value::Letter(a), Value::Letter(b)) => Ok(a.with(op, b)),
            (Value::Letter(a), Value::Number(Expr::Const(b @ 0..=9), 0)) if self.has_digits(&a) => {
                Ok(a.with(op, digit_code(b)))
            }
            (Value::Number(Expr::Const(a @ 0..=9), 0), Value::Letter(b)) if self.has_digits(&b) => {
                Ok(digit_code(a).with(op, b))
            }
            (a, b) => {
                let (a, b) = (self.as_number(a, left.span)?, self.as_number(b, right.span)?);
                if a.1.max(b.1) > 0 {
                    [left, right].into_iter().try_for_each(reject_fractions)?;
                }
                Ok(aligned(op, a, b, left.span)?.0)
            }
        }
    }

    fn has_digits(&self, letter: &Expr) -> bool {
        members(letter.vars()).any(|var| {
            (ZERO_CODE..=ZERO_CODE + 9).any(|code| self.model.variables[var].set_allows(code))
        })
    }

    fn arithmetic(&mut self, op: Op, left: &Term, right: &Term) -> Result<Value, Diagnostic> {
        let overflow = || left.span.error(OVERFLOW);
        let decimal = |number: Decimal| Value::Number(number.digits.into(), number.places);
        if !matches!(op, Op::Div | Op::Rem | Op::Pow) {
            return Ok(match (op, self.number(left)?, self.number(right)?) {
                // `1.5 * 10^5` is an integer, as `1.5e5` is.
                (Op::Mul, (Expr::Const(digits), places @ 1..), (Expr::Const(factor @ 10..), 0))
                    if 10i128.pow(factor.ilog10()) == factor =>
                {
                    decimal(
                        Decimal { digits, places }
                            .shifted(factor.ilog10().into())
                            .ok_or_else(overflow)?,
                    )
                }
                (Op::Mul, a, b) => Value::Number(a.0.with(op, b.0), a.1 + b.1),
                (_, a, b) => {
                    let (expr, places) = aligned(op, a, b, left.span)?;
                    Value::Number(expr, places)
                }
            });
        }
        match (op, self.integer(left)?, self.integer(right)?) {
            (Op::Div | Op::Rem, _, Expr::Const(0)) => Err(right.span.error("this divides by zero")),
            (Op::Pow, Expr::Const(10), Expr::Const(exponent @ ..0)) => Ok(decimal(
                Decimal { digits: 1, places: 0 }.shifted(exponent).ok_or_else(overflow)?,
            )),
            (Op::Pow, _, Expr::Const(..0)) => {
                Err(right.span.error("only 10 can have a negative exponent"))
            }
            (_, a, b) => Ok(Value::Number(a.with(op, b), 0)),
        }
    }

    fn absolute(&mut self, term: &Term) -> Result<Value, Diagnostic> {
        let (expr, places) = self.number(term)?;
        Ok(Value::Number(expr.with(Op::Distance, 0), places))
    }

    fn length(&self, term: &Term) -> Result<Value, Diagnostic> {
        if let TermKind::Name(name) = &term.kind
            && let var = self.variable(name, term.span)?
            && let Some(id) = self.model.variables[var].innermost()
            && self.model.loops[id].kind != LoopKind::Repeat
        {
            return Ok(Value::Number(self.model.loops[id].count.clone(), 0));
        }
        Err(term
            .span
            .error("only an array or a word has a length; a word is declared as in `s in [a-z]`"))
    }

    fn call(&mut self, name: &str, arguments: &[Term], span: Span) -> Result<Value, Diagnostic> {
        match (name, arguments) {
            ("len", [list]) => self.length(list),
            ("abs", [term]) => self.absolute(term),
            ("min", [a, b]) => self.arithmetic(Op::Min, a, b),
            ("max", [a, b]) => self.arithmetic(Op::Max, a, b),
            ("sum", [term]) => {
                let (term, places) = self.number(term)?;
                self.total(term, places, false, span)
            }
            ("count", [condition]) => {
                let term = self.condition(condition)?;
                self.total(term, 0, true, span)
            }
            _ => Err(span.error(match name {
                "len" | "abs" | "sum" | "count" => format!("`{name}` takes one argument"),
                "min" | "max" => format!("`{name}` takes two arguments; a bound on a list already holds for each element"),
                _ if STRUCTURES.contains(&name) => format!("`{name}(...)` is a constraint of its own, and cannot be part of another"),
                _ => format!("`{name}` is not one of len, abs, min, max, sum, count, {}; a `validator.*` can check the rest", STRUCTURES.join(", ")),
            })),
        }
    }

    /// The variable for a sum or count over the innermost loop of `term`.
    fn total(
        &mut self,
        term: Expr,
        places: u32,
        is_count: bool,
        span: Span,
    ) -> Result<Value, Diagnostic> {
        let nothing_repeats = || span.error("nothing in here is an array or inside a `repeat`");
        let last = members(term.vars())
            .max_by_key(|&var| self.model.variables[var].position)
            .ok_or_else(nothing_repeats)?;
        let scope = self.model.variables[last].scope.clone();
        let Some((&id, outer)) = scope.split_last().filter(|(id, _)| self.ends.contains_key(id))
        else {
            return Err(nothing_repeats());
        };
        self.link(term.vars(), span)?;
        let is_repeat = self.model.loops[id].kind == LoopKind::Repeat;
        let guards = if is_repeat { self.model.form_guards(term.vars()) } else { Vec::new() };
        let shown = format!(
            "{}({})",
            if is_count { "count" } else { "sum" },
            if term == Expr::Var(last) { self.name(last) } else { "..." }
        );
        let term = guards.into_iter().fold(term, |term, guard| guard.with(Op::Mul, term));
        if let Some(known) = self.model.loops[id].totals.iter().find(|total| total.term == term) {
            return Ok(Value::Number(Expr::Var(known.var), places));
        }
        let forms = self.model.variables[last].forms.filter(|_| !is_repeat);
        let derive = |compiler: &mut Self, scope: &[usize]| {
            let var = compiler.declare(&shown, span, Role::Derived)?;
            let variable = &mut compiler.model.variables[var];
            (variable.scope, variable.forms) = (scope.to_vec(), forms);
            (variable.position, variable.places) = (compiler.ends[&id], places);
            Ok(var)
        };
        let var = derive(self, outer)?;
        let part = if term == Expr::Var(last) { last } else { derive(self, &scope)? };
        self.model.loops[id].totals.push(Total { var, term, part, is_count });
        Ok(Value::Number(Expr::Var(var), places))
    }
}

/// Beside a real, `1/2` is not meant as 0.
fn reject_fractions(term: &Term) -> Result<(), Diagnostic> {
    let mut fraction = None;
    term.walk(&mut |term| {
        if let TermKind::Binary(Op::Div, sides) = &term.kind
            && let (Ok(above), Ok(below)) = (super::constant(&sides.0), super::constant(&sides.1))
            && above.digits.checked_rem(below.digits) != Some(0)
        {
            fraction = Some(term.span);
        }
    });
    let error = |span: Span| span.error("`/` divides integers; write a fraction as in `0.5`");
    fraction.map(error).map_or(Ok(()), Err)
}

/// Applies `op` once both sides have the same number of places.
fn aligned(
    op: Op,
    left: (Expr, u32),
    right: (Expr, u32),
    span: Span,
) -> Result<(Expr, u32), Diagnostic> {
    let places = left.1.max(right.1);
    let scale = |(expr, own): (Expr, u32)| match expr.with(Op::Mul, 10i128.pow(places - own)) {
        Expr::Const(i128::MIN | i128::MAX) => Err(span.error(OVERFLOW)),
        scaled => Ok(scaled),
    };
    Ok((scale(left)?.with(op, scale(right)?), places))
}
