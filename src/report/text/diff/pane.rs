//! One side of the diff, scrolled so that its first difference is in view.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::glyphs::DrawnLine;
use crate::report::console::{DIM, paint};

pub struct Pane {
    width: usize,
    /// How many columns are hidden on the left.
    pub scroll: usize,
}

impl Pane {
    pub fn new(width: usize, lines: &[DrawnLine]) -> Self {
        let focused = lines.iter().find_map(|line| Some((line.focus_column?, line.width())));
        let (column, length) = focused.unwrap_or_default();
        let is_in_view = length < width || column < width * 2 / 3;
        Self { width, scroll: if is_in_view { 0 } else { column - width / 2 } }
    }

    /// Whether any of the line is left out.
    pub fn cuts(&self, line: &DrawnLine) -> bool {
        self.cuts_left(line) || self.cuts_right(line)
    }

    fn cuts_left(&self, line: &DrawnLine) -> bool {
        line.cut_left || (self.scroll > 0 && !line.glyphs.is_empty())
    }

    fn cuts_right(&self, line: &DrawnLine) -> bool {
        line.cut_right || line.width() > self.scroll + self.width
    }

    /// The part of the line that is in view, with an ellipsis at each end that is cut.
    pub fn cell(&self, line: &DrawnLine, wrong: Style) -> String {
        let (mut first, mut last) = (self.scroll, self.scroll + self.width);
        let (mut text, mut ending) = (String::new(), String::new());
        if self.cuts_left(line) {
            (text, first) = (paint(DIM, "…"), first + 1);
        }
        if self.cuts_right(line) {
            (ending, last) = (paint(DIM, "…"), last - 1);
        }
        let (view, mut end) = (first..=last, 0);
        for run in line.glyphs.chunk_by(|a, b| a.is_wrong == b.is_wrong) {
            let mut seen = String::new();
            for glyph in run {
                let start = end;
                end += glyph.text.width();
                match (view.contains(&start), view.contains(&end)) {
                    (true, true) => seen += &glyph.text,
                    // Spaces stand for the part of a wide character that is in view.
                    (false, true) => seen += &" ".repeat(end - first),
                    _ => {}
                }
            }
            text += &if run[0].is_wrong && !seen.is_empty() { paint(wrong, seen) } else { seen };
        }
        text + &ending
    }
}
