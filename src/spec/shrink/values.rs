//! Moves values toward the simplest that they can be: zero, or the first letter listed.

use std::collections::BTreeMap;

use super::shrinker::Shrinker;
use crate::spec::model::Role;
use crate::spec::var_set::{Var, VarSet};

/// Above this many values, they are simplified in blocks only.
const MAX_ONE_BY_ONE: usize = 400;
/// Up to this many, they are also simplified two at a time.
const MAX_IN_PAIRS: usize = 24;
/// How many small numbers are tried in all, in place of values that will not move by steps.
const SMALL_VALUES: usize = 48;

/// The variables whose values can change without changing the layout.
fn free_vars(shrinker: &Shrinker) -> VarSet {
    let mut free =
        shrinker.model.select(|variable| matches!(variable.role, Role::Number | Role::Letter));
    for list in &shrinker.model.loops {
        free = free - list.length().vars();
        if let Some(index) = &list.index {
            free = free - index.first.vars();
        }
    }
    free
}

fn cells_of(shrinker: &Shrinker, vars: VarSet) -> Vec<usize> {
    (0..shrinker.cells.vars.len())
        .filter(|&cell| vars.contains(shrinker.cells.vars[cell]))
        .collect()
}

fn simplest_in(shrinker: &Shrinker, cell: usize) -> i128 {
    simplest_of(shrinker, shrinker.cells.vars[cell])
}

fn simplest_of(shrinker: &Shrinker, var: Var) -> i128 {
    shrinker.ranges[var].nearest(shrinker.model.variables[var].simplest)
}

/// Offers the input with a new value in each of these cells.
fn change(shrinker: &mut Shrinker, changes: &[(usize, i128)]) -> bool {
    shrinker.offer(&|_, cells| {
        let mut changed = cells.clone();
        for &(cell, value) in changes {
            changed.values[cell] = value;
        }
        Some(changed)
    })
}

/// Tries these cells at their simplest.
fn clear(shrinker: &mut Shrinker, cells: &[usize]) {
    let changes: Vec<_> = cells.iter().map(|&cell| (cell, simplest_in(shrinker, cell))).collect();
    change(shrinker, &changes);
}

/// Tries each variable with all its values at their simplest.
pub fn clear_variables(shrinker: &mut Shrinker) {
    for var in free_vars(shrinker).iter() {
        clear(shrinker, &cells_of(shrinker, VarSet::of(var)));
    }
}

pub fn simplify_values(shrinker: &mut Shrinker) {
    let free = free_vars(shrinker);
    for var in free.iter() {
        clear_blocks(shrinker, &cells_of(shrinker, VarSet::of(var)));
    }
    let numbers = free & shrinker.model.select(|variable| variable.role == Role::Number);
    for vars in [numbers].into_iter().chain(numbers.iter().map(VarSet::of)) {
        compress(shrinker, vars);
    }
    let cells = cells_of(shrinker, free);
    // Equal values often fail only while they stay equal.
    let mut equals: BTreeMap<i128, Vec<usize>> = BTreeMap::new();
    for &cell in &cells {
        equals.entry(shrinker.cells.values[cell]).or_default().push(cell);
    }
    if equals.len() <= MAX_ONE_BY_ONE {
        for group in equals.values().filter(|group| group.len() > 1) {
            lower(shrinker, group);
        }
    }
    if cells.len() <= MAX_ONE_BY_ONE {
        for cell in cells {
            lower(shrinker, &[cell]);
        }
    }
}

/// Makes all of `cells` simplest, or else halves, quarters and so on of them.
fn clear_blocks(shrinker: &mut Shrinker, cells: &[usize]) {
    for block in (0..6).map(|halvings| cells.len() >> halvings).filter(|&block| block > 1) {
        for block in cells.chunks(block) {
            clear(shrinker, block);
        }
    }
}

/// Keeps only the order of the values.
fn compress(shrinker: &mut Shrinker, vars: VarSet) {
    let Some(first) = vars.iter().map(|var| simplest_of(shrinker, var)).max() else {
        return;
    };
    shrinker.offer(&|_, cells| {
        let mut ranked = cells.clone();
        ranked.rank(0, vars, first);
        Some(ranked)
    });
}

/// Moves the cells together, by the same amount, as far toward the simplest as still fails.
fn lower(shrinker: &mut Shrinker, cells: &[usize]) {
    let distance = |shrinker: &Shrinker, cell: usize| {
        shrinker.cells.values[cell].abs_diff(simplest_in(shrinker, cell))
    };
    let nearest =
        |shrinker: &Shrinker| cells.iter().map(|&cell| distance(shrinker, cell)).min().unwrap_or(0);
    let advance = |shrinker: &mut Shrinker, step: u128| {
        let moved = |&cell: &usize| match shrinker.cells.values[cell] {
            value if value < simplest_in(shrinker, cell) => {
                (cell, value.saturating_add_unsigned(step))
            }
            value => (cell, value.saturating_sub_unsigned(step)),
        };
        let changes: Vec<_> = cells.iter().map(moved).collect();
        change(shrinker, &changes)
    };
    let whole = nearest(shrinker);
    // Most values do not matter, or matter only by being above some small one.
    if whole == 0 || (0..whole.min(4)).any(|left| advance(shrinker, whole - left)) {
        return;
    }
    if let [cell] = *cells {
        let (value, set) =
            (shrinker.cells.values[cell], &shrinker.model.variables[shrinker.cells.vars[cell]].set);
        if let Some(set) = set {
            set.values.iter().any(|&member| change(shrinker, &[(cell, member)]));
            return;
        }
        if value < 0 {
            change(shrinker, &[(cell, -value)]);
        }
    }
    // If a value cannot move by a small step, larger steps are not tried.
    if ![1, 2, whole / 2].into_iter().any(|step| step <= whole && advance(shrinker, step)) {
        return;
    }
    for bit in (0..=whole.ilog2()).rev() {
        if 1 << bit <= nearest(shrinker) {
            advance(shrinker, 1 << bit);
        }
    }
}

/// For a failure that needs special values, such as a certain remainder or last digit.
pub fn try_small_values(shrinker: &mut Shrinker) {
    let mut cells = cells_of(shrinker, free_vars(shrinker));
    cells.retain(|&cell| shrinker.cells.values[cell].abs_diff(simplest_in(shrinker, cell)) > 4);
    if cells.len() > MAX_IN_PAIRS {
        return;
    }
    for &cell in &cells {
        let simplest = simplest_in(shrinker, cell);
        let offset = shrinker.cells.values[cell].saturating_sub(simplest);
        let small = (4..).take(SMALL_VALUES / cells.len()).map(|small| small * offset.signum());
        let last_digits = (1..).map_while(|digits| 10i128.checked_pow(digits));
        let last_digits =
            last_digits.take_while(|&unit| offset / unit != 0).map(|unit| offset % unit);
        let mut offsets = small.chain(last_digits).chain([offset / 10, offset / 3]);
        offsets.any(|offset| change(shrinker, &[(cell, simplest.saturating_add(offset))]));
    }
}

/// For values that are tied: by a difference, by a sum, or by having to differ.
pub fn simplify_pairs(shrinker: &mut Shrinker) {
    let cells = cells_of(shrinker, free_vars(shrinker));
    if cells.len() > MAX_IN_PAIRS {
        return;
    }
    for (at, &first) in cells.iter().enumerate() {
        for &second in &cells[at + 1..] {
            lower(shrinker, &[first, second]);
            let is_alike = shrinker.cells.vars[first] == shrinker.cells.vars[second];
            if is_alike {
                transfer(shrinker, first, second);
            }
            if is_alike || second == first + 1 {
                change(
                    shrinker,
                    &[
                        (first, shrinker.cells.values[second]),
                        (second, shrinker.cells.values[first]),
                    ],
                );
            }
        }
    }
}

/// Simplifies one cell and changes another by the opposite amount, which keeps their sum.
fn transfer(shrinker: &mut Shrinker, from: usize, into: usize) {
    let (given, taken) = (shrinker.cells.values[from], shrinker.cells.values[into]);
    let sum = given.saturating_add(taken);
    let range = shrinker.ranges[shrinker.cells.vars[into]];
    let filled = range.nearest(sum.saturating_sub(simplest_in(shrinker, from)));
    change(shrinker, &[(from, sum.saturating_sub(filled)), (into, filled)]);
}
