//! The names that a range of code mentions, those inside format strings included.

use std::ops::Range;

use super::super::names::is_standard;
use super::super::tokens::{Token, TokenKind, cursors};
use super::facts::{Fact, Module};

/// Every mention of a text, in order.
pub struct Mentions<'a>(Vec<Mention<'a>>);

struct Mention<'a> {
    at: usize,
    name: &'a str,
    position: Position,
    in_macro_body: bool,
}

/// Where a name stands, from the position that can mean the least to the one that can mean most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Position {
    AfterDot,
    Plain,
    /// Before `::` or in a `use`, where it could be a module.
    InPath,
}

impl<'a> Mentions<'a> {
    pub fn new(tokens: &[Token<'a>]) -> Self {
        let mut mentions = Self(Vec::new());
        mentions.collect(tokens, false, false);
        mentions
    }

    fn collect(&mut self, tokens: &[Token<'a>], in_macro_body: bool, mut in_use: bool) {
        for at in cursors(tokens) {
            let token = at.token();
            in_use = token.text == "use" || in_use && token.text != ";";
            let standard = at.peek(-1) == "::" && is_standard(at.peek(-2));
            let position = match (at.peek(-2), at.peek(-1)) {
                _ if !standard && (in_use || at.peek(1) == "::") => Position::InPath,
                (before, ".") if before != "." => Position::AfterDot,
                _ => Position::Plain,
            };
            let mention = |name| Mention { at: token.start, name, position, in_macro_body };
            match token.kind {
                TokenKind::Word if matches!(at.peek(-1), "fn" | "$") => {}
                TokenKind::Word => self.0.push(mention(token.text.trim_start_matches("r#"))),
                TokenKind::Literal => self.0.extend(format_names(token.text).map(mention)),
                _ => {
                    let in_macro_body = in_macro_body || at.is_macro_body();
                    self.collect(&token.children, in_macro_body, in_use && !standard);
                }
            }
        }
    }

    fn within(&self, range: Range<usize>) -> &[Mention<'a>] {
        let position = |offset| self.0.partition_point(|it| it.at < offset);
        &self.0[position(range.start)..position(range.end)]
    }

    pub fn names(&self, range: Range<usize>) -> impl Iterator<Item = &'a str> {
        self.within(range).iter().map(|mention| mention.name)
    }

    /// What follows from a range being live, given the modules that it lies in.
    pub fn facts(&self, range: Range<usize>, modules: &[Module]) -> Vec<Fact<'a>> {
        let mut distinct: Vec<_> = (self.within(range).iter())
            .map(|it| (it.name, it.position, it.in_macro_body))
            .collect();
        distinct.sort_unstable();
        distinct.dedup();
        let mut facts = Vec::new();
        for (name, position, in_macro_body) in distinct {
            if in_macro_body {
                facts.push(Fact::Expanded(name));
            }
            if position == Position::InPath {
                facts.push(Fact::Entered(name));
            }
            for &module in modules {
                facts.push(Fact::Called(name, module));
                if position >= Position::Plain {
                    facts.push(Fact::Named(name, module));
                }
            }
        }
        facts
    }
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
