//! Moves values toward the simplest that they can be: zero, or the first letter listed.

use std::collections::BTreeMap;

use super::Shrinker;
use crate::spec::expr::{Var, Vars, members};
use crate::spec::model::Role;

/// Above this many values, they are simplified in blocks only.
const MAX_ONE_BY_ONE: usize = 400;
/// Up to this many, they are also simplified two at a time.
const MAX_IN_PAIRS: usize = 24;
/// How many small numbers are tried in all, in place of values that will not move by steps.
const SMALL_VALUES: usize = 48;

impl Shrinker<'_> {
    /// The variables whose values can change without changing the layout.
    fn free_vars(&self) -> Vars {
        let lengths = self.model.loops.iter().fold(0, |vars, list| {
            vars | list.length().vars() | list.index.as_ref().map_or(0, |(_, first)| first.vars())
        });
        self.model.select(|variable| matches!(variable.role, Role::Number | Role::Letter))
            & !lengths
    }

    fn cells_of(&self, vars: Vars) -> Vec<usize> {
        (0..self.cells.vars.len()).filter(|&cell| vars >> self.cells.vars[cell] & 1 == 1).collect()
    }

    fn simplest(&self, cell: usize) -> i128 {
        self.simplest_of(self.cells.vars[cell])
    }

    fn simplest_of(&self, var: Var) -> i128 {
        self.ranges[var].nearest(self.model.variables[var].simplest)
    }

    fn change(&mut self, changes: impl IntoIterator<Item = (usize, i128)>) -> bool {
        self.offer(|_, cells| {
            let mut changed = cells.clone();
            changes.into_iter().for_each(|(cell, value)| changed.values[cell] = value);
            Some(changed)
        })
    }

    /// Tries each variable with all its values at their simplest.
    pub(super) fn clear_variables(&mut self) {
        for var in members(self.free_vars()) {
            let simplest = self.simplest_of(var);
            self.change(self.cells_of(1 << var).into_iter().map(|cell| (cell, simplest)));
        }
    }

    pub(super) fn simplify_values(&mut self) {
        let free = self.free_vars();
        for var in members(free) {
            self.clear_blocks(&self.cells_of(1 << var));
        }
        let numbers = free & self.model.select(|variable| variable.role == Role::Number);
        for vars in [numbers].into_iter().chain(members(numbers).map(|var| 1 << var)) {
            self.compress(vars);
        }
        let cells = self.cells_of(free);
        // Equal values often fail only while they stay equal.
        let mut equals: BTreeMap<i128, Vec<usize>> = BTreeMap::new();
        cells
            .iter()
            .for_each(|&cell| equals.entry(self.cells.values[cell]).or_default().push(cell));
        if equals.len() <= MAX_ONE_BY_ONE {
            equals.values().filter(|group| group.len() > 1).for_each(|group| self.lower(group));
        }
        if cells.len() <= MAX_ONE_BY_ONE {
            cells.iter().for_each(|&cell| self.lower(&[cell]));
        }
    }

    /// Makes all of `cells` simplest, or else halves, quarters and so on of them.
    fn clear_blocks(&mut self, cells: &[usize]) {
        let Some(simplest) = cells.first().map(|&cell| self.simplest(cell)) else {
            return;
        };
        for block in (0..6).map(|halvings| cells.len() >> halvings).filter(|&block| block > 1) {
            for block in cells.chunks(block) {
                self.change(block.iter().map(|&cell| (cell, simplest)));
            }
        }
    }

    /// Keeps only the order of the values.
    fn compress(&mut self, vars: Vars) {
        let Some(first) = members(vars).map(|var| self.simplest_of(var)).max() else {
            return;
        };
        self.offer(|_, cells| {
            let mut ranked = cells.clone();
            ranked.rank(0, vars, first);
            Some(ranked)
        });
    }

    /// Moves the cells together, by the same amount, as far toward the simplest as still fails.
    fn lower(&mut self, cells: &[usize]) {
        let distance = |shrinker: &Self, cell: usize| {
            shrinker.cells.values[cell].abs_diff(shrinker.simplest(cell))
        };
        let nearest =
            |shrinker: &Self| cells.iter().map(|&cell| distance(shrinker, cell)).min().unwrap_or(0);
        let advance = |shrinker: &mut Self, step: u128| {
            let moved = |&cell: &usize| match shrinker.cells.values[cell] {
                value if value < shrinker.simplest(cell) => {
                    (cell, value.saturating_add_unsigned(step))
                }
                value => (cell, value.saturating_sub_unsigned(step)),
            };
            let changes: Vec<_> = cells.iter().map(moved).collect();
            shrinker.change(changes)
        };
        let whole = nearest(self);
        // Most values do not matter, or matter only by being above some small one.
        if whole == 0 || (0..whole.min(4)).any(|left| advance(self, whole - left)) {
            return;
        }
        if let [cell] = *cells {
            let (value, set) =
                (self.cells.values[cell], &self.model.variables[self.cells.vars[cell]].set);
            if let Some(set) = set {
                set.values.iter().any(|&member| self.change([(cell, member)]));
                return;
            }
            if value < 0 {
                self.change([(cell, -value)]);
            }
        }
        // A value that cannot move by a little is taken to be where it must be.
        if ![1, 2, whole / 2].into_iter().any(|step| step <= whole && advance(self, step)) {
            return;
        }
        for bit in (0..=whole.ilog2()).rev() {
            if 1 << bit <= nearest(self) {
                advance(self, 1 << bit);
            }
        }
    }

    /// For values that fail only here and there, as by their remainder or their digits.
    pub(super) fn try_small_values(&mut self) {
        let mut cells = self.cells_of(self.free_vars());
        cells.retain(|&cell| self.cells.values[cell].abs_diff(self.simplest(cell)) > 4);
        if cells.len() > MAX_IN_PAIRS {
            return;
        }
        for &cell in &cells {
            let simplest = self.simplest(cell);
            let offset = self.cells.values[cell].saturating_sub(simplest);
            let small = (4..).take(SMALL_VALUES / cells.len()).map(|small| small * offset.signum());
            let last_digits = (1..).map_while(|digits| 10i128.checked_pow(digits));
            let last_digits =
                last_digits.take_while(|&unit| offset / unit != 0).map(|unit| offset % unit);
            let mut offsets = small.chain(last_digits).chain([offset / 10, offset / 3]);
            offsets.any(|offset| self.change([(cell, simplest.saturating_add(offset))]));
        }
    }

    /// For values that are tied: by a difference, by a sum, or by having to differ.
    pub(super) fn simplify_pairs(&mut self) {
        let cells = self.cells_of(self.free_vars());
        if cells.len() > MAX_IN_PAIRS {
            return;
        }
        for (at, &first) in cells.iter().enumerate() {
            for &second in &cells[at + 1..] {
                self.lower(&[first, second]);
                let is_alike = self.cells.vars[first] == self.cells.vars[second];
                if is_alike {
                    self.transfer(first, second);
                }
                if is_alike || second == first + 1 {
                    self.change([
                        (first, self.cells.values[second]),
                        (second, self.cells.values[first]),
                    ]);
                }
            }
        }
    }

    /// Simplifies one cell as far as another can make up for it, which keeps their sum.
    fn transfer(&mut self, from: usize, into: usize) {
        let (given, taken) = (self.cells.values[from], self.cells.values[into]);
        let sum = given.saturating_add(taken);
        let range = self.ranges[self.cells.vars[into]];
        let filled = range.nearest(sum.saturating_sub(self.simplest(from)));
        self.change([(from, sum.saturating_sub(filled)), (into, filled)]);
    }
}
