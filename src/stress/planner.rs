//! Chooses the next input from what the search has learnt so far.
//!
//! A round of seeds comes first, because most bugs show on a tiny input. Then come the problem's own
//! cases, and then the strategies take turns as the budget allows.

use std::collections::VecDeque;
use std::sync::Arc;

use super::budget::{self, Budget, LARGEST_COST, Strategy};
use super::feedback::{Counting, Feedback, hash};
use super::largest::LargestInputs;
use super::order::{self, Extent, LengthCap};
use super::plan::{Edit, Plan};
use super::pool::{KeptInput, Pool};
use crate::model::{ComparedConstant, InputRecipe};
use crate::spec::{GeneratedInput, Rng, Scale};

/// The longest lists of a medium input, and the most values that one edit can jump to.
const MEDIUM: u64 = 1000;
const LEAST_REDUCED: u64 = 16;
const MOST_REDUCED: u64 = 30_000;
const MOST_PACKED: u32 = 1000;

/// What the problem allows a search to do.
pub struct Means {
    pub first_seed: u64,
    pub runs: Option<usize>,
    /// Whether the inputs come from the spec, and not from a `gen.*`.
    pub uses_spec: bool,
    /// Whether the first seed gives a valid input.
    pub has_valid_seed: bool,
    pub can_edit: bool,
    pub can_pack: bool,
    pub cases: Vec<Plan>,
    pub source_constants: Arc<[ComparedConstant]>,
    /// The cost of a run that is stopped.
    pub timeout_cost: u64,
}

pub struct Planner {
    means: Means,
    pub largest: LargestInputs,
    opening: VecDeque<Plan>,
    next_seed: u64,
    rng: Rng,
    budget: Budget,
    pool: Pool,
    counting: Counting,
    /// By the length of the lists; and for edited and reduced inputs, by the number of values.
    cap: LengthCap,
    values_cap: LengthCap,
    /// These grow while inputs pass, so that a slow reference costs few time-outs.
    medium_length: u64,
    reduced_values: u64,
    packed_tests: u32,
    most_packed: u32,
}

impl Planner {
    pub fn new(mut means: Means, mut largest: LargestInputs) -> Self {
        let first = means.first_seed;
        let round = means.runs.map_or(Scale::CYCLE, |runs| Scale::CYCLE.min(runs as u64));
        let seed = |InputRecipe { seed, .. }| Plan::Seed {
            seed,
            redraws: !means.uses_spec || seed == first && means.has_valid_seed,
        };
        let mut opening =
            VecDeque::from_iter(order::seeds(first, round).take(round as usize).map(seed));
        opening.extend(means.cases.drain(..));
        opening.extend(largest.opening());
        Self {
            means,
            largest,
            opening,
            next_seed: first.wrapping_add(round),
            rng: Rng::new(first),
            budget: Budget::default(),
            pool: Pool::default(),
            counting: Counting::Unknown,
            cap: LengthCap::NONE,
            values_cap: LengthCap::NONE,
            medium_length: 30,
            reduced_values: 2 * LEAST_REDUCED,
            packed_tests: 8,
            most_packed: MOST_PACKED,
        }
    }

    pub fn next(&mut self) -> Plan {
        self.opening.pop_front().unwrap_or_else(|| {
            let plan = self.by_budget();
            self.budget.charge(strategy(&plan), self.deposit(&plan));
            plan
        })
    }

    /// After how many later inputs its result counts. A brute force will run out of time on the
    /// first largest input, and a small failure should not wait for that.
    pub fn delay(&self, plan: &Plan) -> u64 {
        match plan {
            Plan::Largest { with_reference: true, .. } if self.largest.is_on_trial() => {
                1_000_000 / budget::start_cost(self.counting)
            }
            _ => 0,
        }
    }

    fn by_budget(&mut self) -> Plan {
        let most_reduced =
            self.reduced_values.min(self.cap.longest(false)).min(self.values_cap.longest(false));
        let strategy = self.budget.next(|strategy| match strategy {
            Strategy::Seeds => true,
            Strategy::Edits => !self.pool.is_empty() && self.values_cap.longest(true) > 0,
            Strategy::Medium => self.means.uses_spec && self.cap.longest(true) > 8,
            Strategy::Packed => self.means.can_pack && self.most_packed > 1,
            Strategy::Reduced => self.largest.has_shapes() && most_reduced >= LEAST_REDUCED,
            Strategy::Largest => self.largest.has_next(),
        });
        let seed = self.rng.next();
        match strategy {
            Strategy::Seeds => {
                let seed = self.next_seed;
                self.next_seed = seed.wrapping_add(1);
                Plan::Seed { seed, redraws: !self.means.uses_spec }
            }
            Strategy::Edits => Plan::Edit(self.edit(seed)),
            Strategy::Medium => {
                let length = 8 + self.rng.magnitude((self.medium_length - 8).into()) as u64;
                Plan::Medium { seed, extent: self.extent(length) }
            }
            Strategy::Packed => {
                let length = self.rng.pick(&[2, 3, 4, 5, 6, 8, 12]);
                Plan::Packed { seed, tests: self.packed_tests, extent: self.extent(length) }
            }
            Strategy::Reduced => {
                let halvings = self.rng.below((most_reduced / LEAST_REDUCED).ilog2() as usize + 1);
                let shape = self.largest.any_mix(&mut self.rng);
                Plan::Reduced { seed, shape, values: most_reduced >> halvings }
            }
            Strategy::Largest => self.largest.next(&mut self.rng),
        }
    }

    /// Up to this length, with small values or any.
    fn extent(&mut self, length: u64) -> Extent {
        let has_small_values = self.rng.one_in(2) || length > self.cap.longest(false);
        Extent { length: length.min(self.cap.longest(has_small_values)), has_small_values }
    }

    fn edit(&mut self, seed: u64) -> Edit {
        let (parent, other) = (self.pool.pick(&mut self.rng), self.pool.any(&mut self.rng));
        let values = parent.extent.length;
        let large_values_are_slow = self.cap.longest(false) < self.cap.longest(true).min(8)
            || self.values_cap.longest(false) < self.values_cap.longest(true).min(values + 4);
        let has_small_values =
            large_values_are_slow || parent.extent.has_small_values && self.rng.one_in(2);
        let jump = self.rng.magnitude(MEDIUM.into()) as u64;
        let wanted =
            (2 * values).max(jump).min(self.cap.longest(true)).max(values + 4 + values / 4);
        let length = wanted.min(self.values_cap.longest(has_small_values)).min(4 * MEDIUM);
        let constants = match parent.constants.is_empty() || self.rng.one_in(3) {
            true => self.means.source_constants.clone(),
            false => parent.constants.clone(),
        };
        Edit { seed, parent, other, constants, extent: Extent { length, has_small_values } }
    }

    /// What a plan is charged before it runs, so that its strategy does not take every turn until
    /// the result is known.
    fn deposit(&self, plan: &Plan) -> u64 {
        let start = budget::start_cost(self.counting);
        match plan {
            Plan::Largest { .. } => LARGEST_COST,
            Plan::Packed { tests, .. } => start + 10 * u64::from(*tests),
            _ => start,
        }
    }

    /// False if an earlier result has shown that the plan is too much. It then stays false.
    pub fn allows(&self, plan: &Plan) -> bool {
        match plan {
            Plan::Seed { seed, .. } => self.cap.allows(Extent::of_seed(*seed)),
            Plan::Medium { extent, .. } => self.cap.allows(*extent),
            Plan::Packed { tests, extent, .. } => {
                *tests <= self.most_packed && self.cap.allows(*extent)
            }
            Plan::Edit(edit) => self.values_cap.allows(edit.extent),
            Plan::Reduced { values, .. } => self.values_cap.allows(Extent::of_any(*values)),
            Plan::Case { .. } | Plan::Largest { .. } => true,
        }
    }

    pub fn note_pass(&mut self, plan: &Plan, input: GeneratedInput, mut feedback: Feedback) {
        let (bytes, values) = (input.text.len(), input.size as u64);
        let (mut tests, mut has_small_values) = (1, false);
        match plan {
            Plan::Largest { with_reference, .. } => {
                self.largest.note_pass(*with_reference);
                return self.budget.charge(Strategy::Largest, bytes as u64 / 16);
            }
            Plan::Seed { seed, .. } => has_small_values = Extent::of_seed(*seed).has_small_values,
            Plan::Case { name, .. } => feedback.traits.push(hash(name)),
            Plan::Medium { extent, .. } => {
                has_small_values = extent.has_small_values;
                self.medium_length = self.medium_length.max(2 * extent.length).min(MEDIUM);
            }
            Plan::Reduced { values, .. } => {
                self.reduced_values = self.reduced_values.max(2 * values).min(MOST_REDUCED);
            }
            Plan::Packed { tests: packed, .. } => {
                tests = u64::from(*packed);
                self.packed_tests = (2 * packed).min(self.most_packed);
            }
            Plan::Edit(Edit { parent, extent, .. }) => {
                has_small_values = extent.has_small_values && parent.extent.has_small_values;
            }
        }
        self.counting = feedback.counting;
        let cost = budget::cost(&feedback, bytes, values, tests) + self.near_timeout(plan, values);
        self.budget.charge(strategy(plan), cost.saturating_sub(self.deposit(plan)));
        if self.means.can_edit {
            let extent = Extent { length: values, has_small_values };
            let (text, constants) = (input.text.into(), feedback.constants);
            self.pool.offer(KeptInput { text, extent, cost, constants }, &feedback.traits);
        }
    }

    /// Where steps are not counted, an input is known to be slow only by being near a time-out.
    fn near_timeout(&self, plan: &Plan, values: u64) -> u64 {
        let (cap, Extent { length, has_small_values }) = match plan {
            _ if self.counting == Counting::Exact => return 0,
            Plan::Seed { seed, .. } => (&self.cap, Extent::of_seed(*seed)),
            Plan::Medium { extent, .. } => (&self.cap, *extent),
            Plan::Edit(edit) => (&self.values_cap, Extent { length: values, ..edit.extent }),
            Plan::Reduced { .. } => (&self.values_cap, Extent::of_any(values)),
            _ => return 0,
        };
        let too_long = cap.longest(has_small_values).max(8).saturating_mul(2);
        let part = |cost: u64| cost * length / too_long;
        part(part(part(self.means.timeout_cost)))
    }

    pub fn stop_packing(&mut self) {
        self.most_packed = 0;
    }

    /// The input was not valid, or could not be made.
    pub fn note_rejection(&mut self, plan: &Plan) {
        match plan {
            // One invalid test makes the whole input invalid.
            Plan::Packed { tests, .. } => self.packed_tests = (tests / 2).max(2),
            Plan::Largest { .. } => self.largest.note_rejection(),
            _ => {}
        }
    }

    /// The reference ran out of time or memory on an input with this many values. Returns whether
    /// anything is left to try.
    pub fn note_too_large(&mut self, plan: &Plan, values: u64) -> bool {
        match plan {
            Plan::Seed { seed, .. } => return self.cap.lower(Extent::of_seed(*seed)),
            Plan::Medium { extent, .. } => _ = self.cap.lower(*extent),
            Plan::Packed { tests, .. } => {
                self.most_packed = tests / 4;
                self.packed_tests = self.most_packed.min(self.packed_tests);
            }
            Plan::Edit(Edit { parent, extent, .. }) => {
                let has_small_values = extent.has_small_values && parent.extent.has_small_values;
                self.values_cap.lower(Extent { length: values, has_small_values });
            }
            Plan::Reduced { .. } => _ = self.values_cap.lower(Extent::of_any(values)),
            Plan::Largest { .. } => self.largest.note_no_answer(),
            Plan::Case { .. } => {}
        }
        true
    }

    pub fn note_timeout(&mut self, plan: &Plan) {
        self.budget.charge(strategy(plan), self.means.timeout_cost);
    }
}

fn strategy(plan: &Plan) -> Strategy {
    match plan {
        Plan::Seed { .. } | Plan::Case { .. } => Strategy::Seeds,
        Plan::Medium { .. } => Strategy::Medium,
        Plan::Packed { .. } => Strategy::Packed,
        Plan::Reduced { .. } => Strategy::Reduced,
        Plan::Edit(_) => Strategy::Edits,
        Plan::Largest { .. } => Strategy::Largest,
    }
}
