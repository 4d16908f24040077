//! A solution that is a module of a grader's crate.

use anyhow::Result;

use super::lexer::lex;
use super::tokens::{Cursor, Token, cursors, walk};
use crate::bundle::edits::Edits;
use crate::bundle::grader::FileReference;

/// Each `mod NAME;` and `include!` at the top level, in order. None if the text is not Rust.
pub fn rust_files(text: &str) -> Vec<FileReference> {
    let tokens = lex(text).unwrap_or_default();
    cursors(&tokens).filter_map(reference).collect()
}

fn reference(at: Cursor) -> Option<FileReference> {
    let with_path = |literal: &Token| Some(FileReference::to(&literal.string()?, literal.range()));
    match (at.peek(0), at.peek(2)) {
        ("include", _) => with_path(at.macro_arguments()?.children.first()?),
        ("mod", ";") => {
            let name = at.peek(1).trim_start_matches("r#");
            let start = at.get(at.item_start(0))?.start;
            let found = match at.attribute(0, "path") {
                Some(attribute) => with_path(attribute.children.last()?)?,
                None => FileReference::to(&format!("{name}.rs"), start..start),
            };
            Some(FileReference { name: name.into(), is_module: true, ..found })
        }
        _ => None,
    }
}

/// The libraries of a bundle are then inside `module`, and not at the root of the crate.
pub fn nest(text: &str, module: &str, libraries: &[&str]) -> Result<String> {
    let mut edits = Edits::new(text);
    walk(&lex(text)?, &mut |at| {
        if (at.peek(-2), at.peek(-1)) == ("crate", "::") && libraries.contains(&at.peek(0)) {
            edits.insert(at.token().start, format!("{module}::"));
        }
    });
    Ok(edits.apply())
}
