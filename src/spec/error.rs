//! Errors that point into a spec, and violations that point into an input.

use unicode_width::UnicodeWidthStr;

use crate::disk::plain_line_ends;
use crate::model::{escaped, truncated};

/// The most characters of a line or token that a message quotes.
const MAX_QUOTED: usize = 100;

/// A place in the spec. Both count from 1, the column in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub line: usize,
    pub column: usize,
}

impl Span {
    pub fn error(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic { span: Some(self), message: message.into() }
    }
}

/// The constraint that something came from.
#[derive(Clone, Debug)]
pub struct Origin {
    pub span: Span,
    pub text: String,
}

/// An [`Error`] before the file's name and text are attached.
#[derive(Debug)]
pub struct Diagnostic {
    pub span: Option<Span>,
    pub message: String,
}

impl Diagnostic {
    pub fn without_span(message: impl Into<String>) -> Self {
        Self { span: None, message: message.into() }
    }
}

/// A [`Violation`] before its byte offset is turned into a line and column.
#[derive(Debug)]
pub struct RawViolation {
    /// At the token, or at the blanks before it.
    pub offset: usize,
    pub message: String,
    /// The constraint or layout line that the input breaks.
    pub span: Span,
}

/// A mistake in a spec, or a request that it cannot meet. Shows the place and quotes its line.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    /// Without the quoted line.
    pub fn headline(&self) -> &str {
        self.0.lines().next().unwrap_or_default()
    }
}

/// The first place where an input breaks its spec.
#[derive(Debug, thiserror::Error)]
#[error("line {line}, column {column}: {message}")]
pub struct Violation {
    line: usize,
    column: usize,
    message: String,
}

/// A spec's name and text.
#[derive(Debug)]
pub struct SpecFile {
    file: String,
    text: String,
}

impl SpecFile {
    pub fn new(file: &str, text: &str) -> Self {
        Self { file: file.to_owned(), text: plain_line_ends(text) }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn locate(&self, Diagnostic { span, message }: Diagnostic) -> Error {
        let (file, message) = (&self.file, escaped(message));
        let Some(Span { line, column }) = span else {
            return Error(format!("{file}: {message}"));
        };
        let skipped = column.saturating_sub(MAX_QUOTED - 20);
        let whole = self.text.lines().nth(line - 1).unwrap_or_default();
        let quoted = |length| {
            let characters = whole.chars().skip(skipped).take(length);
            escaped(String::from_iter(characters.map(|c| if c.is_whitespace() { ' ' } else { c })))
        };
        let indent = " ".repeat(quoted(column - 1 - skipped).width());
        Error(format!(
            "{file}:{line}:{column}: {message}\n    {}\n    {indent}^",
            quoted(MAX_QUOTED)
        ))
    }

    pub fn violation(&self, input: &[u8], violation: RawViolation) -> Violation {
        let blanks = input[violation.offset..].iter().take_while(|byte| b" \t".contains(byte));
        let before = &input[..violation.offset + blanks.count()];
        let line_start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
        let on_line = String::from_utf8_lossy(&before[line_start..]);
        Violation {
            line: memchr::memchr_iter(b'\n', before).count() + 1,
            column: on_line.chars().count() + 1,
            message: format!(
                "{} ({}:{})",
                escaped(violation.message),
                self.file,
                violation.span.line
            ),
        }
    }
}

/// The start of a token from an input, for a message.
pub fn excerpt(token: &[u8]) -> String {
    let start = String::from_utf8_lossy(&token[..token.len().min(4 * MAX_QUOTED)]);
    format!("`{}`", truncated(&start, MAX_QUOTED / 2))
}
