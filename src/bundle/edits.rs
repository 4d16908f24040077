//! Replacements of byte ranges in a text, gathered in any order and applied at once.

use std::cmp::Reverse;
use std::ops::Range;

use super::licence::is_notice;

pub struct Edits<'a> {
    text: &'a str,
    edits: Vec<(Range<usize>, String)>,
}

impl<'a> Edits<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, edits: Vec::new() }
    }

    pub fn replace(&mut self, range: Range<usize>, with: impl Into<String>) {
        self.edits.push((range, with.into()));
    }

    pub fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.replace(at..at, text);
    }

    /// Removes a range, and its lines too if it has them to itself.
    pub fn remove(&mut self, range: Range<usize>) {
        match self.own_lines(&range) {
            Some(lines) => self.replace(lines, ""),
            None => self.replace(range, ""),
        }
    }

    /// Removes an item of Rust with the comment directly above it, unless that is a licence notice.
    pub fn remove_item(&mut self, range: Range<usize>) {
        let Some(mut lines) = self.own_lines(&range) else {
            return self.replace(range, "");
        };
        // A line that looks like a comment may really be the end of a string or a block comment.
        let is_comment = |line: &&str| {
            let line = line.trim();
            let block = line.strip_prefix("/*").and_then(|rest| rest.strip_suffix("*/"));
            block.or(line.strip_prefix("//")).is_some_and(|text| {
                let closes = text.matches('"').count() % 2 == 1 || text.contains("*/");
                !closes && !text.starts_with('!')
            })
        };
        let above = self.text[..lines.start].split_inclusive('\n').rev();
        let length: usize = above.take_while(is_comment).map(str::len).sum();
        if !is_notice(&self.text[lines.start - length..lines.start]) {
            lines.start -= length;
        }
        self.replace(lines, "");
    }

    /// The whole lines of a range, if they hold nothing else but a final comment.
    fn own_lines(&self, range: &Range<usize>) -> Option<Range<usize>> {
        let before = self.text[..range.start].trim_end_matches([' ', '\t']);
        let after = self.text[range.end..].trim_start_matches([' ', '\t']);
        let alone = (before.is_empty() || before.ends_with('\n'))
            && (after.is_empty() || after.starts_with('\n') || after.starts_with("// "));
        alone.then(|| {
            let rest = after.split_once('\n').map_or("", |(_, rest)| rest);
            before.len()..self.text.len() - rest.len()
        })
    }

    /// The edited text. An edit inside another is dropped.
    pub fn apply(mut self) -> String {
        let order = |range: &Range<usize>| (range.start, !range.is_empty(), Reverse(range.end));
        self.edits.sort_by_key(|(range, _)| order(range));
        let mut output = String::with_capacity(self.text.len());
        let mut copied = 0;
        for (range, with) in &self.edits {
            if range.start >= copied {
                output.push_str(&self.text[copied..range.start]);
                output.push_str(with);
            }
            copied = copied.max(range.end);
        }
        output + &self.text[copied..]
    }
}

pub fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |newline| newline + 1)
}

/// The blanks that start the line on which `at` lies.
pub fn indentation(text: &str, at: usize) -> &str {
    let line = &text[line_start(text, at)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
