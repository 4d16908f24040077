//! Keeps each variable's range to what the rules still allow, as values are chosen.
//!
//! A variable inside a loop that has not started stands for all its future values at once. That
//! is how `1 <= l < r <= n` on a later line keeps `n` from being 1. Ranges never lose a valid
//! value, but they can keep an invalid one, so a choice may still lead to a dead end.

mod narrowing;

use super::error::Diagnostic;
use super::expr::{Expr, Op};
use super::model::{Model, Rule, RuleKind};
use super::range::{self, Range};
use super::var_set::{Var, VarSet};

/// How many parts of a range are tried in the search for a valid value.
const MAX_PROBES: u32 = 300;

/// The rules that can still exclude a value.
#[derive(Default)]
pub struct ActiveRules<'a> {
    rules: Vec<&'a Rule>,
    pub vars: VarSet,
}

impl<'a> ActiveRules<'a> {
    pub fn all(model: &'a Model) -> Self {
        Self::of(model.rules.iter())
    }

    fn of(rules: impl Iterator<Item = &'a Rule>) -> Self {
        let rules: Vec<_> = rules.collect();
        Self { vars: rules.iter().map(|rule| rule.vars).collect(), rules }
    }

    pub fn filter(&self, keep: impl Fn(&Rule) -> bool) -> Self {
        Self::of(self.rules.iter().copied().filter(|rule| keep(rule)))
    }

    pub fn rules(&self) -> &[&'a Rule] {
        &self.rules
    }
}

pub struct Solver<'a> {
    model: &'a Model,
    ranges: Vec<Range>,
    /// What each narrowing replaced, so that it can be undone.
    trail: Vec<(Var, Range)>,
    narrowed: VarSet,
    assumed: Vec<Expr>,
    /// The rule behind the latest contradiction.
    conflict: Option<&'a Rule>,
    /// How many times a rule has been applied: a clock that is the same on every machine.
    pub steps: u64,
}

impl<'a> Solver<'a> {
    pub fn new(model: &'a Model) -> Self {
        let ranges = model.variables.iter().map(|variable| variable.range).collect();
        Self {
            model,
            ranges,
            trail: Vec::new(),
            narrowed: VarSet::EMPTY,
            assumed: Vec::new(),
            conflict: None,
            steps: 0,
        }
    }

    #[inline]
    pub fn get(&self, var: Var) -> Range {
        self.ranges[var]
    }

    /// Replaces a range, and applies no rule.
    #[inline]
    pub fn set(&mut self, var: Var, range: Range) {
        self.trail.push((var, std::mem::replace(&mut self.ranges[var], range)));
    }

    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    #[inline]
    pub fn undo(&mut self, mark: usize) {
        while self.trail.len() > mark
            && let Some((var, range)) = self.trail.pop()
        {
            self.ranges[var] = range;
        }
    }

    #[inline]
    pub fn range(&self, expr: &Expr) -> Range {
        match expr {
            Expr::Const(value) => Range::point(*value),
            Expr::Var(var) | Expr::Any(var) => self.ranges[*var],
            Expr::ChoiceCount(var) => Range::new(0, self.choices(*var)),
            Expr::Binary(op, sides) => self.binary_range(*op, sides),
        }
    }

    fn binary_range(&self, op: Op, (left, right): &(Expr, Expr)) -> Range {
        range::forward(op, self.range(left), self.range(right))
    }

    /// How many values are left to a variable.
    pub fn choices(&self, var: Var) -> i128 {
        match self.members(var) {
            Some(members) => members.len() as i128,
            None => 1i128.saturating_add_unsigned(self.ranges[var].width()),
        }
    }

    /// What is left of a variable's set, if it has one.
    #[inline]
    pub fn members(&self, var: Var) -> Option<&'a [i128]> {
        let set = self.model.variables[var].set.as_ref()?;
        Some(within(&set.values, self.ranges[var]))
    }

    /// The error for the latest contradiction, which points at the rule that found it.
    pub fn contradiction(&self, what: &str) -> Diagnostic {
        match self.conflict {
            Some(Rule { origin, kind: RuleKind::Implied, .. }) => {
                origin.span.error(format!("{what}: the constraints allow no value for this"))
            }
            Some(Rule { origin, .. }) => origin.span.error(format!(
                "{what}: `{}` cannot hold together with the other constraints",
                origin.text
            )),
            None => Diagnostic::without_span(what),
        }
    }

    /// The only value that is left to a variable.
    #[inline]
    pub fn value(&self, var: Var) -> i128 {
        self.ranges[var].low
    }

    /// Whether the rule does not apply, or is true for all the values that are left.
    pub fn is_settled(&self, rule: &Rule) -> bool {
        self.range(&rule.holds) == Range::TRUE
            || rule.guards.iter().any(|guard| self.range(guard) == Range::FALSE)
    }

    /// Narrows a variable and all that follows from it. On a contradiction, changes nothing.
    #[inline]
    pub fn restrict(&mut self, var: Var, range: Range, active: &ActiveRules<'a>) -> bool {
        let mark = self.mark();
        self.narrowed = VarSet::EMPTY;
        let consistent = self.narrow_var(var, range)
            && (!self.narrowed.overlaps(active.vars) || self.propagate(self.narrowed, active));
        if !consistent {
            self.undo(mark);
        }
        consistent
    }

    /// Narrows by a condition that is not one of the rules. On a contradiction, changes nothing.
    pub fn impose(&mut self, condition: &Expr, active: &ActiveRules<'a>) -> bool {
        let mark = self.mark();
        self.narrowed = VarSet::EMPTY;
        self.steps += 1;
        let consistent = self.narrow(condition, Range::TRUE)
            && (!self.narrowed.overlaps(active.vars) || self.propagate(self.narrowed, active));
        if !consistent {
            self.undo(mark);
        }
        consistent
    }

    /// Takes a guard as true from now on, without applying any rule.
    pub fn assume(&mut self, guard: &Expr) -> bool {
        self.assumed.push(guard.clone());
        self.narrow(guard, Range::TRUE)
    }

    /// Whether the variables can lie in these ranges together.
    pub fn allows(
        &mut self,
        wanted: impl IntoIterator<Item = (Var, Range)>,
        active: &ActiveRules<'a>,
    ) -> bool {
        let mark = self.mark();
        let allowed = wanted.into_iter().all(|(var, range)| self.restrict(var, range, active));
        self.undo(mark);
        allowed
    }

    /// Gives a variable the value `target`, or else a valid value near it.
    #[inline]
    pub fn assign(&mut self, var: Var, target: i128, active: &ActiveRules<'a>) -> Option<i128> {
        let whole = self.ranges[var];
        let target = whole.nearest(target);
        if self.restrict(var, Range::point(target), active) {
            return Some(target);
        }
        let mut search =
            |range, upward| self.search(var, range, upward, &mut MAX_PROBES.clone(), active);
        let found = search(Range::new(target + 1, whole.high), true)
            .or_else(|| search(Range::new(whole.low, target - 1), false))
            .or_else(|| search(whole, true))
            .or_else(|| search(whole, false))?;
        self.restrict(var, Range::point(found), active).then_some(found)
    }

    /// The first valid value from one end of `range`, by halving.
    fn search(
        &mut self,
        var: Var,
        range: Range,
        upward: bool,
        probes: &mut u32,
        active: &ActiveRules<'a>,
    ) -> Option<i128> {
        *probes = probes.checked_sub(1)?;
        let mark = self.mark();
        if !self.restrict(var, range, active) {
            return None;
        }
        let Range { low, high } = self.ranges[var];
        let end = if upward { low } else { high };
        let found = if self.allows([(var, Range::point(end))], active) {
            Some(end)
        } else {
            let middle = low.midpoint(high).min(high - 1);
            let mut halves = [Range::new(low, middle), Range::new(middle + 1, high)];
            if !upward {
                halves.reverse();
            }
            halves.into_iter().find_map(|half| self.search(var, half, upward, probes, active))
        };
        self.undo(mark);
        found
    }
}

fn within(sorted: &[i128], range: Range) -> &[i128] {
    let from_low = &sorted[sorted.partition_point(|&value| value < range.low)..];
    &from_low[..from_low.partition_point(|&value| value <= range.high)]
}
