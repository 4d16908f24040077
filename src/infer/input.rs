//! The layout of a problem's inputs: how they are framed as tests, and what each test looks like.

use super::layout::{Layout, Text};
use super::line::{Line, line_count, lines};
use super::row::Width;
use super::search::{Candidate, search};

/// In bits. It allows about four repeated parts.
const MOST_COST: f32 = 36.0;
/// In bits. A layout of many tests that costs more is compared with the layouts of one test.
const SIMPLE: f32 = 15.0;

/// One case of the problem.
#[derive(Clone, Copy)]
pub struct Sample<'a> {
    pub input: &'a [u8],
    pub answer: Option<&'a [u8]>,
}

/// How an input says how many tests it has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Frame {
    OneTest,
    /// The first number is the count.
    Counted,
    /// A line of zeros follows the last test.
    Terminated {
        zeros: usize,
    },
    /// The tests go on to the end. Any input of like lines fits, so only a draft uses it.
    UntilEnd,
}

/// The samples as lines, smallest first, so that a wrong layout is refused soon.
pub struct Inputs<'a>(pub Vec<Input<'a>>);

pub struct Input<'a> {
    pub lines: Vec<Line<'a>>,
    answer_lines: Option<usize>,
}

impl<'a> Input<'a> {
    pub fn new(sample: &Sample<'a>) -> Self {
        Self { lines: lines(sample.input), answer_lines: sample.answer.map(line_count) }
    }

    pub fn text(&self, frame: Frame) -> Option<Text<'_>> {
        let (lines, blocks) = match frame {
            Frame::OneTest => (&self.lines[..], Some(1)),
            Frame::Counted => {
                let (first, rest) =
                    self.lines.split_first().filter(|(first, _)| first.width == 1)?;
                let count = first.counts[0].filter(|&count| count > 0)? as usize;
                (rest, Some(count))
            }
            Frame::UntilEnd => (&self.lines[..], None),
            Frame::Terminated { zeros } => {
                let (last, rest) = self.lines.split_last()?;
                let is_end = last.width == zeros && last.tokens().all(|token| token == b"0");
                (is_end.then_some(rest)?, None)
            }
        };
        let is_possible =
            blocks.is_none_or(|tests| tests <= lines.len() && self.has_answer_for(tests, frame));
        is_possible.then_some(Text { lines, blocks, given: &[] })
    }

    /// Each test prints at least one line.
    fn has_answer_for(&self, tests: usize, frame: Frame) -> bool {
        match (frame, self.answer_lines) {
            (Frame::Counted, lines) => lines.is_none_or(|lines| lines >= tests),
            // Any input that ends with a zero would fit, so the answer must confirm the count.
            (Frame::Terminated { .. }, lines) => lines == Some(tests),
            (Frame::OneTest | Frame::UntilEnd, _) => true,
        }
    }

    pub fn without_blank_lines(&self) -> Vec<u8> {
        self.lines.iter().flat_map(|line| line.text).copied().collect()
    }
}

impl<'a> Inputs<'a> {
    pub fn new(samples: &[Sample<'a>]) -> Self {
        let mut inputs: Vec<Input> = samples.iter().map(Input::new).collect();
        inputs.sort_by_key(|input| input.lines.len());
        Self(inputs)
    }

    pub fn texts(&self, frame: Frame) -> Option<Vec<Text<'_>>> {
        self.0.iter().map(|input| input.text(frame)).collect()
    }

    /// Best first.
    pub fn layouts(&self, frame: Frame) -> Vec<Candidate> {
        let Some(texts) = self.texts(frame) else { return Vec::new() };
        let mut found = search(&texts, Layout::default(), MOST_COST);
        found.retain(|Candidate { layout, .. }| {
            let tests = texts.iter().flat_map(|text| layout.block_starts(text));
            self.0.iter().zip(tests).all(|(input, tests)| input.has_answer_for(tests.len(), frame))
        });
        found
    }

    /// The layouts of one test, if the inputs have several tests each. Best first.
    pub fn of_several_tests(&self) -> Option<(Frame, Vec<Candidate>)> {
        let with =
            |frame| Some((frame, self.layouts(frame))).filter(|(_, found)| !found.is_empty());
        let zeros = self.0.first()?.lines.last()?.width;
        let (frame, found) = with(Frame::Counted).or_else(|| with(Frame::Terminated { zeros }))?;
        let best = &found[0];
        let most_tests = best.layout.most_blocks(&self.texts(frame)?)?;
        // Lines of unexplained widths could be divided in other ways, unless all tests are alike.
        let is_loose = best.rows.iter().any(|row| matches!(row.width, Width::Unexplained));
        let is_regular = best.layout.parts.iter().all(|part| part.repeats.is_none());
        if most_tests < 2 || is_loose && !(is_regular && most_tests > best.rows.len() + 1) {
            return None;
        }
        let is_one_test = best.cost > SIMPLE
            && self.layouts(Frame::OneTest).first().is_some_and(|one| one.cost < best.cost);
        (!is_one_test).then_some((frame, found))
    }
}
