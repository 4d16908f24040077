//! A row's characters as they are drawn, with the wrong tokens marked.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::rows::Row;
use crate::check::same_token;
use crate::model::{Comparison, ExcerptLine, Spacing, escaped};

/// One character as it is drawn.
pub struct Glyph {
    pub text: String,
    pub is_wrong: bool,
}

/// It is empty on the side of a row that has no line.
#[derive(Default)]
pub struct DrawnLine {
    pub glyphs: Vec<Glyph>,
    /// Where the first difference is, if it is in this line.
    pub focus_column: Option<usize>,
    pub cut_left: bool,
    pub cut_right: bool,
}

impl DrawnLine {
    pub fn width(&self) -> usize {
        self.glyphs.iter().map(|glyph| glyph.text.width()).sum()
    }

    pub fn has_wrong(&self) -> bool {
        self.glyphs.iter().any(|glyph| glyph.is_wrong)
    }
}

/// The answer's line, and the output's.
pub fn draw(row: Row, comparison: Comparison) -> (DrawnLine, DrawnLine) {
    let [answer, output] = [row.answer, row.output].map(|line| line.map_or(&[][..], |it| &it.text));
    // All the tokens before the first difference are right, even if their spacing differs.
    let focus = |line: Option<&ExcerptLine>| line?.focus;
    let (answer_start, output_start) = focus(row.answer).zip(focus(row.output)).unwrap_or((0, 0));
    let (expected, actual) = (tokens(answer, answer_start), tokens(output, output_start));
    let mut comparable = expected.len().max(actual.len());
    if row.lines().any(|line| line.cut_right) {
        // The last token of a line that was cut may be incomplete.
        comparable = expected.len().min(actual.len()).saturating_sub(1).max(1);
    }

    let (mut wrong_in_answer, mut wrong_in_output) = (Vec::new(), Vec::new());
    for index in 0..comparable {
        let (expected, actual) = (expected.get(index).cloned(), actual.get(index).cloned());
        if let (Some(expected), Some(actual)) = (expected.clone(), actual.clone())
            && same_token(&answer[expected], &output[actual], comparison)
        {
            continue;
        }
        wrong_in_answer.extend(expected);
        wrong_in_output.extend(actual);
    }
    let is_exact = comparison.spacing == Spacing::Exact;
    let draw_side = |line: Option<&ExcerptLine>, mut wrong: Vec<Range<usize>>| {
        let Some(line) = line else { return DrawnLine::default() };
        let is_space = |&at: &usize| line.text.get(at).is_some_and(u8::is_ascii_whitespace);
        if is_exact && answer != output {
            wrong.extend(line.focus.filter(is_space).map(|at| at..at + 1));
        }
        draw_line(line, &wrong, is_exact)
    };
    (draw_side(row.answer, wrong_in_answer), draw_side(row.output, wrong_in_output))
}

fn draw_line(line: &ExcerptLine, wrong: &[Range<usize>], is_exact: bool) -> DrawnLine {
    let text = if is_exact { &line.text } else { line.text.trim_ascii_end() };
    let (mut glyphs, mut offset, mut before_focus) = (Vec::new(), 0, 0);
    for character in characters(text) {
        let text = match (character, is_exact) {
            (b" ", true) => "·".into(),
            (b"\n", true) => "↵".into(),
            (b"\t", false) => " ".into(),
            _ => escaped(character),
        };
        if line.focus.is_some_and(|focus| offset < focus) {
            before_focus += text.width();
        }
        glyphs.push(Glyph { text, is_wrong: wrong.iter().any(|range| range.contains(&offset)) });
        offset += character.len();
    }
    let focus_column = line.focus.and(Some(before_focus));
    DrawnLine { glyphs, focus_column, cut_left: line.cut_left, cut_right: line.cut_right }
}

/// A byte that is not UTF-8 counts as one character.
fn characters(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.utf8_chunks().flat_map(|chunk| {
        let valid = chunk.valid().split_inclusive(|_| true).map(str::as_bytes);
        valid.chain(chunk.invalid().chunks(1))
    })
}

fn tokens(text: &[u8], from: usize) -> Vec<Range<usize>> {
    let mut start = from.min(text.len());
    let mut tokens = Vec::new();
    for word in text[start..].split(u8::is_ascii_whitespace) {
        if !word.is_empty() {
            tokens.push(start..start + word.len());
        }
        start += word.len() + 1;
    }
    tokens
}
