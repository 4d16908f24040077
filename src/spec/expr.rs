//! Integer expressions over a spec's variables. A condition has the value 0 or 1.

use super::primes::is_prime;
use super::var_set::{Var, VarSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Add,
    Sub,
    Mul,
    /// Leaves a remainder that is never negative; `x / 0` is 0.
    Div,
    /// Never negative; `x % 0` is `x`.
    Rem,
    Pow,
    Min,
    Max,
    /// `|left - right|`.
    Distance,
    /// Never negative; `gcd(0, 0)` is 0.
    Gcd,
    /// Whether `left` is a prime. It ignores `right`.
    Prime,
    Less,
    AtMost,
    Equal,
    Unequal,
    And,
    Or,
    /// Whether bit number `left` is set in `right`.
    InMask,
}

impl Op {
    /// Saturates. The compiler rejects a constraint that could overflow on a valid input.
    #[inline(always)]
    pub fn apply(self, left: i128, right: i128) -> i128 {
        match self {
            Self::Add => left.saturating_add(right),
            Self::Sub => left.saturating_sub(right),
            Self::Mul => left.saturating_mul(right),
            Self::Div => left.checked_div_euclid(right).unwrap_or(0),
            Self::Rem => left.checked_rem_euclid(right).unwrap_or(left),
            Self::Pow if right < 0 => 0,
            // Past 128 only the exponent's parity matters.
            Self::Pow => left.saturating_pow(right.min(128 + right % 2) as u32),
            Self::Min => left.min(right),
            Self::Max => left.max(right),
            Self::Distance => left.saturating_sub(right).saturating_abs(),
            Self::Gcd => gcd(left, right),
            Self::Prime => u64::try_from(left).is_ok_and(is_prime).into(),
            Self::Less => (left < right).into(),
            Self::AtMost => (left <= right).into(),
            Self::Equal => (left == right).into(),
            Self::Unequal => (left != right).into(),
            Self::And => (left != 0 && right != 0).into(),
            Self::Or => (left != 0 || right != 0).into(),
            Self::InMask => (right >> left.clamp(0, 127)) & 1,
        }
    }

    pub fn is_comparison(self) -> bool {
        matches!(self, Self::Less | Self::AtMost | Self::Equal | Self::Unequal)
    }
}

fn gcd(left: i128, right: i128) -> i128 {
    let (mut a, mut b) = (left.unsigned_abs(), right.unsigned_abs());
    while b != 0 {
        (a, b) = (b, a % b);
    }
    i128::try_from(a).unwrap_or(i128::MAX)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expr {
    Const(i128),
    Var(Var),
    Binary(Op, Box<(Expr, Expr)>),
    /// Some element of a list, not necessarily the current one. Only the solver uses it.
    Any(Var),
    /// A number no larger than the count of values left to a variable. Only the solver uses it.
    ChoiceCount(Var),
}

impl Expr {
    /// `self op right`, with constants folded.
    pub fn with(self, op: Op, right: impl Into<Self>) -> Self {
        match (self, op, right.into()) {
            (Self::Const(left), _, Self::Const(right)) => Self::Const(op.apply(left, right)),
            (kept, Op::Add | Op::Sub, Self::Const(0))
            | (kept, Op::Mul, Self::Const(1))
            | (Self::Const(1), Op::Mul, kept) => kept,
            // The solver knows that a square is never negative.
            (left, Op::Mul, right) if left == right => left.with(Op::Pow, 2),
            (left, _, right) => Self::Binary(op, Box::new((left, right))),
        }
    }

    /// The opposite of a condition.
    pub fn negated(self) -> Self {
        let Self::Binary(op, sides) = self else { return self.with(Op::Equal, 0) };
        let (left, right) = *sides;
        match op {
            Op::Less => right.with(Op::AtMost, left),
            Op::AtMost => right.with(Op::Less, left),
            Op::Equal => left.with(Op::Unequal, right),
            Op::Unequal => left.with(Op::Equal, right),
            Op::And => left.negated().with(Op::Or, right.negated()),
            Op::Or => left.negated().with(Op::And, right.negated()),
            _ => left.with(op, right).with(Op::Equal, 0),
        }
    }

    /// A condition that only has to hold where all the `guards` do.
    pub fn given(self, guards: &[Self]) -> Self {
        guards.iter().fold(self, |holds, guard| match guard {
            Self::Const(0) => Self::Const(1),
            Self::Const(_) => holds,
            _ if holds == Self::Const(1) => holds,
            _ => guard.clone().negated().with(Op::Or, holds),
        })
    }

    #[inline(always)]
    pub fn value(&self, values: &[i128]) -> i128 {
        match self {
            Self::Const(value) => *value,
            Self::Var(var) | Self::Any(var) | Self::ChoiceCount(var) => values[*var],
            Self::Binary(op, sides) => match (op, &**sides) {
                // The most common conditions run once for each element, so they avoid a call.
                (Op::AtMost, (Self::Var(a), Self::Var(b))) => (values[*a] <= values[*b]).into(),
                (Op::Equal, (Self::Var(a), Self::Const(b))) => (values[*a] == *b).into(),
                _ => binary_value(*op, sides, values),
            },
        }
    }

    pub fn vars(&self) -> VarSet {
        match self {
            Self::Const(_) => VarSet::EMPTY,
            Self::Var(var) | Self::Any(var) | Self::ChoiceCount(var) => VarSet::of(*var),
            Self::Binary(_, sides) => sides.0.vars() | sides.1.vars(),
        }
    }

    pub fn as_order(&self) -> Option<Order<'_>> {
        let (gap, (small, large)) = match self {
            Self::Binary(Op::AtMost, sides) => (0, &**sides),
            Self::Binary(Op::Less, sides) => (1, &**sides),
            _ => return None,
        };
        Some(Order { small, large, gap })
    }
}

/// The condition `small + gap <= large`, which is a `<=` or a `<`.
pub struct Order<'a> {
    pub small: &'a Expr,
    pub large: &'a Expr,
    pub gap: i128,
}

fn binary_value(op: Op, (left, right): &(Expr, Expr), values: &[i128]) -> i128 {
    op.apply(left.value(values), right.value(values))
}

impl From<i128> for Expr {
    fn from(value: i128) -> Self {
        Self::Const(value)
    }
}
