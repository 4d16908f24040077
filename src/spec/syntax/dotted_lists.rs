//! Reads the dots in a constraint: `a_1, ..., a_n`, `a_1 < ... < a_n`, `a_1 + ... + a_n` and
//! `1, 2, ..., n`. Each is replaced by tokens that say the same without dots.

use std::ops::RangeInclusive;

use super::ellipsis::{extent, follows, restore_subscripts};
use super::formulas::ordered;
use super::lexer::{Token, TokenKind};
use super::tree::{Constraint, ConstraintKind, DottedList, Extent, Name, Term};
use crate::spec::error::{Diagnostic, Origin, Span};
use crate::spec::expr::Op;

const ALONG: &str = "dots must cover a whole list, with the same sign on both sides, as in \
    `a_1 < ... < a_n`; for a part, write as in `a_i < a_{i+1} (1 <= i < k)`";

#[derive(Default)]
pub struct Dots {
    /// What the signs between the elements state.
    pub orders: Vec<Constraint>,
    /// With the byte offset of each in the line.
    pub lists: Vec<(usize, DottedList)>,
}

pub fn replace<'a>(line: &'a str, tokens: &mut Vec<Token<'a>>) -> Result<Dots, Diagnostic> {
    let mut found = Dots::default();
    restore_subscripts(tokens);
    while let Some(dots) = tokens.iter().position(|token| token.is("...")) {
        if replace_counting(tokens, dots).is_some() {
            continue;
        }
        let (list, joint, run) =
            run_around(tokens, dots).ok_or_else(|| tokens[dots].span.error(ALONG))?;
        let (Token { span, start, .. }, last) = (tokens[*run.start()].clone(), &tokens[*run.end()]);
        let text = &line[start..last.start + last.text.len()];
        let subscript = |at: usize| element(&tokens[at]).map_or("", |(_, subscript)| subscript);
        let (Extent::Count(length) | Extent::FromZero(length)) =
            extent(subscript(*run.start()), subscript(*run.end()), span)?
        else {
            return Err(span.error(ALONG));
        };
        let dotted = DottedList { list: Name { text: list.clone(), span }, length };
        if let Some(order) = order(&list, joint, span) {
            found.orders.push(Constraint {
                kind: ConstraintKind::Holds(order),
                origin: Origin { span, text: text.into() },
                when: Vec::new(),
                may_share_when: false,
                dotted_lists: vec![dotted.clone()],
            });
        }
        found.lists.push((start, dotted));
        let mut kinds = vec![TokenKind::Name(list)];
        if joint == "+" {
            kinds.splice(..0, [TokenKind::Name("sum".into()), TokenKind::Symbol("(")]);
            kinds.push(TokenKind::Symbol(")"));
        } else if joint != "," {
            // In `0 = a_1 < ... < a_n = 9`, each equation is about one element.
            let sign = TokenKind::Symbol(if joint.starts_with('<') { "<=" } else { ">=" });
            if tokens[..*run.start()].last().is_some_and(|before| before.is("==")) {
                kinds.splice(..0, [tokens[*run.start()].kind.clone(), sign.clone()]);
            }
            if tokens.get(run.end() + 1).is_some_and(|after| after.is("==")) {
                kinds.extend([sign, last.kind.clone()]);
            }
        }
        tokens.splice(run, kinds.into_iter().map(|kind| Token { kind, span, text, start }));
    }
    Ok(found)
}

fn order(list: &str, joint: &str, span: Span) -> Option<Term> {
    let op = match joint {
        "<" | ">" => Op::Less,
        "<=" | ">=" => Op::AtMost,
        _ => return None,
    };
    ordered(&Term::name(list, span), op, joint.starts_with('>')).ok()
}

/// Turns the `1, 2, ...,` of `1, 2, ..., n` into `1 ..=`, or into `1 <= i <=` after an `i =`.
fn replace_counting(tokens: &mut Vec<Token>, dots: usize) -> Option<()> {
    let is_listed = |token: &Token| token.is(",") || matches!(token.kind, TokenKind::Number(_));
    let sign = tokens[..dots].iter().rposition(|token| !is_listed(token))?;
    let numbers: Vec<_> = tokens[sign + 1..dots].iter().filter(|token| !token.is(",")).collect();
    let first = (*numbers.first()?).clone();
    if !numbers.is_sorted_by(|a, b| follows(a.text, b.text)) {
        return None;
    }
    let end = dots + usize::from(tokens.get(dots + 1)?.is(","));
    let symbol = |symbol| Token { kind: TokenKind::Symbol(symbol), ..tokens[dots].clone() };
    if tokens[sign].is("==") {
        let index = tokens[..sign].last().filter(|index| index.name().is_some())?.clone();
        let range = [first, symbol("<="), index, symbol("<=")];
        tokens.splice(sign - 1..=end, range);
    } else {
        let range = [first, symbol("..=")];
        tokens.splice(sign + 1..=end, range);
    }
    Some(())
}

/// Its list and its last subscript. The list of `a_{i,1}` is `a`.
fn element<'t>(token: &'t Token) -> Option<(&'t str, &'t str)> {
    let name = token.name()?;
    match name.rsplit_once(',') {
        Some((row, subscript)) => Some((row.strip_suffix("_i")?, subscript)),
        None => name.rsplit_once('_'),
    }
}

/// The list whose elements stand on both sides of the dots, from its first on, the sign between
/// them, and their tokens.
fn run_around(
    tokens: &[Token],
    dots: usize,
) -> Option<(String, &'static str, RangeInclusive<usize>)> {
    let element = |at: usize| element(tokens.get(at)?);
    let (list, _) = element(dots.checked_sub(2)?)?;
    let joints = ["<", "<=", ">", ">=", ",", "+"];
    let joint = joints.into_iter().find(|joint| tokens[dots - 1].is(joint))?;
    let continues = |between: usize, at| {
        element(at).is_some_and(|(name, _)| name == list) && tokens[between].is(joint)
    };
    let (mut first, mut last) = (dots, dots);
    while first >= 2 && continues(first - 1, first - 2) {
        first -= 2;
    }
    while continues(last + 1, last + 2) {
        last += 2;
    }
    let subscripts: Vec<_> = (first..dots).step_by(2).filter_map(element).collect();
    // In `2 * a_1 + ... + a_n`, the factor belongs to one element.
    let binds_tighter = |at: Option<usize>| {
        let token = at.and_then(|at| tokens.get(at));
        token.is_some_and(|token| ["*", "/", "%", "^"].iter().any(|sign| token.is(sign)))
    };
    let is_whole = last > dots
        && matches!(element(first)?, (_, "0" | "1"))
        && (joint != "+"
            || subscripts.is_sorted_by(|a, b| follows(a.1, b.1))
                && !binds_tighter(first.checked_sub(1))
                && !binds_tighter(Some(last + 1))
                && !tokens[..first].last().is_some_and(|sign| sign.is("-")));
    is_whole.then(|| (list.to_owned(), joint, first..=last))
}
