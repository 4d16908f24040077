//! The compiler's warnings about a solution, which are shown once after each edit.

use crate::event::{CompilerWarnings, Event};
use crate::model::counted;
use crate::report::console::{self, DIM, paint};

/// More would push the verdicts off the screen.
const LINES: usize = 20;

pub fn show_new(event: &Event) {
    let Event::Built { job, warnings: Some(CompilerWarnings { text, are_new: true }), .. } = event
    else {
        return;
    };
    let mut lines = text.trim_end().lines();
    lines.by_ref().take(LINES).for_each(console::eprint_line);
    if let more @ 1.. = lines.count() {
        let (more, command) = (counted(more, "more line"), job.command("build"));
        console::eprint_line(&paint(DIM, format!("and {more}; `{command}` shows all of them")));
    }
}
