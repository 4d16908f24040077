//! What `judge run`, `build` and `debug` add to the program's own output. It all goes to stderr.

use anyhow::Result;

use super::warnings;
use crate::event::Event;
use crate::model::{Time, share};
use crate::report::console::{self, BAD, DIM, paint};
use crate::report::phrases;

pub fn report(event: &Event) -> Result<()> {
    warnings::show_new(event);
    match event {
        Event::Built { job, compile_error: Some(messages), .. } => {
            console::eprint_line(phrases::compile_error(job, messages).trim_end());
        }
        Event::Ran { execution, limits, failure } => {
            if let Some(failure) = failure {
                console::eprint_line(&format!("{} {failure}", paint(BAD, failure.verdict)));
            }
            let figures = format!(
                "{} CPU ({:.0}% of {}), {} wall, {}",
                Time(execution.cpu),
                share(execution.cpu, limits.time) * 100.0,
                Time(limits.time),
                Time(execution.wall),
                execution.memory
            );
            console::eprint_line(&paint(DIM, figures));
        }
        _ => {}
    }
    Ok(())
}

/// An editor reads the warnings on every build, so they are all shown each time.
pub fn report_build(event: &Event) -> Result<()> {
    if let Event::Built { warnings: Some(warnings), .. } = event {
        console::eprint_line(warnings.text.trim_end());
        return Ok(());
    }
    report(event)
}
