//! The values that a list has had so far, for a rule such as `b in a`.

use std::collections::HashSet;

use super::model::{Model, Role};
use super::var_set::Var;

/// A word is held as its letters, and a number as a list of one.
#[derive(Clone, Default)]
pub struct Collected {
    /// Each value once.
    pub values: Vec<Vec<i128>>,
    seen: HashSet<Vec<i128>>,
}

impl Collected {
    /// Records the latest value or word of `var`, unless its line took a form without it.
    pub fn add(
        &mut self,
        model: &Model,
        var: Var,
        value: impl Fn(Var) -> i128,
        kept: &[Vec<i128>],
    ) {
        if !model.appears(var, &value) {
            return;
        }
        let is_word = model.variables[var].role == Role::Letter;
        let latest = if is_word { kept[var].clone() } else { vec![value(var)] };
        if self.seen.insert(latest.clone()) {
            self.values.push(latest);
        }
    }

    pub fn contains(&self, value: &[i128]) -> bool {
        self.seen.contains(value)
    }
}
