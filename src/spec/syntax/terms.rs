//! Parses conditions and arithmetic, from the loosest operator to the tightest.

use super::lexer::{Section, Token, TokenKind};
use super::line::Line;
use super::phrases;
use super::tree::{FRACTION, FUNCTIONS, LIMITED_SUM, STRUCTURES, TUPLE, Term, TermKind};
use crate::spec::error::{Diagnostic, Span};
use crate::spec::expr::Op;

const MAX_NESTING: usize = 32;
/// Chains and lists copy their terms, so a short line can stand for a huge condition.
const MAX_TERMS: usize = 2000;

/// Parses a lone expression, such as the value of a `--set`.
pub fn parse_term(text: &str) -> Result<Term, Diagnostic> {
    let mut line = Line::new(text, 1, Section::Constraints)?;
    let term = sum(&mut line)?;
    line.finish("expected one value")?;
    Ok(term)
}

pub fn condition(line: &mut Line) -> Result<Term, Diagnostic> {
    let mut either = conjunction(line)?;
    while line.eat("or") {
        either = Term::binary(Op::Or, either, conjunction(line)?);
    }
    Ok(either)
}

fn conjunction(line: &mut Line) -> Result<Term, Diagnostic> {
    let mut both = chain(line)?;
    while line.eat("and") {
        both = Term::binary(Op::And, both, chain(line)?);
    }
    Ok(both)
}

/// `1 <= l, r <= n`: each of a list is compared with each of the next.
fn chain(line: &mut Line) -> Result<Term, Diagnostic> {
    let (start, span) = (line.next, line.span());
    let mut left = vec![sum(line)?];
    while line.nesting == 0 && !is_condition(&left[0]) && line.eat(",") {
        line.eat("and");
        left.push(sum(line)?);
    }
    if let Some(stated) = phrases::property(line, &left)? {
        return Ok(stated);
    }
    if let [member] = &left[..]
        && line.eat("in")
    {
        line.expect("{")?;
        let equals = |value| Term::binary(Op::Equal, member.clone(), value);
        return Ok(joined(Op::Or, arguments(line, "}")?.into_iter().map(equals), span));
    }
    let mut comparisons = Vec::new();
    let mut size = 0;
    while let Some((op, reversed)) = comparison(line) {
        let right = operands(line, start)?;
        for (a, b) in left.iter().flat_map(|a| right.iter().map(move |b| (a, b))) {
            let (a, b) = if reversed { (b, a) } else { (a, b) };
            let compared = compared(op, a, b)?;
            compared.walk(&mut |_| size += 1);
            if size > MAX_TERMS {
                return Err(span.error("this constraint is too long; split it"));
            }
            comparisons.push(compared);
        }
        left = right;
    }
    match comparisons.len() {
        0 if left.len() > 1 => Err(line.error("expected a comparison, such as `<=`")),
        0 => Ok(left.remove(0)),
        _ => Ok(Term { kind: TermKind::All(comparisons), span }),
    }
}

/// Whether a comma after it starts another constraint, and not another value to compare.
fn is_condition(term: &Term) -> bool {
    term.is_structure()
        || term.arguments_of("prime").is_some()
        || matches!(term.kind, TermKind::All(_) | TermKind::Binary(Op::And | Op::Or, _))
}

fn joined(op: Op, terms: impl Iterator<Item = Term>, span: Span) -> Term {
    terms.reduce(|all, next| Term::binary(op, all, next)).unwrap_or(Term::integer(0, span))
}

/// Tuples are compared part by part, and a fraction is compared without rounding.
fn compared(op: Op, left: &Term, right: &Term) -> Result<Term, Diagnostic> {
    if let (Some(lefts), Some(rights)) = (left.arguments_of(TUPLE), right.arguments_of(TUPLE)) {
        if lefts.len() != rights.len() || !matches!(op, Op::Equal | Op::Unequal) {
            return Err(left.span.error("tuples of the same length are compared with `=` or `!=`"));
        }
        let parts = lefts.iter().zip(rights).map(|(a, b)| Term::binary(op, a.clone(), b.clone()));
        return Ok(joined(if op == Op::Equal { Op::And } else { Op::Or }, parts, left.span));
    }
    let times = |term: &Term, factor: &Term| Term::binary(Op::Mul, term.clone(), factor.clone());
    let is_number = |term: &Term| matches!(term.kind, TermKind::Number(_));
    Ok(match (left.arguments_of(FRACTION), right.arguments_of(FRACTION)) {
        (Some([a, b]), Some([c, d])) if is_number(b) && is_number(d) => {
            Term::binary(op, times(a, d), times(c, b))
        }
        (Some([a, b]), _) if is_number(b) => Term::binary(op, a.clone(), times(right, b)),
        (_, Some([c, d])) if is_number(d) => Term::binary(op, times(left, d), c.clone()),
        _ => Term::binary(op, left.clone(), right.clone()),
    })
}

/// The list after a comparison. It ends at a comma that starts another constraint: in
/// `1 <= k <= n, 1 <= m` the constant shows that, and in `l <= n, l <= r` a name seen before.
fn operands(line: &mut Line, chain_start: usize) -> Result<Vec<Term>, Diagnostic> {
    let mut list = vec![sum(line)?];
    let is_prose = |token: &Token| token.is("and") || token.is_word(&["then", "with", "all"]);
    while line.at(",")
        && line.peek(1).is_some_and(|next| !is_prose(next))
        && !phrases::at_condition(line, 1)
        && !list[0].is_constant()
    {
        let comma = line.next;
        line.next += 1;
        let next = sum(line)?;
        let is_new = match &next.kind {
            TermKind::Name(name) => {
                line.tokens[chain_start..comma].iter().any(|token| token.text == name)
            }
            _ => is_condition(&next),
        };
        if next.is_constant()
            || is_new
            || line.at("in")
            || line.at("!=")
            || line.at_word(&["is", "are"])
        {
            line.next = comma;
            break;
        }
        list.push(next);
    }
    Ok(list)
}

/// The operator, and whether its sides swap.
fn comparison(line: &mut Line) -> Option<(Op, bool)> {
    let found = match line.peek(0)?.kind {
        TokenKind::Symbol("<") => (Op::Less, false),
        TokenKind::Symbol("<=") => (Op::AtMost, false),
        TokenKind::Symbol(">") => (Op::Less, true),
        TokenKind::Symbol(">=") => (Op::AtMost, true),
        TokenKind::Symbol("==") => (Op::Equal, false),
        TokenKind::Symbol("!=") => (Op::Unequal, false),
        _ => return None,
    };
    line.next += 1;
    Some(found)
}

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
    let is_name = next.name().is_some() && !next.is_word(&phrases::WORDS);
    // In `n <= 100 m <= 5`, a separator is missing.
    let (number, before) = (&line.tokens[line.next - 1], line.tokens[..line.next - 1].last());
    let could_end_constraint =
        before.is_some_and(|sign| !["(", "+", "and", "or", ";"].iter().any(|start| sign.is(start)));
    let is_last = line.peek(1).is_none() && before.is_some_and(Token::is_comparison);
    is_name && matches!(number.kind, TokenKind::Number(_)) && (!could_end_constraint || is_last)
}

/// Whether this is the bracket of an `a(i)`.
fn is_like_element(line: &Line) -> bool {
    let is_name = |token: &Token| matches!(token.kind, TokenKind::Name(_));
    line.touching().is_some_and(is_name)
        && line.peek(1).is_some_and(is_name)
        && line.peek(2).is_some_and(|token| token.is(")"))
}

fn power(line: &mut Line) -> Result<Term, Diagnostic> {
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
        Some(TokenKind::Name(name)) if is_call(line, &name) => {
            line.next += 1;
            TermKind::Call(name.to_lowercase(), arguments(line, ")")?)
        }
        Some(TokenKind::Name(name)) => TermKind::Name(subscripted(line, name)?),
        Some(TokenKind::Symbol("(")) => match arguments(line, ")")? {
            mut inner if inner.len() == 1 => return Ok(inner.remove(0)),
            parts => TermKind::Call(TUPLE.into(), parts),
        },
        Some(TokenKind::Symbol("{")) => {
            let inner = nested(line, condition)?;
            line.expect("}")?;
            return Ok(inner);
        }
        Some(TokenKind::Symbol("⌊")) => {
            let inner = nested(line, sum)?;
            line.expect("⌋")?;
            return Ok(match inner.arguments_of(FRACTION) {
                Some([above, below]) => Term::binary(Op::Div, above.clone(), below.clone()),
                _ => inner,
            });
        }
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
    let mut terms = vec![nested(line, condition)?];
    while line.eat(",") {
        terms.push(nested(line, condition)?);
    }
    line.expect(close)?;
    Ok(terms)
}

pub fn nested(
    line: &mut Line,
    parse: fn(&mut Line) -> Result<Term, Diagnostic>,
) -> Result<Term, Diagnostic> {
    if line.nesting == MAX_NESTING {
        return Err(line.error(format!("an expression may nest at most {MAX_NESTING} deep")));
    }
    line.nesting += 1;
    let term = parse(line);
    line.nesting -= 1;
    term
}
