//! Keeps a word, or the digits of a long number, on the allowed side of another.

use std::cmp::Ordering;

use super::pattern::Pattern;
use super::picker::Picker;
use crate::spec::expr::Op;
use crate::spec::model::{Summary, SummaryKind, Word};
use crate::spec::range::Range;
use crate::spec::solver::ActiveRules;
use crate::spec::var_set::Var;

pub struct WordOrder {
    letter: Var,
    /// The letters of the other word that can decide the order. Empty once the words differ.
    other: Vec<i128>,
    may_be_less: bool,
    may_be_greater: bool,
    /// Whether the words must differ by the last letter of `other`.
    must_differ: bool,
}

impl WordOrder {
    /// `None` if the summary is not an order, or if the lengths decide it.
    pub fn new<'a>(
        picker: &mut Picker<'a>,
        summary: &Summary,
        length: usize,
        kept: &[Vec<i128>],
        outer: &ActiveRules<'a>,
    ) -> Option<Self> {
        let SummaryKind::Order { other, is_numeric } = &summary.kind else { return None };
        let other = other.letters(kept);
        if *is_numeric && other.len() != length {
            return None;
        }
        let mut allows = |order: Ordering| {
            picker.solver.allows([(summary.var, Range::point(order as i128))], outer)
        };
        let (may_be_less, may_be_greater) = (allows(Ordering::Less), allows(Ordering::Greater));
        let must_differ = !allows(length.cmp(&other.len()));
        let mut other = other[..length.min(other.len())].to_vec();
        if must_differ {
            let Range { low, high } = picker.solver.get(summary.of);
            let can_differ = |&it: &i128| may_be_less && low < it || may_be_greater && it < high;
            other.truncate(other.iter().rposition(can_differ).map_or(0, |last| last + 1));
        }
        Some(Self { letter: summary.of, other, may_be_less, may_be_greater, must_differ })
    }

    /// Narrows the letter at this position, while the two words are still the same.
    pub fn steer<'a>(&self, picker: &mut Picker<'a>, at: usize, active: &ActiveRules<'a>) -> bool {
        let Some(&other) = self.other.get(at) else { return true };
        let mut allowed = Range::ALL;
        if !self.may_be_less {
            allowed.low = other;
        }
        if !self.may_be_greater {
            allowed.high = other;
        }
        if !picker.solver.restrict(self.letter, allowed, active) {
            return false;
        }
        if !self.must_differ || at + 1 < self.other.len() {
            return true;
        }
        let mut sides = [Range::at_most(other - 1), Range::at_least(other + 1)];
        picker.rng.shuffle(&mut sides);
        sides.into_iter().any(|side| picker.solver.restrict(self.letter, side, active))
    }

    /// Takes note of the letter that was chosen.
    pub fn advance(&mut self, picker: &Picker, at: usize) {
        if self.other.get(at) != Some(&picker.solver.value(self.letter)) {
            self.other.clear();
        }
    }
}

/// Below a bound such as `10^100`, only that number has the most digits. So the largest input gives
/// a long number one digit fewer, unless it is to be at its maximum.
pub fn avoid_round_bounds<'a>(picker: &mut Picker<'a>, active: &ActiveRules<'a>) {
    for list in &picker.model.loops {
        for summary in &list.summaries {
            if let SummaryKind::Order { other: Word::Fixed(digits), is_numeric: true } =
                &summary.kind
                && let [first, zeros @ ..] = &digits[..]
                && *first == b'1'.into()
                && zeros.iter().all(|&digit| digit == b'0'.into())
                && picker.solver.range(&list.count).high == digits.len() as i128
                && (picker.strategy.attempt > 0 || picker.pattern(summary.of) != Pattern::HIGHEST)
            {
                picker
                    .solver
                    .impose(&list.count.clone().with(Op::AtMost, zeros.len() as i128), active);
            }
        }
    }
}
