//! Reads the dots of a pasted input format: `A_1 A_2 ... A_N` across, and `u_1 v_1`, `...`, `u_M
//! v_M` down. In a constraint, they stand in `A_1 < A_2 < ... < A_N` and `A_1, ..., A_N`.

use std::ops::RangeInclusive;

use super::lexer::{Token, TokenKind};
use super::terms::parse_term;
use super::tree::{Constraint, ConstraintKind, Extent, Item, Name, Statement, Term, TermKind};
use crate::spec::error::{Diagnostic, Origin, Span};
use crate::spec::expr::Op;

const ACROSS: &str =
    "dots must be between a first and a last element, as in `a_1 ... a_n`; or write `a[n]`";
const DOWN: &str = "dots must be between a first and a last line, such as `u_1 v_1` and `u_m \
    v_m`; or write `repeat m: u v`";
const STEP: &str = "the subscripts before dots count up by one, as in `a_1 a_2 ... a_n`";
const ALONG: &str = "dots must cover a whole list, as in `a_1 < ... < a_n`, with `<`, `<=` or \
    commas; or write `increasing(a)` or `sorted(a)`";

/// Replaces the run of elements that ends `items`, and the `last` that follows the dots, by an
/// array.
pub fn across(items: &mut Vec<Item>, last: Option<Item>, dots: Span) -> Result<(), Diagnostic> {
    let Element { list: array, subscript: last } =
        last.as_ref().and_then(split).ok_or_else(|| dots.error(ACROSS))?;
    let mut first = None;
    while let Some(earlier) =
        items.last().and_then(split).filter(|earlier| earlier.list.text == array.text)
    {
        if first.is_some_and(|later: Element| !follows(&earlier.subscript, &later.subscript)) {
            return Err(dots.error(STEP));
        }
        first = Some(earlier);
        items.pop();
    }
    let Element { list: array, subscript: first } = first.ok_or_else(|| dots.error(ACROSS))?;
    // In `A_{2,K_2}` the row's number is not part of the size's name.
    let last = match last.split_once('_') {
        Some((size, rest)) => size.to_owned() + rest.trim_start_matches(char::is_alphanumeric),
        None => last,
    };
    items.push(Item::Value(array, vec![extent(&first, &last, dots)?]));
    Ok(())
}

/// The same for the lines that end `statements`, which become a `repeat` or a grid.
pub fn down(
    statements: &mut Vec<Statement>,
    last: Option<Statement>,
    dots: Span,
) -> Result<(), Diagnostic> {
    let names = |statement: &Statement| match statement {
        Statement::Line(forms, _) if forms.len() == 1 => {
            forms[0].iter().map(split).collect::<Option<Vec<_>>>()
        }
        _ => None,
    };
    let last = last.as_ref().and_then(names).ok_or_else(|| dots.error(DOWN))?;
    let is_alike = |line: &Vec<Element>| {
        line.iter().map(|own| &own.list.text).eq(last.iter().map(|own| &own.list.text))
    };
    let mut first = None;
    while let Some(line) = statements.last().and_then(names).filter(is_alike) {
        let skips = |(_, later): (Statement, Vec<Element>)| {
            !follows(&line[0].subscript, &later[0].subscript)
        };
        if first.is_some_and(skips) {
            return Err(dots.error(STEP));
        }
        first = statements.pop().zip(Some(line));
    }
    let Some((Statement::Line(mut forms, span), first)) = first else {
        return Err(dots.error(DOWN));
    };
    let rows = extent(&first[0].subscript, &last[0].subscript, dots)?;
    for (item, element) in forms[0].iter_mut().zip(first) {
        if let Item::Value(name, _) = item {
            *name = element.list;
        }
    }
    statements.push(match (&mut forms[0][..], rows) {
        ([Item::Value(_, extents)], rows @ Extent::Count(_))
            if matches!(extents[..], [Extent::Count(_)]) =>
        {
            extents.insert(0, rows);
            Statement::Line(forms, span)
        }
        (_, rows) => Statement::Repeat(rows, vec![Statement::Line(forms, span)]),
    });
    Ok(())
}

/// Elements with dots between them, in a constraint.
pub struct DottedList {
    /// Its byte offset in the line.
    pub start: usize,
    pub length: Term,
}

/// Replaces each run of elements in a line of constraints by the name of its list, and returns the
/// runs with the orders that they state.
pub fn along<'a>(
    line: &'a str,
    tokens: &mut Vec<Token<'a>>,
) -> Result<(Vec<Constraint>, Vec<DottedList>), Diagnostic> {
    let (mut orders, mut runs) = (Vec::new(), Vec::new());
    while let Some(dots) = tokens.iter().position(|token| token.is("...")) {
        let (list, run) = run_around(tokens, dots).ok_or_else(|| tokens[dots].span.error(ALONG))?;
        let (Token { span, start, .. }, last) = (tokens[*run.start()].clone(), &tokens[*run.end()]);
        let text = &line[start..last.start + last.text.len()];
        let subscript = |at: usize| element(&tokens[at]).map_or("", |(_, subscript)| subscript);
        let Extent::Count(length) = extent(subscript(*run.start()), subscript(*run.end()), span)?
        else {
            return Err(span.error(ALONG));
        };
        if !tokens[dots - 1].is(",") {
            let order = if tokens[dots - 1].is("<") { "increasing" } else { "sorted" };
            let list = Term { kind: TermKind::Name(list.clone()), span };
            orders.push(Constraint {
                kind: ConstraintKind::Holds(Term {
                    kind: TermKind::Call(order.into(), vec![list]),
                    span,
                }),
                origin: Origin { span, text: text.into() },
                positions: Some(length.clone()),
            });
        }
        runs.push(DottedList { start, length });
        tokens.splice(run, [Token { kind: TokenKind::Name(list), span, text, start }]);
    }
    Ok((orders, runs))
}

/// Its list and its subscript.
fn element<'t>(token: &'t Token) -> Option<(&'t str, &'t str)> {
    match &token.kind {
        TokenKind::Name(name) => name.rsplit_once('_'),
        _ => None,
    }
}

/// Whether a subscript is the next, as far as numbers tell.
fn follows(earlier: &str, later: &str) -> bool {
    let numbers = earlier.parse::<u32>().ok().zip(later.parse::<u32>().ok());
    numbers.is_none_or(|(earlier, later)| later.checked_sub(earlier) == Some(1))
}

/// The list whose elements stand on both sides of the dots, from its first on, and their tokens.
fn run_around(tokens: &[Token], dots: usize) -> Option<(String, RangeInclusive<usize>)> {
    let element = |at: usize| element(tokens.get(at)?);
    let (list, _) = element(dots.checked_sub(2)?)?;
    let joint = ["<", "<=", ","].into_iter().find(|joint| tokens[dots - 1].is(joint))?;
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
    let is_whole = last > dots && matches!(element(first)?, (_, "0" | "1"));
    is_whole.then(|| (list.to_owned(), first..=last))
}

/// A name, split before its last subscript: `A_1,W` is the element `W` of the list `A_1`.
struct Element {
    list: Name,
    subscript: String,
}

fn split(item: &Item) -> Option<Element> {
    let Item::Value(name, _) = item else {
        return None;
    };
    let (text, subscript) = name.text.rsplit_once(',').or(name.text.split_once('_'))?;
    let list = Name { text: text.to_owned(), span: name.span };
    Some(Element { list, subscript: subscript.to_owned() })
}

/// A list that starts at 2, as parents in a tree do, gets the index `i` that its constraints use.
fn extent(first: &str, last: &str, span: Span) -> Result<Extent, Diagnostic> {
    let mut last = parse_term(last)
        .map_err(|_| span.error(format!("the subscript `{last}` is not a size")))?;
    last.relocate(span);
    Ok(match first {
        "0" => Extent::Count(Term::binary(Op::Add, last, Term::integer(1, span))),
        "1" => Extent::Count(last),
        "2" => Extent::Indexed {
            index: Name { text: "i".to_owned(), span },
            first: Term::integer(2, span),
            last,
        },
        _ => return Err(span.error("the first subscript must be 0, 1 or 2")),
    })
}
