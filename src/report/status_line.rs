//! The line at the bottom of a terminal that says what is going on. Anywhere else there is none.

use std::io::{self, IsTerminal};
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::model::{locked, sanitized};
use crate::process::stdio;

static LINE: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// The reader of a pipe, such as `tee` or `less`, writes to the same terminal whenever it likes,
/// and would leave the line behind there.
static IS_WANTED: LazyLock<bool> =
    LazyLock::new(|| io::stderr().is_terminal() && !stdio::is_stdout_a_pipe());

pub fn set_text(text: &str) {
    update(|bar| bar.set_message(sanitized(text, false)));
}

pub fn set_progress(done: usize, total: usize) {
    update(|bar| {
        if bar.length().is_none() {
            bar.set_style(style("{spinner} [{bar:24}] {pos}/{len}"));
        }
        bar.update(|state| {
            state.set_len(total as u64);
            state.set_pos(done as u64);
        });
    });
}

pub fn remove() {
    if let Some(bar) = locked(&LINE).take() {
        bar.finish_and_clear();
    }
}

/// Lets `print` write above the line.
pub fn above<T>(print: impl FnOnce() -> T) -> T {
    match &*locked(&LINE) {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}

fn update(change: impl FnOnce(&ProgressBar)) {
    let start = || {
        let bar = ProgressBar::no_length().with_style(style("{spinner} {wide_msg}"));
        bar.enable_steady_tick(Duration::from_millis(100));
        bar
    };
    if *IS_WANTED {
        change(locked(&LINE).get_or_insert_with(start));
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template)
        .unwrap_or_else(|_| ProgressStyle::default_bar())
        .progress_chars("=> ")
}
