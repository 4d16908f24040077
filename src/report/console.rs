//! The terminal itself: colours, width, tables, and writing to stdout and stderr.
//!
//! All text passes through [`sanitized`] here, whichever file, flag or parser it came from.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use unicode_width::UnicodeWidthStr;

use super::status_line;
use crate::model::{Colours, Verdict, sanitized, sanitized_with};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const NOTABLE: Style = AnsiColor::Yellow.on_default().bold();

/// Colours are always written, and taken out on the way to anything that does not want them.
pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn style_of(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Ac => GOOD,
        Verdict::Ran => NOTABLE,
        Verdict::Je => AnsiColor::Magenta.on_default().bold(),
        _ => BAD,
    }
}

pub fn plain(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

/// How many columns `text` takes, whatever its colours and script.
pub fn visible_width(text: &str) -> usize {
    plain(text).width()
}

/// `text` with spaces after it to fill `columns`.
pub fn padded(text: &str, columns: usize) -> String {
    format!("{text}{}", " ".repeat(columns.saturating_sub(visible_width(text))))
}

/// `text` with spaces before it to fill `columns`.
fn right_aligned(text: &str, columns: usize) -> String {
    format!("{}{text}", " ".repeat(columns.saturating_sub(visible_width(text))))
}

/// Like [`table`], with the numbers in these columns lined up on their right.
pub fn table_of_numbers(rows: &[Vec<String>], columns: impl IntoIterator<Item = usize>) -> String {
    let mut rows = rows.to_vec();
    for column in columns {
        let widest =
            rows.iter().filter_map(|row| row.get(column)).map(|it| visible_width(it)).max();
        for cell in rows.iter_mut().filter_map(|row| row.get_mut(column)) {
            *cell = right_aligned(cell, widest.unwrap_or(0));
        }
    }
    table(&rows)
}

/// Rows with their columns lined up.
pub fn table(rows: &[Vec<String>]) -> String {
    let count = rows.iter().map(Vec::len).max().unwrap_or(0);
    // Nothing follows a row's last cell, so it does not widen its column.
    let widest = |column: usize| {
        rows.iter()
            .filter(|row| column + 1 < row.len())
            .map(|row| visible_width(&row[column]))
            .max()
    };
    let widths: Vec<usize> = (0..count).map(|column| widest(column).unwrap_or(0)).collect();
    let line = |row: &Vec<String>| {
        row.iter().zip(&widths).map(|(cell, &width)| padded(cell, width + 2)).collect::<String>()
    };
    rows.iter().map(|row| line(row).trim_end().to_owned() + "\n").collect()
}

/// `████░░░░░░ 41%`, or only the number for a share too small to draw.
pub fn gauge(share: f64) -> String {
    let filled = (share * 10.0).round().min(10.0) as usize;
    let style = match share {
        ..0.5 => DIM,
        ..=1.0 => NOTABLE,
        _ => BAD,
    };
    let bar = if filled == 0 {
        String::new()
    } else {
        format!(" {}{}", "█".repeat(filled), "░".repeat(10 - filled))
    };
    paint(style, format!("{:>3.0}%{bar}", share * 100.0))
}

pub fn width() -> usize {
    let of_terminal = terminal_size::terminal_size_of(io::stdout()).map(|(columns, _)| columns.0);
    dimension(of_terminal, "COLUMNS").unwrap_or(100).clamp(30, 400)
}

pub fn height() -> usize {
    let of_terminal = terminal_size::terminal_size_of(io::stdout()).map(|(_, rows)| rows.0);
    dimension(of_terminal, "LINES").unwrap_or(50)
}

fn dimension(of_terminal: Option<u16>, variable: &str) -> Option<usize> {
    of_terminal.map(usize::from).or_else(|| std::env::var(variable).ok()?.parse().ok())
}

/// Writes to stdout. A closed pipe is not an error: the reader has all that it wants.
pub fn print(text: &str) -> Result<()> {
    print_with(Colours::Plain, text)
}

pub fn print_with(colours: Colours, text: &str) -> Result<()> {
    if text.is_empty() {
        return Ok(());
    }
    match AutoStream::choice(&io::stdout()) {
        ColorChoice::Never => print_bytes(sanitized_with(colours, text, false).as_bytes()),
        _ => print_escapes(&sanitized_with(colours, text, true)),
    }
}

/// The same for data, such as a bundle or an input, which must pass unchanged.
pub fn print_bytes(bytes: &[u8]) -> Result<()> {
    let stdout = io::stdout().lock();
    // It is an error to write anything but UTF-8 to a Windows console.
    if cfg!(windows) && stdout.is_terminal() {
        return write_out(stdout, String::from_utf8_lossy(bytes).as_bytes());
    }
    write_out(stdout, bytes)
}

/// A Windows console obeys escape sequences only after `anstream` has asked it to.
fn print_escapes(text: &str) -> Result<()> {
    write_out(AutoStream::always(io::stdout().lock()), text.as_bytes())
}

fn write_out(mut stdout: impl Write, bytes: &[u8]) -> Result<()> {
    match status_line::above(|| stdout.write_all(bytes).and_then(|()| stdout.flush())) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to stdout"),
    }
}

/// Empties a terminal, and leaves a blank line anywhere else.
pub fn clear() -> Result<()> {
    if io::stdout().is_terminal() { print_escapes("\x1b[H\x1b[2J") } else { print_bytes(b"\n") }
}

pub fn eprint_line(text: &str) {
    eprint_line_with(Colours::Plain, text);
}

pub fn eprint_line_with(colours: Colours, text: &str) {
    let text = sanitized_with(colours, text, true);
    _ = status_line::above(|| writeln!(anstream::stderr(), "{text}"));
}

pub fn warn(text: &str) {
    eprint_line(&format!("{} {}", paint(NOTABLE, "warning:"), sanitized(text, false)));
}

pub fn error(text: &str) {
    eprint_line(&format!("{} {}", paint(BAD, "error:"), sanitized(text, false)));
}
