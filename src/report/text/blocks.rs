//! The parts of a failure that are plain lines: an input, an output, stderr and a transcript.

use std::path::Path;

use unicode_width::UnicodeWidthChar;

use super::room::{Room, SHORTENED};
use crate::disk::shown;
use crate::model::{
    Colours, Excerpt, ExcerptLine, LogEnd, Side, Style, Transcript, counted, escaped,
};
use crate::report::console::{BOLD, DIM, paint};
use crate::report::phrases::field;

const INDENT: &str = "    ";
const RESET: &str = "\x1b[0m";
/// A line of stderr can be of any length.
const LONGEST_LINE: usize = 4000;

pub fn caption(text: &str) -> String {
    format!("  {}\n", paint(DIM, text))
}

pub fn full_file(what: &str, path: Option<&Path>) -> String {
    path.map(|path| field(&format!("full {what}"), shown(path))).unwrap_or_default()
}

/// The first lines of an excerpt, or its last if it is the end of an output.
pub fn excerpt(name: &str, excerpt: &Excerpt, room: &mut Room) -> String {
    let known = excerpt.lines.iter().filter(|line| line.number <= excerpt.total_lines);
    let known: Vec<&ExcerptLine> = known.collect();
    let is_complete =
        excerpt.has_every_line() && known.iter().all(|line| !line.cut_left && !line.cut_right);
    let mut lines: Vec<String> = known.iter().map(|line| excerpt_line(line)).collect();
    if room.take(is_complete.then(|| lines.iter().map(|line| room.needed_for(line)).sum())) {
        let name = if lines.is_empty() { &format!("{name} (empty)") } else { name };
        return caption(name) + &joined(&lines);
    }
    if !room.is_unlimited() {
        let hidden = lines.len().saturating_sub(SHORTENED);
        lines.drain(if excerpt.is_end { 0..hidden } else { lines.len() - hidden..lines.len() });
        lines = lines.iter().map(|line| fitted(line, room.width)).collect();
    }
    let is_end = excerpt.is_end && (lines.len() as u64) < excerpt.total_lines;
    let (which, total) =
        (if is_end { "last" } else { "first" }, counted(excerpt.total_lines, "line"));
    let part = match lines.len() as u64 == excerpt.total_lines {
        true => "a part".into(),
        false => format!("{which} {}", lines.len()),
    };
    caption(&format!("{name} ({part} of {total}, {})", excerpt.size))
        + &joined(&lines)
        + &full_file(name, excerpt.path.as_deref())
}

fn excerpt_line(line: &ExcerptLine) -> String {
    let mark = |is_cut| if is_cut { paint(DIM, "…") } else { String::new() };
    let text = printable(line.text.trim_ascii_end());
    format!("{INDENT}{}{text}{}", mark(line.cut_left), mark(line.cut_right))
}

/// The lines of stderr, in their own colours.
pub fn debug_lines(log: &LogEnd) -> Vec<String> {
    // The address sanitizer follows its finding with a long dump that no contestant needs.
    let dump = memchr::memmem::find(&log.text, b"Shadow bytes around the buggy address");
    let text = log.text[..dump.unwrap_or(log.text.len())].trim_ascii_end();
    let lines = text.split_inclusive(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
    let mut open_styles = Vec::new();
    let lines = lines.skip_while(|line| line.is_empty());
    lines.map(|line| format!("{INDENT}{}", coloured(line, &mut open_styles))).collect()
}

/// A style ends with its line, so that it cannot spread, and the next line starts it again.
fn coloured(line: &[u8], open_styles: &mut Vec<String>) -> String {
    // A program that never resets its style must not make each line longer than the last.
    open_styles.drain(..open_styles.len().saturating_sub(4));
    let mut text = open_styles.concat();
    for chunk in line.utf8_chunks() {
        let mut rest = chunk.valid();
        while let Some(at) = rest.find('\x1b') {
            text += &printable(&rest.as_bytes()[..at]);
            let style = Style::at_start_of(&rest[at..]).filter(|it| it.is_among(Colours::Any));
            rest = &rest[at + style.as_ref().map_or(1, |style| style.text.len())..];
            text += style.as_ref().map_or(r"\x1B", |style| style.text);
            match style {
                Some(style) if style.is_reset() => open_styles.clear(),
                style => open_styles.extend(style.map(|style| style.text.into())),
            }
        }
        text += &(printable(rest.as_bytes()) + &escaped(chunk.invalid()));
    }
    if open_styles.is_empty() { text } else { text + RESET }
}

/// `lines` are its [`debug_lines`].
pub fn stderr(log: &LogEnd, lines: &[String], room: &mut Room) -> String {
    if lines.is_empty() {
        return String::new();
    }
    let (shown, is_cut) = end_of(lines, room);
    let name = if log.is_cut || shown.len() < lines.len() { "stderr, its end" } else { "stderr" };
    let path = log.path.as_deref().filter(|_| log.is_cut || is_cut);
    caption(name) + &joined(&shown) + &full_file("stderr", path)
}

pub fn transcript(transcript: &Transcript, room: &mut Room) -> String {
    let mut lines = Vec::new();
    for (side, said) in &transcript.turns {
        let speaker = match side {
            Side::Solution => paint(BOLD, "  solution >"),
            Side::Interactor => paint(DIM, "interactor <"),
        };
        for line in said.split_inclusive(|&byte| byte == b'\n') {
            let end = if line.ends_with(b"\n") { "".into() } else { paint(DIM, " (no line end)") };
            lines.push(format!("{INDENT}{speaker} {}{end}", printable(line.trim_ascii_end())));
        }
    }
    let (shown, is_cut) = end_of(&lines, room);
    let lacks_lines = (shown.len() as u64) < transcript.total_lines;
    let name = match shown.len() {
        0 => "transcript (nothing was said)".into(),
        count if lacks_lines => {
            format!("transcript (last {count} of {} lines)", transcript.total_lines)
        }
        _ => "transcript".into(),
    };
    let path = transcript.path.as_deref().filter(|_| is_cut || lacks_lines);
    caption(&name) + &joined(&shown) + &full_file("transcript", path)
}

/// The last lines, and whether anything is left out. Long lines wrap only if all the lines fit.
fn end_of(lines: &[String], room: &mut Room) -> (Vec<String>, bool) {
    let width = room.width;
    let (shown, wraps) = room.end_of(lines);
    let fit = |line: &String| fitted(line, if wraps { LONGEST_LINE } else { width });
    let shown: Vec<String> = shown.iter().map(fit).collect();
    let is_cut = shown != lines;
    (shown, is_cut)
}

fn printable(text: &[u8]) -> String {
    text.split(|&byte| byte == b'\t').map(escaped).collect::<Vec<_>>().join("  ")
}

/// A line cut to less than `width` columns. Its styles take none.
fn fitted(line: &str, width: usize) -> String {
    let (mut rest, mut used) = (line, 0);
    while let Some(character) = rest.chars().next() {
        let style = Style::at_start_of(rest);
        used += if style.is_some() { 0 } else { character.width().unwrap_or(0) };
        if used + 1 >= width {
            return format!("{}{RESET}{}", &line[..line.len() - rest.len()], paint(DIM, "…"));
        }
        rest = &rest[style.map_or(character.len_utf8(), |style| style.text.len())..];
    }
    line.into()
}

fn joined(lines: &[String]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}
