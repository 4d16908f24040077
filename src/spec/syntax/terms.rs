//! Parses expressions and constraints, one line at a time.

use super::lex::{self, Kind, Token};
use super::{Claim, Constraint, Name, Term, TermKind, dots};
use crate::spec::error::{Fault, Span};
use crate::spec::expr::Op;
use crate::spec::model::Origin;

const MAX_NESTING: usize = 32;
/// Chains and lists copy their terms, so a short line can stand for a huge condition.
const MAX_TERMS: usize = 2000;
const PROSE: &str =
    "a constraint is a formula, such as `n % 2 == 0` or `distinct(a)`; start a comment with `#`";

pub struct Parser<'a> {
    line: &'a str,
    tokens: Vec<Token<'a>>,
    next: usize,
    end: Span,
    nesting: usize,
}

impl<'a> Parser<'a> {
    pub fn new(line: &'a str, number: usize, is_constraint: bool) -> Result<Self, Fault> {
        let tokens = lex::tokens(line, number, is_constraint)?;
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

    pub fn fault(&self, message: impl Into<String>) -> Fault {
        self.span().fault(message)
    }

    fn peek(&self, ahead: usize) -> Option<&Token<'a>> {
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

    pub fn expect(&mut self, symbol: &str) -> Result<(), Fault> {
        if self.eat(symbol) { Ok(()) } else { Err(self.fault(format!("expected `{symbol}`"))) }
    }

    pub fn finish(&self, otherwise: &str) -> Result<(), Fault> {
        if self.is_done() { Ok(()) } else { Err(self.fault(otherwise)) }
    }

    pub fn name(&mut self) -> Option<Name> {
        let Token { kind: Kind::Name(text), span, .. } = self.peek(0)?.clone() else {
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

    /// The constraints of a line. Statements put several on one, with commas between.
    pub fn constraints(mut self) -> Result<Vec<Constraint>, Fault> {
        self.drop_outer_brackets();
        let mut constraints = dots::along(self.line, &mut self.tokens)?;
        while !self.is_done() {
            let (start, span) = (self.tokens[self.next].start, self.span());
            let claim = match self.membership()? {
                Some(claim) => claim,
                None => Claim::Holds(self.condition()?),
            };
            let last = &self.tokens[self.next - 1];
            let text = self.line[start..last.start + last.text.len()].to_owned();
            constraints.push(Constraint { claim, origin: Origin { span, text } });
            self.skip_for_each_element();
            if !(self.eat(",") || self.eat(";") || self.eat("and")) {
                self.finish(match self.peek(0) {
                    Some(Token { kind: Kind::Name(_), .. }) => PROSE,
                    _ => "expected an operator or the end of the line; start a comment with `#`",
                })?;
            }
        }
        Ok(constraints)
    }

    /// Statements put a whole line in brackets, as in `(1 <= n, m <= 100; 0 <= k <= n)`.
    fn drop_outer_brackets(&mut self) {
        let mut depth = 0;
        let close = self.tokens.iter().position(|token| {
            depth += i32::from(token.is("(")) - i32::from(token.is(")"));
            depth == 0
        });
        if self.at("(") && close == Some(self.tokens.len() - 1) {
            self.end = self.tokens.pop().map_or(self.end, |close| close.span);
            self.tokens.remove(0);
        }
    }

    /// Skips `(1 <= i <= n)` after a constraint, which holds for each element anyway.
    fn skip_for_each_element(&mut self) {
        let text = |ahead| self.peek(ahead).map_or("", |token| token.text);
        if (text(0), text(6)) == ("(", ")") && text(1) == "1" && matches!(text(3), "i" | "j") {
            self.next += 7;
        }
    }

    fn membership(&mut self) -> Result<Option<Claim>, Fault> {
        let start = self.next;
        let mut names: Vec<_> = std::iter::from_fn(|| self.name_before(",")).collect();
        let Some(last) = self.name_before("in") else {
            self.next = start;
            return Ok(None);
        };
        names.push(last);
        let span = self.span();
        match self.advance().map(|token| token.kind) {
            Some(Kind::Class(letters)) => Ok(Some(Claim::Letters(names, letters))),
            Some(Kind::Symbol("{")) => Ok(Some(Claim::OneOf(names, self.arguments("}")?))),
            _ => Err(span.fault("expected characters, as in `[a-z]`, or numbers, as in `{-1, 1}`")),
        }
    }

    fn condition(&mut self) -> Result<Term, Fault> {
        let mut either = self.conjunction()?;
        while self.eat("or") {
            either = Term::binary(Op::Or, either, self.conjunction()?);
        }
        Ok(either)
    }

    fn conjunction(&mut self) -> Result<Term, Fault> {
        let mut both = self.chain()?;
        while self.eat("and") {
            both = Term::binary(Op::And, both, self.chain()?);
        }
        Ok(both)
    }

    /// `1 <= l, r <= n`: each of a list is compared with each of the next.
    fn chain(&mut self) -> Result<Term, Fault> {
        let (start, span) = (self.next, self.span());
        let mut left = vec![self.sum()?];
        while self.nesting == 0 && !left[0].is_structure() && self.eat(",") {
            left.push(self.sum()?);
        }
        let mut comparisons = Vec::new();
        let mut size = 0;
        while let Some((op, reversed)) = self.comparison() {
            let right = self.operands(start)?;
            for (a, b) in left.iter().flat_map(|a| right.iter().map(move |b| (a, b))) {
                let (a, b) = if reversed { (b, a) } else { (a, b) };
                let comparison = Term::binary(op, a.clone(), b.clone());
                comparison.walk(&mut |_| size += 1);
                if size > MAX_TERMS {
                    return Err(span.fault("this constraint is too long; split it"));
                }
                comparisons.push(comparison);
            }
            left = right;
        }
        match comparisons.len() {
            0 if left.len() > 1 => Err(self.fault("expected a comparison, such as `<=`")),
            0 => Ok(left.remove(0)),
            _ => Ok(Term { kind: TermKind::All(comparisons), span }),
        }
    }

    /// The list after a comparison. It ends at a comma that starts another constraint: in
    /// `1 <= k <= n, 1 <= m` a constant gives that away, and in `l <= n, l <= r` a name seen before.
    fn operands(&mut self, chain_start: usize) -> Result<Vec<Term>, Fault> {
        let mut list = vec![self.sum()?];
        while self.at(",") && self.peek(1).is_some() && !list[0].is_constant() {
            let comma = self.next;
            self.next += 1;
            let next = self.sum()?;
            let is_new = match &next.kind {
                TermKind::Name(name) => {
                    self.tokens[chain_start..comma].iter().any(|token| token.text == name)
                }
                _ => next.is_structure(),
            };
            if next.is_constant() || is_new || self.at("in") || self.at("!=") {
                self.next = comma;
                break;
            }
            list.push(next);
        }
        Ok(list)
    }

    /// The operator, and whether its sides swap.
    fn comparison(&mut self) -> Option<(Op, bool)> {
        let found = match self.peek(0)?.kind {
            Kind::Symbol("<") => (Op::Less, false),
            Kind::Symbol("<=") => (Op::AtMost, false),
            Kind::Symbol(">") => (Op::Less, true),
            Kind::Symbol(">=") => (Op::AtMost, true),
            Kind::Symbol("==") => (Op::Equal, false),
            Kind::Symbol("!=") => (Op::Unequal, false),
            _ => return None,
        };
        self.next += 1;
        Some(found)
    }

    fn operator(&mut self, choices: &[(&str, Op)]) -> Option<Op> {
        choices.iter().find(|(symbol, _)| self.eat(symbol)).map(|&(_, op)| op)
    }

    pub fn sum(&mut self) -> Result<Term, Fault> {
        let mut sum = self.product()?;
        while let Some(op) = self.operator(&[("+", Op::Add), ("-", Op::Sub)]) {
            sum = Term::binary(op, sum, self.product()?);
        }
        Ok(sum)
    }

    fn product(&mut self) -> Result<Term, Fault> {
        let mut product = self.power()?;
        while let Some(op) = self
            .operator(&[("*", Op::Mul), ("/", Op::Div), ("%", Op::Rem)])
            .or_else(|| self.is_juxtaposed().then_some(Op::Mul))
        {
            product = Term::binary(op, product, self.power()?);
        }
        Ok(product)
    }

    /// Whether a factor follows with no space, as in `2n` and `n(n-1)`.
    fn is_juxtaposed(&self) -> bool {
        let last = &self.tokens[self.next - 1];
        self.peek(0).is_some_and(|next| {
            next.start == last.start + last.text.len()
                && (next.is("(") || matches!(next.kind, Kind::Name(_)))
        })
    }

    fn power(&mut self) -> Result<Term, Fault> {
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

    fn atom(&mut self) -> Result<Term, Fault> {
        let span = self.span();
        let kind = match self.advance().map(|token| token.kind) {
            Some(Kind::Number(number)) => TermKind::Number(number),
            Some(Kind::Quoted(word)) => TermKind::Quoted(word),
            Some(Kind::Name(name)) if name.len() > 2 && self.eat("(") => {
                TermKind::Call(name.to_lowercase(), self.arguments(")")?)
            }
            Some(Kind::Name(name)) => TermKind::Name(self.subscripted(name)?),
            Some(Kind::Symbol(open @ ("(" | "{"))) => {
                let inner = self.nested(Self::condition)?;
                self.expect(if open == "(" { ")" } else { "}" })?;
                return Ok(inner);
            }
            Some(Kind::Symbol("∑")) => {
                TermKind::Call("sum".into(), vec![self.nested(Self::product)?])
            }
            Some(Kind::Symbol("|")) => {
                let inner = self.nested(Self::sum)?;
                self.expect("|")?;
                TermKind::Bars(Box::new(inner))
            }
            _ => return Err(span.fault("expected a number or a name")),
        };
        Ok(Term { kind, span })
    }

    /// Reads `g[i][j]` as `g_i,j`, which is how `g_{i,j}` comes from the lexer.
    fn subscripted(&mut self, mut name: String) -> Result<String, Fault> {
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

    fn arguments(&mut self, close: &str) -> Result<Vec<Term>, Fault> {
        let mut arguments = vec![self.nested(Self::condition)?];
        while self.eat(",") {
            arguments.push(self.nested(Self::condition)?);
        }
        self.expect(close)?;
        Ok(arguments)
    }

    fn nested(&mut self, parse: fn(&mut Self) -> Result<Term, Fault>) -> Result<Term, Fault> {
        if self.nesting == MAX_NESTING {
            return Err(self.fault(format!("an expression may nest at most {MAX_NESTING} deep")));
        }
        self.nesting += 1;
        let term = parse(self);
        self.nesting -= 1;
        term
    }
}
