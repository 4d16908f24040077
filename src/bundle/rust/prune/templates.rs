//! Reads from tokens which items a macro may expand to, without expanding it.

use std::ops::Range;

use super::super::tokens::{Cursor, Token, TokenKind, cursors, item_length};

const OTHER_ITEMS: [&str; 8] =
    ["const", "fn", "macro_rules", "mod", "static", "trait", "type", "use"];

/// The items in a macro's body, or in the arguments of a call.
#[derive(Default)]
pub struct Template<'a> {
    pub impls: Vec<ImplTemplate<'a>>,
    /// The name and the arguments of each macro call.
    pub calls: Vec<(&'a str, Range<usize>)>,
    /// The name of each struct, enum and union, or `$` for a variable.
    pub types: Vec<&'a str>,
    pub has_other_items: bool,
}

pub struct ImplTemplate<'a> {
    /// Empty for an inherent impl.
    pub trait_: Range<usize>,
    pub self_type: Range<usize>,
    /// The name and the range of each function that can be removed.
    pub functions: Vec<(&'a str, Range<usize>)>,
}

impl<'a> Template<'a> {
    pub fn of_body(body: &Token<'a>) -> Self {
        let mut template = Self::default();
        for at in cursors(&body.children).filter(|at| (at.peek(-2), at.peek(-1)) == ("=", ">")) {
            template.add(&at.token().children, false);
        }
        template
    }

    pub fn of_items(tokens: &[Token<'a>]) -> Self {
        let mut template = Self::default();
        template.add(tokens, false);
        template
    }

    fn add(&mut self, tokens: &[Token<'a>], is_repeated: bool) {
        let mut next = 0;
        for at in cursors(tokens) {
            let word = if at.peek(-1) == "$" { "" } else { at.peek(0) };
            if at.index < next || at.peek(-1) == "#" {
                continue;
            }
            self.has_other_items |= OTHER_ITEMS.contains(&word);
            if matches!(word, "struct" | "enum" | "union") {
                self.types.push(at.peek(1));
            }
            if matches!(word, "impl" | "fn" | "trait") {
                next = at.index + item_length(&tokens[at.index..]);
                if word == "impl" {
                    self.impls.extend(ImplTemplate::new(&tokens[at.index + 1..next], is_repeated));
                }
            } else if let Some(arguments) = at.macro_arguments() {
                self.calls.push((word, arguments.range()));
            } else {
                self.add(&at.token().children, is_repeated || at.peek(-1) == "$");
            }
        }
    }
}

impl<'a> ImplTemplate<'a> {
    /// From the tokens after `impl`, up to and with the body.
    fn new(tokens: &[Token<'a>], is_repeated: bool) -> Option<Self> {
        let (body, header) = tokens.split_last()?;
        let (mut start, mut end) = (header.first()?.start, body.start);
        let (mut trait_, mut depth) = (start..start, 0);
        let mut in_generics = header[0].text == "<";
        for at in cursors(header) {
            match at.peek(0) {
                "<" => depth += 1,
                ">" if at.peek(-1) != "-" => depth -= 1,
                "for" if depth == 0 => {
                    (trait_, start) = (start..at.token().start, at.token().end())
                }
                "where" if depth == 0 => {
                    end = at.token().start;
                    break;
                }
                // `<A as B>::C` can be live with none of the three named.
                "as" => return Some(Self::unknown(start)),
                _ => {}
            }
            if in_generics && depth == 0 {
                (in_generics, start) = (false, at.token().end());
            }
        }
        // A repetition must keep a variable.
        let can_shrink = !is_repeated || header.iter().any(|it| it.text == "$");
        let functions = cursors(&body.children).filter(|_| can_shrink).filter_map(function);
        Some(Self { trait_, self_type: start..end, functions: functions.collect() })
    }

    fn unknown(at: usize) -> Self {
        Self { trait_: at..at, self_type: at..at, functions: Vec::new() }
    }
}

/// The function whose `fn` is here, with its attributes, unless a variable may hold a part of it.
fn function<'a>(at: Cursor<'_, 'a>) -> Option<(&'a str, Range<usize>)> {
    let name = at.get(1).filter(|it| at.peek(0) == "fn" && it.kind == TokenKind::Word)?;
    let (before, rest) = at.siblings.split_at(at.index);
    let first = before.iter().rposition(|it| matches!(it.head(), ";" | "{")).map_or(0, |it| it + 1);
    let own = &rest[..item_length(rest)];
    // After a variable that holds the body, the next function would seem to go on with this one.
    let is_plain = before[first..].iter().all(|it| !matches!(it.head(), "$" | "!"))
        && own[1..].iter().all(|it| it.text != "fn");
    let body = own.last().filter(|it| is_plain && it.head() == "{")?;
    Some((name.text, at.siblings[first].start..body.end()))
}
