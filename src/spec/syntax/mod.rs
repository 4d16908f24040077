//! Parses a spec: the layout above `where`, and the constraints below it.

mod alphabets;
mod char_class;
mod conditions;
mod constraints;
mod dotted_lists;
mod ellipsis;
mod formulas;
mod latex;
mod layout;
mod lexer;
mod line;
mod numbers;
mod phrases;
mod properties;
mod sets;
mod terms;
mod tree;

pub use conditions::parse_term;
pub use numbers::{Decimal, MAX_PLACES, OVERFLOW};
pub use tree::{
    AMONG, BRACKETED, Constraint, ConstraintKind, Extent, FRACTION, FUNCTIONS, Item, LIMITED_SUM,
    NOT, Name, STRUCTURES, Statement, Syntax, TUPLE, Term, TermKind,
};

use super::error::{Diagnostic, Span};
use conditions::condition;
use lexer::Section;
use line::Line;

const MAX_BYTES: usize = 64 << 10;

pub fn parse(text: &str) -> Result<Syntax, Diagnostic> {
    if text.len() > MAX_BYTES {
        return Err(Diagnostic::without_span(format!(
            "a spec may be at most {} KiB; is this the right file?",
            MAX_BYTES >> 10
        )));
    }
    let mut lines = text.lines().zip(1..);
    let mut layout = Vec::new();
    for (text, number) in lines.by_ref() {
        let mut line = Line::new(text, number, Section::Layout, condition)?;
        if line.eat_where() {
            line.eat(":");
            line.finish(
                "`where` must be alone on its line; write the constraints below it, one per line",
            )?;
            break;
        }
        if !line.is_done() {
            layout.push(line);
        }
    }
    if layout.is_empty() {
        return Err(Span { line: 1, column: 1 }
            .error("a spec starts with the input's layout, such as `n` and then `a[n]`"));
    }
    let layout = layout::parse(layout)?;
    let mut constraints = Vec::new();
    for (text, number) in lines {
        constraints.extend(constraints::parse(&mut Line::new(
            text,
            number,
            Section::Constraints,
            condition,
        )?)?);
    }
    Ok(Syntax { layout, constraints })
}
