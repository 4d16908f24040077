//! How many lines a block of text has, and walking over a text by that rule.

use std::ops::Range;

use super::line::{Counts, FIELDS, Line};
use super::size::{Field, Size};

/// The first rows stand for lines outside the block, such as the input of an answer.
pub const GIVEN_ROWS: usize = 2;
pub const ROWS: usize = GIVEN_ROWS + 10;

pub type Given = [Counts; GIVEN_ROWS];

/// Lines that must be a whole number of blocks.
pub struct Text<'a> {
    pub lines: &'a [Line<'a>],
    /// None where the blocks go on until the lines end.
    pub blocks: Option<usize>,
    /// One for each block, or none.
    pub given: &'a [Given],
}

#[derive(Clone, Default)]
pub struct Layout {
    pub parts: Vec<Part>,
    /// A line such as `-1` or `NO`, which is a whole block.
    pub short_block: Option<Vec<u8>>,
}

/// One line, or a group of lines that repeats. Each line of the group is a *row* of the layout.
#[derive(Clone)]
pub struct Part {
    pub rows: Range<usize>,
    pub repeats: Option<Size>,
}

/// The numbers that a size can use at some place in a block.
#[derive(Clone, Copy)]
pub struct Known(pub [Counts; ROWS]);

impl Known {
    pub fn new(given: Option<&Given>) -> Self {
        let given = given.map_or(&[][..], |given| given);
        Self(std::array::from_fn(|row| given.get(row).copied().unwrap_or([None; FIELDS])))
    }

    #[inline]
    pub fn get(&self, field: Field) -> Option<u32> {
        self.0[field.row][field.column]
    }
}

impl Part {
    /// How many of `lines` it takes, if they are enough.
    #[inline]
    pub fn take(&self, lines: &[Line], known: &mut Known) -> Option<usize> {
        let Some(repeats) = &self.repeats else {
            known.0[self.rows.start] = lines.first()?.counts;
            return Some(1);
        };
        let length = repeats.value(|field| known.get(field))?.checked_mul(self.rows.len())?;
        (length <= lines.len()).then_some(length)
    }
}

/// What a walk passes.
pub enum Step<'a> {
    /// A block starts at the line with this index.
    Block(usize),
    /// The part with this index takes these lines.
    Part(usize, Range<usize>, &'a Known),
}

impl Layout {
    pub fn row_count(&self) -> usize {
        self.parts.last().map_or(GIVEN_ROWS, |part| part.rows.end)
    }

    pub fn is_short_block(&self, line: &Line) -> bool {
        let is_it = |short: &Vec<u8>| line.text.trim_ascii().eq_ignore_ascii_case(short);
        self.short_block.as_ref().is_some_and(is_it)
    }

    /// None unless the blocks use up the text exactly.
    #[inline]
    pub fn walk(&self, text: &Text, mut visit: impl FnMut(Step)) -> Option<()> {
        let mut known = Known::new(None);
        let (mut at, mut block) = (0, 0);
        while text.blocks.map_or(at < text.lines.len(), |blocks| block < blocks) {
            if let Some(given) = text.given.get(block) {
                known.0[..GIVEN_ROWS].copy_from_slice(given);
            }
            let start = at;
            visit(Step::Block(start));
            block += 1;
            if text.lines.get(at).is_some_and(|line| self.is_short_block(line)) {
                at += 1;
                continue;
            }
            for (index, part) in self.parts.iter().enumerate() {
                let length = part.take(&text.lines[at..], &mut known)?;
                visit(Step::Part(index, at..at + length, &known));
                at += length;
            }
            if at == start && text.blocks.is_none() {
                return None;
            }
        }
        (at == text.lines.len()).then_some(())
    }

    /// The number of blocks in the text that has the most.
    pub fn most_blocks(&self, texts: &[Text]) -> Option<usize> {
        texts.iter().filter_map(|text| self.block_starts(text)).map(|starts| starts.len()).max()
    }

    /// The index of the first line of each block.
    pub fn block_starts(&self, text: &Text) -> Option<Vec<usize>> {
        let mut starts = Vec::new();
        self.walk(text, |step| {
            if let Step::Block(start) = step {
                starts.push(start);
            }
        })?;
        Some(starts)
    }
}
