//! What is kept of a failed case to show it. Its size never depends on the size of the case.

use std::collections::VecDeque;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Bytes, Comparison};

/// The first wrong token. Lines and columns count from 1, in the solution's output.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mismatch {
    pub line: u64,
    pub column: u64,
    /// Empty where a line or the file has ended.
    pub expected: String,
    pub actual: String,
}

#[derive(Clone, Debug, Default)]
pub struct Evidence {
    pub input: Excerpt,
    pub answer: Option<Excerpt>,
    pub output: Option<Excerpt>,
    /// Decides which tokens are marked, and whether whitespace is drawn.
    pub comparison: Comparison,
    /// The end of the solution's stderr.
    pub stderr: Vec<u8>,
    pub transcript: Option<Transcript>,
}

impl Evidence {
    /// Whether a later failure makes a better example than an earlier one of its kind, by the
    /// sizes of their inputs: it does if it is smaller, and the earlier one is too large to take in.
    pub fn is_clearer(later: u64, earlier: u64) -> bool {
        later < earlier && earlier > 200
    }
}

/// A window of lines in a file.
#[derive(Clone, Debug, Default)]
pub struct Excerpt {
    pub lines: Vec<ExcerptLine>,
    pub total_lines: u64,
    pub size: Bytes,
    /// Where all of it is.
    pub path: Option<PathBuf>,
}

#[derive(Clone, Debug, Default)]
pub struct ExcerptLine {
    pub number: u64,
    /// Part of the line, with its line break if it reaches that far.
    pub text: Vec<u8>,
    pub cut_left: bool,
    pub cut_right: bool,
    /// Where in `text` the first difference is.
    pub focus: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Solution,
    Interactor,
}

/// The end of an interactive exchange.
#[derive(Clone, Debug, Default)]
pub struct Transcript {
    /// What each side said before the other spoke.
    pub turns: VecDeque<(Side, Vec<u8>)>,
    pub total_lines: u64,
}

impl Transcript {
    const TURNS: usize = 24;
    const TURN_BYTES: usize = 4096;

    pub fn record(&mut self, side: Side, bytes: &[u8]) {
        self.total_lines += memchr::memchr_iter(b'\n', bytes).count() as u64;
        if self.turns.back().is_none_or(|(last, _)| *last != side) {
            if self.turns.len() == Self::TURNS {
                self.turns.pop_front();
            }
            self.turns.push_back((side, Vec::new()));
        }
        if let Some((_, said)) = self.turns.back_mut() {
            said.extend_from_slice(&bytes[bytes.len().saturating_sub(Self::TURN_BYTES)..]);
            said.drain(..said.len().saturating_sub(Self::TURN_BYTES));
        }
    }
}
