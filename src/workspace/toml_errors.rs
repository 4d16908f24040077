//! Errors in a settings file, with their place.

use std::path::Path;

use anyhow::anyhow;

use crate::disk::shown;
use crate::model::{did_you_mean, escaped, truncated};

pub const ON_BACKSLASHES: &str = "write a path with `/`, or put the whole text in single quotes";

/// `file:line:column: message`, and then the line itself.
pub fn error_at(path: &Path, text: &str, offset: usize, message: &str) -> anyhow::Error {
    let before = &text[..text.floor_char_boundary(offset)];
    let start = before.rfind('\n').map_or(0, |at| at + 1);
    let (line, column) = (before.matches('\n').count() + 1, before[start..].chars().count() + 1);
    let quoted = truncated(&escaped(text[start..].lines().next().unwrap_or_default()), 100);
    anyhow!("{}:{line}:{column}: {}\n  {line} | {quoted}", shown(path), escaped(message))
}

/// Serde lists every field after an unknown one; the nearest one is more useful. `foreign_keys` are
/// those that this file does not take.
pub fn reworded(message: &str, foreign_keys: &[&str], is_top_key: fn(&str) -> bool) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    match quoted.next().filter(|_| message.starts_with("unknown field")) {
        Some(key) if is_top_key(key) && !foreign_keys.contains(&key) => {
            format!("`{key}` does not belong in this table; move it to the top of the file")
        }
        Some(unknown) => {
            let mut known: Vec<&str> = quoted.collect();
            known.retain(|key| !foreign_keys.contains(key));
            match did_you_mean(unknown, &known) {
                advice if advice.is_empty() => {
                    format!("unknown key `{unknown}`; the keys are {}", known.join(", "))
                }
                advice => format!("unknown key `{unknown}`{advice}"),
            }
        }
        None if message.starts_with('`') => message.to_owned(),
        None if message.contains("escaped value") || message.contains("unicode value") => {
            format!("a backslash in double quotes starts an escape; {ON_BACKSLASHES}")
        }
        None if message == "invalid type: sequence, expected a map" => {
            "this must be a table; give each its name in single brackets, as in [groups.small]"
                .into()
        }
        None if message.contains("number") || message.contains("string values") => {
            format!("{message}; text and units go in quotes, as in time_limit = \"2s\"")
        }
        None => message.to_owned(),
    }
}
