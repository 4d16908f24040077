//! The largest inputs of a search: each shape, and then mixes of them.
//!
//! A reference is usually a brute force. The first largest input shows whether it can answer them.
//! If it cannot, the solution runs alone on the others, which still finds a crash.

use std::collections::VecDeque;

use super::plan::Plan;
use crate::model::InputRecipe;
use crate::spec::{Rng, mixed_name};

#[derive(Default)]
pub struct LargestInputs {
    seed: u64,
    shapes: Vec<String>,
    left: VecDeque<String>,
    has_reference: bool,
    /// Whether the reference has declared an input invalid. Then only it can tell which are valid.
    needs_reference: bool,
    /// Whether an input has been planned to find out if the reference can answer it.
    is_on_trial: bool,
    answered: usize,
    unanswered: usize,
}

impl LargestInputs {
    /// There are no shapes if the inputs come from a `gen.*`.
    pub fn new(seed: u64, shapes: Vec<String>, has_reference: bool) -> Self {
        Self { seed, left: shapes.clone().into(), shapes, has_reference, ..Self::default() }
    }

    /// Those that follow the first round. With no reference, that is every shape.
    pub fn opening(&mut self) -> Vec<Plan> {
        let count = if self.has_reference { self.left.len().min(1) } else { self.left.len() };
        (0..count).map(|_| self.next(&mut Rng::new(0))).collect()
    }

    pub fn is_on_trial(&self) -> bool {
        self.is_on_trial
    }

    fn uses_reference(&self) -> bool {
        self.has_reference && 2 * self.unanswered <= self.answered
    }

    pub fn has_next(&self) -> bool {
        let can_tell = self.uses_reference() || !self.needs_reference;
        self.has_shapes() && !self.is_on_trial && can_tell
    }

    /// The named shapes take turns with mixes, which the search would otherwise come to late.
    pub fn next(&mut self, rng: &mut Rng) -> Plan {
        let is_mix = self.answered + self.unanswered > 0 && rng.one_in(2);
        let named = if is_mix { None } else { self.left.pop_front() };
        let shape = named.unwrap_or_else(|| self.any_mix(rng));
        let with_reference = self.uses_reference();
        self.is_on_trial = with_reference && self.answered == 0;
        Plan::Largest { recipe: InputRecipe::largest(self.seed, Some(shape)), with_reference }
    }

    pub fn has_shapes(&self) -> bool {
        !self.shapes.is_empty()
    }

    pub fn any_mix(&self, rng: &mut Rng) -> String {
        let base = rng.below(self.shapes.len());
        mixed_name(&self.shapes[rng.pick(&[0, base])], rng.next() % 100_000)
    }

    pub fn note_pass(&mut self, with_reference: bool) {
        self.answered += usize::from(with_reference);
        self.is_on_trial = false;
    }

    pub fn note_no_answer(&mut self) {
        self.unanswered += 1;
        self.is_on_trial = false;
    }

    pub fn note_rejection(&mut self) {
        self.is_on_trial = false;
    }

    pub fn require_reference(&mut self) {
        self.needs_reference = true;
    }
}
