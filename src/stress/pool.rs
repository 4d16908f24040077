//! The inputs that a search keeps to edit: for each trait that it has seen, a short input with it.

use std::collections::HashMap;
use std::sync::Arc;

use super::order::Extent;
use crate::model::ComparedConstant;
use crate::spec::Rng;

/// These keep the memory of a long search flat.
const MAX_INPUTS: usize = 512;
const MAX_TRAITS: usize = 1 << 16;
const MAX_BYTES: usize = 32 << 10;

#[derive(Clone)]
pub struct KeptInput {
    pub text: Arc<[u8]>,
    /// Its length is its number of values.
    pub extent: Extent,
    /// Of running it, in microseconds.
    pub cost: u64,
    pub constants: Arc<[ComparedConstant]>,
}

struct Slot {
    input: KeptInput,
    /// Tells it from the inputs that had this slot before.
    number: u64,
    /// How many traits it is the shortest input for.
    traits: usize,
    /// The cost of its edits so far.
    spent: u64,
}

/// The shortest input with a trait. It may have left the pool since.
struct Owner {
    slot: usize,
    number: u64,
    bytes: usize,
}

#[derive(Default)]
pub struct Pool {
    slots: Vec<Slot>,
    owners: HashMap<u64, Owner>,
    added: u64,
}

impl Pool {
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    /// Keeps the input if it has a new trait, or a known one in half the bytes.
    pub fn offer(&mut self, input: KeptInput, traits: &[u64]) {
        let bytes = input.text.len();
        let has_room = self.owners.len() < MAX_TRAITS;
        let is_won = |it: &&u64| self.owners.get(it).map_or(has_room, |old| 2 * bytes < old.bytes);
        let mut won = Vec::from_iter(traits.iter().filter(is_won).copied());
        if won.is_empty() || bytes > MAX_BYTES {
            return;
        }
        won.sort_unstable();
        won.dedup();
        for old in won.iter().filter_map(|it| self.owners.get(it)) {
            let slot = &mut self.slots[old.slot];
            slot.traits -= usize::from(slot.number == old.number);
        }
        self.added += 1;
        let number = self.added;
        let slot = self.place(Slot { input, number, traits: won.len(), spent: 0 });
        self.owners.extend(won.into_iter().map(|it| (it, Owner { slot, number, bytes })));
    }

    /// In the place of an input that is no longer needed, or else of the one that was edited most.
    fn place(&mut self, new: Slot) -> usize {
        let slots = self.slots.iter().enumerate();
        match slots.max_by_key(|(_, slot)| (slot.traits == 0, slot.spent)) {
            Some((at, old)) if old.traits == 0 || self.slots.len() == MAX_INPUTS => {
                self.slots[at] = new;
                at
            }
            _ => {
                self.slots.push(new);
                self.slots.len() - 1
            }
        }
    }

    /// An input to edit. Each gets about the same time, so new and quick ones are picked most.
    pub fn pick(&mut self, rng: &mut Rng) -> KeptInput {
        let candidates = [(); 3].map(|()| rng.below(self.slots.len()));
        let due = |&at: &usize| self.slots[at].spent + self.slots[at].input.cost;
        let at = candidates.into_iter().min_by_key(due).unwrap_or(0);
        let slot = &mut self.slots[at];
        slot.spent += slot.input.cost;
        slot.input.clone()
    }

    pub fn any(&self, rng: &mut Rng) -> Arc<[u8]> {
        self.slots[rng.below(self.slots.len())].input.text.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn offer(pool: &mut Pool, text: &str, traits: &[u64]) -> Vec<String> {
        let extent = Extent { length: 1, has_small_values: true };
        let text = text.as_bytes().into();
        pool.offer(KeptInput { text, extent, cost: 1, constants: Arc::default() }, traits);
        pool.slots.iter().map(|slot| String::from_utf8_lossy(&slot.input.text).into()).collect()
    }

    #[test]
    fn an_input_stays_while_it_is_the_short_one_for_some_trait() {
        let pool = &mut Pool::default();
        assert_eq!(offer(pool, "long one", &[1, 2, 2]), ["long one"]);
        assert_eq!(offer(pool, "known", &[1, 2]), ["long one"]);
        assert_eq!(offer(pool, "a", &[1]), ["long one", "a"]);
        assert_eq!(offer(pool, "b", &[1, 2]), ["b", "a"]);
    }

    #[test]
    fn it_does_not_grow_past_its_limits() {
        let pool = &mut Pool::default();
        for first in (0..200_000).step_by(100) {
            offer(pool, "1 2 3", &Vec::from_iter(first..first + 100));
        }
        assert_eq!(pool.slots.len(), MAX_INPUTS);
        assert!((MAX_TRAITS..MAX_TRAITS + 100).contains(&pool.owners.len()));
    }
}
