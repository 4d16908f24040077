//! Chooses the next input from what the search has learnt so far.
//!
//! A round of seeds comes first, because most bugs show on a tiny input. Then come the problem's own
//! cases, and then the strategies take turns as the budget allows.

use std::collections::VecDeque;
use std::sync::Arc;

use super::budget::{self, Budget, LARGEST_COST, Strategy};
use super::feedback::{Counting, Feedback, hash};
use super::largest::LargestInputs;
use super::order::{self, Extent};
use super::plan::{Edit, Plan};
use super::pool::{KeptInput, Pool};
use super::size_limits::SizeLimits;
use crate::model::{ComparedConstant, InputRecipe};
use crate::spec::{GeneratedInput, Rng, Scale};

/// What the problem allows a search to do.
pub struct PlannerSettings {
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
    settings: PlannerSettings,
    pub largest: LargestInputs,
    opening: VecDeque<Plan>,
    next_seed: u64,
    rng: Rng,
    budget: Budget,
    pool: Pool,
    counting: Counting,
    pub sizes: SizeLimits,
}

impl Planner {
    pub fn new(mut settings: PlannerSettings, mut largest: LargestInputs) -> Self {
        let first = settings.first_seed;
        let round = settings.runs.map_or(Scale::CYCLE, |runs| Scale::CYCLE.min(runs as u64));
        let seed = |InputRecipe { seed, .. }| Plan::Seed {
            seed,
            redraws: !settings.uses_spec || seed == first && settings.has_valid_seed,
        };
        let mut opening =
            VecDeque::from_iter(order::seeds(first, round).take(round as usize).map(seed));
        opening.extend(settings.cases.drain(..));
        opening.extend(largest.opening());
        Self {
            settings,
            largest,
            opening,
            next_seed: first.wrapping_add(round),
            rng: Rng::new(first),
            budget: Budget::default(),
            pool: Pool::default(),
            counting: Counting::Unknown,
            sizes: SizeLimits::new(),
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
        let Self { settings, sizes, rng, pool, largest, .. } = self;
        let strategy = self.budget.next(|strategy| match strategy {
            Strategy::Seeds => true,
            Strategy::Edits => !pool.is_empty() && sizes.allow_edits(),
            Strategy::Medium => settings.uses_spec && sizes.allow_medium(),
            Strategy::Packed => settings.can_pack && sizes.allow_packing(),
            Strategy::Reduced => largest.has_shapes() && sizes.allow_reduced(),
            Strategy::Largest => largest.has_next(),
        });
        let seed = rng.next();
        match strategy {
            Strategy::Seeds => {
                let seed = self.next_seed;
                self.next_seed = seed.wrapping_add(1);
                Plan::Seed { seed, redraws: !settings.uses_spec }
            }
            Strategy::Edits => {
                let (parent, other) = (pool.pick(rng), pool.any(rng));
                let extent = sizes.of_edit(parent.extent, rng);
                let constants = match parent.constants.is_empty() || rng.one_in(3) {
                    true => settings.source_constants.clone(),
                    false => parent.constants.clone(),
                };
                Plan::Edit(Edit { seed, parent, other, constants, extent })
            }
            Strategy::Medium => Plan::Medium { seed, extent: sizes.of_medium(rng) },
            Strategy::Packed => {
                Plan::Packed { seed, tests: sizes.packed_tests, extent: sizes.of_subtest(rng) }
            }
            Strategy::Reduced => {
                Plan::Reduced { seed, shape: largest.any_mix(rng), values: sizes.of_reduced(rng) }
            }
            Strategy::Largest => largest.next(rng),
        }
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

    pub fn note_pass(&mut self, plan: &Plan, input: GeneratedInput, mut feedback: Feedback) {
        let (bytes, values) = (input.text.len(), input.size as u64);
        let mut tests = 1;
        match plan {
            Plan::Largest { with_reference, .. } => {
                self.largest.note_pass(*with_reference);
                return self.budget.charge(Strategy::Largest, bytes as u64 / 16);
            }
            Plan::Case { name, .. } => feedback.traits.push(hash(name)),
            Plan::Packed { tests: packed, .. } => tests = u64::from(*packed),
            _ => {}
        }
        self.sizes.note_pass(plan);
        self.counting = feedback.counting;
        let mut cost = budget::cost(&feedback, bytes, values, tests);
        // Where steps are not counted, an input is known to be slow only by being near a time-out.
        if self.counting != Counting::Exact {
            cost += self.sizes.part_of_timeout(plan, values, self.settings.timeout_cost);
        }
        self.budget.charge(strategy(plan), cost.saturating_sub(self.deposit(plan)));
        if self.settings.can_edit {
            let extent = Extent { length: values, has_small_values: plan.has_small_values() };
            let (text, constants) = (input.text.into(), feedback.constants);
            self.pool.offer(KeptInput { text, extent, cost, constants }, &feedback.traits);
        }
    }

    /// The input was not valid, or could not be made.
    pub fn note_rejection(&mut self, plan: &Plan) {
        match plan {
            // One invalid test makes the whole input invalid.
            Plan::Packed { tests, .. } => self.sizes.packed_tests = (tests / 2).max(2),
            Plan::Largest { .. } => self.largest.note_rejection(),
            _ => {}
        }
    }

    /// The reference ran out of time or memory on an input with this many values. Returns whether
    /// anything is left to try.
    pub fn note_too_large(&mut self, plan: &Plan, values: u64) -> bool {
        if let Plan::Largest { .. } = plan {
            self.largest.note_no_answer();
        }
        self.sizes.note_too_large(plan, values)
    }

    pub fn note_timeout(&mut self, plan: &Plan) {
        self.budget.charge(strategy(plan), self.settings.timeout_cost);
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
