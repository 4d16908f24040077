//! Writes the `problem.toml` of an imported problem.

use std::path::Path;

use anyhow::Result;
use toml_edit::{DocumentMut, value};

use super::draft::ProblemDraft;
use super::staging;
use crate::disk;
use crate::model::escaped;

/// An existing file is the user's, and is not changed. The exception is a file that has only the URL
/// and the language, which `judge new` writes for a judge that gives no limits.
pub fn write(path: &Path, draft: &mut ProblemDraft) -> Result<()> {
    let filled = |mut settings: DocumentMut| {
        for (key, text) in draft.settings() {
            settings.entry(key).or_insert(value(text));
        }
        settings.to_string()
    };
    let hint = if draft.settings().next().is_none() {
        "# time_limit = \"2s\"\n# memory_limit = \"256MiB\"\n"
    } else {
        ""
    };
    if disk::create(path, filled(DocumentMut::new()) + hint)? {
        return Ok(());
    }
    let text = disk::read_text(path)?;
    // `judge test` reports what is wrong with a broken file.
    let Ok(own) = text.parse::<DocumentMut>() else { return Ok(()) };
    if own.iter().all(|(key, _)| ["url", "language"].contains(&key)) {
        let filled = filled(own);
        return if filled == text { Ok(()) } else { staging::edit(path, &text, &filled) };
    }
    let differs = |(key, text): &(&str, String)| {
        *key != "title" && own.get(key).and_then(|own| own.as_str()) != Some(text)
    };
    let differences: Vec<String> = draft
        .settings()
        .filter(differs)
        .map(|(key, text)| format!("{key} = \"{}\"", escaped(text)))
        .collect();
    if !differences.is_empty() {
        draft
            .notes
            .push(format!("kept your problem.toml; the judge says {}", differences.join(", ")));
    }
    Ok(())
}

/// Puts a key above the file's own text. Returns false if the file has that key already.
pub fn add(path: &Path, key: &str, text: &str) -> Result<bool> {
    let before = disk::read_text(path)?;
    if before.parse::<DocumentMut>()?.contains_key(key) {
        return Ok(false);
    }
    let line_end = if before.contains("\r\n") { "\r\n" } else { "\n" };
    staging::edit(path, &before, &format!("{key} = {}{line_end}{before}", value(text)))?;
    Ok(true)
}
