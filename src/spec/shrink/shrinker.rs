//! The simplest failing input so far, and the test that an edit must pass to replace it.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hasher};

use super::flat_input::FlatInput;
use super::{print, rewrite};
use crate::spec::fixed_value::FixedValue;
use crate::spec::model::{Model, Role};
use crate::spec::range::Range;
use crate::spec::read;

/// How many values may be copied in all. Only an input that must stay large gets near it.
const MAX_EFFORT: usize = 40_000_000;

/// The result of running a smaller input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShrinkOutcome {
    /// It shows the same failure.
    Fails,
    Passes,
    /// It cannot be judged, as when the reference is too slow for it.
    TooLarge,
    /// Stop shrinking, and keep the smallest input so far.
    Stop,
}

pub struct Shrinker<'a> {
    pub model: &'a Model,
    /// For each variable, the range that the spec and the fixed values allow.
    pub ranges: Vec<Range>,
    /// The simplest input that is known to fail.
    pub cells: FlatInput,
    text: Vec<u8>,
    complexity: Complexity,
    improvements: usize,
    /// How many inputs were too large to be judged.
    pub refusals: usize,
    attempt: &'a mut dyn FnMut(&[u8]) -> ShrinkOutcome,
    /// Hashes of the inputs that were offered already.
    tried: HashSet<u64>,
    effort_left: usize,
}

/// Compared field by field. Every accepted edit lowers it, so shrinking ends.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Complexity {
    values: usize,
    total_distance: u128,
    distances: Vec<Distance>,
}

/// How far a value is from its simplest. Of two that are equally far, the one above is simpler.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Distance {
    amount: u128,
    is_below: bool,
}

impl Complexity {
    fn of(model: &Model, ranges: &[Range], cells: &FlatInput) -> Self {
        let distance = |(&value, &var): (&i128, &usize)| match &model.variables[var] {
            variable if variable.role == Role::Choice => Distance::default(),
            variable => {
                let simplest = ranges[var].nearest(variable.simplest);
                Distance { amount: value.abs_diff(simplest), is_below: value < simplest }
            }
        };
        let distances: Vec<_> = cells.values.iter().zip(&cells.vars).map(distance).collect();
        let total_distance =
            distances.iter().fold(0, |sum, distance| distance.amount.saturating_add(sum));
        Self { values: distances.len(), total_distance, distances }
    }
}

impl<'a> Shrinker<'a> {
    /// `None` if the input is not valid.
    pub fn new(
        model: &'a Model,
        input: &[u8],
        fixed: &[FixedValue],
        attempt: &'a mut dyn FnMut(&[u8]) -> ShrinkOutcome,
    ) -> Option<Self> {
        let cells = rewrite::rewrite(model, &read::cells(model, input)?, None)?;
        let mut ranges: Vec<Range> =
            model.variables.iter().map(|variable| variable.range).collect();
        for value in fixed {
            ranges[value.var] = ranges[value.var].intersect(value.range);
        }
        Some(Self {
            model,
            complexity: Complexity::of(model, &ranges, &cells),
            ranges,
            cells,
            text: input.to_vec(),
            improvements: 0,
            refusals: 0,
            attempt,
            tried: HashSet::new(),
            effort_left: MAX_EFFORT,
        })
    }

    /// How many edits have been accepted.
    pub fn improvements(&self) -> usize {
        self.improvements
    }

    pub fn is_done(&self) -> bool {
        self.effort_left == 0
    }

    /// Accepts an edit of the input if it is valid, simpler and still fails.
    pub fn offer(&mut self, edit: &dyn Fn(&Model, &FlatInput) -> Option<FlatInput>) -> bool {
        self.effort_left = self.effort_left.saturating_sub(self.cells.values.len() + 50);
        self.offer_without_effort(edit)
    }

    /// The same, for a caller that limits the number of its own edits.
    pub fn offer_without_effort(
        &mut self,
        edit: &dyn Fn(&Model, &FlatInput) -> Option<FlatInput>,
    ) -> bool {
        if self.is_done() {
            return false;
        }
        let Some(cells) = edit(self.model, &self.cells) else {
            return false;
        };
        let is_allowed = |(&value, &var): (&i128, &usize)| self.ranges[var].contains(value);
        if !cells.values.iter().zip(&cells.vars).all(is_allowed) {
            return false;
        }
        let complexity = Complexity::of(self.model, &self.ranges, &cells);
        if complexity >= self.complexity {
            return false;
        }
        let Some(text) = print::print(self.model, &cells.values) else {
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
                self.improvements += 1;
                return true;
            }
            ShrinkOutcome::Passes => {}
            ShrinkOutcome::TooLarge => self.refusals += 1,
            ShrinkOutcome::Stop => self.effort_left = 0,
        }
        false
    }
}
