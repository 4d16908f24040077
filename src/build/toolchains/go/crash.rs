//! What Go's runtime prints after a panic or a fatal error.

use crate::build::toolchain::{CrashReport, file_and_line};
use crate::model::{Cause, Ending};

/// How the stack trace of each goroutine starts.
pub const TRACE: &str = "\ngoroutine ";

pub fn read(ending: Ending, stderr: &str) -> Option<CrashReport> {
    if !matches!(ending, Ending::Exited(2) | Ending::Crashed(_)) {
        return None;
    }
    let start = ["panic: ", "fatal error: "].map(|sign| stderr.rfind(sign)).into_iter().max()??;
    let (headline, trace) = stderr[start..].split_once('\n').filter(|it| it.1.contains(TRACE))?;
    let (kind, what) = headline.split_once(": ")?;
    let what = what.trim_start_matches("runtime error: ").trim_start_matches("runtime: ");
    let (cause, what) = match (kind, what) {
        ("fatal error", "stack overflow") => (Cause::StackOverflow, ""),
        ("fatal error", "out of memory" | "cannot allocate memory") => {
            (Cause::FailedAllocation, what)
        }
        ("panic", "EOF" | "unexpected EOF") => (Cause::EndOfInput, headline),
        _ if headline.starts_with("panic: runtime error: ") => (Cause::Other, what),
        _ => (Cause::Other, headline),
    };
    Some(CrashReport { cause, what: what.into(), place: own_frame(trace) })
}

/// A frame is a line with the function, and then one with its place.
fn own_frame(trace: &str) -> Option<String> {
    let place = trace.lines().skip_while(|line| !line.starts_with("main.")).nth(1)?;
    file_and_line(place.split(" +0x").next()?.split(" fp=").next()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_runtimes_line_gives_the_cause_and_the_trace_gives_the_users_own_line() {
        let trace = "\n\ngoroutine 1 [running]:\nsort.Ints()\n\t/go/sort.go:4 +0x1\n\
            main.f(...)\n\t/my contest/a.go:7\nmain.main()\n\t/my contest/a.go:3 +0x1d\n";
        for (headline, cause, what) in [
            (
                "panic: runtime error: integer divide by zero",
                Cause::Other,
                "integer divide by zero",
            ),
            ("fatal error: stack overflow", Cause::StackOverflow, ""),
            ("panic: stack overflow", Cause::Other, "panic: stack overflow"),
            ("fatal error: runtime: out of memory", Cause::FailedAllocation, "out of memory"),
        ] {
            let expected = CrashReport { cause, what: what.into(), place: Some("a.go:7".into()) };
            assert_eq!(read(Ending::Exited(2), &format!("{headline}{trace}")), Some(expected));
            assert_eq!(read(Ending::Exited(2), &format!("{headline}\n")), None);
        }
    }
}
