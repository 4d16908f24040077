//! The inputs that are planned and not yet counted.
//!
//! They start in the order of their plans and finish in any order, but they are always counted in
//! the same one. A new plan is made each time that a result is counted, so it depends only on the
//! results before it. That makes a search the same with any number of threads.

use std::collections::{BTreeMap, VecDeque};

/// How many inputs are planned ahead, and so how many can run at once.
const AHEAD: usize = 64;

/// The place of an input in the order of counting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    due: u64,
    /// How many plans came before its own.
    number: u64,
}

pub struct Queue<Plan, Result> {
    pending: BTreeMap<Position, (Plan, Option<Result>)>,
    unstarted: VecDeque<Position>,
    pub planned: u64,
}

impl<Plan, Result> Queue<Plan, Result> {
    pub fn new() -> Self {
        Self { pending: BTreeMap::new(), unstarted: VecDeque::new(), planned: 0 }
    }

    pub fn has_room(&self) -> bool {
        self.pending.len() < AHEAD
    }

    pub fn started(&self) -> u64 {
        self.planned - self.unstarted.len() as u64
    }

    /// Its result counts after those of the next `delay` plans.
    pub fn add(&mut self, plan: Plan, delay: u64) {
        let position = Position { due: self.planned + delay, number: self.planned };
        self.planned += 1;
        self.pending.insert(position, (plan, None));
        self.unstarted.push_back(position);
    }

    pub fn start(&mut self) -> Option<(Position, &Plan)> {
        let position = self.unstarted.pop_front()?;
        Some((position, &self.pending.get(&position)?.0))
    }

    pub fn finish(&mut self, position: Position, result: Result) {
        if let Some((_, slot)) = self.pending.get_mut(&position) {
            *slot = Some(result);
        }
    }

    /// The next result in order, if it is there.
    pub fn pop(&mut self) -> Option<(Plan, Result)> {
        let first = self.pending.first_entry().filter(|first| first.get().1.is_some())?;
        let (plan, result) = first.remove();
        Some((plan, result?))
    }

    /// Forgets the plans that have not started, so that a delayed result no longer waits for them.
    pub fn close(&mut self) {
        self.unstarted.drain(..).for_each(|position| _ = self.pending.remove(&position));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Each plan is the sum of the results so far. It keeps `threads` inputs running, and `picks`
    /// which of them finishes next.
    fn counted_with(threads: usize, picks: &[usize]) -> Vec<u64> {
        let (mut queue, mut running, mut counted) = (Queue::new(), Vec::new(), Vec::new());
        for pick in picks.iter().cycle() {
            loop {
                while queue.has_room() {
                    let plan = counted.iter().sum::<u64>() % 1000 + queue.planned;
                    queue.add(plan, if plan.is_multiple_of(17) { 90 } else { 0 });
                }
                let Some((_, result)) = queue.pop() else { break };
                counted.push(result);
            }
            if counted.len() >= 300 {
                break;
            }
            let free = running.len()..threads;
            running.extend(
                free.filter_map(|_| queue.start().map(|(position, plan)| (position, *plan))),
            );
            let (position, plan) = running.remove(pick % running.len());
            queue.finish(position, plan * plan);
        }
        counted[..300].to_vec()
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn the_order_in_which_runs_finish_changes_nothing(
            threads in 2..100usize,
            picks in prop::collection::vec(0..100usize, 1..20),
        ) {
            prop_assert_eq!(counted_with(threads, &picks), counted_with(1, &[0]));
        }
    }

    #[test]
    fn a_delayed_result_counts_once_the_queue_is_closed() {
        let mut queue = Queue::new();
        queue.add("late", 5);
        queue.add("never started", 0);
        let (position, _) = queue.start().unwrap();
        queue.finish(position, ());
        assert_eq!(queue.pop(), None);
        queue.close();
        assert_eq!((queue.pop(), queue.pop()), (Some(("late", ())), None));
    }
}
