//! The tokens of one line of a spec, and the parser's position in them.

use super::lexer::{self, Section, Token, TokenKind};
use super::tree::{Name, Term};
use crate::spec::error::{Diagnostic, Span};

/// After a value, these words are not names.
#[rustfmt::skip]
pub const WORDS: [&str; 14] = [
    "to", "through", "pmod", "for", "if", "when", "whenever", "with", "then", "is", "are", "mod",
    "not", "divides",
];
pub const CONDITIONS: [&str; 4] = ["for", "if", "when", "whenever"];

pub type Parser = fn(&mut Line) -> Result<Term, Diagnostic>;

pub struct Line<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token<'a>>,
    pub next: usize,
    /// Where an error points after the last token.
    pub end: Span,
    /// How many brackets or signs are around the position.
    pub nesting: usize,
    /// The top rule of the grammar, to which the lowest rule returns inside a bracket.
    pub bracketed: Parser,
}

impl<'a> Line<'a> {
    pub fn new(
        text: &'a str,
        number: usize,
        section: Section,
        bracketed: Parser,
    ) -> Result<Self, Diagnostic> {
        let tokens = lexer::tokens(text, number, section)?;
        let column = tokens.last().map_or(1, |last| last.span.column + last.text.chars().count());
        Ok(Self {
            text,
            tokens,
            next: 0,
            end: Span { line: number, column },
            nesting: 0,
            bracketed,
        })
    }

    pub fn indent(&self) -> usize {
        let blanks = self.text.chars().take_while(|c| c.is_whitespace());
        blanks.map(|c| if c == '\t' { 4 } else { 1 }).sum()
    }

    pub fn is_done(&self) -> bool {
        self.next == self.tokens.len()
    }

    pub fn span(&self) -> Span {
        self.peek(0).map_or(self.end, |token| token.span)
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        self.span().error(message)
    }

    pub fn peek(&self, ahead: usize) -> Option<&Token<'a>> {
        self.tokens.get(self.next + ahead)
    }

    pub fn advance(&mut self) -> Option<Token<'a>> {
        let token = self.peek(0)?.clone();
        self.next += 1;
        Some(token)
    }

    pub fn at(&self, symbol: &str) -> bool {
        self.peek(0).is_some_and(|token| token.is(symbol))
    }

    pub fn eat(&mut self, symbol: &str) -> bool {
        self.at(symbol) && self.advance().is_some()
    }

    pub fn at_word(&self, words: &[&str]) -> bool {
        self.peek(0).is_some_and(|token| token.is_word(words))
    }

    pub fn eat_word(&mut self, words: &[&str]) -> bool {
        self.at_word(words) && self.advance().is_some()
    }

    /// Whether a value starts there, so that the word before it is not a name of the layout.
    pub fn starts_term(&self, ahead: usize) -> bool {
        self.peek(ahead).is_some_and(|next| {
            !matches!(next.kind, TokenKind::Symbol(_)) || next.is("(") || next.is("|")
        })
    }

    /// Whether a `for` or an `if` is there, and is not a name of the layout.
    pub fn at_condition(&self, ahead: usize) -> bool {
        self.peek(ahead).is_some_and(|token| {
            token.is("∀") || token.is_word(&CONDITIONS) && self.starts_term(ahead + 1)
        })
    }

    /// Whether a bracket with a comparison directly inside it starts here, as `(i < j)` does.
    pub fn at_range(&self) -> bool {
        let mut depth = 0;
        let mut inside = self.tokens[self.next..].iter().map_while(|token| {
            depth += i32::from(token.is("(")) - i32::from(token.is(")"));
            (depth > 0).then_some((token, depth))
        });
        inside.any(|(token, depth)| depth == 1 && token.is_comparison())
    }

    pub fn eat_where(&mut self) -> bool {
        self.peek(0).is_some_and(|token| token.text.eq_ignore_ascii_case("where"))
            && self.advance().is_some()
    }

    pub fn expect(&mut self, symbol: &str) -> Result<(), Diagnostic> {
        if self.eat(symbol) { Ok(()) } else { Err(self.error(format!("expected `{symbol}`"))) }
    }

    pub fn finish(&self, otherwise: &str) -> Result<(), Diagnostic> {
        if self.is_done() { Ok(()) } else { Err(self.error(otherwise)) }
    }

    pub fn name(&mut self) -> Option<Name> {
        let Token { kind: TokenKind::Name(text), span, .. } = self.peek(0)?.clone() else {
            return None;
        };
        self.next += 1;
        Some(Name { text, span })
    }

    /// Takes a name and `symbol`, or nothing.
    pub fn name_before(&mut self, symbol: &str) -> Option<Name> {
        let name = self.peek(1)?.is(symbol).then(|| self.name())??;
        self.next += 1;
        Some(name)
    }

    /// The last token, if the next follows it with no space.
    pub fn touching(&self) -> Option<&Token<'a>> {
        let last = &self.tokens[self.next.checked_sub(1)?];
        (self.peek(0)?.start == last.start + last.text.len()).then_some(last)
    }
}
