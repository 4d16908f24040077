//! Integer keys that make a hash table slow.
//!
//! Each sequence first adds different keys, which bring the table to a known size. The rest of the
//! list then walks one long chain with every key.

use super::position::ListPosition;
use crate::spec::range::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HashTable {
    /// `unordered_map` and `unordered_set` in libstdc++.
    Cpp,
    /// `dict` and `Counter` in CPython.
    Python,
}

/// The numbers of buckets that libstdc++ goes through as a table grows, since GCC 7.
const BUCKETS: [i128; 17] = [
    13, 29, 59, 127, 257, 541, 1109, 2357, 5087, 10273, 20753, 42043, 85229, 172933, 351061,
    712697, 1447153,
];

impl HashTable {
    /// It is outside the range if that is too narrow for an attack.
    pub fn key(self, range: Range, ListPosition { at, length }: ListPosition) -> i128 {
        match self {
            Self::Cpp => multiple_of_buckets(range, at as i128, length as i128),
            Self::Python => probe_sequence(range, at as u128, length as u128),
        }
    }
}

/// The hash of an integer is the integer, and its bucket is a remainder.
fn multiple_of_buckets(range: Range, at: i128, length: i128) -> i128 {
    let low = range.low.max(0);
    let keys = |buckets: i128| ((range.high - low) / buckets).min(buckets).min(length);
    // The table reaches a size once it has more keys than the size before.
    let work = |sizes: &&[i128]| match keys(sizes[1]) {
        keys if keys > sizes[0] => (length - sizes[0]) * keys,
        _ => 0,
    };
    let buckets = BUCKETS.windows(2).rev().max_by_key(work).map_or(1, |sizes| sizes[1]);
    low + at % keys(buckets).max(1) * buckets
}

/// A key below 32 probes its own slot first, and then slot `5 * i + 1` after slot `i`. Other keys
/// take those slots, and the rest of the list is that key.
fn probe_sequence(range: Range, at: u128, length: u128) -> i128 {
    let key = range.nearest(1).clamp(0, 31) as u128;
    // A table has this many slots while between a third and two thirds of them are in use.
    let slots = 1 << length.min((range.high.max(0) as u128).saturating_sub(key)).max(8).ilog2();
    let slot = match at {
        0 => key + slots,
        _ if at < slots / 2 => {
            let power = 5u128.wrapping_pow(at as u32);
            power.wrapping_mul(key).wrapping_add((power - 1) / 4) % slots
        }
        _ => key,
    };
    slot as i128
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    fn keys(table: HashTable, high: i128, length: usize) -> Vec<i128> {
        (0..length).map(|at| table.key(Range::new(1, high), ListPosition { at, length })).collect()
    }

    #[test]
    fn the_cpp_keys_fill_one_bucket_of_the_size_that_they_bring_the_table_to() {
        let different = HashSet::<i128>::from_iter(keys(HashTable::Cpp, 1_000_000_000, 200_000));
        let buckets = BUCKETS.into_iter().find(|&size| size >= different.len() as i128).unwrap();
        assert_eq!((different.len(), buckets), (23_785, 42_043));
        assert!(different.iter().all(|key| key % buckets == 1 && *key <= 1_000_000_000));
    }

    #[test]
    fn the_python_keys_take_the_slots_that_the_last_key_probes() {
        let keys = keys(HashTable::Python, 1000, 1000);
        assert_eq!((keys[0], &keys[256..]), (513, &[1; 744][..]));
        assert!(keys[..256].windows(2).all(|pair| pair[1] == (5 * pair[0] + 1) % 512));
    }
}
