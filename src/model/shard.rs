//! Splitting an archive among machines that need not talk to each other.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Part `index` of `count`, counting from 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

/// Which shard a report is, and of what.
#[derive(Clone, Serialize, Deserialize)]
pub struct ShardInfo {
    #[serde(flatten)]
    pub shard: Shard,
    /// A digest of the whole archive, which is the same in every shard of it.
    pub sources: String,
}

impl Shard {
    /// Fixed for good, so that any two versions agree and adding a problem moves no other.
    pub fn holds(self, problem: &str) -> bool {
        let mut first = [0; 8];
        blake3::Hasher::new().update(problem.as_bytes()).finalize_xof().fill(&mut first);
        u64::from_le_bytes(first) % self.count + 1 == self.index
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |text: &str| text.trim().parse().ok();
        match text.split_once('/').and_then(|(index, count)| number(index).zip(number(count))) {
            Some((index, count)) if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err("write it as K/N with K from 1 to N, such as 2/4"),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hash_is_blake3_read_little_endian() {
        // BLAKE3 of nothing begins af 13 49 b9 f5 f9 a1 a6.
        let count = 1000;
        assert!(Shard { index: 0xa6a1_f9f5_b949_13af % count + 1, count }.holds(""));
    }
}
