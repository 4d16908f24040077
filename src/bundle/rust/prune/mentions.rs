//! The paths, members and imports that a text mentions, those inside format strings included.

use std::ops::Range;

use super::super::cfg::arguments;
use super::super::names::{is_standard, path_root, use_tree};
use super::super::tokens::{Cursor, Token, TokenKind, cursors};

#[derive(Default)]
pub struct Mentions<'a> {
    /// In the order of the text.
    mentions: Vec<Mention<'a>>,
    /// Each leaf of each `use`, at any depth.
    pub imports: Vec<UseLeaf<'a>>,
    /// The name of each `mod`, and where it stands.
    pub modules: Vec<(&'a str, usize)>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Mention<'a> {
    pub path: Vec<&'a str>,
    pub role: Role,
    at: usize,
}

/// What the place of a path says about its last name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// A type or a value.
    Item,
    Macro,
    /// An item, a macro or a module.
    Import,
    /// A method, with the number of its arguments if that is certain.
    Method(Option<usize>),
    /// The name after `fn`, which may implement a trait's method.
    Function,
    /// A macro can make anything of its arguments.
    Argument,
}

pub struct UseLeaf<'a> {
    pub at: usize,
    pub path: Vec<&'a str>,
    /// None for a glob.
    pub binding: Option<&'a str>,
    pub in_macro_body: bool,
}

#[derive(Clone, Copy, Default)]
struct Enclosing {
    macro_body: bool,
    macro_arguments: bool,
}

impl<'a> Mentions<'a> {
    pub fn new(tokens: &[Token<'a>]) -> Self {
        let mut mentions = Self::default();
        mentions.collect(tokens, Enclosing::default());
        mentions
    }

    fn collect(&mut self, tokens: &[Token<'a>], enclosing: Enclosing) {
        let mut next = 0;
        for at in cursors(tokens) {
            let token = at.token();
            if at.index < next {
                continue;
            }
            if let Some(tree) = use_tree(at) {
                self.add_use(tree, Vec::new(), token.start, enclosing);
                next = at.index + tree.len() + 1;
            } else if token.kind == TokenKind::Word {
                next = at.index + self.add_path(at, enclosing);
            } else if token.kind == TokenKind::Literal {
                format_names(token.text).for_each(|it| self.add(vec![it], Role::Item, token.start));
            } else {
                let enclosing = Enclosing {
                    macro_body: enclosing.macro_body || at.is_macro_body(),
                    macro_arguments: enclosing.macro_arguments || at.is_macro_arguments(),
                };
                self.collect(&token.children, enclosing);
            }
        }
    }

    /// Returns the number of tokens in the path that starts here.
    fn add_path(&mut self, at: Cursor<'_, 'a>, enclosing: Enclosing) -> usize {
        let start = at.token().start;
        let is_variable = at.peek(-1) == "$" && at.peek(0) != "crate";
        if is_variable || at.peek(0) == "_" || at.peek(1) == "::" && is_keyword(at) {
            return 1;
        }
        let (mut path, mut length) = (vec![unraw(at.peek(0))], 1);
        while at.peek(length) == "::"
            && let Some(name) = at.get(length + 1).filter(|it| it.kind == TokenKind::Word)
        {
            path.push(unraw(name.text));
            length += 2;
        }
        let role = match (at.peek(-2), at.peek(-1), at.peek(length)) {
            (_, "fn", _) => Role::Function,
            (before, ".", "(" | "::" | "$") if before != "." => {
                Role::Method(at.get(length).and_then(count_arguments))
            }
            (before, ".", _) if before != "." && !enclosing.macro_arguments => return 1,
            // What comes before may be a type, or a macro's variable that holds a module.
            (_, "::", _) if !is_standard(path[0]) => Role::Argument,
            (_, _, "!") if at.peek(length + 1) != "=" => Role::Macro,
            _ if enclosing.macro_arguments => Role::Argument,
            _ => Role::Item,
        };
        if at.peek(-1) == "mod" {
            self.modules.push((path[0], start));
        }
        // These macros call a method by name, whether or not it belongs to a standard trait.
        if role == Role::Macro && matches!(path[path.len() - 1], "write" | "writeln") {
            self.add(vec!["write_fmt"], Role::Method(None), start);
        }
        self.add(path, role, start);
        length as usize
    }

    fn add_use(&mut self, tree: &[Token<'a>], mut path: Vec<&'a str>, at: usize, of: Enclosing) {
        let mut parts = tree.split(|it| it.text == "as");
        let (names, rename) = (parts.next().unwrap_or(tree), parts.next().and_then(<[_]>::last));
        for token in names.iter().filter(|it| it.kind == TokenKind::Word) {
            if token.text != "self" || path.is_empty() {
                path.push(unraw(token.text));
            }
        }
        let binding = match names.last() {
            Some(group) if group.kind == TokenKind::Group => {
                return arguments(group).for_each(|it| self.add_use(it, path.clone(), at, of));
            }
            _ if path.is_empty() => return,
            Some(glob) if glob.text == "*" => None,
            _ => rename.map(|it| unraw(it.text)).or(path.last().copied()),
        };
        self.add(path.clone(), Role::Import, at);
        self.imports.push(UseLeaf { at, path, binding, in_macro_body: of.macro_body });
    }

    fn add(&mut self, path: Vec<&'a str>, role: Role, at: usize) {
        self.mentions.push(Mention { path, role, at });
    }

    fn within(&self, range: Range<usize>) -> &[Mention<'a>] {
        let position = |offset| self.mentions.partition_point(|it| it.at < offset);
        &self.mentions[position(range.start)..position(range.end)]
    }

    /// The mentions in a range, each only once.
    pub fn distinct(&self, range: Range<usize>) -> Vec<&Mention<'a>> {
        let mut distinct = Vec::from_iter(self.within(range));
        distinct.sort_unstable();
        distinct.dedup_by(|a, b| (&a.path, a.role) == (&b.path, b.role));
        distinct
    }

    pub fn first(&self, range: Range<usize>) -> Option<&Mention<'a>> {
        self.within(range).first()
    }
}

/// Whether this is a word such as the first of `impl ::a::B`, where the path starts after it.
fn is_keyword(at: Cursor) -> bool {
    let next = Cursor { index: at.index + 2, ..at };
    at.get(2).is_some() && path_root(next).is_some_and(|root| root.global)
}

/// A comma may also be a part of a closure, of a type or of a macro's repetition.
fn count_arguments(call: &Token) -> Option<usize> {
    let is_plain = call.children.iter().all(|it| !matches!(it.text, "|" | "<" | "$"));
    (call.head() == "(" && is_plain).then(|| arguments(call).count())
}

fn unraw(name: &str) -> &str {
    name.trim_start_matches("r#")
}

/// The words between braces in a literal, such as both of `{MOD:WIDTH$}`.
fn format_names(literal: &str) -> impl Iterator<Item = &str> {
    let placeholders = literal.split('{').skip(1);
    placeholders
        .filter_map(|rest| Some(rest.split_once('}')?.0))
        .flat_map(|inside| inside.split(|c: char| !c.is_alphanumeric() && c != '_'))
        .map(|word| word.trim_start_matches(|c: char| c.is_ascii_digit()))
        .filter(|word| !word.is_empty())
}
