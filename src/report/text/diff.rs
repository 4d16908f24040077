//! The answer and the output side by side, around the first difference.

use std::ops::Range;

use anstyle::Style;
use similar::{Algorithm, DiffTag, capture_diff_slices};
use unicode_width::UnicodeWidthStr;

use crate::check::same_token;
use crate::model::{Comparison, Excerpt, ExcerptLine, Spacing, escaped};
use crate::report::console::{BAD, DIM, GOOD, padded, paint};

/// An output of no more lines than this is shown whole.
const SHORT: u64 = 10;
const ROWS_BEFORE: usize = 2;
const ROWS_AFTER: usize = 6;

type Row<'a> = [Option<&'a ExcerptLine>; 2];

pub struct Diff {
    pub text: String,
    /// The numbers of the output's lines that are shown.
    pub shown: Range<u64>,
    /// Whether anything on either side is out of view.
    pub is_partial: bool,
}

pub fn side_by_side(answer: &Excerpt, output: &Excerpt, rules: Comparison, width: usize) -> Diff {
    let rows = rows(answer, output);
    let numbers = |side: usize| rows.iter().filter_map(move |row| Some(row[side]?.number));
    let digits = numbers(0).chain(numbers(1)).max().unwrap_or(1).to_string().len();
    // The output needs numbers of its own only where they are not the answer's.
    let is_shifted =
        rows.iter().any(|row| matches!(row, [Some(a), Some(b)] if a.number != b.number));
    let gutters = 4 + digits + 3 + if is_shifted { digits + 2 } else { 0 };

    let drawn: Vec<[Vec<Glyph>; 2]> = rows.iter().map(|row| glyphs(*row, rules)).collect();
    let needed = |side: usize| {
        drawn.iter().map(|row| columns(&row[side])).max().unwrap_or(0).max("expected".len()) + 1
    };
    let room = width.saturating_sub(gutters).max(20);
    let left = needed(0).min((room / 2).max(room.saturating_sub(needed(1))));
    let panes = [0, 1].map(|side| Pane::new([left, room - left][side], &rows, &drawn, side));

    let number = |line: Option<&ExcerptLine>| {
        paint(
            DIM,
            format!("{:>digits$}  ", line.map(|line| line.number.to_string()).unwrap_or_default()),
        )
    };
    let layout = |first: String, left_text: &str, sign: &str, second: String, right_text: &str| {
        let second = if is_shifted { second } else { String::new() };
        format!("  {first}{} {sign} {second}{right_text}", padded(left_text, left))
            .trim_end()
            .to_owned()
            + "\n"
    };
    let mut text =
        layout(number(None), &paint(DIM, "expected"), " ", number(None), &paint(DIM, "output"));
    let mut is_partial = false;
    for (row, glyphs) in rows.iter().zip(&drawn) {
        let is_the_first = row.iter().flatten().all(|line| line.focus.is_some());
        let differs = is_the_first || glyphs.iter().flatten().any(|glyph| glyph.is_wrong);
        let cells =
            [0, 1].map(|side| panes[side].cell(row[side], &glyphs[side], [GOOD, BAD][side]));
        is_partial |= cells.iter().any(|(_, is_cut)| *is_cut);
        let sign = if differs { paint(BAD, "≠") } else { " ".into() };
        text += &layout(
            number(if is_shifted { row[0] } else { row[0].or(row[1]) }),
            &cells[0].0,
            &sign,
            number(row[1]),
            &cells[1].0,
        );
        if let Some(column) = row[1].and_then(|line| focus_column(line, &glyphs[1])) {
            let caret = " ".repeat(column.saturating_sub(panes[1].scroll)) + &paint(BAD, "^");
            text += &layout(number(None), "", " ", number(None), &caret);
        }
    }
    let is_whole = |side, excerpt: &Excerpt| numbers(side).count() as u64 >= excerpt.total_lines;
    let shown = numbers(1).next().unwrap_or(1)
        ..numbers(1).next_back().unwrap_or(0).min(output.total_lines) + 1;
    Diff { text, shown, is_partial: is_partial || !is_whole(0, answer) || !is_whole(1, output) }
}

/// Line against line, unless the line counts differ: then an inserted line gets a row of its own.
fn rows<'a>(answer: &'a Excerpt, output: &'a Excerpt) -> Vec<Row<'a>> {
    let focus = |excerpt: &Excerpt| {
        excerpt.lines.iter().find(|line| line.focus.is_some()).map_or(1, |line| line.number)
    };
    let (a, b) = (focus(answer), focus(output));
    let pivots = if a.abs_diff(b) <= 1 { [a.min(b); 2] } else { [a, b] };
    let split = |excerpt: &'a Excerpt, pivot| {
        excerpt.lines.split_at(excerpt.lines.partition_point(|line| line.number < pivot))
    };
    let ((old_before, old), (new_before, new)) =
        (split(answer, pivots[0]), split(output, pivots[1]));
    let is_short = answer.total_lines.max(output.total_lines) <= SHORT;
    let (before, after) =
        if is_short { (SHORT as usize, 2 * SHORT as usize) } else { (ROWS_BEFORE, ROWS_AFTER) };

    let back = |lines: &'a [ExcerptLine], steps| lines.get(lines.len().checked_sub(steps)?);
    let context = (1..=before.min(old_before.len().max(new_before.len()))).rev();
    let mut rows: Vec<Row> =
        context.map(|steps| [back(old_before, steps), back(new_before, steps)]).collect();

    let keys = |lines: &'a [ExcerptLine]| {
        lines.iter().map(|line| line.text.trim_ascii()).collect::<Vec<_>>()
    };
    let blocks = match answer.total_lines == output.total_lines {
        true => vec![(DiffTag::Replace, 0..old.len(), 0..new.len())],
        false => capture_diff_slices(Algorithm::Myers, &keys(old), &keys(new))
            .iter()
            .map(|op| op.as_tag_tuple())
            .collect(),
    };
    let aligned = blocks.into_iter().flat_map(|(_, old_range, new_range)| {
        let (old, new) = (&old[old_range], &new[new_range]);
        (0..old.len().max(new.len())).map(move |index| [old.get(index), new.get(index)])
    });
    rows.extend(aligned.take(after));
    rows
}

/// One character as it is drawn.
struct Glyph {
    text: String,
    /// Of its first byte in the line.
    offset: usize,
    is_wrong: bool,
}

fn columns(glyphs: &[Glyph]) -> usize {
    glyphs.iter().map(|glyph| glyph.text.width()).sum()
}

fn focus_column(line: &ExcerptLine, glyphs: &[Glyph]) -> Option<usize> {
    let focus = line.focus?;
    Some(columns(&glyphs[..glyphs.partition_point(|glyph| glyph.offset < focus)]))
}

fn glyphs(row: Row, rules: Comparison) -> [Vec<Glyph>; 2] {
    let texts = row.map(|line| line.map_or(&[][..], |line| &line.text));
    // Before the first difference all is well, even if the spacing has put the two out of step.
    let starts = row[0]
        .and_then(|line| line.focus)
        .zip(row[1].and_then(|line| line.focus))
        .map_or([0, 0], Into::into);
    let tokens = [0, 1].map(|side| tokens(texts[side], starts[side]));
    let is_cut = row.iter().flatten().any(|line| line.cut_right);
    let comparable = if is_cut {
        tokens[0].len().min(tokens[1].len()).saturating_sub(1).max(1)
    } else {
        usize::MAX
    };
    let is_wrong = |index: usize| match (tokens[0].get(index), tokens[1].get(index)) {
        (Some(a), Some(b)) => !same_token(&texts[0][a.clone()], &texts[1][b.clone()], rules),
        _ => true,
    };
    let is_exact = rules.spacing == Spacing::Exact;
    [0, 1].map(|side| {
        let wrong: Vec<_> = (tokens[side].iter().enumerate().take(comparable))
            .filter(|(index, _)| is_wrong(*index))
            .map(|(_, token)| token)
            .collect();
        let text = if is_exact { texts[side] } else { texts[side].trim_ascii_end() };
        let mut offset = 0;
        let pieces = text.utf8_chunks().flat_map(|chunk| {
            chunk
                .valid()
                .split_inclusive(|_| true)
                .map(str::as_bytes)
                .chain(chunk.invalid().chunks(1))
        });
        let glyph = |piece: &[u8]| {
            let text = match (piece, is_exact) {
                (b" ", true) => "·".into(),
                (b"\n", true) => "↵".into(),
                (b"\t", false) => " ".into(),
                _ => escaped(piece),
            };
            let is_stray = is_exact
                && piece[0].is_ascii_whitespace()
                && texts[0] != texts[1]
                && row[side].is_some_and(|line| line.focus == Some(offset));
            offset += piece.len();
            let offset = offset - piece.len();
            Glyph {
                text,
                offset,
                is_wrong: is_stray || wrong.iter().any(|token| token.contains(&offset)),
            }
        };
        pieces.map(glyph).collect()
    })
}

fn tokens(text: &[u8], from: usize) -> Vec<Range<usize>> {
    let mut end = from.min(text.len());
    let runs = text[end..].chunk_by(|a, b| a.is_ascii_whitespace() == b.is_ascii_whitespace());
    let ranges = runs.map(|run| {
        end += run.len();
        end - run.len()..end
    });
    ranges.filter(|range| !text[range.start].is_ascii_whitespace()).collect()
}

/// One side, scrolled so that its first difference is in view.
struct Pane {
    width: usize,
    scroll: usize,
}

impl Pane {
    fn new(width: usize, rows: &[Row], drawn: &[[Vec<Glyph>; 2]], side: usize) -> Self {
        let focused = rows.iter().zip(drawn).find_map(|(row, glyphs)| {
            Some((focus_column(row[side]?, &glyphs[side])?, columns(&glyphs[side])))
        });
        let (column, length) = focused.unwrap_or_default();
        Self {
            width,
            scroll: if length < width || column < width * 2 / 3 { 0 } else { column - width / 2 },
        }
    }

    /// Also says whether any of the line is left out.
    fn cell(&self, line: Option<&ExcerptLine>, glyphs: &[Glyph], wrong: Style) -> (String, bool) {
        let Some(line) = line else { return (String::new(), false) };
        let cut_left = line.cut_left || (self.scroll > 0 && !glyphs.is_empty());
        let cut_right = line.cut_right || columns(glyphs) > self.scroll + self.width;
        let view =
            self.scroll + usize::from(cut_left)..=self.scroll + self.width - usize::from(cut_right);
        let mut text = if cut_left { paint(DIM, "…") } else { String::new() };
        let mut end = 0;
        for run in glyphs.chunk_by(|a, b| a.is_wrong == b.is_wrong) {
            let mut seen = String::new();
            for glyph in run {
                let start = end;
                end += glyph.text.width();
                match (view.contains(&start), view.contains(&end)) {
                    (true, true) => seen += &glyph.text,
                    (false, true) => seen += &" ".repeat(end - view.start()),
                    _ => {}
                }
            }
            text += &if run[0].is_wrong && !seen.is_empty() { paint(wrong, seen) } else { seen };
        }
        (if cut_right { text + &paint(DIM, "…") } else { text }, cut_left || cut_right)
    }
}
