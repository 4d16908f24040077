//! Describing the first difference between an output and the answer.

use anyhow::Result;

use super::difference::Pair;
use super::scanner::{ItemKind, OwnedItem};
use super::{excerpt, near_miss};
use crate::model::{Comparison, Data, Excerpt, Mismatch, escaped, truncated};

/// A wrong answer, with its place in the answer and in the output.
#[derive(Clone)]
pub struct WrongAnswer {
    pub message: String,
    /// The setting that would accept a near miss.
    pub hint: Option<String>,
    pub mismatch: Mismatch,
    pub answer: Excerpt,
    pub output: Excerpt,
}

/// Nothing if the output is right. The first `identical` bytes are known to be the same.
pub fn find(
    answer: &Data,
    output: &Data,
    comparison: Comparison,
    identical: u64,
) -> Result<Option<WrongAnswer>> {
    let pair = Pair { answer, output, identical };
    let Some(difference) = pair.first_difference(comparison)? else { return Ok(None) };
    let (expected, actual) = (&difference.expected, &difference.actual);
    // Each reads its whole file, to count the lines.
    let (answer, output) = std::thread::scope(|scope| {
        let answer = scope.spawn(|| excerpt::around(answer, expected.offset));
        let output = excerpt::around(output, actual.offset);
        (answer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), output)
    });
    let ((_, answer), ((line, column), output)) = (answer?, output?);

    let agreed = expected.text.iter().zip(&actual.text).take_while(|(a, b)| a == b).count();
    let [wanted, got] = [expected, actual].map(|found| quoted(found, agreed));
    let mut message = format!(
        "line {line}, column {column}: expected {}, got {}",
        described(expected, &wanted),
        described(actual, &got),
    );
    if output.size.0 == 0 {
        message = format!("no output: expected {}", described(expected, &wanted));
    }
    let review = near_miss::review(
        &pair,
        comparison,
        &difference,
        [answer.total_lines, output.total_lines],
    )?;
    message.extend(review.line_summary.map(|line_summary| format!(" ({line_summary})")));

    let mut wrong = WrongAnswer {
        message,
        hint: review.hint,
        mismatch: Mismatch { line, column, expected: wanted, actual: got },
        answer,
        output,
    };
    // Inside a long token, the caret goes to the character that differs.
    if agreed > QUOTED / 2 {
        wrong.answer = excerpt::around(pair.answer, expected.offset + agreed as u64)?.1;
        wrong.output = excerpt::around(pair.output, actual.offset + agreed as u64)?.1;
    }
    Ok(Some(wrong))
}

/// The most characters of a token that a message quotes.
const QUOTED: usize = 40;

/// The token, or the part of a long one where it stops agreeing with the other.
fn quoted(found: &OwnedItem, agreed: usize) -> String {
    if agreed < QUOTED && !found.resumed {
        return truncated(&escaped(&found.text), QUOTED);
    }
    let mut from = agreed.saturating_sub(QUOTED / 4).min(found.text.len());
    while from > 0 && found.text.get(from).is_some_and(|byte| byte & 0xC0 == 0x80) {
        from -= 1;
    }
    format!("…{}", truncated(&escaped(&found.text[from..]), QUOTED / 2))
}

fn described<'a>(found: &OwnedItem, quoted: &'a str) -> &'a str {
    match (found.kind, found.text.as_slice()) {
        (ItemKind::End, _) => "the end of the output",
        (ItemKind::LineEnd, _) => "the end of the line",
        (ItemKind::Space, b" ") => "a space",
        (ItemKind::Space, b"\t") => "a tab",
        (ItemKind::Space, b"\r") => "a carriage return",
        (ItemKind::Space | ItemKind::Token, _) => quoted,
    }
}
