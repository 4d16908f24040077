//! How large the next input of each kind may be.
//!
//! The limits grow while inputs pass, so that a slow reference costs few time-outs. They drop for
//! good when it runs out of time.

use super::order::Extent;
use super::plan::Plan;
use crate::spec::Rng;

/// The lengths of the lists in a medium input. One edit can also jump to the longest.
const LEAST_MEDIUM: u64 = 8;
const MOST_MEDIUM: u64 = 1000;
/// Numbers of values.
const MOST_EDITED: u64 = 4000;
const LEAST_REDUCED: u64 = 16;
const MOST_REDUCED: u64 = 30_000;
const MOST_PACKED: u32 = 1000;

pub struct SizeLimits {
    /// By the length of the lists; and for edited and reduced inputs, by the number of values.
    cap: LengthCap,
    values_cap: LengthCap,
    medium_length: u64,
    reduced_values: u64,
    pub packed_tests: u32,
    most_packed: u32,
}

impl SizeLimits {
    pub fn new() -> Self {
        Self {
            cap: LengthCap::NONE,
            values_cap: LengthCap::NONE,
            medium_length: 30,
            reduced_values: 2 * LEAST_REDUCED,
            packed_tests: 8,
            most_packed: MOST_PACKED,
        }
    }

    pub fn allow_edits(&self) -> bool {
        self.values_cap.longest(true) > 0
    }

    pub fn allow_medium(&self) -> bool {
        self.cap.longest(true) > LEAST_MEDIUM
    }

    pub fn allow_packing(&self) -> bool {
        self.most_packed > 1
    }

    pub fn allow_reduced(&self) -> bool {
        self.most_reduced() >= LEAST_REDUCED
    }

    /// False if an earlier result has shown that the plan is too much. It then stays false.
    pub fn allow(&self, plan: &Plan) -> bool {
        match plan {
            Plan::Seed { seed, .. } => self.cap.allows(Extent::of_seed(*seed)),
            Plan::Medium { extent, .. } => self.cap.allows(*extent),
            Plan::Packed { tests, extent, .. } => {
                *tests <= self.most_packed && self.cap.allows(*extent)
            }
            Plan::Edit(edit) => self.values_cap.allows(edit.extent),
            Plan::Reduced { values, .. } => *values <= self.reduced_cap(),
            Plan::Case { .. } | Plan::Largest { .. } => true,
        }
    }

    pub fn of_medium(&self, rng: &mut Rng) -> Extent {
        let extra = rng.magnitude((self.medium_length - LEAST_MEDIUM).into()) as u64;
        self.up_to(LEAST_MEDIUM + extra, rng)
    }

    pub fn of_subtest(&self, rng: &mut Rng) -> Extent {
        self.up_to(rng.pick(&[2, 3, 4, 5, 6, 8, 12]), rng)
    }

    pub fn of_reduced(&self, rng: &mut Rng) -> u64 {
        let most = self.most_reduced();
        most >> rng.below((most / LEAST_REDUCED).ilog2() as usize + 1)
    }

    pub fn of_edit(&self, parent: Extent, rng: &mut Rng) -> Extent {
        let (cap, values_cap) = (&self.cap, &self.values_cap);
        // The size of an input of one number is that number, and the sums below must not overflow.
        let values = parent.length.min(u64::MAX / 2);
        let large_values_are_slow = cap.longest(false) < cap.longest(true).min(LEAST_MEDIUM)
            || values_cap.longest(false) < values_cap.longest(true).min(values + 4);
        let has_small_values = large_values_are_slow || parent.has_small_values && rng.one_in(2);
        let jump = rng.magnitude(MOST_MEDIUM.into()) as u64;
        let wanted = (2 * values).max(jump).min(cap.longest(true)).max(values + 4 + values / 4);
        let length = wanted.min(values_cap.longest(has_small_values)).min(MOST_EDITED);
        Extent { length, has_small_values }
    }

    /// With small values or any.
    fn up_to(&self, length: u64, rng: &mut Rng) -> Extent {
        let has_small_values = rng.one_in(2) || length > self.cap.longest(false);
        Extent { length: length.min(self.cap.longest(has_small_values)), has_small_values }
    }

    fn most_reduced(&self) -> u64 {
        self.reduced_values.min(self.cap.longest(false)).min(self.reduced_cap())
    }

    /// Their sizes double, so the size before a time-out can already take the reference a second.
    fn reduced_cap(&self) -> u64 {
        self.values_cap.longest(false) / 2
    }

    pub fn note_pass(&mut self, plan: &Plan) {
        match plan {
            Plan::Medium { extent, .. } => {
                self.medium_length = self.medium_length.max(2 * extent.length).min(MOST_MEDIUM);
            }
            Plan::Reduced { values, .. } => {
                self.reduced_values = self.reduced_values.max(2 * values).min(MOST_REDUCED);
            }
            Plan::Packed { tests, .. } => self.packed_tests = (2 * tests).min(self.most_packed),
            _ => {}
        }
    }

    /// The input had this many values. Returns whether anything is left to try.
    pub fn note_too_large(&mut self, plan: &Plan, values: u64) -> bool {
        match plan {
            Plan::Seed { seed, .. } => return self.cap.lower(Extent::of_seed(*seed)),
            Plan::Medium { extent, .. } => _ = self.cap.lower(*extent),
            Plan::Packed { tests, .. } => {
                self.most_packed = tests / 4;
                self.packed_tests = self.most_packed.min(self.packed_tests);
            }
            Plan::Edit(_) | Plan::Reduced { .. } => {
                let has_small_values = plan.has_small_values();
                self.values_cap.lower(Extent { length: values, has_small_values });
            }
            Plan::Case { .. } | Plan::Largest { .. } => {}
        }
        true
    }

    pub fn stop_packing(&mut self) {
        self.most_packed = 0;
    }

    /// What an input with this many values costs, if the reference is cubic.
    pub fn part_of_timeout(&self, plan: &Plan, values: u64, timeout_cost: u64) -> u64 {
        let (cap, length) = match plan {
            Plan::Seed { seed, .. } => (&self.cap, Extent::of_seed(*seed).length),
            Plan::Medium { extent, .. } => (&self.cap, extent.length),
            Plan::Edit(_) | Plan::Reduced { .. } => (&self.values_cap, values),
            _ => return 0,
        };
        let too_long = cap.longest(plan.has_small_values()).max(8).saturating_mul(2);
        let part = |cost: u128| cost * u128::from(length.min(too_long)) / u128::from(too_long);
        part(part(part(timeout_cost.into()))) as u64
    }
}

/// The longest inputs that the programs can still be expected to finish. Large values can be too
/// much for a brute force where long lists are not, so inputs without them have their own cap.
struct LengthCap {
    small_values: u64,
    any_values: u64,
}

impl LengthCap {
    const NONE: Self = Self { small_values: u64::MAX, any_values: u64::MAX };

    fn longest(&self, has_small_values: bool) -> u64 {
        if has_small_values { self.small_values } else { self.any_values }
    }

    fn allows(&self, extent: Extent) -> bool {
        extent.length <= self.longest(extent.has_small_values)
    }

    /// Drops to half, because inputs just under it would be almost as slow. Returns whether
    /// anything is left to try.
    fn lower(&mut self, too_much: Extent) -> bool {
        let shorter = too_much.length / 2;
        self.any_values = self.any_values.min(shorter);
        if too_much.has_small_values {
            self.small_values = self.small_values.min(shorter);
        }
        self.small_values > 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_values_that_are_too_much_leave_the_small_ones_alone() {
        let [small, any] =
            [true, false].map(|has_small_values| move |length| Extent { length, has_small_values });
        let mut cap = LengthCap::NONE;
        assert!(cap.lower(any(8)));
        assert_eq!([any(4), any(5), small(8)].map(|it| cap.allows(it)), [true, false, true]);
        assert!(cap.lower(small(4)));
        assert_eq!([small(2), small(3), any(3)].map(|it| cap.allows(it)), [true, false, false]);
        assert!(!cap.lower(small(1)));
    }

    #[test]
    fn an_input_of_one_huge_number_overflows_nothing() {
        let mut limits = SizeLimits::new();
        let parent = Extent { length: u64::MAX, has_small_values: false };
        assert_eq!(limits.of_edit(parent, &mut Rng::new(1)).length, MOST_EDITED);

        let plan = Plan::Reduced { seed: 1, shape: "random".into(), values: 100 };
        assert_eq!(limits.part_of_timeout(&plan, 10u64.pow(18), 1000), 0);
        limits.note_too_large(&plan, 100);
        assert_eq!(limits.part_of_timeout(&plan, 50, 1000), 125);
        assert_eq!(limits.part_of_timeout(&plan, 10u64.pow(18), 1000), 1000);
    }
}
