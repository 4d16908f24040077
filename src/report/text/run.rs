//! What `judge run` adds to the program's own output. It all goes to stderr.

use anyhow::Result;

use crate::event::Event;
use crate::model::{Time, share};
use crate::report::console::{self, BAD, DIM, paint};
use crate::report::phrases;

pub fn report(event: &Event) -> Result<()> {
    match event {
        Event::Built { job, compile_error: Some(messages) } => {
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
