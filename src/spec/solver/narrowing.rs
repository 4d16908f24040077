//! Applies rules to the solver's ranges.

use super::{ActiveRules, Solver, within};
use crate::spec::expr::{Expr, Op};
use crate::spec::model::{Rule, RuleKind};
use crate::spec::range::{self, Range};
use crate::spec::var_set::{Var, VarSet};

/// Rules such as `a < b` with `b < a` would otherwise narrow a huge range one value at a time.
const MAX_ROUNDS: usize = 40;

impl<'a> Solver<'a> {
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

    pub(super) fn narrow(&mut self, expr: &Expr, wanted: Range) -> bool {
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
    pub(super) fn narrow_var(&mut self, var: Var, wanted: Range) -> bool {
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
