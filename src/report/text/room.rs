//! Sharing the lines of the terminal between the parts of a failure.

use crate::model::Detail;
use crate::report::console;

/// A part that is cut keeps this many lines.
pub const SHORTENED: usize = 10;
/// A part of no more lines is never cut, however small the terminal is.
const ALWAYS_WHOLE: usize = 20;
/// For the headline, the captions, the commands and the totals.
const OTHER_LINES: usize = 12;

pub struct Room {
    pub width: usize,
    /// None where everything is shown.
    lines: Option<usize>,
}

impl Room {
    /// `reserved` lines are kept for the last part.
    pub fn new(detail: Detail, reserved: usize) -> Self {
        let lines = console::height().saturating_sub(OTHER_LINES + reserved.min(SHORTENED));
        Self { width: console::width(), lines: (detail == Detail::Brief).then_some(lines) }
    }

    pub fn is_unlimited(&self) -> bool {
        self.lines.is_none()
    }

    /// How many lines of the terminal this takes when it wraps.
    pub fn needed_for(&self, line: &str) -> usize {
        console::visible_width(line).div_ceil(self.width).max(1)
    }

    /// Gives room to a part, and says whether it can be shown whole. `needed` is None for a part
    /// that is not known whole.
    pub fn take(&mut self, needed: Option<usize>) -> bool {
        let Some(left) = &mut self.lines else { return needed.is_some() };
        let granted = needed.filter(|&needed| needed <= ALWAYS_WHOLE.max(*left));
        *left = left.saturating_sub(granted.unwrap_or(SHORTENED));
        granted.is_some()
    }

    /// The last lines of a log, and whether there is room for them to wrap. They also get the
    /// lines that were reserved.
    pub fn end_of<'a>(&mut self, lines: &'a [String]) -> (&'a [String], bool) {
        let Some(left) = self.lines else { return (lines, true) };
        let room = left + SHORTENED;
        let needed: usize = lines.iter().map(|line| self.needed_for(line)).sum();
        self.lines = Some(left.saturating_sub(needed));
        if needed <= ALWAYS_WHOLE.max(room) {
            return (lines, true);
        }
        (&lines[lines.len().saturating_sub(room)..], false)
    }
}
