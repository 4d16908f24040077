//! Walks the tokens of one line, and parses expressions.

use super::lexer::{self, Token, TokenKind};
use super::{Name, Term, TermKind};
use crate::spec::error::{Diagnostic, Span};
use crate::spec::expr::Op;

const MAX_NESTING: usize = 32;

pub struct Parser<'a> {
    pub line: &'a str,
    pub tokens: Vec<Token<'a>>,
    pub next: usize,
    pub end: Span,
    pub nesting: usize,
}

impl<'a> Parser<'a> {
    pub fn new(line: &'a str, number: usize, is_constraint: bool) -> Result<Self, Diagnostic> {
        let tokens = lexer::tokens(line, number, is_constraint)?;
        let column = tokens.last().map_or(1, |last| last.span.column + last.text.chars().count());
        Ok(Self { line, tokens, next: 0, end: Span { line: number, column }, nesting: 0 })
    }

    pub fn indent(&self) -> usize {
        let blanks = self.line.chars().take_while(|c| c.is_whitespace());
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

    fn operator(&mut self, choices: &[(&str, Op)]) -> Option<Op> {
        choices.iter().find(|(symbol, _)| self.eat(symbol)).map(|&(_, op)| op)
    }

    pub fn sum(&mut self) -> Result<Term, Diagnostic> {
        let mut sum = self.product()?;
        while let Some(op) = self.operator(&[("+", Op::Add), ("-", Op::Sub)]) {
            sum = Term::binary(op, sum, self.product()?);
        }
        Ok(sum)
    }

    fn product(&mut self) -> Result<Term, Diagnostic> {
        let mut product = self.power()?;
        let mut has_divided = false;
        loop {
            let op = match self.operator(&[("*", Op::Mul), ("/", Op::Div), ("%", Op::Rem)]) {
                Some(op) => op,
                None if !self.has_implicit_factor() => return Ok(product),
                None if has_divided => {
                    return Err(self.error("add brackets, as in `n / (2k)` or `(n / 2) * k`"));
                }
                None if self.is_like_element() => {
                    return Err(self.error("write an element as `a_i`, and a product as `a * i`"));
                }
                None => Op::Mul,
            };
            has_divided = op != Op::Mul;
            product = Term::binary(op, product, self.power()?);
        }
    }

    /// The last token, if the next follows it with no space.
    pub fn touching(&self) -> Option<&Token<'a>> {
        let last = &self.tokens[self.next.checked_sub(1)?];
        (self.peek(0)?.start == last.start + last.text.len()).then_some(last)
    }

    /// Whether a factor follows with no space, as in `2n` and `n(n-1)`.
    fn has_implicit_factor(&self) -> bool {
        let is_factor = |next: &Token| next.is("(") || matches!(next.kind, TokenKind::Name(_));
        self.touching().is_some() && self.peek(0).is_some_and(is_factor)
    }

    /// Whether this is the bracket of an `a(i)`.
    fn is_like_element(&self) -> bool {
        let is_name = |token: &Token| matches!(token.kind, TokenKind::Name(_));
        self.touching().is_some_and(is_name)
            && self.peek(1).is_some_and(is_name)
            && self.peek(2).is_some_and(|token| token.is(")"))
    }

    fn power(&mut self) -> Result<Term, Diagnostic> {
        let span = self.span();
        if self.eat("-") {
            return Ok(Term::binary(Op::Sub, Term::integer(0, span), self.nested(Self::power)?));
        }
        let base = self.atom()?;
        if self.eat("^") {
            return Ok(Term::binary(Op::Pow, base, self.nested(Self::power)?));
        }
        Ok(base)
    }

    fn atom(&mut self) -> Result<Term, Diagnostic> {
        let span = self.span();
        let kind = match self.advance().map(|token| token.kind) {
            Some(TokenKind::Number(number)) => TermKind::Number(number),
            Some(TokenKind::Quoted(word)) => TermKind::Quoted(word),
            Some(TokenKind::Name(name)) if name.len() > 2 && self.eat("(") => {
                TermKind::Call(name.to_lowercase(), self.arguments(")")?)
            }
            Some(TokenKind::Name(name)) => TermKind::Name(self.subscripted(name)?),
            Some(TokenKind::Symbol(open @ ("(" | "{"))) => {
                let inner = self.nested(Self::condition)?;
                self.expect(if open == "(" { ")" } else { "}" })?;
                return Ok(inner);
            }
            Some(TokenKind::Symbol("∑")) => {
                TermKind::Call("sum".into(), vec![self.nested(Self::product)?])
            }
            Some(TokenKind::Symbol("|")) => {
                let inner = self.nested(Self::sum)?;
                self.expect("|")?;
                TermKind::Bars(Box::new(inner))
            }
            _ => return Err(span.error("expected a number or a name")),
        };
        Ok(Term { kind, span })
    }

    /// Reads `g[i][j]` as `g_i,j`, which is how `g_{i,j}` comes from the lexer.
    fn subscripted(&mut self, mut name: String) -> Result<String, Diagnostic> {
        let mut joint = '_';
        while self.eat("[") {
            name.push(std::mem::replace(&mut joint, ','));
            while !self.at("]")
                && let Some(token) = self.advance()
            {
                name.push_str(token.text);
            }
            self.expect("]")?;
        }
        Ok(name)
    }

    pub fn arguments(&mut self, close: &str) -> Result<Vec<Term>, Diagnostic> {
        let mut arguments = vec![self.nested(Self::condition)?];
        while self.eat(",") {
            arguments.push(self.nested(Self::condition)?);
        }
        self.expect(close)?;
        Ok(arguments)
    }

    pub fn nested(
        &mut self,
        parse: fn(&mut Self) -> Result<Term, Diagnostic>,
    ) -> Result<Term, Diagnostic> {
        if self.nesting == MAX_NESTING {
            return Err(self.error(format!("an expression may nest at most {MAX_NESTING} deep")));
        }
        self.nesting += 1;
        let term = parse(self);
        self.nesting -= 1;
        term
    }
}
