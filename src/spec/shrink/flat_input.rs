//! An input as a flat list of cells, which is the form that the shrinker edits.

use crate::spec::var_set::{Var, VarSet};

/// Each cell is a value and its variable. Unprinted sizes and the forms of lines have cells too.
#[derive(Clone, Default)]
pub struct FlatInput {
    pub values: Vec<i128>,
    pub vars: Vec<Var>,
}

impl FlatInput {
    pub fn first_cell_of(&self, var: Var) -> Option<usize> {
        self.vars.iter().position(|&own| own == var)
    }

    /// Replaces the values of `vars` from cell `start` on by their ranks, counted from `first`.
    pub fn rank(&mut self, start: usize, vars: VarSet, first: i128) {
        let cells: Vec<_> =
            (start..self.values.len()).filter(|&cell| vars.contains(self.vars[cell])).collect();
        let mut sorted: Vec<_> = cells.iter().map(|&cell| self.values[cell]).collect();
        sorted.sort_unstable();
        sorted.dedup();
        for cell in cells {
            self.values[cell] = first
                .saturating_add(sorted.partition_point(|&value| value < self.values[cell]) as i128);
        }
    }
}
