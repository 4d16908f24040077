//! The answer and the output side by side, around the first difference.

mod glyphs;
mod pane;
mod rows;

use std::ops::Range;

use crate::model::{Difference, ExcerptLine};
use crate::report::console::{BAD, DIM, GOOD, padded, paint};
use glyphs::DrawnLine;
use pane::Pane;
use rows::Row;

pub struct Diff {
    pub text: String,
    /// The numbers of the output's lines that are shown.
    pub shown: Range<u64>,
    /// Whether anything on either side is out of view.
    pub is_partial: bool,
}

/// `is_whole` asks for every line, and not only for those near the difference.
pub fn side_by_side(difference: &Difference, is_whole: bool, width: usize) -> Diff {
    let &Difference { ref answer, ref output, comparison } = difference;
    let rows = rows::align(answer, output, is_whole);
    let (answer_lines, output_lines): (Vec<_>, Vec<_>) =
        rows.iter().map(|row| glyphs::draw(*row, comparison)).unzip();
    let layout = Layout::new(&rows, &answer_lines, &output_lines, width);
    let answer_pane = Pane::new(layout.answer_width, &answer_lines);
    let output_pane = Pane::new(layout.output_width, &output_lines);

    let mut text = layout.line(Row::EMPTY, &paint(DIM, "expected"), " ", &paint(DIM, "output"));
    let mut is_partial = false;
    for ((row, left), right) in rows.iter().zip(&answer_lines).zip(&output_lines) {
        let differs = row.has_first_difference() || left.has_wrong() || right.has_wrong();
        let sign = if differs { paint(BAD, "≠") } else { " ".into() };
        text +=
            &layout.line(*row, &answer_pane.cell(left, GOOD), &sign, &output_pane.cell(right, BAD));
        is_partial |= answer_pane.cuts(left) || output_pane.cuts(right);
        if let Some(column) = right.focus_column {
            let caret = " ".repeat(column.saturating_sub(output_pane.scroll)) + &paint(BAD, "^");
            text += &layout.line(Row::EMPTY, "", " ", &caret);
        }
    }

    let answer_count = rows.iter().filter_map(|row| row.answer).count() as u64;
    let numbers: Vec<u64> = rows.iter().filter_map(|row| Some(row.output?.number)).collect();
    is_partial |= answer_count < answer.total_lines || (numbers.len() as u64) < output.total_lines;
    let first = numbers.first().copied().unwrap_or(1);
    let last = numbers.last().copied().unwrap_or(0).min(output.total_lines);
    Diff { text, shown: first..last + 1, is_partial }
}

/// How the width of the terminal is divided.
struct Layout {
    digits: usize,
    /// The output needs line numbers of its own only where they are not the answer's.
    numbers_output: bool,
    answer_width: usize,
    output_width: usize,
}

impl Layout {
    fn new(rows: &[Row], answer: &[DrawnLine], output: &[DrawnLine], width: usize) -> Self {
        let numbers = rows.iter().flat_map(Row::lines).map(|line| line.number);
        let digits = numbers.max().unwrap_or(1).to_string().len();
        let numbers_output = rows.iter().any(Row::is_shifted);
        let gutters = 4 + digits + 3 + if numbers_output { digits + 2 } else { 0 };
        let room = width.saturating_sub(gutters).max(20);
        let needed = |lines: &[DrawnLine]| {
            lines.iter().map(DrawnLine::width).fold("expected".len(), usize::max) + 1
        };
        // Each side gets half of the room, and whatever the other side does not need.
        let answer_width = needed(answer).min((room / 2).max(room.saturating_sub(needed(output))));
        Self { digits, numbers_output, answer_width, output_width: room - answer_width }
    }

    fn line(&self, row: Row, left: &str, sign: &str, right: &str) -> String {
        let (left_number, right_number) = if self.numbers_output {
            (self.number(row.answer), self.number(row.output))
        } else {
            (self.number(row.answer.or(row.output)), String::new())
        };
        let left = padded(left, self.answer_width);
        format!("  {left_number}{left} {sign} {right_number}{right}").trim_end().to_owned() + "\n"
    }

    fn number(&self, line: Option<&ExcerptLine>) -> String {
        let number = line.map(|line| line.number.to_string()).unwrap_or_default();
        paint(DIM, format!("{number:>0$}  ", self.digits))
    }
}

#[cfg(test)]
mod tests;
