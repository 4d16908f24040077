//! Deciding whether an output is right, and saying where it is not. Memory stays bounded however
//! large the output is.

mod capture;
mod compare;
mod excerpt;
mod near_miss;
mod parts;
mod protocol;
mod scanner;
mod tolerance;

use anyhow::Result;

use crate::model::{Comparison, Data, Excerpt, Judgement, Mismatch, Verdict, escaped, truncated};
use compare::Pair;
use scanner::{Found, Kind};

pub use capture::{Capture, Captured};
pub use excerpt::{head, tail};
pub use parts::known_parts;
pub use protocol::{JuryFiles, PrintedVerdict, WRONG_ARGUMENTS, is_usage};

/// A wrong answer, located.
pub struct WrongAnswer {
    pub judgement: Judgement,
    pub mismatch: Mismatch,
    pub answer: Excerpt,
    pub output: Excerpt,
}

/// Compares by the built-in rules. The first `identical` bytes are known to be the same.
pub fn compare(
    answer: &Data,
    output: &Data,
    rules: Comparison,
    identical: u64,
) -> Result<Option<WrongAnswer>> {
    if rules.has_parts {
        return parts::compare(answer, output, rules);
    }
    let pair = Pair { answer, output, identical };
    let Some(difference) = pair.first_difference(rules)? else { return Ok(None) };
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
    let review =
        near_miss::review(&pair, rules, &difference, [answer.total_lines, output.total_lines])?;
    message.extend(review.tally.map(|tally| format!(" ({tally})")));

    let mut wrong = WrongAnswer {
        judgement: Judgement { verdict: Verdict::Wa, message, hint: review.hint },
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

/// Whether two tokens count as the same.
pub fn same_token(expected: &[u8], actual: &[u8], rules: Comparison) -> bool {
    expected == actual
        || (rules.ignore_case && expected.eq_ignore_ascii_case(actual))
        || tolerance::is_close(expected, actual, rules)
}

/// The most characters of a token that a message quotes.
const QUOTED: usize = 40;

/// The token, or the part of a long one where it stops agreeing with the other.
fn quoted(found: &Found, agreed: usize) -> String {
    if agreed < QUOTED && !found.resumed {
        return truncated(&escaped(&found.text), QUOTED);
    }
    let mut from = agreed.saturating_sub(QUOTED / 4).min(found.text.len());
    while from > 0 && found.text.get(from).is_some_and(|byte| byte & 0xC0 == 0x80) {
        from -= 1;
    }
    format!("…{}", truncated(&escaped(&found.text[from..]), QUOTED / 2))
}

fn described<'a>(found: &Found, quoted: &'a str) -> &'a str {
    match (found.kind, found.text.as_slice()) {
        (Kind::End, _) => "the end of the output",
        (Kind::LineEnd, _) => "the end of the line",
        (Kind::Space, b" ") => "a space",
        (Kind::Space, b"\t") => "a tab",
        (Kind::Space, b"\r") => "a carriage return",
        (Kind::Space | Kind::Token, _) => quoted,
    }
}

#[cfg(test)]
mod tests;
