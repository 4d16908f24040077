//! Parses the layout: lines, their forms, and `repeat` with its indented blocks.

use std::iter::Peekable;
use std::vec::IntoIter;

use super::lexer::TokenKind;
use super::line::Line;
use super::tree::{Extent, Item, Statement, Term};
use super::{ellipsis, terms};
use crate::spec::error::{Diagnostic, Span};
use crate::spec::expr::Op;
use crate::spec::model::Literal;

const MAX_DEPTH: usize = 16;
const MAX_FORMS: usize = 64;

type Lines<'a> = Peekable<IntoIter<Line<'a>>>;

pub fn parse(lines: Vec<Line>) -> Result<Vec<Statement>, Diagnostic> {
    let mut lines = lines.into_iter().peekable();
    let statements = block(&mut lines, 0)?;
    match lines.next() {
        Some(line) => Err(line.error("this line is indented less than the first")),
        None => Ok(statements),
    }
}

fn block(lines: &mut Lines, depth: usize) -> Result<Vec<Statement>, Diagnostic> {
    let indent = lines.peek().map_or(0, Line::indent);
    let mut statements = Vec::new();
    while let Some(mut line) = lines.next_if(|line| line.indent() >= indent) {
        if line.indent() > indent {
            return Err(line.error("this indentation matches no `repeat ...:` above it"));
        }
        let span = line.span();
        if line.eat("...") || line.eat(":") {
            while ["...", "..", ":"].iter().any(|dots| line.eat(dots)) {}
            line.finish("dots that replace lines must be alone on their line")?;
            let last = lines.next().map(|mut last| statement(&mut last, lines, depth));
            ellipsis::down(&mut statements, last.transpose()?, span)?;
        } else {
            statements.push(statement(&mut line, lines, depth)?);
        }
    }
    Ok(statements)
}

fn statement(line: &mut Line, lines: &mut Lines, depth: usize) -> Result<Statement, Diagnostic> {
    let span = line.span();
    if !line.eat("repeat") {
        ellipsis::restore_subscripts(&mut line.tokens);
        // Statements put commas in `a_1, ..., a_n` although the input has none.
        if line.tokens.iter().any(|token| token.is("...")) {
            let values = line.tokens.split_off(line.next);
            line.tokens.extend(values.into_iter().filter(|token| !token.is(",")));
        }
        let mut forms = vec![form(line)?];
        while line.eat("|") {
            forms.push(form(line)?);
        }
        if forms.len() > MAX_FORMS {
            return Err(span.error(format!("a line may have at most {MAX_FORMS} forms")));
        }
        return Ok(Statement::Line(forms, span));
    }
    if depth == MAX_DEPTH {
        return Err(span.error(format!("`repeat` may nest at most {MAX_DEPTH} deep")));
    }
    let extent = extent(line)?;
    line.expect(":")?;
    let body = if !line.is_done() {
        vec![statement(line, lines, depth + 1)?]
    } else if lines.peek().is_some_and(|next| next.indent() > line.indent()) {
        block(lines, depth + 1)?
    } else {
        return Err(line.error("nothing is repeated; write it after the colon, or indented below"));
    };
    Ok(Statement::Repeat(extent, body))
}

fn form(line: &mut Line) -> Result<Vec<Item>, Diagnostic> {
    let mut items = vec![item(line)?];
    while !(line.is_done() || line.at("|") || line.nesting > 0 && line.at(")")) {
        let span = line.span();
        if line.eat("...") {
            ellipsis::across(&mut items, || item(line).ok(), span)?;
        } else {
            let touching = line.touching().map(|last| last.text.ends_with([']', '}']));
            let mut next = item(line)?;
            // In `a[n]b[n]`, the brackets are enough to part two values.
            let is_separator = matches!(next, Item::Literal(..))
                && line.touching().is_some()
                && !line.at("|")
                && !line.at(")");
            if touching.is_some_and(|is_after_bracket| !is_after_bracket || is_separator) {
                join(items.last_mut(), &mut next, span)?;
            }
            items.push(next);
        }
    }
    Ok(items)
}

/// Notes that the input has no space between a value and a quoted separator, as in `h":"m`.
fn join(before: Option<&mut Item>, after: &mut Item, span: Span) -> Result<(), Diagnostic> {
    let is_number = |literal: &Literal| literal.text.bytes().any(|byte| byte.is_ascii_digit());
    match (before, after) {
        (Some(Item::Literal(literal, _)), Item::Value(..) | Item::Group(..))
            if !is_number(literal) =>
        {
            literal.joins_next = true;
        }
        (Some(Item::Value(..) | Item::Group(..)), Item::Literal(literal, _))
            if !is_number(literal) =>
        {
            literal.joins_previous = true;
        }
        _ => {
            return Err(span.error(
                "the values of a line have spaces between them, and are not expressions; write \
                 another separator in quotes, as in `h\":\"m`",
            ));
        }
    }
    Ok(())
}

fn item(line: &mut Line) -> Result<Item, Diagnostic> {
    if let Some(name) = line.name() {
        let mut extents = Vec::new();
        while line.eat("[") {
            extents.push(extent(line)?);
            line.expect("]")?;
        }
        return Ok(Item::Value(name, extents));
    }
    if line.at("(") && !line.at_range() && line.nesting == 0 {
        return group(line);
    }
    let span = line.span();
    let touches = line.touching().is_some();
    let sign = if line.eat("-") { "-" } else { "" };
    let Some(token) = line.advance() else {
        return Err(span.error("expected a name, a number or a \"quoted word\""));
    };
    let problem = match token.kind {
        TokenKind::Number(_) => {
            return Ok(Item::Literal(format!("{sign}{}", token.text).into(), span));
        }
        _ if !sign.is_empty() => "if the input has `-` as a word, write \"-\"".to_owned(),
        TokenKind::Quoted(word) if word.is_empty() || word.contains(char::is_whitespace) => {
            "quotes hold one word, with no spaces".to_owned()
        }
        TokenKind::Quoted(word) => return Ok(Item::Literal(word.into(), span)),
        TokenKind::Symbol("<" | "<=" | ">" | ">=" | "==" | "!=" | "in" | "(") => {
            "constraints go below a line that says `where`".to_owned()
        }
        TokenKind::Symbol(",") => {
            "separate the values of a line with spaces; if the input has commas, write `x\",\"y`"
                .to_owned()
        }
        _ if touches => format!("write a separator in quotes, as in `x\"{}\"y`", token.text),
        _ => format!("unexpected `{0}`; if the input has it as a word, write \"{0}\"", token.text),
    };
    Err(span.error(problem))
}

fn group(line: &mut Line) -> Result<Item, Diagnostic> {
    line.expect("(")?;
    line.nesting += 1;
    let items = form(line)?;
    line.nesting -= 1;
    if !(line.eat(")") && line.eat("[")) {
        return Err(line.error("values that repeat along a line are written as in `(l r)[m]`"));
    }
    let extent = extent(line)?;
    line.expect("]")?;
    Ok(Item::Group(items, extent))
}

fn extent(line: &mut Line) -> Result<Extent, Diagnostic> {
    let Some(index) = line.name_before("in") else {
        return Ok(Extent::Count(terms::sum(line)?));
    };
    let first = terms::sum(line)?;
    let last = if line.eat("..") {
        let end = terms::sum(line)?;
        Term::binary(Op::Sub, end, Term::integer(1, index.span))
    } else {
        line.expect("..=")?;
        terms::sum(line)?
    };
    Ok(Extent::Indexed { index, first, last })
}
