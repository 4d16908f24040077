//! Splits a line below `where` into its constraints: conditions, sets and character classes.

use super::lexer::{Token, TokenKind};
use super::line::Line;
use super::tree::{Constraint, ConstraintKind, Term};
use super::{ellipsis, terms};
use crate::spec::error::{Diagnostic, Origin};
use crate::spec::expr::Op;

const PROSE: &str =
    "a constraint is a formula, such as `n % 2 == 0` or `distinct(a)`; start a comment with `#`";

/// The constraints of a line. Statements put several on one, with commas between.
pub fn parse(line: &mut Line) -> Result<Vec<Constraint>, Diagnostic> {
    drop_outer_brackets(line);
    let (mut constraints, runs) = ellipsis::along(line.text, &mut line.tokens)?;
    while !line.is_done() {
        let (start, span) = (line.tokens[line.next].start, line.span());
        let kind = match membership(line)? {
            Some(kind) => kind,
            None => ConstraintKind::Holds(terms::condition(line)?),
        };
        let last = &line.tokens[line.next - 1];
        let written = start..last.start + last.text.len();
        let run = runs.iter().find(|run| written.contains(&run.start));
        let positions = position_count(line)?.or(run.map(|run| run.length.clone()));
        let origin = Origin { span, text: line.text[written].to_owned() };
        // A lone `a_1 < ... < a_n` has been read already, as an order.
        if constraints
            .iter()
            .all(|order| order.origin.span != span || order.origin.text != origin.text)
        {
            constraints.push(Constraint { kind, origin, positions });
        }
        if !(line.eat(",") || line.eat(";") || line.eat("and")) {
            line.finish(match line.peek(0) {
                Some(Token { kind: TokenKind::Name(_), .. }) => PROSE,
                _ => "expected an operator or the end of the line; start a comment with `#`",
            })?;
        }
    }
    Ok(constraints)
}

/// Statements put a whole line in brackets, as in `(1 <= n, m <= 100; 0 <= k <= n)`.
fn drop_outer_brackets(line: &mut Line) {
    let mut depth = 0;
    let close = line.tokens.iter().position(|token| {
        depth += i32::from(token.is("(")) - i32::from(token.is(")"));
        depth == 0
    });
    if line.at("(") && close == Some(line.tokens.len() - 1) {
        line.end = line.tokens.pop().map_or(line.end, |close| close.span);
        line.tokens.remove(0);
    }
}

/// Reads a `(1 <= i <= n)` after a constraint, as the number of positions that it names.
fn position_count(line: &mut Line) -> Result<Option<Term>, Diagnostic> {
    let text = |ahead| line.peek(ahead).map_or("", |token| token.text);
    let gap = |ahead| {
        ["<=", "<"].iter().position(|order| line.peek(ahead).is_some_and(|token| token.is(order)))
    };
    let is_range = (text(0), text(1)) == ("(", "1") && matches!(text(3), "i" | "j");
    let Some((below, above)) = gap(2).zip(gap(4)).filter(|_| is_range) else { return Ok(None) };
    line.next += 5;
    let last = terms::nested(line, terms::sum)?;
    line.expect(")")?;
    let left_out = Term::integer((below + above) as i128, last.span);
    Ok(Some(Term::binary(Op::Sub, last, left_out)))
}

fn membership(line: &mut Line) -> Result<Option<ConstraintKind>, Diagnostic> {
    let start = line.next;
    let mut names: Vec<_> = std::iter::from_fn(|| line.name_before(",")).collect();
    let Some(last) = line.name_before("in") else {
        line.next = start;
        return Ok(None);
    };
    names.push(last);
    let span = line.span();
    match line.advance().map(|token| token.kind) {
        Some(TokenKind::Class(letters)) => Ok(Some(ConstraintKind::Letters(names, letters))),
        Some(TokenKind::Symbol("{")) => {
            Ok(Some(ConstraintKind::OneOf(names, terms::arguments(line, "}")?)))
        }
        _ => Err(span.error("expected characters, as in `[a-z]`, or numbers, as in `{-1, 1}`")),
    }
}
