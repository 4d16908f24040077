//! Parses conditions: `or`, `and`, and chains of comparisons.

use super::formulas::{compared, negated};
use super::lexer::{Section, Token, TokenKind};
use super::line::Line;
use super::terms::{nested, power, sum};
use super::tree::{NOT, Term, TermKind};
use super::{properties, sets};
use crate::spec::error::Diagnostic;
use crate::spec::expr::Op;

/// Chains and lists copy their terms, so a short line can stand for a huge condition.
const MAX_TERMS: usize = 2000;

/// Parses a lone expression, such as the value of a `--set`.
pub fn parse_term(text: &str) -> Result<Term, Diagnostic> {
    let mut line = Line::new(text, 1, Section::Constraints, condition)?;
    let term = sum(&mut line)?;
    line.finish("expected one value")?;
    Ok(term)
}

pub fn condition(line: &mut Line) -> Result<Term, Diagnostic> {
    let mut either = conjunction(line)?;
    while line.eat("or") || eat_double_bar(line) {
        either = Term::binary(Op::Or, either, conjunction(line)?);
    }
    Ok(either)
}

/// `||` is not a token, because `||a| - |b||` has it too.
fn eat_double_bar(line: &mut Line) -> bool {
    let is_next = line.at("|") && line.peek(1).is_some_and(|next| next.is("|"));
    line.next += 2 * usize::from(is_next);
    is_next
}

fn conjunction(line: &mut Line) -> Result<Term, Diagnostic> {
    let mut both = negation(line)?;
    while line.eat("and") {
        both = Term::binary(Op::And, both, negation(line)?);
    }
    Ok(both)
}

fn negation(line: &mut Line) -> Result<Term, Diagnostic> {
    if line.at("!") || line.at_word(&["not"]) && line.starts_term(1) {
        line.next += 1;
        return nested(line, negation).map(negated);
    }
    chain(line)
}

/// `1 <= l, r <= n`: each of a list is compared with each of the next.
fn chain(line: &mut Line) -> Result<Term, Diagnostic> {
    let (start, span) = (line.next, line.span());
    let mut left = vec![sum(line)?];
    while line.nesting == 0 && !is_condition(&left[0]) && line.eat(",") {
        line.eat("and");
        left.push(sum(line)?);
    }
    // In `a and b are coprime`, the `and` joins two subjects.
    if !is_condition(&left[0]) && line.eat("and") {
        left.push(sum(line)?);
    }
    if let Some(stated) = properties::read(line, &left)? {
        return Ok(stated);
    }
    if let Some(conditions) = sets::read(line, &left)? {
        return Ok(Term { kind: TermKind::All(conditions), span });
    }
    if let [divisor] = &left[..]
        && !is_condition(divisor)
        && (line.eat("|") || line.eat_word(&["divides"]))
    {
        let rest = Term::binary(Op::Rem, sum(line)?, divisor.clone());
        return Ok(Term::binary(Op::Equal, rest, Term::integer(0, span)));
    }
    if let [value] = &left[..]
        && line.eat("≡")
    {
        return congruence(line, value.clone());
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
    if let [constant] = &left[..] {
        equate_cells(&mut comparisons, constant);
    }
    match comparisons.len() {
        0 if left.len() > 1 => Err(line.error("expected a comparison, such as `<=`")),
        0 => Ok(left.remove(0)),
        _ => Ok(Term { kind: TermKind::All(comparisons), span }),
    }
}

/// In `g_{1,j} = g_{i,1} = "#"`, each cell equals the constant, and the cells are not related.
fn equate_cells(comparisons: &mut [Term], constant: &Term) {
    let is_about_cell = |comparison: &Term| {
        matches!(&comparison.kind, TermKind::Binary(Op::Equal, sides)
            if sides.0.as_name().is_some_and(|name| name.contains(',')))
    };
    if constant.is_constant() && comparisons.iter().all(is_about_cell) {
        for comparison in comparisons {
            if let TermKind::Binary(_, sides) = &mut comparison.kind {
                sides.1 = constant.clone();
            }
        }
    }
}

/// Whether a comma after it starts another constraint, and not another value to compare.
fn is_condition(term: &Term) -> bool {
    term.is_structure()
        || term.is_format()
        || ["prime", "balanced", NOT].iter().any(|function| term.arguments_of(function).is_some())
        || matches!(term.kind, TermKind::All(_) | TermKind::Binary(Op::And | Op::Or, _))
        || matches!(term.kind, TermKind::Binary(op, _) if op.is_comparison())
}

/// The `1 (mod 4)` or `1 \pmod{4}` after an `≡`.
fn congruence(line: &mut Line, value: Term) -> Result<Term, Diagnostic> {
    let other = nested(line, power)?;
    let is_bracketed = line.eat("(");
    if !(line.eat_word(&["mod", "pmod"]) || line.eat("%")) {
        return Err(line.error("expected a modulus, as in `n ≡ 1 (mod 4)`"));
    }
    let modulus = nested(line, sum)?;
    if is_bracketed {
        line.expect(")")?;
    }
    let [value, other] = [value, other].map(|side| Term::binary(Op::Rem, side, modulus.clone()));
    Ok(Term::binary(Op::Equal, value, other))
}

/// The list after a comparison. It ends at a comma that starts another constraint: in
/// `1 <= k <= n, 1 <= m` the constant shows that, and in `l <= n, l <= r` a name seen before.
fn operands(line: &mut Line, chain_start: usize) -> Result<Vec<Term>, Diagnostic> {
    let mut list = vec![sum(line)?];
    let is_prose = |token: &Token| {
        token.is("and") || token.is("!") || token.is_word(&["then", "with", "all", "not"])
    };
    // In `1 <= a, b, and c <= 9`, the `and` comes before the last of a list.
    let ends_list = |line: &Line, list: &[Term]| {
        list.len() > 1 && line.peek(1).is_some_and(|next| next.is("and"))
    };
    while line.at(",")
        && (ends_list(line, &list) || line.peek(1).is_some_and(|next| !is_prose(next)))
        && !line.at_condition(1)
        && !list[0].is_constant()
    {
        let comma = line.next;
        line.next += 1;
        line.eat("and");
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
            || line.at("∉")
            || line.at("!=")
            || line.at_word(&["is", "are", "not", "divides"])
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
