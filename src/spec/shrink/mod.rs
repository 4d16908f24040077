//! Shrinks a failing input: first its sizes, then its values, until neither gives way.
//!
//! The edits are hopeful. Each result is read back against the spec, and only a valid and simpler
//! one costs a run of the solution.

mod print;
mod rewrite;
mod sizes;
mod values;

#[cfg(test)]
pub use print::print;

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hasher};

use super::model::{Model, Role};
use super::solve::Range;
use super::{FixedValue, read};
use rewrite::FlatInput;

/// How many values may be copied in all. Only an input that must stay large gets near it.
const MAX_EFFORT: usize = 40_000_000;

/// What came of running a smaller input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShrinkOutcome {
    /// It shows the same failure.
    Fails,
    Passes,
    /// Give up shrinking, and keep what there is.
    Stop,
}

struct Shrinker<'a> {
    model: &'a Model,
    attempt: &'a mut dyn FnMut(&[u8]) -> ShrinkOutcome,
    /// For each variable, what the spec and the settings leave to it.
    ranges: Vec<Range>,
    /// The simplest input known to fail.
    cells: FlatInput,
    text: Vec<u8>,
    complexity: Complexity,
    tried: HashSet<u64>,
    effort_left: usize,
}

/// Fewer values, then values nearer the simplest, then the simpler ones first. It falls with each
/// step, so shrinking ends.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Complexity(usize, u128, Vec<(u128, bool)>);

pub fn shrink(
    model: &Model,
    input: &[u8],
    fixed: &[FixedValue],
    attempt: &mut dyn FnMut(&[u8]) -> ShrinkOutcome,
) -> bool {
    let Some(cells) =
        read::cells(model, input).and_then(|values| rewrite::rewrite(model, &values, None))
    else {
        return false;
    };
    let mut ranges: Vec<Range> = model.variables.iter().map(|variable| variable.range).collect();
    for fixed_value in fixed {
        ranges[fixed_value.var] = ranges[fixed_value.var].intersect(fixed_value.range);
    }
    let complexity = Complexity::of(model, &ranges, &cells);
    let mut shrinker = Shrinker {
        model,
        attempt,
        ranges,
        cells,
        text: input.to_vec(),
        complexity,
        tried: HashSet::new(),
        effort_left: MAX_EFFORT,
    };
    shrinker.cut_whole_lists();
    loop {
        let before = shrinker.text.clone();
        shrinker.cut_sizes();
        shrinker.simplify_values();
        if shrinker.text == before {
            shrinker.try_small_values();
            shrinker.simplify_pairs();
        }
        if shrinker.text == before {
            return !shrinker.is_done();
        }
    }
}

impl Complexity {
    fn of(model: &Model, ranges: &[Range], cells: &FlatInput) -> Self {
        let distance = |(&value, &var): (&i128, &usize)| match &model.variables[var] {
            variable if variable.role == Role::Choice => (0, false),
            variable => {
                let simplest = ranges[var].nearest(variable.simplest);
                (value.abs_diff(simplest), value < simplest)
            }
        };
        let distances: Vec<_> = cells.values.iter().zip(&cells.vars).map(distance).collect();
        Self(
            distances.len(),
            distances.iter().fold(0, |sum, &(distance, _)| distance.saturating_add(sum)),
            distances,
        )
    }
}

impl Shrinker<'_> {
    fn is_done(&self) -> bool {
        self.effort_left == 0
    }

    /// Adopts an edit of the input if it is valid, simpler and still fails.
    fn offer(&mut self, edit: impl FnOnce(&Model, &FlatInput) -> Option<FlatInput>) -> bool {
        if self.is_done() {
            return false;
        }
        self.effort_left = self.effort_left.saturating_sub(self.cells.values.len() + 50);
        let Some(cells) = edit(self.model, &self.cells) else {
            return false;
        };
        let is_allowed = |(&value, &var): (&i128, &usize)| self.ranges[var].contains(value);
        if !cells.values.iter().zip(&cells.vars).all(is_allowed) {
            return false;
        }
        let complexity = Complexity::of(self.model, &self.ranges, &cells);
        let Some(text) = (complexity < self.complexity)
            .then(|| print::print(self.model, &cells.values))
            .flatten()
        else {
            return false;
        };
        let mut hasher = DefaultHasher::new();
        hasher.write(&text);
        if text == self.text
            || !self.tried.insert(hasher.finish())
            || read::validate(self.model, &text).is_err()
        {
            return false;
        }
        match (self.attempt)(&text) {
            ShrinkOutcome::Fails => {
                (self.cells, self.text, self.complexity) = (cells, text, complexity);
                return true;
            }
            ShrinkOutcome::Passes => {}
            ShrinkOutcome::Stop => self.effort_left = 0,
        }
        false
    }
}
