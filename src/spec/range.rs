//! Interval arithmetic: what an operation can give, and what its operands must then be.

use super::expr::Op;
use super::primes::is_prime;

/// Stands for no upper bound, and its negation for no lower bound.
pub const INFINITY: i128 = i128::MAX;

/// The integers from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub low: i128,
    pub high: i128,
}

impl Range {
    pub const ALL: Self = Self::new(-INFINITY, INFINITY);
    pub const TRUE: Self = Self::point(1);
    pub const FALSE: Self = Self::point(0);

    pub const fn new(low: i128, high: i128) -> Self {
        Self { low, high }
    }

    pub const fn point(value: i128) -> Self {
        Self::new(value, value)
    }

    pub fn at_least(low: i128) -> Self {
        Self::new(low, INFINITY)
    }

    pub fn at_most(high: i128) -> Self {
        Self::new(-INFINITY, high)
    }

    /// The indices of a list.
    pub fn positions(list: &[i128]) -> Self {
        Self::new(0, list.len() as i128 - 1)
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn is_point(self) -> bool {
        self.low == self.high
    }

    pub fn is_bounded(self) -> bool {
        -INFINITY < self.low && self.high < INFINITY
    }

    pub fn contains(self, value: i128) -> bool {
        self.low <= value && value <= self.high
    }

    /// One less than the number of values.
    pub fn width(self) -> u128 {
        self.high.abs_diff(self.low)
    }

    /// The value at this distance above `low`.
    pub fn nth(self, offset: u128) -> i128 {
        self.low.saturating_add_unsigned(offset)
    }

    pub fn nearest(self, value: i128) -> i128 {
        value.min(self.high).max(self.low)
    }

    pub fn intersect(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.min(other.high))
    }

    pub fn join(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn plus(self, other: Self) -> Self {
        let upper = |a: i128, b: i128| match a.max(b) {
            INFINITY => INFINITY,
            _ => a.saturating_add(b).max(-INFINITY),
        };
        let (mine, theirs) = (self.negated(), other.negated());
        Self::new(-upper(mine.high, theirs.high), upper(self.high, other.high))
    }

    pub fn minus(self, other: Self) -> Self {
        self.plus(other.negated())
    }

    pub fn times(self, other: Self) -> Self {
        self.corners(other, i128::saturating_mul)
    }

    fn negated(self) -> Self {
        Self::new(self.high.saturating_neg(), self.low.saturating_neg())
    }

    fn magnitude(self) -> Self {
        Self::new(self.nearest(0).saturating_abs(), self.high.max(self.low.saturating_neg()))
    }

    fn around_zero(radius: i128) -> Self {
        Self::new(radius.saturating_neg(), radius)
    }

    /// The range of a function that is monotonic in each argument.
    fn corners(self, other: Self, f: impl Fn(i128, i128) -> i128) -> Self {
        let at = |a, b| Self::point(f(a, b).max(-INFINITY));
        let with = |a| at(a, other.low).join(at(a, other.high));
        with(self.low).join(with(self.high))
    }

    /// What a factor can be when `self` is the product and `other` the other factor.
    fn factor(self, mut other: Self) -> Self {
        if other.low == 0 && !self.contains(0) {
            other.low = 1;
        }
        if other.high < 0 {
            return self.negated().factor(other.negated());
        }
        if other.low <= 0 || other.is_empty() {
            return Self::ALL;
        }
        let most = |product| floor(product, other.low).max(floor(product, other.high));
        Self::new(-most(self.negated().high), most(self.high))
    }

    /// From its first value with this remainder to its last.
    fn with_remainder(self, remainder: i128, divisor: i128) -> Self {
        let past = |from: i128, to: i128| to.saturating_sub(from).rem_euclid(divisor);
        let low = self.low.saturating_add(past(self.low, remainder));
        Self::new(low, self.high.saturating_sub(past(remainder, self.high)))
    }

    /// From its first prime to its last.
    fn primes(self) -> Self {
        if self.high > u64::MAX.into() {
            return Self::at_least(2);
        }
        let mut candidates =
            (self.low.max(2)..=self.high).filter(|&number| is_prime(number as u64));
        let Some(low) = candidates.next() else { return Self::new(1, 0) };
        Self::new(low, candidates.next_back().unwrap_or(low))
    }

    fn without(self, other: Self) -> Self {
        let trim = |end| i128::from(other == Self::point(end));
        Self::new(self.low.saturating_add(trim(self.low)), self.high - trim(self.high))
    }
}

fn floor(dividend: i128, divisor: i128) -> i128 {
    if dividend.unsigned_abs() >= INFINITY as u128 {
        return dividend.max(-INFINITY);
    }
    dividend.div_euclid(divisor)
}

/// Every value that `left op right` can take, and perhaps more.
pub fn forward(op: Op, left: Range, right: Range) -> Range {
    let truth = |surely: bool, possibly: bool| Range::new(surely.into(), possibly.into());
    let same = || left.is_point() && left == right;
    let overlap = || !left.intersect(right).is_empty();
    match op {
        Op::Less => truth(left.high < right.low, left.low < right.high),
        Op::AtMost => truth(left.high <= right.low, left.low <= right.high),
        Op::Equal => truth(same(), overlap()),
        Op::Unequal => truth(!overlap(), !same()),
        Op::Add => left.plus(right),
        Op::Sub => left.minus(right),
        Op::Mul => left.times(right),
        Op::Min | Op::And => left.corners(right, i128::min),
        Op::Max | Op::Or => left.corners(right, i128::max),
        Op::Distance => left.minus(right).magnitude(),
        _ if left.is_point() && right.is_point() => {
            Range::point(op.apply(left.low, right.low).max(-INFINITY))
        }
        Op::Div if right.low > 0 => left.corners(right, floor),
        Op::Div => Range::around_zero(left.magnitude().high),
        Op::Rem if right.contains(0) => left.join(Range::new(0, right.magnitude().high)),
        Op::Rem => Range::new(0, right.magnitude().high - 1),
        Op::Pow => {
            let power = |base, exponent| Op::Pow.apply(base, exponent);
            let sizes = left.magnitude().corners(right, power);
            let sizes = if right.contains(0) { sizes.join(Range::TRUE) } else { sizes };
            let even = right.is_point() && right.low % 2 == 0;
            if left.low >= 0 || even { sizes } else { Range::around_zero(sizes.high.max(1)) }
        }
        Op::Gcd => {
            let (left, right) = (left.magnitude(), right.magnitude());
            let most = |own: Range| if own.low > 0 { own.high } else { left.high.max(right.high) };
            Range::new(left.low.max(right.low).min(1), most(left).min(most(right)))
        }
        Op::InMask | Op::Prime => Range::new(0, 1),
    }
}

/// What each operand must lie in for `left op right` to lie in `result`.
pub fn backward(op: Op, result: Range, left: Range, right: Range) -> (Range, Range) {
    let ordered = |small: Range, large: Range, gap: i128| {
        let gap = Range::at_least(gap);
        (large.minus(gap), small.plus(gap))
    };
    let swapped = |(first, second)| (second, first);
    let holds = result == Range::TRUE;
    match op {
        Op::Add => (result.minus(right), result.minus(left)),
        Op::Sub => (result.plus(right), left.minus(result)),
        Op::Mul => (result.factor(right), result.factor(left)),
        Op::Div if right.low > 0 => {
            let remainder = Range::new(-1, -1).plus(right).join(Range::FALSE);
            (result.times(right).plus(remainder), Range::ALL)
        }
        Op::Rem if right.is_point() && right.low > 0 && result.is_point() && left.is_bounded() => {
            (left.with_remainder(result.low, right.low), Range::ALL)
        }
        Op::Gcd if result.is_point() && result.low > 0 && left.join(right).is_bounded() => {
            (left.with_remainder(0, result.low), right.with_remainder(0, result.low))
        }
        Op::Prime if holds => (left.primes(), Range::ALL),
        Op::Pow if (1..INFINITY).contains(&result.high) => {
            let even = right.is_point() && right.low % 2 == 0;
            let base = match right.low {
                2.. if even => Range::around_zero(result.high.isqrt()),
                1.. if left.low >= 0 => Range::at_most(result.high),
                _ => Range::ALL,
            };
            let exponent = (left.low >= 2).then(|| result.high.ilog(left.low));
            (base, exponent.map_or(Range::ALL, |most| Range::at_most(most.into())))
        }
        Op::Min | Op::And => {
            let least = |other: Range| {
                if other.low > result.high { result } else { Range::at_least(result.low) }
            };
            (least(right), least(left))
        }
        Op::Max | Op::Or => {
            let most = |other: Range| {
                if other.high < result.low { result } else { Range::at_most(result.high) }
            };
            (most(right), most(left))
        }
        Op::Distance => {
            let apart = Range::around_zero(result.high);
            (right.plus(apart), left.plus(apart))
        }
        _ if !result.is_point() => (Range::ALL, Range::ALL),
        Op::Less | Op::AtMost if holds => ordered(left, right, (op == Op::Less).into()),
        Op::Less | Op::AtMost => swapped(ordered(right, left, (op == Op::AtMost).into())),
        Op::Equal | Op::Unequal if holds == (op == Op::Equal) => (right, left),
        Op::Equal | Op::Unequal => (left.without(right), right.without(left)),
        Op::InMask if holds => (
            Range::new(right.low.trailing_zeros().into(), right.low.max(1).ilog2().into()),
            Range::ALL,
        ),
        Op::Div | Op::Rem | Op::Pow | Op::InMask | Op::Gcd | Op::Prime => (Range::ALL, Range::ALL),
    }
}
