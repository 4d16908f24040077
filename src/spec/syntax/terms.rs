//! Parses conditions and arithmetic, from the loosest operator to the tightest.

use super::lexer::{Section, Token, TokenKind};
use super::line::Line;
use super::tree::{Term, TermKind};
use crate::spec::error::Diagnostic;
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
    while line.nesting == 0 && !left[0].is_structure() && line.eat(",") {
        left.push(sum(line)?);
    }
    let mut comparisons = Vec::new();
    let mut size = 0;
    while let Some((op, reversed)) = comparison(line) {
        let right = operands(line, start)?;
        for (a, b) in left.iter().flat_map(|a| right.iter().map(move |b| (a, b))) {
            let (a, b) = if reversed { (b, a) } else { (a, b) };
            let compared = Term::binary(op, a.clone(), b.clone());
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

/// The list after a comparison. It ends at a comma that starts another constraint: in
/// `1 <= k <= n, 1 <= m` the constant shows that, and in `l <= n, l <= r` a name seen before.
fn operands(line: &mut Line, chain_start: usize) -> Result<Vec<Term>, Diagnostic> {
    let mut list = vec![sum(line)?];
    while line.at(",") && line.peek(1).is_some() && !list[0].is_constant() {
        let comma = line.next;
        line.next += 1;
        let next = sum(line)?;
        let is_new = match &next.kind {
            TermKind::Name(name) => {
                line.tokens[chain_start..comma].iter().any(|token| token.text == name)
            }
            _ => next.is_structure(),
        };
        if next.is_constant() || is_new || line.at("in") || line.at("!=") {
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

/// Whether a factor follows with no space, as in `2n` and `n(n-1)`.
fn has_implicit_factor(line: &Line) -> bool {
    let is_factor = |next: &Token| next.is("(") || matches!(next.kind, TokenKind::Name(_));
    line.touching().is_some() && line.peek(0).is_some_and(is_factor)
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
        Some(TokenKind::Name(name)) if name.len() > 2 && line.eat("(") => {
            TermKind::Call(name.to_lowercase(), arguments(line, ")")?)
        }
        Some(TokenKind::Name(name)) => TermKind::Name(subscripted(line, name)?),
        Some(TokenKind::Symbol(open @ ("(" | "{"))) => {
            let inner = nested(line, condition)?;
            line.expect(if open == "(" { ")" } else { "}" })?;
            return Ok(inner);
        }
        Some(TokenKind::Symbol("∑")) => {
            TermKind::Call("sum".into(), vec![nested(line, product)?])
        }
        Some(TokenKind::Symbol("|")) => {
            let inner = nested(line, sum)?;
            line.expect("|")?;
            TermKind::Bars(Box::new(inner))
        }
        _ => return Err(span.error("expected a number or a name")),
    };
    Ok(Term { kind, span })
}

/// Reads `g[i][j]` as `g_i,j`, which is how `g_{i,j}` comes from the lexer.
fn subscripted(line: &mut Line, mut name: String) -> Result<String, Diagnostic> {
    let mut joint = '_';
    while line.eat("[") {
        name.push(std::mem::replace(&mut joint, ','));
        while !line.at("]")
            && let Some(token) = line.advance()
        {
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
