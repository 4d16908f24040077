//! Adapts code to the judge's edition, where that takes only a change of spelling.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;

use super::lexer::lex;
use super::names;
use super::tokens::{Token, cursors, walk};
use crate::bundle::edits::{Edits, indentation};

/// What the prelude gained in edition 2021: module, trait and method.
const PRELUDE_2021: [(&str, &str, &str); 3] = [
    ("convert", "TryFrom", "try_from"),
    ("convert", "TryInto", "try_into"),
    ("iter", "FromIterator", "from_iter"),
];

/// `crates` are those that the judge provides.
pub fn adapt(text: &str, edition: u16, crates: &BTreeSet<String>) -> Result<String> {
    let tokens = lex(text)?;
    let mut edits = Edits::new(text);
    if edition >= 2024 {
        spell_for_2024(&tokens, &mut edits);
    }
    if edition < 2021 {
        let imports = prelude_imports(&tokens, "");
        edits.insert(text.len(), imports);
        walk(&tokens, &mut |at| {
            if let (true, Some(last)) = (at.is_module_body(), at.token().children.last()) {
                let indent = indentation(text, last.end());
                edits.insert(last.end(), prelude_imports(&at.token().children, indent));
            }
        });
    }
    if edition < 2018 {
        anchor_imports(&tokens, false, crates, &mut edits);
    }
    Ok(edits.apply())
}

/// The `extern crate` lines that the bundle's root needs beyond the solution's own.
pub fn extern_crates(
    solution: &str,
    library: &str,
    edition: u16,
    crates: &BTreeSet<String>,
) -> Result<String> {
    let mut candidates = BTreeSet::from(["alloc".to_owned()]);
    if edition < 2018 {
        candidates.insert("core".to_owned());
        candidates.extend(crates.iter().cloned());
    }
    let whole = format!("{solution}\n{library}");
    let tokens = lex(&whole)?;
    for at in cursors(&tokens) {
        if (at.peek(0), at.peek(1), at.peek(3)) == ("extern", "crate", ";") {
            candidates.remove(at.peek(2));
        }
    }
    let taken = names::declared(&tokens);
    let roots = names::path_roots(&tokens);
    let needed = candidates.iter().filter(|name| {
        !taken.contains(name.as_str()) && roots.iter().any(|root| root.name == *name)
    });
    Ok(needed.map(|name| format!("extern crate {name};\n")).collect())
}

fn spell_for_2024(tokens: &[Token], edits: &mut Edits) {
    walk(tokens, &mut |at| {
        let token = at.token();
        match (at.peek(0), at.peek(1), at.peek(2)) {
            ("gen", ..) if at.peek(-1) != "$" => edits.insert(token.start, "r#"),
            ("extern", "{", _) | ("extern", _, "{") if at.peek(-1) != "unsafe" => {
                edits.insert(token.start, "unsafe ");
            }
            ("#", "[", _) if at.get(1).is_some_and(|it| it.text == "[no_mangle]") => {
                let end = token.end() + "[no_mangle]".len();
                edits.replace(token.start..end, "#[unsafe(no_mangle)]");
            }
            _ => {}
        }
    });
}

/// Imports of the newer prelude's traits that a module uses, each after a line break.
fn prelude_imports(module: &[Token], indent: &str) -> String {
    let mut words = HashSet::new();
    own_words(module, &mut words);
    let declared = names::declared(module);
    PRELUDE_2021
        .iter()
        .filter(|(_, name, method)| words.contains(name) || words.contains(method))
        .filter(|(_, name, _)| !declared.contains(name))
        .map(|(module, name, _)| format!("\n{indent}use std::{module}::{name};\n"))
        .collect()
}

fn own_words<'a>(tokens: &[Token<'a>], words: &mut HashSet<&'a str>) {
    for at in cursors(tokens).filter(|at| !at.is_module_body()) {
        words.insert(at.peek(0));
        own_words(&at.token().children, words);
    }
}

/// In edition 2015 an import starts at the root, so one that starts nearby must say `self::`.
fn anchor_imports(tokens: &[Token], nested: bool, crates: &BTreeSet<String>, edits: &mut Edits) {
    for at in cursors(tokens) {
        let tree = names::use_tree(at).filter(|_| nested).unwrap_or_default();
        for (root, _) in names::use_roots(tree) {
            let anchored = root.global
                || matches!(root.name, "crate" | "self" | "super")
                || names::is_standard(root.name)
                || crates.contains(root.name);
            let is_own = || names::declared(tokens).contains(root.name);
            if !anchored && matches!(root.name, "Option" | "Result") && !is_own() {
                edits.insert(root.start, format!("std::{}::", root.name.to_lowercase()));
            } else if !anchored {
                edits.insert(root.start, "self::");
            }
        }
        let nested = nested || at.is_module_body();
        anchor_imports(&at.token().children, nested, crates, edits);
    }
}
