//! Divides a bounded `sum` or `count` among the repetitions of its loop.

use super::pattern::Pattern;
use super::picker::{Abort, Picker};
use super::position::ListPosition;
use super::rng::Rng;
use super::shape::{CountAmount, Placement};
use crate::spec::model::{Loop, Total};
use crate::spec::range::Range;
use crate::spec::solver::{ActiveRules, Solver};
use crate::spec::var_set::Var;

/// The totals of one run of a loop.
pub struct RunningTotals<'a> {
    each: Vec<RunningTotal<'a>>,
    /// For each element, its mark: the number of the `count` that must count it, from 1, or else 0.
    /// Empty if the loop has no `count`.
    marks: Vec<u8>,
}

struct RunningTotal<'a> {
    total: &'a Total,
    /// The sum of the parts so far.
    spent: i128,
    /// The part of the repetition that is being checked.
    drawn: i128,
    /// The values that the total may end with.
    allowed: Range,
    /// What one part may be.
    part: Range,
    /// Whether the parts could add up to something that is not allowed.
    is_tight: bool,
    sharing: Sharing,
}

/// How a total is divided among its parts.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sharing {
    /// Only the bounds matter.
    Free,
    /// No part takes more than an equal share of what is left.
    Even,
    /// Parts take an equal share on average.
    Around,
    /// Only the marked elements are counted.
    Marked,
}

impl<'a> RunningTotals<'a> {
    pub fn new(picker: &mut Picker, list: &'a Loop, length: usize) -> Self {
        let each =
            list.totals.iter().map(|total| RunningTotal::new(picker, total, length)).collect();
        let mut totals = Self { each, marks: Vec::new() };
        for (number, total) in list.totals.iter().enumerate() {
            if total.is_count && !is_planned(picker, total) {
                totals.place_marks(picker, number, length);
            }
        }
        totals
    }

    /// Marks the elements that one `count` must count, among those that have no mark yet.
    fn place_marks(&mut self, picker: &mut Picker, number: usize, length: usize) {
        use CountAmount::{Half, Plentiful, Scarce};
        use Placement::{Clustered, Spread};
        let (allowed, rng) = (self.each[number].allowed, &mut picker.rng);
        let at_random = !picker.strategy.has_shape();
        let (amount, placement) = match picker.strategy.shape().and_then(|shape| shape.count) {
            Some((amount, placement)) => (Some(amount), placement),
            _ if at_random => (
                rng.pick(&[None, None, Some(Scarce), Some(Half), Some(Plentiful)]),
                rng.pick(&[Spread, Spread, Clustered]),
            ),
            _ => (None, Spread),
        };
        self.marks.resize(length, 0);
        let length = length as i128;
        let wanted = match amount {
            Some(Scarce) => 1,
            Some(Half) => length / 2,
            Some(Plentiful) => length - 1,
            None if allowed.high < length => rng.within(allowed),
            // The other elements follow their pattern, and may be counted too.
            None => allowed.low,
        };
        if amount.is_some() || allowed.high < length {
            self.each[number].sharing = Sharing::Marked;
        }
        let mut free = self.marks.iter().filter(|&&mark| mark == 0).count();
        let later_counts = self.each[number + 1..].iter().filter(|later| later.total.is_count);
        let reserved: i128 = later_counts.map(|later| later.allowed.low).sum();
        let mut left = (allowed.nearest(wanted.min(free as i128 - reserved)) as usize).min(free);
        let mut skipped =
            if placement == Clustered && at_random { rng.below(free - left + 1) } else { 0 };
        for mark in self.marks.iter_mut().filter(|mark| **mark == 0) {
            if left == 0 {
                break;
            }
            if skipped == 0 && (placement == Clustered || rng.below(free) < left) {
                *mark = number as u8 + 1;
                left -= 1;
            }
            free -= 1;
            skipped = skipped.saturating_sub(1);
        }
    }

    pub fn sums(&self) -> Vec<i128> {
        self.each.iter().map(|running| running.spent).collect()
    }

    pub fn has_marks(&self) -> bool {
        self.each.iter().any(|running| running.sharing == Sharing::Marked)
    }

    pub fn all_marks(&self) -> impl Iterator<Item = usize> {
        0..=self.each.len()
    }

    #[inline]
    pub fn mark(&self, position: ListPosition) -> usize {
        self.marks.get(position.at).map_or(0, |&mark| mark.into())
    }

    /// Whether these values are counted as their mark asks.
    pub fn agree_with_mark(&self, values: &[i128], mark: usize) -> bool {
        let mut numbered = self.each.iter().zip(1..);
        numbered.all(|(running, number)| {
            running.agrees_with_mark(running.total.term.value(values), mark == number)
        })
    }

    /// The parts of one total that leave the later repetitions their share.
    #[inline]
    pub fn fair_share(&self, number: usize, position: ListPosition, rng: &mut Rng) -> Range {
        self.each[number].fair_share(position, rng)
    }

    /// Narrows the parts of this repetition in the solver: first to what the bounds need, and then
    /// to their marks and shares. Returns whether any was narrowed.
    #[inline]
    pub fn narrow_parts(
        &self,
        picker: &mut Picker<'a>,
        position: ListPosition,
        active: &ActiveRules<'a>,
    ) -> Result<bool, Abort<'a>> {
        let before = picker.solver.mark();
        for running in self.each.iter().filter(|running| running.is_tight) {
            picker.require(running.total.part, running.needed(position), active)?;
        }
        if picker.retries < 2 {
            if let Some(marked) = self.mark(position).checked_sub(1) {
                picker.solver.restrict(self.each[marked].total.part, Range::TRUE, active);
            }
            for running in &self.each {
                let wanted = match running.sharing {
                    Sharing::Marked => Range::FALSE,
                    _ => running.fair_share(position, &mut picker.rng),
                };
                picker.solver.restrict(running.total.part, wanted, active);
            }
        }
        Ok(picker.solver.mark() > before)
    }

    /// Adds the parts of a repetition that the solver built.
    #[inline]
    pub fn add_solved(&mut self, solver: &Solver) {
        for running in &mut self.each {
            running.spent = running.spent.saturating_add(solver.range(&running.total.term).low);
        }
    }

    /// Adds the parts that these values make, if the bounds and the marks allow them.
    #[inline]
    pub fn try_add(&mut self, values: &[i128], position: ListPosition) -> bool {
        let mark = self.mark(position);
        for (number, running) in self.each.iter_mut().enumerate() {
            running.drawn = running.total.term.value(values);
            if !running.agrees_with_mark(running.drawn, mark == number + 1) {
                return false;
            }
            // A count that has reached its minimum, and cannot pass its maximum, needs no more
            // checks.
            running.is_tight &= !running.total.is_count
                || running.spent < running.allowed.low
                || running.allowed.high < position.length as i128;
            if running.is_tight && !running.needed(position).contains(running.drawn) {
                return false;
            }
        }
        for running in &mut self.each {
            running.spent = running.spent.saturating_add(running.drawn);
        }
        true
    }
}

/// Whether its parts follow from values that were chosen in advance.
fn is_planned(picker: &Picker, total: &Total) -> bool {
    total.term.vars().iter().any(|var| picker.has_plan(var))
}

impl<'a> RunningTotal<'a> {
    fn new(picker: &mut Picker, total: &'a Total, length: usize) -> Self {
        let part = picker.solver.get(total.part);
        let possible = part.times(Range::point(length as i128));
        let allowed = picker.solver.get(total.var).intersect(possible);
        let is_highest =
            |var: Var| picker.model.is_size(var) || picker.sources[var].pattern == Pattern::HIGHEST;
        let wants_most =
            picker.strategy.scale.is_largest() && total.term.vars().iter().any(is_highest);
        let sharing = if total.is_count
            || is_planned(picker, total)
            || !picker.strategy.has_shape() && picker.rng.one_in(4)
        {
            Sharing::Free
        } else if wants_most {
            Sharing::Even
        } else {
            Sharing::Around
        };
        Self { total, spent: 0, drawn: 0, allowed, part, is_tight: allowed != possible, sharing }
    }

    #[inline]
    fn agrees_with_mark(&self, part: i128, is_marked: bool) -> bool {
        if is_marked { part == 1 } else { part == 0 || self.sharing != Sharing::Marked }
    }

    /// The parts after which the total can still end in `allowed`.
    fn needed(&self, ListPosition { at, length }: ListPosition) -> Range {
        self.left().minus(self.part.times(Range::point((length - at - 1) as i128)))
    }

    #[inline]
    fn fair_share(&self, ListPosition { at, length }: ListPosition, rng: &mut Rng) -> Range {
        let parts = length - at;
        match self.sharing {
            Sharing::Even if self.is_tight => {
                Range::at_most(self.left().high.div_euclid(parts as i128))
            }
            Sharing::Around if self.is_tight => {
                self.around(parts as i128, rng.below(parts) as i128)
            }
            _ => Range::ALL,
        }
    }

    #[inline]
    fn left(&self) -> Range {
        self.allowed.minus(Range::point(self.spent))
    }

    /// A range whose middle is an equal share for each of `parts`. `dither` rounds it at random.
    fn around(&self, parts: i128, dither: i128) -> Range {
        let slack = self.left().minus(self.part.times(Range::point(parts)));
        let twice_each = |slack: i128| slack.saturating_mul(2).saturating_add(dither) / parts;
        let (low, high) = (self.part.low, self.part.high);
        let floor = if self.left().low > low.saturating_mul(parts) {
            high.saturating_sub(twice_each(-slack.low))
        } else {
            low
        };
        let ceiling = if self.left().high < high.saturating_mul(parts) {
            low.saturating_add(twice_each(slack.high))
        } else {
            high
        };
        Range::new(floor, ceiling)
    }
}
