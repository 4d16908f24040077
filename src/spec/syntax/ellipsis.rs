//! Reads the dots of a pasted input format: `A_1 A_2 ... A_N` across, and `u_1 v_1`, `...`, `u_M
//! v_M` down.

use super::conditions::parse_term;
use super::lexer::{Token, TokenKind};
use super::tree::{Extent, Item, Name, Statement, Term, TermKind};
use crate::spec::error::{Diagnostic, Span};
use crate::spec::expr::Op;

const ACROSS: &str =
    "dots must be between a first and a last element, as in `a_1 ... a_n`; or write `a[n]`";
const DOWN: &str = "dots must be between a first and a last line, such as `u_1 v_1` and `u_m \
    v_m`; or write `repeat m: u v`";
const STEP: &str = "the subscripts before dots count up by one, as in `a_1 a_2 ... a_n`";

/// Text that is copied from a web page loses its subscripts, as in `a1,a2,…,an`.
pub fn restore_subscripts(tokens: &mut [Token]) {
    let mut stems = Vec::new();
    for dots in (0..tokens.len()).filter(|&at| tokens[at].is("...")) {
        let before = tokens[..dots].iter().rev().take(2).find_map(Token::name).unwrap_or_default();
        let stem = before.trim_end_matches(|c: char| c.is_ascii_digit());
        let last = (dots + 1..tokens.len()).take(2).find(|&at| tokens[at].name().is_some());
        if stem != before && !stem.contains('_') {
            stems.extend(last.map(|last| (stem.to_owned(), last)));
        }
    }
    for (stem, last) in stems {
        for (at, token) in tokens[..=last].iter_mut().enumerate() {
            if let Some(subscript) = token.name().and_then(|name| name.strip_prefix(&stem))
                && (subscript.parse::<u32>().is_ok() || at == last && !subscript.is_empty())
            {
                token.kind =
                    TokenKind::Name(format!("{stem}_{}", subscript.trim_start_matches('_')));
            }
        }
    }
}

/// Replaces the run of elements that ends `items`, and those that `next` reads after the dots, by
/// an array. Several lists can take turns, as in `l_1 r_1 ... l_m r_m`.
pub fn across(
    items: &mut Vec<Item>,
    mut next: impl FnMut() -> Option<Item>,
    dots: Span,
) -> Result<(), Diagnostic> {
    let mut element = || next().as_ref().and_then(split).ok_or_else(|| dots.error(ACROSS));
    let mut last = vec![element()?];
    let mut earlier = items.iter().rev().map_while(split);
    let others = earlier.position(|earlier| earlier.list.text == last[0].list.text);
    for _ in 0..others.ok_or_else(|| dots.error(ACROSS))? {
        last.push(element()?);
    }
    let mut first: Option<Vec<Element>> = None;
    while let Some(start) = items.len().checked_sub(last.len())
        && let Some(earlier) = items[start..].iter().map(split).collect::<Option<Vec<_>>>()
        && is_alike(&earlier, &last)
    {
        if first.is_some_and(|later| !follows(&earlier[0].subscript, &later[0].subscript)) {
            return Err(dots.error(STEP));
        }
        first = Some(earlier);
        items.truncate(start);
    }
    let mut first = first.ok_or_else(|| dots.error(ACROSS))?;
    // In `A_{2,K_2}` the row's number is not part of the size's name.
    let last = match last[0].subscript.split_once('_') {
        Some((size, rest)) => size.to_owned() + rest.trim_start_matches(char::is_alphanumeric),
        None => last[0].subscript.clone(),
    };
    let extent = extent(&first[0].subscript, &last, dots)?;
    items.push(if first.len() == 1 {
        Item::Value(first.remove(0).list, vec![extent])
    } else {
        Item::Group(
            first.into_iter().map(|own| Item::Value(own.list, Vec::new())).collect(),
            extent,
        )
    });
    Ok(())
}

fn is_alike(earlier: &[Element], later: &[Element]) -> bool {
    earlier.iter().map(|own| &own.list.text).eq(later.iter().map(|own| &own.list.text))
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
    let mut first = None;
    while let Some(line) = statements.last().and_then(names).filter(|line| is_alike(line, &last)) {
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
        ([Item::Value(_, extents)], rows @ (Extent::Count(_) | Extent::FromZero(_)))
            if matches!(extents[..], [Extent::Count(_) | Extent::FromZero(_)]) =>
        {
            extents.insert(0, rows);
            Statement::Line(forms, span)
        }
        (_, rows) => Statement::Repeat(rows, vec![Statement::Line(forms, span)]),
    });
    Ok(())
}

/// Whether a subscript is the next, as far as numbers tell.
pub fn follows(earlier: &str, later: &str) -> bool {
    let numbers = earlier.parse::<u32>().ok().zip(later.parse::<u32>().ok());
    numbers.is_none_or(|(earlier, later)| later.checked_sub(earlier) == Some(1))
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
pub fn extent(first: &str, last: &str, span: Span) -> Result<Extent, Diagnostic> {
    let mut last = parse_term(last)
        .map_err(|_| span.error(format!("the subscript `{last}` is not a size")))?;
    last.relocate(span);
    Ok(match first {
        "0" => Extent::FromZero(match last.kind {
            TermKind::Binary(Op::Sub, sides) if sides.1.is_one() => sides.0,
            _ => Term::binary(Op::Add, last, Term::integer(1, span)),
        }),
        "1" => Extent::Count(last),
        "2" => Extent::Indexed {
            index: Name { text: "i".to_owned(), span },
            first: Term::integer(2, span),
            last,
        },
        _ => return Err(span.error("the first subscript must be 0, 1 or 2")),
    })
}
