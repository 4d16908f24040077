//! The terminal itself: colours, width, the progress bar, and a reader that has gone away.
//!
//! All text passes through [`sanitized`] here, whichever file, flag or parser it came from.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use unicode_width::UnicodeWidthStr;

use crate::model::{Event, Verdict, sanitized};
use crate::process::stdio;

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

/// `text` with spaces after it to fill `columns`, whatever its colours and script.
pub fn padded(text: &str, columns: usize) -> String {
    format!("{text}{}", " ".repeat(columns.saturating_sub(plain(text).width())))
}

/// Rows with their columns lined up.
pub fn table(rows: &[Vec<String>]) -> String {
    let count = rows.iter().map(Vec::len).max().unwrap_or(0);
    // A row's last cell pushes nothing aside, so it may be as long as it likes.
    let widest = |column: usize| {
        rows.iter()
            .filter(|row| column + 1 < row.len())
            .map(|row| plain(&row[column]).width())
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
    let of_terminal =
        terminal_size::terminal_size_of(io::stdout()).map(|(columns, _)| usize::from(columns.0));
    of_terminal
        .or_else(|| std::env::var("COLUMNS").ok()?.parse().ok())
        .unwrap_or(100)
        .clamp(30, 400)
}

/// Writes to stdout. A closed pipe is no error: the reader has all that it wants.
pub fn print(text: &str) -> Result<()> {
    let has_colours = anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
    print_bytes(sanitized(text, has_colours).as_bytes())
}

/// The same for data, such as a bundle or an input, which must pass unchanged.
pub fn print_bytes(bytes: &[u8]) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to stdout"),
    }
}

/// Empties a terminal, and leaves a blank line anywhere else.
pub fn clear() -> Result<()> {
    print_bytes(if io::stdout().is_terminal() { b"\x1b[H\x1b[2J" } else { b"\n" })
}

/// A line on stderr.
pub fn remark(text: &str) {
    _ = writeln!(anstream::stderr(), "{}", sanitized(text, true));
}

pub fn warn(text: &str) {
    remark(&format!("{} {}", paint(NOTABLE, "warning:"), sanitized(text, false)));
}

pub fn complain(error: &anyhow::Error) {
    remark(&format!("{} {}", paint(BAD, "error:"), sanitized(&format!("{error:#}"), false)));
}

/// A line at the bottom of a terminal, and nothing anywhere else. It goes when this is dropped.
#[derive(Default)]
pub struct Progress(OnceLock<Option<ProgressBar>>);

impl Progress {
    pub fn doing(&self, what: &str) {
        if let Some(bar) = self.bar() {
            bar.set_message(sanitized(what, false));
        }
    }

    pub fn counting(&self, done: usize, total: usize) {
        let Some(bar) = self.bar() else { return };
        if bar.length().is_none() {
            bar.set_style(style("{spinner} [{bar:24}] {pos}/{len} {wide_msg}"));
        }
        bar.update(|state| {
            state.set_len(total as u64);
            state.set_pos(done as u64);
        });
    }

    /// Shows the events that are no results, which every reporter treats alike.
    pub fn observe(&self, event: Event) {
        match event {
            Event::Doing(what) => self.doing(what),
            Event::Built { .. } => self.doing(""),
            Event::Progress { done, total } => self.counting(done, total),
            Event::Warning(text) => self.above(|| warn(text)),
            Event::Unjudgeable { error, .. } => self.above(|| complain(error)),
            Event::Judged { .. } | Event::Finished(_) => {}
        }
    }

    /// For a run whose results are not this reporter's to show.
    pub fn sink(&self) -> impl FnMut(Event) -> Result<()> {
        |event| {
            self.observe(event);
            Ok(())
        }
    }

    /// Lets `print` write above the line.
    pub fn above<T>(&self, print: impl FnOnce() -> T) -> T {
        match self.0.get() {
            Some(Some(bar)) => bar.suspend(print),
            _ => print(),
        }
    }

    fn bar(&self) -> Option<&ProgressBar> {
        let start = || {
            let bar = ProgressBar::no_length().with_style(style("{spinner} {wide_msg}"));
            bar.enable_steady_tick(Duration::from_millis(100));
            bar
        };
        self.0.get_or_init(|| owns_terminal().then(start)).as_ref()
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.get().into_iter().flatten().for_each(ProgressBar::finish_and_clear);
    }
}

/// The reader of a pipe, such as `tee` or `less`, writes to the same terminal whenever it likes,
/// and would strand the line there.
fn owns_terminal() -> bool {
    io::stderr().is_terminal() && !stdio::is_stdout_a_pipe()
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template)
        .unwrap_or_else(|_| ProgressStyle::default_bar())
        .progress_chars("=> ")
}
