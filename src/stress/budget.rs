//! Sharing the time of a search among the ways to make an input.
//!
//! A measured time would make the search differ from run to run. So each cost is an estimate in
//! microseconds, from what is the same every time: sizes, counted steps and time-outs.

use std::time::Duration;

use super::feedback::{Counting, Feedback};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    Seeds,
    Edits,
    Medium,
    Packed,
    Reduced,
    Largest,
}

impl Strategy {
    const ALL: [Self; 6] =
        [Self::Largest, Self::Edits, Self::Packed, Self::Reduced, Self::Medium, Self::Seeds];

    /// Its part of the time, among the strategies that apply.
    fn share(self) -> u64 {
        match self {
            Self::Seeds => 3,
            Self::Medium | Self::Largest => 4,
            Self::Reduced => 5,
            Self::Edits => 6,
            Self::Packed => 12,
        }
    }
}

/// Little is known of a largest input until it has run, and it may be slow however short it is.
pub const LARGEST_COST: u64 = 50_000;
/// If an input is only a few numbers, its size is the largest of them, which may be 10^18.
const MOST_COUNTED_VALUES: u64 = 1 << 20;

#[derive(Default)]
pub struct Budget {
    /// For each strategy, its cost so far divided by its share.
    used: [u64; Strategy::ALL.len()],
}

impl Budget {
    /// The strategy that is furthest behind. One that does not apply yet saves no time for later.
    pub fn next(&mut self, applies: impl Fn(Strategy) -> bool) -> Strategy {
        let applying = Strategy::ALL.into_iter().filter(|&strategy| applies(strategy));
        let next = applying.min_by_key(|&it| self.used[it as usize]).unwrap_or(Strategy::Seeds);
        let level = self.used[next as usize];
        self.used.iter_mut().for_each(|used| *used = level.max(*used));
        next
    }

    pub fn charge(&mut self, strategy: Strategy, cost: u64) {
        self.used[strategy as usize] += cost / strategy.share();
    }
}

pub fn micros(time: Duration) -> u64 {
    time.as_micros() as u64
}

/// Of starting the programs for one input.
pub fn start_cost(counting: Counting) -> u64 {
    match counting {
        Counting::Exact => 1000,
        Counting::Forked => 3000,
        Counting::Unknown => 30_000,
    }
}

/// Of making an input and running it. A program that does not count its steps is taken to be an
/// interpreted one, and quadratic in each of the input's `tests`.
pub fn cost(feedback: &Feedback, bytes: usize, values: u64, tests: u64) -> u64 {
    let values = values.min(MOST_COUNTED_VALUES);
    let uncounted = match feedback.counting {
        Counting::Exact => 0,
        _ => 2 * values + values * values / tests.max(1) / 50,
    };
    start_cost(feedback.counting) + bytes as u64 / 8 + feedback.steps / 300 + uncounted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_costly_strategy_gets_fewer_inputs_and_a_late_one_does_not_catch_up() {
        let (mut budget, mut counts) = (Budget::default(), [0; 6]);
        for step in 0..2000 {
            let applies = |it| it == Strategy::Seeds || it == Strategy::Edits && step >= 1000;
            let next = budget.next(applies);
            budget.charge(next, if next == Strategy::Edits { 10_000 } else { 1000 });
            counts[next as usize] += 1;
        }
        assert_eq!(counts, [1833, 167, 0, 0, 0, 0]);
    }

    #[test]
    fn the_cost_of_a_huge_number_does_not_overflow() {
        let cost = |values| cost(&Feedback::default(), 20, values, 1);
        assert!(cost(1000) < cost(1 << 32));
        assert_eq!(cost(1 << 32), cost(u64::MAX));
    }
}
