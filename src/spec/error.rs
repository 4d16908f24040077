//! Errors that point into a spec, and violations that point into an input.

use std::fmt;

/// The most characters of a line or token that a message quotes.
const QUOTED: usize = 100;

/// A place in the spec. Both count from 1, the column in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub line: usize,
    pub column: usize,
}

impl Span {
    pub fn fault(self, message: impl Into<String>) -> Fault {
        Fault { span: Some(self), message: message.into() }
    }
}

/// An [`Error`] before the file's name and text are attached.
#[derive(Debug)]
pub struct Fault {
    pub span: Option<Span>,
    pub message: String,
}

impl Fault {
    pub fn unplaced(message: impl Into<String>) -> Self {
        Self { span: None, message: message.into() }
    }
}

/// A [`Violation`] before its byte offset is turned into a line and column.
#[derive(Debug)]
pub struct Flaw {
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

/// The first place where an input departs from its spec.
#[derive(Debug, thiserror::Error)]
#[error("line {line}, column {column}: {message}")]
pub struct Violation {
    line: usize,
    column: usize,
    message: String,
}

/// A spec's name and text.
#[derive(Debug)]
pub struct Source {
    file: String,
    text: String,
}

impl Source {
    pub fn new(file: &str, text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        Self { file: Printable(file).to_string(), text }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn locate(&self, Fault { span, message }: Fault) -> Error {
        let (file, message) = (&self.file, Printable(&message));
        let Some(Span { line, column }) = span else {
            return Error(format!("{file}: {message}"));
        };
        let skipped = column.saturating_sub(QUOTED - 20);
        let whole = self.text.lines().nth(line - 1).unwrap_or_default();
        let quoted: String = whole.chars().skip(skipped).take(QUOTED).collect();
        Error(format!(
            "{file}:{line}:{column}: {message}\n    {}\n    {:>caret$}",
            Printable(&quoted),
            '^',
            caret = column - skipped,
        ))
    }

    pub fn violation(&self, input: &[u8], flaw: Flaw) -> Violation {
        let blanks = input[flaw.offset..].iter().take_while(|byte| b" \t".contains(byte));
        let before = &input[..flaw.offset + blanks.count()];
        let line_start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
        let on_line = String::from_utf8_lossy(&before[line_start..]);
        Violation {
            line: memchr::memchr_iter(b'\n', before).count() + 1,
            column: on_line.trim_start_matches('\u{feff}').chars().count() + 1,
            message: format!("{} ({}:{})", Printable(&flaw.message), self.file, flaw.span.line),
        }
    }
}

/// The start of a token from an input, for a message.
pub fn excerpt(token: &[u8]) -> String {
    let shown = &token[..token.len().min(QUOTED / 2)];
    let more = if shown.len() < token.len() { "..." } else { "" };
    format!("`{}{more}`", String::from_utf8_lossy(shown))
}

/// Text that cannot drive a terminal. One character stands for one, so that carets line up.
struct Printable<'a>(&'a str);

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '\t' => f.write_str(" "),
            c if c.is_control() => f.write_str("\u{fffd}"),
            c => write!(f, "{c}"),
        })
    }
}
