//! What .NET prints before it aborts.

use crate::build::toolchain::{CrashReport, file_and_line};
use crate::model::{Cause, Ending};

pub fn read(ending: Ending, stderr: &str) -> Option<CrashReport> {
    if matches!(ending, Ending::Exited(_)) {
        return None;
    }
    let headings =
        ["Unhandled exception. ", "Process terminated.", "Stack overflow.", "Out of memory."];
    let start = headings.iter().filter_map(|heading| stderr.rfind(heading)).min()?;
    let mut lines = stderr[start..].lines();
    let headline = lines.next()?;
    let mut frames = lines.filter_map(|line| line.trim().strip_prefix("at "));
    if headline == "Stack overflow." {
        // This trace has no lines.
        let method = frames.find(|frame| !frame.starts_with("System."));
        let what = method.and_then(|frame| Some(format!("in {}", frame.split_once('(')?.0)));
        let what = what.unwrap_or_default();
        return Some(CrashReport { cause: Cause::StackOverflow, what, place: None });
    }
    let what = headline.split_once(". ").map_or(headline, |(_, what)| what);
    let what = what.trim_start_matches("System.").trim_end_matches('.');
    let (cause, what) = match what.split(':').next()? {
        "Out of memory" | "OutOfMemoryException" => (Cause::FullHeap, "out of memory"),
        "Assertion failed" | "Assertion Failed" => (Cause::FailedAssertion, "assertion failed"),
        "IO.EndOfStreamException" => (Cause::EndOfInput, what),
        _ => (Cause::Other, what),
    };
    let place = frames
        .find_map(|frame| file_and_line(&frame.split_once(") in ")?.1.replace(":line ", ":")));
    Some(CrashReport { cause, what: what.into(), place })
}
