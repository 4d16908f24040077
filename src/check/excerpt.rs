//! Cutting a small window out of a file of any size, in one pass.

use std::ops::ControlFlow;

use anyhow::Result;
use memchr::{memchr_iter, memrchr, memrchr_iter};

use crate::disk::for_each_block;
use crate::model::{Bytes, Data, Detail, Excerpt, ExcerptLine};

/// How much is kept around a place.
#[derive(Clone, Copy)]
struct Window {
    /// On each side.
    lines: usize,
    /// Of each line.
    bytes: u64,
}

/// More than a terminal shows, on either side of the focus.
const BRIEF: Window = Window { lines: 100, bytes: 600 };
const FULL: Window = Window { lines: 1000, bytes: 4000 };

pub fn head(data: &Data, detail: Detail) -> Result<Excerpt> {
    unfocused(data, 0, if detail == Detail::Full { FULL } else { BRIEF })
}

pub fn tail(data: &Data) -> Result<Excerpt> {
    let size = data.size()?;
    let last_line = data.slice(size.saturating_sub(BRIEF.bytes), BRIEF.bytes)?;
    let back = last_line.trim_ascii_end().iter().rev().position(|&byte| byte == b'\n');
    let blank = last_line.len() - last_line.trim_ascii_end().len();
    let back = back.map_or(last_line.len().min(BRIEF.bytes as usize / 2), |back| back + blank);
    Ok(Excerpt { is_end: true, ..unfocused(data, size - back as u64, BRIEF)? })
}

fn unfocused(data: &Data, offset: u64, window: Window) -> Result<Excerpt> {
    let (_, mut excerpt) = cut(data, offset, window)?;
    for line in &mut excerpt.lines {
        line.focus = None;
    }
    Ok(excerpt)
}

/// The line and column of a byte, and the lines around it.
pub fn around(data: &Data, offset: u64) -> Result<((u64, u64), Excerpt)> {
    cut(data, offset, BRIEF)
}

fn cut(data: &Data, offset: u64, window: Window) -> Result<((u64, u64), Excerpt)> {
    let index = LineIndex::of(data, offset, window.lines)?;
    let focus_start = index.starts_before.last().copied().unwrap_or(0);
    // The other lines are cut at the same place, so that a table stays aligned.
    let skipped = (offset - focus_start).saturating_sub(window.bytes / 2);
    let starts = [index.starts_before.as_slice(), &index.starts_after].concat();
    let first = index.line + 1 - index.starts_before.len() as u64;

    let mut lines = Vec::new();
    for (row, &start) in starts.iter().enumerate().take(index.starts_before.len() + window.lines) {
        let end = starts.get(row + 1).copied().unwrap_or(index.size);
        if start == end && start != focus_start {
            break;
        }
        let from = (start + skipped).min(end);
        lines.push(ExcerptLine {
            number: first + row as u64,
            text: data.slice(from, window.bytes.min(end - from))?,
            cut_left: from > start,
            cut_right: end - from > window.bytes,
            focus: (start == focus_start).then(|| (offset - from) as usize),
        });
    }
    let path = if let Data::File(path) = data { Some(path.clone()) } else { None };
    let excerpt = Excerpt {
        lines,
        total_lines: index.total_lines,
        size: Bytes(index.size),
        is_end: false,
        path,
    };
    Ok(((index.line, index.column), excerpt))
}

/// Where the lines near an offset start.
struct LineIndex {
    /// How many lines it has on each side.
    kept: usize,
    line: u64,
    /// In characters.
    column: u64,
    /// The last is the start of the offset's own line.
    starts_before: Vec<u64>,
    starts_after: Vec<u64>,
    total_lines: u64,
    size: u64,
}

impl LineIndex {
    fn of(data: &Data, offset: u64, kept: usize) -> Result<Self> {
        let mut index = Self {
            kept,
            line: 1,
            column: 1,
            starts_before: vec![0],
            starts_after: Vec::new(),
            total_lines: 0,
            size: 0,
        };
        let mut unfinished = false;
        _ = for_each_block(data.reader(0)?, |block| {
            let (before, after) =
                block.split_at(offset.saturating_sub(index.size).min(block.len() as u64) as usize);
            index.pass_before(before);
            index.pass_after(after);
            unfinished = !block.ends_with(b"\n");
            Ok(ControlFlow::Continue(()))
        })?;
        index.total_lines += index.line - 1 + u64::from(unfinished);
        Ok(index)
    }

    fn pass_before(&mut self, bytes: &[u8]) {
        self.line += memchr_iter(b'\n', bytes).count() as u64;
        let starts = &mut self.starts_before;
        starts.extend(
            memrchr_iter(b'\n', bytes).take(self.kept + 1).map(|at| self.size + at as u64 + 1),
        );
        starts.sort_unstable();
        starts.drain(..starts.len().saturating_sub(self.kept + 1));

        let mut last_line = bytes;
        if let Some(at) = memrchr(b'\n', bytes) {
            (self.column, last_line) = (1, &bytes[at + 1..]);
        }
        self.column += match last_line.is_ascii() {
            true => last_line.len(),
            false => last_line.iter().filter(|&&byte| byte & 0xC0 != 0x80).count(),
        } as u64;
        self.size += bytes.len() as u64;
    }

    fn pass_after(&mut self, bytes: &[u8]) {
        let wanted = self.kept + 1 - self.starts_after.len();
        let starts = memchr_iter(b'\n', bytes).take(wanted);
        self.starts_after.extend(starts.map(|at| self.size + at as u64 + 1));
        self.total_lines += memchr_iter(b'\n', bytes).count() as u64;
        self.size += bytes.len() as u64;
    }
}
