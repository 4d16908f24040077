//! How the message of a checker or interactor is quoted in a judgement.

use crate::model::{Judgement, Verdict, escaped_lines, truncated};

pub fn accepted(role: &str, message: &[u8]) -> Judgement {
    Verdict::Ac.because(said(role, message).unwrap_or_default())
}

pub fn rejected(role: &str, message: &[u8]) -> Judgement {
    let silent = || format!("the {role} rejected it without a message");
    Verdict::Wa.because(said(role, message).unwrap_or_else(silent))
}

fn said(role: &str, message: &[u8]) -> Option<String> {
    let is_blank = String::from_utf8_lossy(message).trim().is_empty();
    (!is_blank).then(|| format!("{role}: {}", shortened(message)))
}

pub fn shortened(message: &[u8]) -> String {
    truncated(&escaped_lines(message.trim_ascii()), 2000)
}

pub fn followed_by(text: String, details: &str) -> String {
    if details.is_empty() { text } else { format!("{text}: {details}") }
}
