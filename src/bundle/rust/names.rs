//! Reads from tokens which names a scope declares, and which names its paths start with.

use std::collections::{BTreeSet, HashSet};

use super::cfg::arguments;
use super::tokens::{Cursor, Token, TokenKind, cursors, item_length, walk};

/// Keywords that can stand directly before a path's leading `::`.
const BEFORE_PATHS: [&str; 17] = [
    "as", "break", "const", "dyn", "else", "for", "if", "impl", "in", "let", "match", "move",
    "mut", "return", "use", "where", "while",
];

pub fn is_standard(root: &str) -> bool {
    matches!(root, "std" | "core" | "alloc")
}

/// The first name of a path: a crate, or something in scope.
#[derive(Clone, Copy)]
pub struct PathRoot<'a> {
    pub name: &'a str,
    /// Where the path starts, a leading `::` included.
    pub start: usize,
    pub end: usize,
    /// Whether it has a leading `::`.
    pub global: bool,
}

impl<'a> PathRoot<'a> {
    fn new(name: &Token<'a>, colons: Option<&Token>) -> Self {
        Self {
            name: name.text,
            start: colons.unwrap_or(name).start,
            end: name.end(),
            global: colons.is_some(),
        }
    }
}

/// The root of the path of several names that starts here, outside a `use`.
pub fn path_root<'a>(at: Cursor<'_, 'a>) -> Option<PathRoot<'a>> {
    if at.token().kind != TokenKind::Word || at.peek(1) != "::" || at.peek(2) == "<" {
        return None;
    }
    let continues = |it: &Token| it.kind == TokenKind::Word && !BEFORE_PATHS.contains(&it.text);
    match at.peek(-1) {
        "$" => None,
        "::" if at.get(-2).is_some_and(continues) => None,
        "::" => Some(PathRoot::new(at.token(), at.get(-1))),
        _ => Some(PathRoot::new(at.token(), None)),
    }
}

/// The tree of the `use` declaration that starts here.
pub fn use_tree<'t, 'a>(at: Cursor<'t, 'a>) -> Option<&'t [Token<'a>]> {
    (at.peek(0) == "use" && at.peek(1) != "<").then(|| at.statement())
}

/// Each root of a `use` tree, with the tokens that follow it.
pub fn use_roots<'t, 'a>(tree: &'t [Token<'a>]) -> Vec<(PathRoot<'a>, &'t [Token<'a>])> {
    match tree {
        [group] => match group.kind {
            TokenKind::Group => arguments(group).flat_map(use_roots).collect(),
            _ => vec![(PathRoot::new(group, None), &[])],
        },
        [colons, name, rest @ ..] if colons.text == "::" && name.kind == TokenKind::Word => {
            vec![(PathRoot::new(name, Some(colons)), rest)]
        }
        [name, rest @ ..] if name.kind == TokenKind::Word => {
            vec![(PathRoot::new(name, None), rest)]
        }
        _ => Vec::new(),
    }
}

/// The names that the rest of a `use` tree binds, after the segment `parent`.
fn bindings<'a>(parent: &'a str, rest: &[Token<'a>]) -> Vec<&'a str> {
    match rest {
        [path @ .., group] if group.kind == TokenKind::Group => {
            let last = path.iter().rfind(|it| it.kind == TokenKind::Word);
            let parent = last.map_or(parent, |it| it.text);
            arguments(group).flat_map(|tree| bindings(parent, tree)).collect()
        }
        [.., last] if last.text != "self" => vec![last.text],
        _ => vec![parent],
    }
}

/// The modules, types and imports that these tokens declare, and that would hide a crate of the
/// same name. An import from that very crate hides nothing.
pub fn declared<'a>(tokens: &[Token<'a>]) -> HashSet<&'a str> {
    let mut names = HashSet::new();
    for at in cursors(tokens) {
        if let Some(tree) = use_tree(at) {
            for (root, rest) in use_roots(tree) {
                let bound = bindings(root.name, rest);
                names.extend(bound.into_iter().filter(|name| *name != root.name));
            }
        } else if matches!(at.peek(0), "mod" | "struct" | "enum" | "trait" | "type") {
            names.insert(at.peek(1));
        }
    }
    names
}

/// The root of every path, at any depth, and the crate of every `extern crate`.
pub fn path_roots<'a>(tokens: &[Token<'a>]) -> Vec<PathRoot<'a>> {
    let mut roots = Vec::new();
    collect_roots(tokens, true, &mut roots);
    roots
}

/// The places where one of `crates` is certainly needed. A name that any scope declares may mean
/// something else, and code under a `cfg` or in a macro's definition may never be compiled.
pub fn crates_needed<'a>(tokens: &[Token<'a>], crates: &BTreeSet<String>) -> Vec<PathRoot<'a>> {
    let mut roots = Vec::new();
    collect_roots(tokens, false, &mut roots);
    let mut local = declared(tokens);
    walk(tokens, &mut |at| local.extend(declared(&at.token().children)));
    roots.retain(|root| crates.contains(root.name) && !local.contains(root.name));
    roots
}

fn collect_roots<'a>(tokens: &[Token<'a>], uncertain_too: bool, roots: &mut Vec<PathRoot<'a>>) {
    let mut next = 0;
    for at in cursors(tokens) {
        if at.index < next || at.is_macro_body() && !uncertain_too {
            continue;
        }
        let token = at.token();
        let is_cfg = at.peek(-1) == "#" && token.text.starts_with("[cfg(");
        if is_cfg && !uncertain_too {
            next = at.index + item_length(&tokens[at.index..]);
        } else if let Some(tree) = use_tree(at) {
            roots.extend(use_roots(tree).into_iter().map(|(root, _)| root));
            next = at.index + tree.len() + 1;
        } else if (at.peek(-2), at.peek(-1)) == ("extern", "crate") {
            roots.push(PathRoot::new(token, None));
        } else {
            roots.extend(path_root(at));
            collect_roots(&token.children, uncertain_too, roots);
        }
    }
}
