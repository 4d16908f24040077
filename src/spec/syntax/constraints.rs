//! Parses a line of constraints: chains of comparisons, sets and classes, and the commas between.

use super::lexer::{Token, TokenKind};
use super::terms::Parser;
use super::{Constraint, ConstraintKind, Term, TermKind, ellipsis};
use crate::spec::error::Diagnostic;
use crate::spec::expr::Op;
use crate::spec::model::Origin;

/// Chains and lists copy their terms, so a short line can stand for a huge condition.
const MAX_TERMS: usize = 2000;
const PROSE: &str =
    "a constraint is a formula, such as `n % 2 == 0` or `distinct(a)`; start a comment with `#`";

impl Parser<'_> {
    /// The constraints of a line. Statements put several on one, with commas between.
    pub fn constraints(mut self) -> Result<Vec<Constraint>, Diagnostic> {
        self.drop_outer_brackets();
        let (mut constraints, runs) = ellipsis::along(self.line, &mut self.tokens)?;
        while !self.is_done() {
            let (start, span) = (self.tokens[self.next].start, self.span());
            let kind = match self.membership()? {
                Some(kind) => kind,
                None => ConstraintKind::Holds(self.condition()?),
            };
            let last = &self.tokens[self.next - 1];
            let written = start..last.start + last.text.len();
            let run = runs.iter().find(|run| written.contains(&run.start));
            let positions = self.positions()?.or(run.map(|run| run.length.clone()));
            let origin = Origin { span, text: self.line[written].to_owned() };
            // A lone `a_1 < ... < a_n` has been read already, as an order.
            if constraints
                .iter()
                .all(|order| order.origin.span != span || order.origin.text != origin.text)
            {
                constraints.push(Constraint { kind, origin, positions });
            }
            if !(self.eat(",") || self.eat(";") || self.eat("and")) {
                self.finish(match self.peek(0) {
                    Some(Token { kind: TokenKind::Name(_), .. }) => PROSE,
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

    /// Reads a `(1 <= i <= n)` after a constraint, as the number of positions that it names.
    fn positions(&mut self) -> Result<Option<Term>, Diagnostic> {
        let text = |ahead| self.peek(ahead).map_or("", |token| token.text);
        let gap = |ahead| {
            ["<=", "<"]
                .iter()
                .position(|order| self.peek(ahead).is_some_and(|token| token.is(order)))
        };
        let is_range = (text(0), text(1)) == ("(", "1") && matches!(text(3), "i" | "j");
        let Some((below, above)) = gap(2).zip(gap(4)).filter(|_| is_range) else { return Ok(None) };
        self.next += 5;
        let last = self.nested(Self::sum)?;
        self.expect(")")?;
        let left_out = Term::integer((below + above) as i128, last.span);
        Ok(Some(Term::binary(Op::Sub, last, left_out)))
    }

    fn membership(&mut self) -> Result<Option<ConstraintKind>, Diagnostic> {
        let start = self.next;
        let mut names: Vec<_> = std::iter::from_fn(|| self.name_before(",")).collect();
        let Some(last) = self.name_before("in") else {
            self.next = start;
            return Ok(None);
        };
        names.push(last);
        let span = self.span();
        match self.advance().map(|token| token.kind) {
            Some(TokenKind::Class(letters)) => Ok(Some(ConstraintKind::Letters(names, letters))),
            Some(TokenKind::Symbol("{")) => {
                Ok(Some(ConstraintKind::OneOf(names, self.arguments("}")?)))
            }
            _ => Err(span.error("expected characters, as in `[a-z]`, or numbers, as in `{-1, 1}`")),
        }
    }

    pub fn condition(&mut self) -> Result<Term, Diagnostic> {
        let mut either = self.conjunction()?;
        while self.eat("or") {
            either = Term::binary(Op::Or, either, self.conjunction()?);
        }
        Ok(either)
    }

    fn conjunction(&mut self) -> Result<Term, Diagnostic> {
        let mut both = self.chain()?;
        while self.eat("and") {
            both = Term::binary(Op::And, both, self.chain()?);
        }
        Ok(both)
    }

    /// `1 <= l, r <= n`: each of a list is compared with each of the next.
    fn chain(&mut self) -> Result<Term, Diagnostic> {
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
                    return Err(span.error("this constraint is too long; split it"));
                }
                comparisons.push(comparison);
            }
            left = right;
        }
        match comparisons.len() {
            0 if left.len() > 1 => Err(self.error("expected a comparison, such as `<=`")),
            0 => Ok(left.remove(0)),
            _ => Ok(Term { kind: TermKind::All(comparisons), span }),
        }
    }

    /// The list after a comparison. It ends at a comma that starts another constraint: in
    /// `1 <= k <= n, 1 <= m` a constant gives that away, and in `l <= n, l <= r` a name seen before.
    fn operands(&mut self, chain_start: usize) -> Result<Vec<Term>, Diagnostic> {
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
            TokenKind::Symbol("<") => (Op::Less, false),
            TokenKind::Symbol("<=") => (Op::AtMost, false),
            TokenKind::Symbol(">") => (Op::Less, true),
            TokenKind::Symbol(">=") => (Op::AtMost, true),
            TokenKind::Symbol("==") => (Op::Equal, false),
            TokenKind::Symbol("!=") => (Op::Unequal, false),
            _ => return None,
        };
        self.next += 1;
        Some(found)
    }
}
