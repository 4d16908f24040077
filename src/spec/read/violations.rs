//! The messages for what can be wrong with an input.

use super::cursor::{Cursor, NumberError};
use crate::spec::error::{Origin, RawViolation, Span, excerpt};
use crate::spec::model::{Literal, Model, Node, Variable};
use crate::spec::write::show;

/// The error is boxed, which keeps the result of reading one value small.
pub type ReadResult<T = ()> = Result<T, Box<RawViolation>>;

/// A violation at the next token.
#[cold]
pub fn at(cursor: Cursor, message: String, span: Span) -> Box<RawViolation> {
    Box::new(RawViolation { offset: cursor.offset, message, span })
}

#[cold]
pub fn breaks(origin: &Origin, what: &str, offset: usize) -> Box<RawViolation> {
    let message = format!("{what}, which breaks `{}`", origin.text);
    Box::new(RawViolation { offset, message, span: origin.span })
}

#[cold]
pub fn expected(cursor: Cursor, what: &str, span: Span) -> Box<RawViolation> {
    let found = match cursor.peek() {
        [] if cursor.lines_left() == 0 => "the end of the input".to_owned(),
        [] => "the end of the line".to_owned(),
        token => excerpt(token),
    };
    at(cursor, format!("expected {what}, found {found}"), span)
}

#[cold]
pub fn missing_literal(cursor: Cursor, literal: &Literal, span: Span) -> Box<RawViolation> {
    let spaces = match (literal.joins_previous, literal.joins_next) {
        (true, true) => " with no spaces around it",
        (true, false) => " with no space before it",
        (false, true) => " with no space after it",
        (false, false) => "",
    };
    expected(cursor, &format!("`{}`{spaces}", literal.text), span)
}

pub fn trailing_lines(mut cursor: Cursor, model: &Model) -> Box<RawViolation> {
    cursor.offset += cursor.rest().len() - cursor.rest().trim_ascii_start().len();
    let span = match model.layout.last() {
        Some(Node::Loop(id)) => model.loops[*id].span,
        Some(Node::Line { span, .. }) => *span,
        _ => Span { line: 1, column: 1 },
    };
    expected(cursor, "the end of the input", span)
}

#[cold]
pub fn unknown_form(cursor: Cursor, forms: &[Vec<Node>], span: Span) -> Box<RawViolation> {
    let mut starts = Vec::new();
    for form in forms {
        if let Node::Literal(literal, _) = &form[0] {
            starts.push(format!("`{}`", literal.text));
        }
    }
    starts.dedup();
    expected(cursor, &starts.join(" or "), span)
}

#[cold]
pub fn bad_number(cursor: Cursor, variable: &Variable, error: NumberError) -> Box<RawViolation> {
    let what = match error {
        _ if let Some(words) = &variable.words => {
            let mut choices: Vec<_> = words.list.iter().map(|word| format!("`{word}`")).collect();
            if words.has_numbers {
                choices.push(format!("a number from {}", show(variable, words.codes().high + 1)));
            }
            choices.join(" or ")
        }
        NumberError::NotANumber if variable.places == 0 => "an integer".to_owned(),
        NumberError::NotANumber => "a number".to_owned(),
        NumberError::NoSign => "a number that starts with `+` or `-`".to_owned(),
        NumberError::TooFewDigits | NumberError::LeadingZero if variable.format.digits > 1 => {
            format!("a number with zeros up to {} digits", variable.format.digits)
        }
        NumberError::TooFewDigits | NumberError::LeadingZero => {
            "a number with no leading zero".to_owned()
        }
        NumberError::TooManyPlaces => format!("at most {} decimal places", variable.places),
        NumberError::TooLarge => "a number of at most 128 bits".to_owned(),
    };
    expected(cursor, &format!("{what} for `{}`", variable.name), variable.span)
}
