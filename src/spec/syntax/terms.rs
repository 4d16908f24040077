//! Parses arithmetic, from the loosest operator to the tightest.

use super::formulas;
use super::lexer::{Token, TokenKind};
use super::line::{Line, Parser, WORDS};
use super::numbers::Decimal;
use super::tree::{FRACTION, FUNCTIONS, LIMITED_SUM, STRUCTURES, TUPLE, Term, TermKind};
use crate::spec::error::{Diagnostic, Span};
use crate::spec::expr::Op;

const MAX_NESTING: usize = 32;

fn operator(line: &mut Line, choices: &[(&str, Op)]) -> Option<Op> {
    choices.iter().find(|(symbol, _)| line.eat(symbol)).map(|&(_, op)| op)
}

pub fn sum(line: &mut Line) -> Result<Term, Diagnostic> {
    let mut left = product(line)?;
    while let Some(op) = operator(line, &[("+", Op::Add), ("-", Op::Sub)]) {
        left = Term::binary(op, left, product(line)?);
    }
    Ok(left)
}

fn product(line: &mut Line) -> Result<Term, Diagnostic> {
    let mut left = power(line)?;
    let mut has_divided = false;
    loop {
        let op = match operator(line, &[("*", Op::Mul), ("/", Op::Div), ("%", Op::Rem)]) {
            Some(op) => op,
            None if line.touching().is_none() && line.eat_word(&["mod"]) => Op::Rem,
            None if !has_implicit_factor(line) => return Ok(left),
            None if has_divided => {
                return Err(line.error("add brackets, as in `n / (2k)` or `(n / 2) * k`"));
            }
            None if is_like_element(line) => {
                return Err(line.error("write an element as `a_i`, and a product as `a * i`"));
            }
            None => Op::Mul,
        };
        has_divided = op != Op::Mul;
        left = Term::binary(op, left, power(line)?);
    }
}

/// Whether a factor follows with no sign, as in `2n`, `n(n-1)` and `2 b_i`.
fn has_implicit_factor(line: &Line) -> bool {
    let Some(next) = line.peek(0) else { return false };
    if line.touching().is_some() {
        return next.name().is_some() || next.is("(") && !line.at_range();
    }
    let is_name = next.name().is_some() && !next.is_word(&WORDS);
    // In `n <= 100 m <= 5`, a separator is missing.
    let (number, before) = (&line.tokens[line.next - 1], line.tokens[..line.next - 1].last());
    let could_end_constraint =
        before.is_some_and(|sign| !["(", "+", "and", "or", ";"].iter().any(|start| sign.is(start)));
    let is_last =
        line.peek(1).is_none_or(|next| ["or", "and", ";", ")"].iter().any(|it| next.is(it)))
            && before.is_some_and(Token::is_comparison);
    is_name && matches!(number.kind, TokenKind::Number(_)) && (!could_end_constraint || is_last)
}

/// Whether this is the bracket of an `a(i)`.
fn is_like_element(line: &Line) -> bool {
    let is_name = |token: &Token| matches!(token.kind, TokenKind::Name(_));
    line.touching().is_some_and(is_name)
        && line.peek(1).is_some_and(is_name)
        && line.peek(2).is_some_and(|token| token.is(")"))
}

pub fn power(line: &mut Line) -> Result<Term, Diagnostic> {
    let span = line.span();
    if line.eat("-") {
        return Ok(Term::binary(Op::Sub, Term::integer(0, span), nested(line, power)?));
    }
    let base = atom(line)?;
    if line.eat("^") {
        return Ok(Term::binary(Op::Pow, base, nested(line, power)?));
    }
    Ok(base)
}

fn atom(line: &mut Line) -> Result<Term, Diagnostic> {
    let span = line.span();
    let kind = match line.advance().map(|token| token.kind) {
        Some(TokenKind::Number(number)) => TermKind::Number(number),
        Some(TokenKind::Quoted(word)) => TermKind::Quoted(word),
        Some(TokenKind::Name(name))
            if matches!(&*name, "frac" | "dfrac" | "tfrac") && line.at("{") =>
        {
            TermKind::Call(FRACTION.into(), vec![nested(line, atom)?, nested(line, atom)?])
        }
        Some(TokenKind::Name(name)) if name == "binom" && line.at("{") => {
            let (count, chosen) = (nested(line, atom)?, nested(line, atom)?);
            if !matches!(chosen.kind, TermKind::Number(Decimal { digits: 2, places: 0 })) {
                return Err(chosen
                    .span
                    .error("only the number of pairs works here; write the product out"));
            }
            let others = Term::binary(Op::Sub, count.clone(), Term::integer(1, span));
            return Ok(Term::binary(Op::Div, Term::binary(Op::Mul, count, others), chosen));
        }
        Some(TokenKind::Name(name)) if matches!(&*name, "min" | "max") && line.eat("{") => {
            TermKind::Call(name, arguments(line, "}")?)
        }
        Some(TokenKind::Name(name)) if is_call(line, &name) => {
            line.next += 1;
            match (name.to_lowercase(), arguments(line, ")")?) {
                (name, lists) if name == "decreasing" && lists.len() == 1 => {
                    return formulas::ordered(&lists[0], Op::Less, true);
                }
                (name, arguments) => TermKind::Call(name, arguments),
            }
        }
        Some(TokenKind::Name(name)) => TermKind::Name(subscripted(line, name)?),
        Some(TokenKind::Symbol("(")) => match arguments(line, ")")? {
            mut inner if inner.len() == 1 => return Ok(inner.remove(0)),
            parts => TermKind::Call(TUPLE.into(), parts),
        },
        Some(TokenKind::Symbol("{")) => {
            let inner = nested(line, line.bracketed)?;
            line.expect("}")?;
            return Ok(inner);
        }
        Some(TokenKind::Symbol(open @ ("⌊" | "⌈"))) => return rounded(line, open == "⌈"),
        Some(TokenKind::Symbol("∑")) => return summation(line, span),
        Some(TokenKind::Symbol("|")) => {
            let inner = nested(line, sum)?;
            line.expect("|")?;
            TermKind::Bars(Box::new(inner))
        }
        _ => return Err(span.error("expected a number or a name")),
    };
    Ok(Term { kind, span })
}

/// What follows a `⌊` or a `⌈`.
fn rounded(line: &mut Line, is_upward: bool) -> Result<Term, Diagnostic> {
    let inner = nested(line, sum)?;
    line.expect(if is_upward { "⌉" } else { "⌋" })?;
    let (above, below) = match (&inner.kind, inner.arguments_of(FRACTION)) {
        (_, Some([above, below])) => (above.clone(), below.clone()),
        (TermKind::Binary(Op::Div, sides), _) => (**sides).clone(),
        _ => return Err(inner.span.error("only a fraction can be rounded, as in `⌊n / 2⌋`")),
    };
    let negated = |term: Term| match is_upward {
        true => Term::binary(Op::Sub, Term::integer(0, inner.span), term),
        false => term,
    };
    Ok(negated(Term::binary(Op::Div, negated(above), below)))
}

/// The bracket in `x_j (i < j)` is not a call.
fn is_call(line: &Line, name: &str) -> bool {
    let name = &*name.to_lowercase();
    let is_function = FUNCTIONS.contains(&name) || STRUCTURES.contains(&name);
    line.at("(") && (is_function || name.len() > 2 && !name.contains('_') && !line.at_range())
}

/// What follows a `∑`. With limits, the call has the number of its terms as a second argument.
fn summation(line: &mut Line, span: Span) -> Result<Term, Diagnostic> {
    let limit = line.peek(0).and_then(Token::name).and_then(|name| name.strip_prefix('_'));
    let first = limit.map(|limit| match limit.split_once('=') {
        Some((_, first)) => Some(first.parse::<i128>()),
        None => (limit.len() > 1).then(|| limit.parse()),
    });
    line.next += usize::from(first.is_some());
    let count = match first.flatten() {
        Some(Ok(first)) if line.eat("^") => {
            let last = nested(line, atom)?;
            Some(Term::binary(Op::Sub, last, Term::integer(first.saturating_sub(1), span)))
        }
        Some(_) => return Err(span.error("write the limits of a sum as in `\\sum_{i=1}^{n} a_i`")),
        None => None,
    };
    let term = Term::call("sum", vec![nested(line, product)?], span);
    Ok(match count {
        Some(count) => Term::call(LIMITED_SUM, vec![term, count], span),
        None => term,
    })
}

/// Reads `g[i][j]` as `g_i,j`, which is how `g_{i,j}` comes from the lexer.
fn subscripted(line: &mut Line, mut name: String) -> Result<String, Diagnostic> {
    let mut joint = '_';
    while line.eat("[") {
        name.push(std::mem::replace(&mut joint, ','));
        let mut depth = 0;
        while (depth > 0 || !line.at("]"))
            && let Some(token) = line.advance()
        {
            depth += i32::from(token.is("[")) - i32::from(token.is("]"));
            name.push_str(token.text);
        }
        line.expect("]")?;
    }
    Ok(name)
}

pub fn arguments(line: &mut Line, close: &str) -> Result<Vec<Term>, Diagnostic> {
    let mut terms = vec![nested(line, line.bracketed)?];
    while line.eat(",") {
        terms.push(nested(line, line.bracketed)?);
    }
    line.expect(close)?;
    Ok(terms)
}

pub fn nested(line: &mut Line, parse: Parser) -> Result<Term, Diagnostic> {
    if line.nesting == MAX_NESTING {
        return Err(line.error(format!("an expression may nest at most {MAX_NESTING} deep")));
    }
    line.nesting += 1;
    let term = parse(line);
    line.nesting -= 1;
    term
}
