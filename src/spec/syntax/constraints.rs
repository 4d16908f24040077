//! Splits a line below `where` into its constraints: conditions, sets and character classes.

use super::lexer::{Token, TokenKind};
use super::line::Line;
use super::tree::{Constraint, ConstraintKind, Term};
use super::{alphabets, conditions, dotted_lists, phrases, terms};
use crate::spec::error::{Diagnostic, Origin};

const PROSE: &str =
    "a constraint is a formula, such as `n % 2 == 0` or `distinct(a)`; start a comment with `#`";

/// The constraints of a line. Statements put several on one, with commas between.
pub fn parse(line: &mut Line) -> Result<Vec<Constraint>, Diagnostic> {
    drop_outer_brackets(line);
    phrases::replace_wordings(&mut line.tokens);
    alphabets::replace(line.text, &mut line.tokens);
    let dots = dotted_lists::replace(line.text, &mut line.tokens)?;
    let mut constraints = dots.orders;
    let mut may_share_when = false;
    while !line.is_done() {
        let (start, span) = (line.tokens[line.next].start, line.span());
        let (kind, mut when) = conditional(line)?;
        let end = |line: &Line| {
            let last = &line.tokens[line.next - 1];
            last.start + last.text.len()
        };
        let stated = start..end(line);
        when.extend(phrases::conditions(line, false)?);
        let lists = dots.lists.iter().filter(|(start, _)| stated.contains(start));
        let dotted_lists: Vec<_> = lists.map(|(_, list)| list.clone()).collect();
        // A lone `a_1 < ... < a_n` has been read already, as an order.
        let is_order = constraints.iter().any(|order| {
            order.origin.span == span && order.origin.text == line.text[stated.clone()]
        });
        let text = line.text[start..end(line)].trim_end().to_owned();
        let constraint =
            Constraint { kind, origin: Origin { span, text }, when, may_share_when, dotted_lists };
        let has_elements = constraint.names().iter().any(|name| name.text.contains("_i"));
        may_share_when =
            line.at(",") && constraint.when.is_empty() && (may_share_when || has_elements);
        if !is_order {
            constraints.push(constraint);
        }
        let is_separated = line.eat(",") || line.eat(";") || line.eat_word(&["with"]);
        if !(line.eat("and") || is_separated) {
            line.finish(match line.peek(0) {
                Some(Token { kind: TokenKind::Name(_), .. }) => PROSE,
                _ => "expected an operator or the end of the line; start a comment with `#`",
            })?;
        }
    }
    Ok(constraints)
}

/// A constraint with the conditions before it: `if B then A`, `for all B: A` or `B => A`.
fn conditional(line: &mut Line) -> Result<(ConstraintKind, Vec<Term>), Diagnostic> {
    let mut when = Vec::new();
    if line.at_condition(0) {
        when = phrases::conditions(line, true)?;
        if !(line.eat(":") || line.eat_word(&["then"]) || line.eat(",")) {
            return Err(line.error("expected `:` or `then` between a condition and its constraint"));
        }
    }
    loop {
        phrases::skip_article(line);
        if let Some(kind) = membership(line)? {
            return Ok((kind, when));
        }
        let term = conditions::condition(line)?;
        if !line.eat("=>") {
            return Ok((ConstraintKind::Holds(term), when));
        }
        when.push(term);
    }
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

fn membership(line: &mut Line) -> Result<Option<ConstraintKind>, Diagnostic> {
    let start = line.next;
    let mut names: Vec<_> = std::iter::from_fn(|| line.name_before(",")).collect();
    let Some(last) = line.name_before("in") else {
        line.next = start;
        return Ok(None);
    };
    names.push(last);
    match line.advance().map(|token| token.kind) {
        Some(TokenKind::Class(letters)) => Ok(Some(ConstraintKind::Letters(names, letters))),
        Some(TokenKind::Symbol("{")) => {
            if line.tokens[line.next..].iter().take_while(|it| !it.is("}")).any(|it| it.is("..=")) {
                line.next = start;
                return Ok(None);
            }
            let members = terms::arguments(line, "}")?;
            // Here the set is only a part of a condition.
            if line.at("or") || line.at("|") || line.at("=>") {
                line.next = start;
                return Ok(None);
            }
            Ok(Some(ConstraintKind::OneOf(names, members)))
        }
        _ => {
            line.next = start;
            Ok(None)
        }
    }
}
