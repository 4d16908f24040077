//! Which line of the answer stands beside which line of the output.

use similar::{Algorithm, capture_diff_slices};

use crate::model::{Excerpt, ExcerptLine};

const ROWS_BEFORE: usize = 2;
const ROWS_AFTER: usize = 6;

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub answer: Option<&'a ExcerptLine>,
    pub output: Option<&'a ExcerptLine>,
}

impl<'a> Row<'a> {
    pub const EMPTY: Self = Self { answer: None, output: None };

    pub fn lines(&self) -> impl Iterator<Item = &'a ExcerptLine> + use<'a> {
        self.answer.into_iter().chain(self.output)
    }

    pub fn has_first_difference(&self) -> bool {
        self.lines().all(|line| line.focus.is_some())
    }

    /// Whether its two lines have different numbers.
    pub fn is_shifted(&self) -> bool {
        self.answer.zip(self.output).is_some_and(|(answer, output)| answer.number != output.number)
    }
}

/// Line against line, unless the line counts differ: then an inserted line gets a row of its own.
pub fn align<'a>(answer: &'a Excerpt, output: &'a Excerpt, is_whole: bool) -> Vec<Row<'a>> {
    let (mut answer_start, mut output_start) = (focus_line(answer), focus_line(output));
    if answer_start.abs_diff(output_start) <= 1 {
        answer_start = answer_start.min(output_start);
        output_start = answer_start;
    }
    let (answer_before, answer_after) = split_before(answer, answer_start);
    let (output_before, output_after) = split_before(output, output_start);
    let (before, after) =
        if is_whole { (usize::MAX, usize::MAX) } else { (ROWS_BEFORE, ROWS_AFTER) };

    let mut rows = Vec::new();
    for steps in (1..=before.min(answer_before.len().max(output_before.len()))).rev() {
        let back = |lines: &'a [ExcerptLine]| lines.get(lines.len().checked_sub(steps)?);
        rows.push(Row { answer: back(answer_before), output: back(output_before) });
    }
    let most = rows.len().saturating_add(after);
    if answer.total_lines == output.total_lines {
        rows.extend(paired(answer_after, output_after));
    } else {
        for block in
            capture_diff_slices(Algorithm::Myers, &texts(answer_after), &texts(output_after))
        {
            rows.extend(paired(&answer_after[block.old_range()], &output_after[block.new_range()]));
        }
    }
    rows.truncate(most);
    rows
}

fn focus_line(excerpt: &Excerpt) -> u64 {
    excerpt.lines.iter().find(|line| line.focus.is_some()).map_or(1, |line| line.number)
}

fn split_before(excerpt: &Excerpt, number: u64) -> (&[ExcerptLine], &[ExcerptLine]) {
    excerpt.lines.split_at(excerpt.lines.partition_point(|line| line.number < number))
}

fn texts(lines: &[ExcerptLine]) -> Vec<&[u8]> {
    lines.iter().map(|line| line.text.trim_ascii()).collect()
}

fn paired<'a>(
    answer: &'a [ExcerptLine],
    output: &'a [ExcerptLine],
) -> impl Iterator<Item = Row<'a>> {
    (0..answer.len().max(output.len()))
        .map(|at| Row { answer: answer.get(at), output: output.get(at) })
}
