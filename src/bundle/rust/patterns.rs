//! Fixes the patterns that edition 2024 rejects, such as `ref x` where a reference is matched.
//!
//! That depends on types, so only the compiler can find them. It also says how to write each one
//! so that it keeps its meaning.

use std::collections::BTreeSet;

use cargo_metadata::diagnostic::Diagnostic;

use crate::bundle::edits::Edits;

/// The error has no code, but it points to one of these pages, depending on the version of rustc.
const PAGES: [&str; 2] = ["patterns.html#binding-modes", "rust-2024/match-ergonomics"];

pub fn has_rejected_patterns(messages: &str) -> bool {
    PAGES.iter().any(|page| messages.contains(page))
}

/// `errors` are rustc's for `source`, as lines of JSON.
pub fn fix(source: &str, errors: &str) -> String {
    let lines = errors.lines().filter(|line| has_rejected_patterns(line));
    let errors = lines.filter_map(|line| serde_json::from_str::<Diagnostic>(line).ok());
    let spans = errors.flat_map(|error| error.children).flat_map(|help| help.spans);
    // A pattern in a macro is reported once for each call.
    let changes = BTreeSet::from_iter(spans.filter_map(|span| {
        Some((span.byte_start as usize, span.byte_end as usize, span.suggested_replacement?))
    }));
    let mut edits = Edits::new(source);
    for (start, end, with) in changes.into_iter().filter(|it| source.get(it.0..it.1).is_some()) {
        edits.replace(start..end, with);
    }
    edits.apply()
}
