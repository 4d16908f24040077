//! Makes inlined and pruned code look as if it had been written that way.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::Result;

use super::lexer::lex;
use super::tokens::{Token, TokenKind, walk};
use crate::bundle::edits::indentation;

const INDENT: usize = 4;

/// Indents the body of each module that is not indented yet.
pub fn indent_modules(text: &str) -> Result<String> {
    let lines = lines(text, &lex(text)?);
    Ok(lines.iter().map(Line::indented).collect())
}

/// Also closes the gaps that removed code has left.
pub fn tidy(text: &str) -> Result<String> {
    let lines = lines(text, &lex(text)?);
    let mut output = String::new();
    let mut gap = false;
    for line in &lines {
        if line.text.trim().is_empty() && !line.in_literal {
            gap = true;
            continue;
        }
        if gap && !output.ends_with("{\n") && !line.text.trim_start().starts_with('}') {
            output.push('\n');
        }
        gap = false;
        output += &line.indented();
    }
    Ok(output)
}

struct Line<'a> {
    text: &'a str,
    /// The columns to add.
    shift: usize,
    /// Whether it continues a string, whose every byte matters.
    in_literal: bool,
}

impl Line<'_> {
    fn indented(&self) -> String {
        let untouched = self.in_literal || self.text.trim().is_empty();
        " ".repeat(if untouched { 0 } else { self.shift }) + self.text
    }
}

fn lines<'a>(text: &'a str, tokens: &[Token]) -> Vec<Line<'a>> {
    let mut lines = BTreeMap::new();
    let mut start = 0;
    for text in text.split_inclusive('\n') {
        let line = Line { text, shift: 0, in_literal: false };
        lines.insert(start, line);
        start += text.len();
    }
    let inside = |token: &Token| -> Range<usize> { token.start + 1..token.end() };
    walk(tokens, &mut |at| {
        let token = at.token();
        if token.kind == TokenKind::Literal {
            (lines.range_mut(inside(token))).for_each(|(_, line)| line.in_literal = true);
        } else if let (true, Some(first)) = (at.is_module_body(), token.children.first()) {
            let outer = indentation(text, token.start).len();
            let inner = indentation(text, first.start).len();
            if inner <= outer {
                let mut body = lines.range_mut(inside(token));
                body.next_back();
                body.for_each(|(_, line)| line.shift += outer + INDENT - inner);
            }
        }
    });
    lines.into_values().collect()
}
