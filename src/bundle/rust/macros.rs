//! Keeps a library's exported macros reachable by their paths.
//!
//! `#[macro_export]` puts a macro at the root of the bundle, where it would collide with the
//! solution's import of it. So the definition gets a unique name, and the library's module
//! re-exports it under the real one. Unlike `use` of a private macro, this works in edition 2015.

use super::cfg::spell;
use super::crates::{ExportedMacros, LoadedLibrary};
use super::tokens::{Cursor, Token, cursors};

pub fn exported(tokens: &[Token]) -> ExportedMacros {
    let mut found = ExportedMacros::new();
    collect(tokens, &[], &mut found);
    found
}

fn collect(tokens: &[Token], conditions: &[String], found: &mut ExportedMacros) {
    for at in cursors(tokens) {
        if at.is_macro_body() {
            if at.attribute(-3, "macro_export").is_some() {
                let definitions = found.entry(at.peek(-1).to_owned()).or_default();
                definitions.push([conditions, &predicates(at, -3)].concat());
            }
        } else if at.is_module_body() {
            let conditions = [conditions, &predicates(at, -2)].concat();
            collect(&at.token().children, &conditions, found);
        } else {
            collect(&at.token().children, conditions, found);
        }
    }
}

fn predicates(at: Cursor, keyword: isize) -> Vec<String> {
    let predicate = |attribute: &Token| match &attribute.children[..] {
        [name, predicate] if name.text == "cfg" => Some(spell(&predicate.children)),
        _ => None,
    };
    let attributes = at.attributes(keyword);
    attributes.into_iter().filter_map(predicate).collect()
}

pub fn unique_name(library: &LoadedLibrary, name: &str) -> String {
    format!("__{}_{}", library.module, name.trim_start_matches("r#"))
}

/// The lines that end a library's module.
pub fn reexports(library: &LoadedLibrary) -> String {
    let mut lines = String::new();
    for (name, definitions) in &library.macros {
        if definitions.iter().all(|conditions| !conditions.is_empty()) {
            let all = |conditions: &Vec<String>| format!("all({})", conditions.join(", "));
            let any: Vec<String> = definitions.iter().map(all).collect();
            lines += &format!("#[cfg(any({}))]\n", any.join(", "));
        }
        lines += &format!("pub use crate::{} as {name};\n", unique_name(library, name));
    }
    lines
}
