//! What is kept of a failed case to show it. Its size never depends on the size of the case.

use std::collections::VecDeque;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Bytes, Comparison, Subtest};

/// The first wrong token. Lines and columns count from 1, in the solution's output.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mismatch {
    pub line: u64,
    pub column: u64,
    /// Empty where a line or the file has ended.
    pub expected: String,
    pub actual: String,
}

/// How much of a case is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Detail {
    /// What fits on the screen.
    #[default]
    Brief,
    /// All of it, unless it is far too long to read.
    Full,
}

#[derive(Clone, Debug, Default)]
pub struct Evidence {
    pub detail: Detail,
    pub input: Excerpt,
    pub difference: Option<Difference>,
    /// Only for a sub-test.
    pub answer: Option<Excerpt>,
    /// From its start, or its end if the solution was stopped.
    pub output: Option<Excerpt>,
    pub stderr: LogEnd,
    pub transcript: Option<Transcript>,
}

/// The first sub-test of a case on which the solution fails.
#[derive(Clone, Debug)]
pub struct FailingSubtest {
    pub subtest: Subtest,
    /// Whether it also fails as an input of one test.
    pub fails_alone: bool,
    /// Of that sub-test only.
    pub evidence: Evidence,
}

/// The answer and the output around the first wrong token.
#[derive(Clone, Debug)]
pub struct Difference {
    pub answer: Excerpt,
    pub output: Excerpt,
    /// Decides which tokens are marked, and whether whitespace is drawn.
    pub comparison: Comparison,
}

impl Difference {
    /// Whether the output could be another right answer: it has as many lines, and as many tokens
    /// on each. A wrong YES or NO is wrong for any checker.
    pub fn has_same_shape(&self) -> bool {
        let words = |line: &ExcerptLine| {
            let text = String::from_utf8_lossy(&line.text).to_lowercase();
            text.split_whitespace().map(String::from).collect::<Vec<_>>()
        };
        let is_alike = |(answer, output)| match (&words(answer)[..], &words(output)[..]) {
            ([answer], [output]) if answer == "yes" || answer == "no" => answer == output,
            (answer, output) => answer.len() == output.len(),
        };
        self.answer.total_lines == self.output.total_lines
            && self.answer.lines.iter().zip(&self.output.lines).all(is_alike)
    }
}

/// The last lines of a program's stderr.
#[derive(Clone, Debug, Default)]
pub struct LogEnd {
    pub text: Vec<u8>,
    /// Whether more came before them.
    pub is_cut: bool,
    /// Where all of it is.
    pub path: Option<PathBuf>,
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
    /// Whether its last lines matter more than its first.
    pub is_end: bool,
    /// Where all of it is.
    pub path: Option<PathBuf>,
}

impl Excerpt {
    pub fn has_every_line(&self) -> bool {
        self.lines.first().is_none_or(|first| first.number == 1)
            && self.lines.len() as u64 >= self.total_lines
    }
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

impl Side {
    /// What starts each of its lines in the file of a transcript.
    pub fn mark(self) -> &'static [u8] {
        match self {
            Self::Solution => b"> ",
            Self::Interactor => b"< ",
        }
    }
}

/// The end of an interactive exchange.
#[derive(Clone, Debug, Default)]
pub struct Transcript {
    /// What each side said before the other spoke.
    pub turns: VecDeque<(Side, Vec<u8>)>,
    pub total_lines: u64,
    /// Where all of it is.
    pub path: Option<PathBuf>,
}

impl Transcript {
    const TURNS: usize = 1000;
    const TURN_BYTES: usize = 4096;

    pub fn record(&mut self, side: Side, bytes: &[u8]) {
        self.total_lines += memchr::memchr_iter(b'\n', bytes).count() as u64;
        if self.turns.back().is_none_or(|(last, _)| *last != side) {
            let oldest = (self.turns.len() == Self::TURNS).then(|| self.turns.pop_front());
            let (_, mut buffer) = oldest.flatten().unwrap_or((side, Vec::new()));
            buffer.clear();
            self.turns.push_back((side, buffer));
        }
        if let Some((_, said)) = self.turns.back_mut() {
            said.extend_from_slice(&bytes[bytes.len().saturating_sub(Self::TURN_BYTES)..]);
            said.drain(..said.len().saturating_sub(Self::TURN_BYTES));
        }
    }
}
