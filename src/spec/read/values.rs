//! The values that the reader remembers, and the check of the rules against them.

use super::cursor::{Cursor, NumberError};
use super::violations::{self, ReadResult};
use crate::spec::collected::Collected;
use crate::spec::error::{RawViolation, excerpt};
use crate::spec::model::{
    Loop, Model, Recall, Rule, RuleKind, SortedWords, SummaryKind, Word, compare_words, element_at,
};
use crate::spec::pair_tree::PairTree;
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
    pub collected: Vec<Collected>,
}

impl<'a> Values<'a> {
    pub fn new(model: &'a Model) -> Self {
        let count = model.variables.len();
        Self {
            model,
            latest: vec![0; count],
            offsets: vec![0; count],
            kept: vec![Vec::new(); count],
            collected: vec![Collected::default(); count],
        }
    }

    #[inline(always)]
    pub fn set(&mut self, var: Var, value: i128, offset: usize) {
        self.latest[var] = value;
        self.offsets[var] = offset;
    }

    pub fn recall(&mut self, recall: &Recall, offset: usize) {
        let element = element_at(&self.kept[recall.of], recall.position.value(&self.latest));
        self.set_if_present(recall.var, element, offset);
    }

    /// No rule uses an element that is absent, so any value that passes its own check will do.
    pub fn set_if_present(&mut self, var: Var, value: Option<i128>, offset: usize) {
        self.set(var, value.unwrap_or(self.model.variables[var].range.low), offset);
    }

    /// Checks element number `at` against the earlier ones, and then records it.
    pub fn check_pairs(&mut self, tree: &mut PairTree, at: usize, offset: usize) -> ReadResult {
        let pairs = tree.pairs;
        let conflict = tree.conflict(&mut self.latest).map_err(|limit| RawViolation {
            offset,
            message: limit.message(pairs),
            span: pairs.origin.span,
        })?;
        if let Some(earlier) = conflict {
            let values = self.all_described(pairs.holds.vars());
            let what = format!("elements {} and {} have {values}", earlier + 1, at + 1);
            return Err(violations::breaks(&pairs.origin, &what, offset));
        }
        tree.add(&self.latest);
        Ok(())
    }

    /// Checks the `b in a` of a number or a word that was read at `offset`, if it has one.
    pub fn check_among(&self, var: Var, offset: usize) -> ReadResult {
        let variable = &self.model.variables[var];
        let Some(among) = &variable.among else { return Ok(()) };
        let number = [self.latest[var]];
        let value = among.letter.map_or(&number[..], |letter| &self.kept[letter]);
        if self.collected[among.of].contains(value) {
            return Ok(());
        }
        let shown = among.letter.map_or_else(|| show(variable, number[0]), |_| shown_word(value));
        Err(violations::breaks(&among.origin, &format!("{} = {shown}", variable.name), offset))
    }

    /// Checks the latest word of a list against the `last` one, which it then replaces.
    pub fn check_order(&self, sorted: &SortedWords, last: &mut Vec<i128>) -> ReadResult {
        if !self.model.appears(sorted.var, |choice| self.latest[choice]) {
            return Ok(());
        }
        let (word, variable) = (&self.kept[sorted.var], &self.model.variables[sorted.var]);
        if compare_words(word, last, variable.is_long_number).is_lt() {
            let what = format!("{} follows {}", shown_word(word), shown_word(last));
            let start = (self.offsets[sorted.var] + 1).saturating_sub(word.len());
            return Err(violations::breaks(&sorted.origin, &what, start));
        }
        last.clone_from(word);
        Ok(())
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
        violations::breaks(&rule.origin, &self.all_described(rule.shown), self.offsets[at])
    }

    fn all_described(&self, vars: VarSet) -> String {
        let mut values: Vec<_> = vars.iter().map(|var| self.described(var)).collect();
        values.dedup();
        values.join(" and ")
    }

    fn described(&self, var: Var) -> String {
        let word = |var: Var| {
            format!("{} = {}", self.model.variables[var].name, shown_word(&self.kept[var]))
        };
        let mut summaries = self.model.loops.iter().flat_map(|list| &list.summaries);
        match summaries.find(|summary| summary.var == var).map(|found| (found.of, &found.kind)) {
            Some((of, SummaryKind::Order { other: Word::Earlier(other), .. })) => {
                format!("{} and {}", word(*other), word(of))
            }
            Some((of, SummaryKind::Order { .. })) => word(of),
            _ => {
                let value = show(self.model.original(var), self.latest[var]);
                format!("{} = {value}", self.model.variables[var].name)
            }
        }
    }
}

fn shown_word(letters: &[i128]) -> String {
    excerpt(&Vec::from_iter(letters.iter().map(|&letter| letter as u8)))
}
