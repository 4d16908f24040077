//! What the runs on one input showed, as a list of traits. An input with a new trait is kept.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use anyhow::Result;

use super::source_text::SourceText;
use crate::model::{ComparedConstant, Coverage, Data};

/// Of a longer output, only the start is looked at.
const OUTPUT_BYTES: u64 = 256;

#[derive(Default)]
pub struct Feedback {
    pub traits: Vec<u64>,
    pub constants: Arc<[ComparedConstant]>,
    /// Of the programs that count their steps.
    pub steps: u64,
    pub counting: Counting,
    pub output_bytes: u64,
}

/// How well the cost of the runs is known, which also says how long it takes to start them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Counting {
    /// Every program is forked, and counts its steps.
    Exact,
    /// Every program is forked.
    Forked,
    #[default]
    Unknown,
}

impl Feedback {
    pub fn new(coverages: &[&Coverage], counting: Counting) -> Self {
        let mut traits = Vec::new();
        for (program, coverage) in (0..).zip(coverages) {
            let hits = |&(edge, hits): &(u32, u32)| {
                program << 56 | u64::from(edge) << 8 | u64::from(bucket(hits.into()))
            };
            traits.extend(coverage.edges.iter().map(hits));
        }
        let constants = coverages.iter().flat_map(|coverage| &coverage.comparisons);
        // Other edits try the smallest numbers all the time.
        let constants: Arc<[_]> =
            constants.filter(|it| it.constant.unsigned_abs() > 2).copied().collect();
        for &ComparedConstant { constant, closest } in constants.iter() {
            let distance = constant.abs_diff(closest);
            if distance < constant.unsigned_abs() / 64 {
                traits.push(hash((constant, bucket(distance))));
            }
        }
        let steps = coverages.iter().map(|coverage| coverage.steps).sum();
        Self { traits, constants, steps, counting, output_bytes: 0 }
    }

    /// Each kind of output counts once for each length of input. So an answer such as `YES`, which
    /// random inputs get only while they are tiny, is followed to longer ones.
    pub fn add_output(
        &mut self,
        output: &Data,
        input_bytes: usize,
        source: &SourceText,
    ) -> Result<()> {
        self.output_bytes = output.size()?;
        self.traits.push(hash((bucket(input_bytes as u64), bucket(self.output_bytes))));
        let output = output.slice(0, OUTPUT_BYTES)?;
        let tokens = output.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty());
        for (at, token) in tokens.enumerate() {
            let number = str::from_utf8(token).ok().and_then(|token| token.parse::<f64>().ok());
            let kind = match number {
                Some(number) => hash((number < 0.0, bucket(number.abs() as u64))),
                None if source.has_word(token) => hash(token),
                None => hash(bucket(token.len() as u64)),
            };
            let is_class = number.is_none_or(|number| number.abs() < 2.0);
            let length = if at == 0 && is_class { bucket(input_bytes as u64) } else { 0 };
            self.traits.push(hash((at.min(2), kind, length)));
        }
        Ok(())
    }

    /// Whether the output is long enough for an answer to each of so many sub-tests. If not, they
    /// are only the lines of one test.
    pub fn answers_each_of(&self, subtests: usize) -> bool {
        self.output_bytes >= 2 * subtests as u64
    }
}

/// Small counts differ, and larger ones only by their number of bits.
fn bucket(count: u64) -> u32 {
    if count < 4 { count as u32 } else { 2 + count.ilog2() }
}

pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
