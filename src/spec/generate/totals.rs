//! Shares a bounded `sum` or `count` out among the repetitions of its loop.

use super::Scale;
use super::pattern::{ListPosition, Pattern};
use super::rng::Rng;
use super::shape::ShapeKind;
use super::walk::{Abort, Generator};
use crate::spec::expr::members;
use crate::spec::model::{Loop, Total};
use crate::spec::solve::{ActiveRules, Range};

/// How many elements a `count` counts, of those that it may.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CountAmount {
    Scarce,
    Half,
    Plentiful,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    Clustered,
    Spread,
}

/// The totals of one run of a loop.
#[derive(Default)]
pub struct RunningTotals<'a> {
    pub each: Vec<RunningTotal<'a>>,
    /// For each element, which of `each` is to count it, from 1; empty if none is.
    marks: Vec<u8>,
}

pub struct RunningTotal<'a> {
    pub total: &'a Total,
    pub spent: i128,
    /// The part of the repetition that is being checked.
    drawn: i128,
    /// What the total may come to.
    allowed: Range,
    /// What one part may be.
    part: Range,
    /// Whether the parts could add up to something that is not allowed.
    is_tight: bool,
    aim: Sharing,
}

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

impl<'a> Generator<'a> {
    pub fn budgets(&mut self, list: &'a Loop, length: usize) -> RunningTotals<'a> {
        let mut budgets = RunningTotals::default();
        for total in &list.totals {
            let (allowed, part) = (self.solver.get(total.var), self.solver.get(total.part));
            let possible = part.times(Range::point(length as i128));
            let is_highest = |var: usize| {
                self.model.is_size(var) || self.sources[var].pattern == Pattern::HIGHEST
            };
            let wants_most = matches!(self.scale, Scale::Largest { .. })
                && members(total.term.vars()).any(is_highest);
            let aim = if total.is_count
                || !self.sources[total.part].plan.is_empty()
                || self.shape.is_none() && self.random.one_in(4)
            {
                Sharing::Free
            } else if wants_most {
                Sharing::Even
            } else {
                Sharing::Around
            };
            let is_tight = allowed.intersect(possible) != possible;
            budgets.each.push(RunningTotal {
                total,
                spent: 0,
                drawn: 0,
                allowed: allowed.intersect(possible),
                part,
                is_tight,
                aim,
            });
        }
        for number in (0..list.totals.len()).filter(|&number| list.totals[number].is_count) {
            self.place_marks(&mut budgets, number, length);
        }
        budgets
    }

    /// Picks the elements that one `count` is to count, from those that no other does.
    fn place_marks(
        &mut self,
        RunningTotals { each, marks }: &mut RunningTotals,
        number: usize,
        length: usize,
    ) {
        let allowed = each[number].allowed;
        let at_random = self.shape.is_none();
        let (share, placement) = match self.kind() {
            ShapeKind::Count(share, placement) => (Some(share), placement),
            _ if at_random => {
                let share = self.random.pick(&[
                    None,
                    None,
                    Some(CountAmount::Scarce),
                    Some(CountAmount::Half),
                    Some(CountAmount::Plentiful),
                ]);
                (
                    share,
                    self.random.pick(&[Placement::Spread, Placement::Spread, Placement::Clustered]),
                )
            }
            _ => (None, Placement::Spread),
        };
        let length = length as i128;
        let wanted = match share {
            Some(CountAmount::Scarce) => 1,
            Some(CountAmount::Half) => length / 2,
            Some(CountAmount::Plentiful) => length - 1,
            None if allowed.high < length => self.random.within(allowed),
            // The other elements follow their pattern, and may be counted too.
            None => allowed.low,
        };
        if share.is_some() || allowed.high < length {
            each[number].aim = Sharing::Marked;
        }
        marks.resize(length as usize, 0);
        let mut free = marks.iter().filter(|&&mark| mark == 0).count();
        let reserved: i128 = each[number + 1..]
            .iter()
            .filter(|later| later.total.is_count)
            .map(|later| later.allowed.low)
            .sum();
        let mut left = (allowed.nearest(wanted.min(free as i128 - reserved)) as usize).min(free);
        let mut skipped = if placement == Placement::Clustered && at_random {
            self.random.below(free - left + 1)
        } else {
            0
        };
        for mark in marks.iter_mut().filter(|mark| **mark == 0) {
            if left == 0 {
                break;
            }
            if skipped == 0 && (placement == Placement::Clustered || self.random.below(free) < left)
            {
                *mark = number as u8 + 1;
                left -= 1;
            }
            (free, skipped) = (free - 1, skipped.saturating_sub(1));
        }
    }

    /// Narrows the parts of this repetition: first to what keeps the totals within reach, then
    /// to what they aim for. Says whether any was narrowed.
    #[inline]
    pub fn allot(
        &mut self,
        budgets: &RunningTotals,
        position: ListPosition,
        active: &ActiveRules<'a>,
    ) -> Result<bool, Abort<'a>> {
        let before = self.solver.mark();
        for budget in budgets.each.iter().filter(|budget| budget.is_tight) {
            if !self.solver.restrict(budget.total.part, budget.needed(position), active) {
                return Err(Abort::DeadEnd);
            }
        }
        if self.redo < 2 {
            if let Some(marked) = budgets.mark(position).checked_sub(1) {
                self.solver.restrict(budgets.each[marked].total.part, Range::TRUE, active);
            }
            for budget in &budgets.each {
                let aim = if budget.aim == Sharing::Marked {
                    Range::FALSE
                } else {
                    budget.aimed(position, &mut self.random)
                };
                self.solver.restrict(budget.total.part, aim, active);
            }
        }
        Ok(self.solver.mark() > before)
    }
}

impl RunningTotals<'_> {
    pub fn has_marks(&self) -> bool {
        self.each.iter().any(|budget| budget.aim == Sharing::Marked)
    }

    /// Which of `each` is to count this element, from 1, or else 0.
    #[inline]
    pub fn mark(&self, position: ListPosition) -> usize {
        self.marks.get(position.at).map_or(0, |&mark| mark.into())
    }

    /// Whether these values are counted as their mark asks.
    pub fn suits(&self, values: &[i128], mark: usize) -> bool {
        self.each
            .iter()
            .zip(1..)
            .all(|(budget, number)| budget.suits(budget.total.term.value(values), mark == number))
    }

    /// Adds the parts that these values make, if they are what was needed and marked.
    #[inline]
    pub fn spend(&mut self, values: &[i128], position: ListPosition) -> bool {
        let mark = self.mark(position);
        for (number, budget) in self.each.iter_mut().enumerate() {
            budget.drawn = budget.total.term.value(values);
            if !budget.suits(budget.drawn, mark == number + 1) {
                return false;
            }
            // A count that has enough, and room for all that are left, needs no more watching.
            budget.is_tight &= !budget.total.is_count
                || budget.spent < budget.allowed.low
                || budget.allowed.high < position.length as i128;
            if budget.is_tight && !budget.needed(position).contains(budget.drawn) {
                return false;
            }
        }
        self.each
            .iter_mut()
            .for_each(|budget| budget.spent = budget.spent.saturating_add(budget.drawn));
        true
    }
}

impl RunningTotal<'_> {
    #[inline]
    fn suits(&self, part: i128, is_marked: bool) -> bool {
        if is_marked { part == 1 } else { part == 0 || self.aim != Sharing::Marked }
    }

    /// The parts that keep the total within reach of what is allowed.
    fn needed(&self, ListPosition { at, length }: ListPosition) -> Range {
        self.left().minus(self.part.times(Range::point((length - at - 1) as i128)))
    }

    /// The parts that leave the later repetitions their share of a sum.
    #[inline]
    pub fn aimed(&self, ListPosition { at, length }: ListPosition, random: &mut Rng) -> Range {
        let parts = length - at;
        match self.aim {
            Sharing::Even if self.is_tight => {
                Range::at_most(self.left().high.div_euclid(parts as i128))
            }
            Sharing::Around if self.is_tight => {
                self.around(parts as i128, random.below(parts) as i128)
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
