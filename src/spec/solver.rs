//! Keeps each variable's range to what the rules still allow, as values are chosen.
//!
//! A variable inside a loop that has not started stands for all its future values at once. That
//! is how `1 <= l < r <= n` on a later line keeps `n` from being 1. Ranges never lose a valid
//! value, but they can keep an invalid one, so a choice may still lead to a dead end.

use super::error::Diagnostic;
use super::expr::{Expr, Op};
use super::model::{Model, Rule, RuleKind};
use super::range::{self, Range};
use super::var_set::{Var, VarSet};

/// Rules such as `a < b` with `b < a` would otherwise narrow a huge range one value at a time.
const MAX_ROUNDS: usize = 40;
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

    /// Applies the rules that mention a `changed` variable, until nothing more changes.
    pub fn propagate(&mut self, mut changed: VarSet, active: &ActiveRules<'a>) -> bool {
        for _ in 0..MAX_ROUNDS {
            self.narrowed = VarSet::EMPTY;
            for &rule in &active.rules {
                if (rule.vars.overlaps(changed) || rule.vars.is_empty()) && !self.apply(rule) {
                    if self.conflict.is_none() || rule.kind != RuleKind::Implied {
                        self.conflict = Some(rule);
                    }
                    return false;
                }
            }
            changed = self.narrowed;
            if changed.is_empty() {
                break;
            }
        }
        true
    }

    fn apply(&mut self, rule: &Rule) -> bool {
        self.steps += 1;
        if !rule
            .guards
            .iter()
            .all(|guard| self.range(guard) == Range::TRUE || self.assumed.contains(guard))
        {
            return true;
        }
        self.narrow(&rule.holds, Range::TRUE)
    }

    fn narrow(&mut self, expr: &Expr, wanted: Range) -> bool {
        match expr {
            Expr::Var(var) => self.narrow_var(*var, wanted),
            Expr::Binary(op, sides) => {
                let (left, right) = (self.range(&sides.0), self.range(&sides.1));
                let possible = range::forward(*op, left, right);
                let result = possible.intersect(wanted);
                if result == possible || result.is_empty() {
                    return !result.is_empty();
                }
                if *op == Op::Or && result == Range::TRUE && left.high == right.high {
                    return self.narrow_either(&sides.0, &sides.1);
                }
                let (for_left, for_right) = range::backward(*op, result, left, right);
                self.narrow(&sides.0, for_left) && self.narrow(&sides.1, for_right)
            }
            _ => !self.range(expr).intersect(wanted).is_empty(),
        }
    }

    /// Keeps the values that at least one of two conditions allows.
    fn narrow_either(&mut self, left: &Expr, right: &Expr) -> bool {
        let allowed = match (self.effects(left), self.effects(right)) {
            (None, None) => return false,
            (Some(only), None) | (None, Some(only)) => only,
            (Some(mut left), Some(right)) => {
                left.retain_mut(|(var, range)| {
                    let other = right.iter().find(|(own, _)| own == var);
                    other.inspect(|(_, other)| *range = range.join(*other)).is_some()
                });
                left
            }
        };
        allowed.into_iter().all(|(var, range)| self.narrow_var(var, range))
    }

    /// The ranges that a condition would narrow, or `None` if it cannot hold.
    fn effects(&mut self, condition: &Expr) -> Option<Vec<(Var, Range)>> {
        let (mark, narrowed) = (self.mark(), std::mem::take(&mut self.narrowed));
        let effects = self
            .narrow(condition, Range::TRUE)
            .then(|| self.narrowed.iter().map(|var| (var, self.ranges[var])).collect());
        self.undo(mark);
        self.narrowed = narrowed;
        effects
    }

    #[inline]
    fn narrow_var(&mut self, var: Var, wanted: Range) -> bool {
        let mut range = self.ranges[var].intersect(wanted);
        if range == self.ranges[var] {
            return true;
        }
        if let Some(set) = &self.model.variables[var].set {
            range = match *within(&set.values, range) {
                [] => return false,
                [only] => Range::point(only),
                [low, .., high] => Range::new(low, high),
            };
        }
        if range.is_empty() {
            return false;
        }
        self.set(var, range);
        self.narrowed.insert(var);
        true
    }
}

fn within(sorted: &[i128], range: Range) -> &[i128] {
    let from_low = &sorted[sorted.partition_point(|&value| value < range.low)..];
    &from_low[..from_low.partition_point(|&value| value <= range.high)]
}
