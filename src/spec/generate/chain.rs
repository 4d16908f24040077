//! Keeps a list on course where each element is tied to the one before, as in `r_{i-1} < l_i`.
//!
//! A pass from the last element to the first finds the values from which the list can still be
//! finished. A list that can only rise, or only fall, is also paced, so that its first elements do
//! not use up the whole range.

use std::cmp::Ordering;

use super::picker::Picker;
use super::position::ListPosition;
use crate::spec::expr::Expr;
use crate::spec::model::{Copied, Loop};
use crate::spec::range::Range;
use crate::spec::solver::ActiveRules;
use crate::spec::var_set::Var;

pub struct Chain<'a> {
    list: &'a Loop,
    /// Each holds the value that its variable had in the repetition before.
    links: Vec<Copied>,
    /// What ties two neighbours, if the rules do not.
    condition: Option<&'a Expr>,
    /// For each repetition, the values of each link from which the list can be finished.
    reach: Vec<Range>,
    /// How each link compares with its value before, if the rules decide that.
    trends: Vec<Ordering>,
}

impl<'a> Chain<'a> {
    /// `None` if no list of this length can keep to the rules.
    pub fn new(
        picker: &mut Picker<'a>,
        list: &'a Loop,
        links: Vec<Copied>,
        condition: Option<&'a Expr>,
        length: usize,
        active: &ActiveRules<'a>,
    ) -> Option<Self> {
        let whole: Vec<_> = links.iter().map(|link| picker.solver.get(link.of)).collect();
        let mut chain =
            Self { list, links, condition, reach: whole.repeat(length), trends: Vec::new() };
        if whole.is_empty() {
            return Some(chain);
        }
        let steps = picker.solver.steps;
        for at in (1..length).rev() {
            let mark = picker.solver.mark();
            let is_possible = chain.enter(picker, at, &whole, active);
            for (number, link) in chain.links.iter().enumerate() {
                chain.reach[(at - 1) * whole.len() + number] = picker.solver.get(link.var);
            }
            picker.solver.undo(mark);
            is_possible.then_some(())?;
        }
        chain.trends =
            (0..whole.len()).map(|link| chain.trend(picker, link, &whole, active)).collect();
        // This work is not a retry, so it must not use up their allowance.
        picker.solver.steps = steps;
        Some(chain)
    }

    fn trend(
        &self,
        picker: &mut Picker<'a>,
        link: usize,
        whole: &[Range],
        active: &ActiveRules<'a>,
    ) -> Ordering {
        let length = self.reach.len() / whole.len();
        if length < 2 {
            return Ordering::Equal;
        }
        let possible = self.reach[(length - 2) * whole.len() + link];
        let (middle, mark) = (possible.nth(possible.width() / 2), picker.solver.mark());
        let mut before = whole.to_vec();
        before[link] = Range::point(middle);
        let is_possible = self.enter(picker, length - 1, &before, active);
        let next = picker.solver.get(self.links[link].of);
        picker.solver.undo(mark);
        match (next.low >= middle, next.high <= middle) {
            (true, false) if is_possible => Ordering::Greater,
            (false, true) if is_possible => Ordering::Less,
            _ => Ordering::Equal,
        }
    }

    /// Tells the solver of the position, and of the values of the links in the repetition before.
    pub fn enter(
        &self,
        picker: &mut Picker<'a>,
        at: usize,
        before: &[Range],
        active: &ActiveRules<'a>,
    ) -> bool {
        let solver = &mut picker.solver;
        let index =
            self.list.index.as_ref().map(|index| {
                (index.var, Range::point(solver.range(&index.first).low + at as i128))
            });
        let earlier = self.links.iter().map(|link| link.var).zip(before.iter().copied());
        let mut known = index.into_iter().chain(earlier).chain(self.reach_at(at));
        known.all(|(var, range)| solver.restrict(var, range, active))
            && self.condition.is_none_or(|condition| at == 0 || solver.impose(condition, active))
    }

    fn reach_at(&self, at: usize) -> impl Iterator<Item = (Var, Range)> {
        let reach = &self.reach[at * self.links.len()..];
        self.links.iter().map(|link| link.of).zip(reach.iter().copied())
    }

    /// Narrows the links to their reach, and then to their share of it.
    pub fn steer(
        &self,
        picker: &mut Picker<'a>,
        position: ListPosition,
        active: &ActiveRules<'a>,
    ) -> bool {
        if !self
            .reach_at(position.at)
            .all(|(var, range)| picker.solver.restrict(var, range, active))
        {
            return false;
        }
        for (link, &trend) in self.links.iter().zip(&self.trends) {
            if trend == Ordering::Equal
                || picker.retries > 1
                || picker.is_planned(link.of, position)
            {
                continue;
            }
            let range = picker.pattern(link.of).part_of(picker.solver.get(link.of));
            let parts = position.length - position.at + 1;
            let dither = picker.rng.below(parts) as u128;
            let share = range.width().saturating_mul(2).saturating_add(dither) / parts as u128;
            let paced = match trend {
                Ordering::Greater => Range::at_most(range.nth(share)),
                _ => Range::at_least(range.high.saturating_sub_unsigned(share)),
            };
            picker.solver.restrict(link.of, paced, active);
        }
        true
    }
}
