//! The view of one failed case: what went wrong, on what, and where the rest is.

use std::path::Path;

use unicode_width::UnicodeWidthChar;

use super::diff;
use crate::disk::shown;
use crate::model::{
    CaseResult, Evidence, Excerpt, Job, Judgement, Side, Transcript, counted, escaped,
};
use crate::report::console::{self, BOLD, DIM, NOTABLE, paint, style_of};
use crate::report::phrases::{field, title};

const INPUT_LINES: usize = 10;
const OUTPUT_LINES: usize = 10;
const STDERR_LINES: usize = 10;
const TRANSCRIPT_LINES: usize = 12;

/// All that is known about a case of `job`.
pub fn view(job: &Job, result: &CaseResult) -> String {
    let headline = headline(&format!("{} {}", title(job), result.case.name), &result.judgement);
    headline + &result.evidence.as_deref().map(details).unwrap_or_default()
}

/// `subject` names the case.
pub fn headline(subject: &str, Judgement { verdict, message, hint }: &Judgement) -> String {
    let message = message.lines().take(20).collect::<Vec<_>>().join("\n    ");
    let mut text =
        format!("{} {}: {message}\n", paint(style_of(*verdict), verdict), paint(BOLD, subject));
    if let Some(hint) = hint {
        text += &format!("  {} {hint}\n", paint(NOTABLE, "hint:"));
    }
    text
}

pub fn details(evidence: &Evidence) -> String {
    let width = console::width();
    let mut text = block("input", &evidence.input, INPUT_LINES, width);
    match (&evidence.answer, &evidence.output) {
        (Some(answer), Some(output)) => {
            let diff = diff::side_by_side(answer, output, evidence.comparison, width);
            text += &diff.text;
            if diff.is_partial {
                let lines = match diff.shown.end - diff.shown.start {
                    0 => "none".into(),
                    1 => format!("line {}", diff.shown.start),
                    _ => format!("lines {}–{}", diff.shown.start, diff.shown.end - 1),
                };
                text += &caption(&format!(
                    "shown: {lines} of {} ({}); the rest is hidden",
                    output.total_lines, output.size
                ));
                text += &full_file("output", output.path.as_deref());
                text += &full_file("answer", answer.path.as_deref());
            }
        }
        (None, Some(output)) if output.size.0 > 0 => {
            text += &block("output", output, OUTPUT_LINES, width)
        }
        _ => {}
    }
    if let Some(transcript) = &evidence.transcript {
        text += &transcript_lines(transcript, width);
    }
    // The address sanitizer follows its finding with a long dump that no contestant needs.
    let dump = memchr::memmem::find(&evidence.stderr, b"Shadow bytes around the buggy address");
    let stderr = lines_of(evidence.stderr[..dump.unwrap_or(evidence.stderr.len())].trim_ascii());
    if !stderr.is_empty() {
        let hidden = stderr.len().saturating_sub(STDERR_LINES);
        text += &caption(if hidden > 0 { "stderr, its end" } else { "stderr" });
        text.extend(
            stderr[hidden..].iter().map(|line| format!("    {}\n", fitted(line, width - 4).0)),
        );
    }
    text
}

fn caption(text: &str) -> String {
    format!("  {}\n", paint(DIM, text))
}

fn full_file(what: &str, path: Option<&Path>) -> String {
    path.map(|path| field(&format!("full {what}"), shown(path))).unwrap_or_default()
}

fn lines_of(bytes: &[u8]) -> Vec<&[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n').collect()
}

/// A line cut to `width` columns, and whether that lost anything.
fn fitted(line: &[u8], width: usize) -> (String, bool) {
    let line = &line[..line.len().min(4 * width + 4)];
    let words: Vec<String> =
        line.trim_ascii_end().split(|&byte| byte == b'\t').map(escaped).collect();
    let text = words.join("  ");
    let mut used = 0;
    let overflows = |(_, character): &(usize, char)| {
        used += character.width().unwrap_or(0);
        used >= width
    };
    match text.char_indices().find(overflows) {
        Some((end, _)) => (format!("{}{}", &text[..end], paint(DIM, "…")), true),
        None => (text, false),
    }
}

/// The first lines of an excerpt, or its last if it is the end of a file.
fn block(name: &str, excerpt: &Excerpt, most: usize, width: usize) -> String {
    let lines: Vec<_> =
        excerpt.lines.iter().filter(|line| line.number <= excerpt.total_lines).collect();
    let is_tail = lines.first().is_some_and(|line| line.number > 1);
    let lines = if is_tail {
        &lines[lines.len().saturating_sub(most)..]
    } else {
        &lines[..lines.len().min(most)]
    };
    let mut is_partial = lines.len() as u64 != excerpt.total_lines;
    let mut body = String::new();
    for line in lines {
        let (text, is_cut) = fitted(&line.text, width - 5);
        is_partial |= is_cut || line.cut_left || line.cut_right;
        body += &format!("    {}{text}\n", if line.cut_left { "…" } else { "" });
    }
    let extent = format!(
        "{} {} of {}, {}",
        if is_tail { "last" } else { "first" },
        lines.len(),
        counted(excerpt.total_lines, "line"),
        excerpt.size
    );
    match (is_partial, lines.is_empty()) {
        (true, _) => {
            caption(&format!("{name} ({extent})"))
                + &body
                + &full_file(name, excerpt.path.as_deref())
        }
        (false, true) => caption(&format!("{name} (empty)")),
        (false, false) => caption(name) + &body,
    }
}

fn transcript_lines(transcript: &Transcript, width: usize) -> String {
    let turns = transcript.turns.iter();
    let lines: Vec<(Side, &[u8])> = turns
        .flat_map(|(side, said)| lines_of(said).into_iter().map(|line| (*side, line)))
        .collect();
    let lines = &lines[lines.len().saturating_sub(TRANSCRIPT_LINES)..];
    let mut text = caption(&match lines.len() {
        0 => "transcript (nothing was said)".into(),
        shown if (shown as u64) < transcript.total_lines => {
            format!("transcript (last {shown} of {} lines)", transcript.total_lines)
        }
        _ => "transcript".into(),
    });
    for (side, line) in lines {
        let speaker = match side {
            Side::Solution => paint(BOLD, "  solution >"),
            Side::Interactor => paint(DIM, "interactor <"),
        };
        let unfinished =
            if line.ends_with(b"\n") { String::new() } else { paint(DIM, " (no line end)") };
        text += &format!("    {speaker} {}{unfinished}\n", fitted(line, width - 18).0);
    }
    text
}
