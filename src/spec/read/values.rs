//! The values that the reader remembers, and the check of the rules against them.

use super::cursor::{Cursor, NumberError};
use super::violations::{self, ReadResult};
use crate::spec::error::RawViolation;
use crate::spec::model::{Loop, Model, Rule, RuleKind};
use crate::spec::var_set::{Var, VarSet};
use crate::spec::write::show;

#[derive(Clone)]
pub struct Values<'a> {
    pub model: &'a Model,
    /// The latest value of each variable.
    pub latest: Vec<i128>,
    /// Where each of `latest` was read.
    pub offsets: Vec<usize>,
    /// All values of the variables that are kept, from the latest run of their loops.
    pub kept: Vec<Vec<i128>>,
}

impl<'a> Values<'a> {
    pub fn new(model: &'a Model) -> Self {
        let count = model.variables.len();
        Self {
            model,
            latest: vec![0; count],
            offsets: vec![0; count],
            kept: vec![Vec::new(); count],
        }
    }

    #[inline(always)]
    pub fn set(&mut self, var: Var, value: i128, offset: usize) {
        self.latest[var] = value;
        self.offsets[var] = offset;
    }

    #[inline(always)]
    pub fn add_to_totals(&mut self, list: &Loop) {
        for total in &list.totals {
            self.latest[total.var] =
                self.latest[total.var].saturating_add(total.term.value(&self.latest));
        }
    }

    /// A fast test of these rules. If it fails, they may still be met, and `check` decides.
    #[inline(always)]
    pub fn surely_meet(&self, rules: &[usize]) -> bool {
        for &rule in rules {
            let rule = &self.model.rules[rule];
            if rule.kind != RuleKind::SIMPLE || rule.holds.value(&self.latest) == 0 {
                return false;
            }
        }
        true
    }

    /// Checks the bounds of `var`, and the rules that were waiting for its value.
    #[inline(never)]
    pub fn check(&mut self, var: Var, cursor: Cursor) -> ReadResult {
        let (model, value) = (self.model, self.latest[var]);
        let variable = &model.variables[var];
        if !variable.bounds.contains(value) || !variable.set_allows(value) {
            return Err(self.out_of_bounds(var, cursor));
        }
        for rule in variable.checks.iter().map(|&rule| &model.rules[rule]) {
            let is_met = match rule.kind {
                RuleKind::Stated { each } if !each.is_empty() => self.meet_for_each(rule, each),
                _ => rule.is_met(&self.latest),
            };
            if !is_met {
                return Err(self.broken(rule, var));
            }
        }
        Ok(())
    }

    /// Leaves in `latest` the first elements of `lists` that break the rule.
    fn meet_for_each(&mut self, rule: &Rule, lists: VarSet) -> bool {
        let length = lists.iter().map(|list| self.kept[list].len()).min().unwrap_or(0);
        (0..length).all(|at| {
            for list in lists.iter() {
                self.latest[list] = self.kept[list][at];
            }
            rule.is_met(&self.latest)
        })
    }

    #[cold]
    fn out_of_bounds(&self, var: Var, cursor: Cursor) -> Box<RawViolation> {
        let (variable, offset) = (&self.model.variables[var], self.offsets[var]);
        let is_broken = |rule: &&Rule| {
            rule.holds.vars() == VarSet::of(var) && rule.holds.value(&self.latest) == 0
        };
        match (self.model.stated_rules().find(is_broken), &variable.set) {
            (Some(rule), _) => self.broken(rule, var),
            (None, Some(set)) => violations::breaks(&set.origin, &self.described(var), offset),
            (None, None) => {
                violations::bad_number(cursor.at(offset), variable, NumberError::TooLarge)
            }
        }
    }

    #[cold]
    fn broken(&self, rule: &Rule, at: Var) -> Box<RawViolation> {
        let values: Vec<_> = rule.holds.vars().iter().map(|var| self.described(var)).collect();
        violations::breaks(&rule.origin, &values.join(" and "), self.offsets[at])
    }

    fn described(&self, var: Var) -> String {
        let variable = &self.model.variables[var];
        format!("{} = {}", variable.name, show(variable, self.latest[var]))
    }
}
