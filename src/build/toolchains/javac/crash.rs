//! The stack trace of an uncaught Java exception.

use crate::build::toolchain::{CrashReport, file_and_line};
use crate::model::{Cause, Ending, Fault};

/// How a stack trace starts.
pub const EXCEPTION: &str = "Exception in thread \"";

pub fn read(ending: Ending, stderr: &str) -> Option<CrashReport> {
    match ending {
        Ending::Crashed(Fault::Abort) | Ending::Exited(101) => None,
        _ => stack_trace(stderr),
    }
}

fn stack_trace(text: &str) -> Option<CrashReport> {
    let mut lines = text.split_once(EXCEPTION)?.1.lines();
    let what = lines.next()?.split_once("\" ")?.1.replace("java.lang.", "");
    let cause = match what.split(':').next()? {
        "StackOverflowError" => Cause::StackOverflow,
        "OutOfMemoryError" if what.contains("Java heap space") => Cause::FullHeap,
        "OutOfMemoryError" => Cause::FailedAllocation,
        "java.util.NoSuchElementException" | "kotlin.io.ReadAfterEOFException" => Cause::EndOfInput,
        "AssertionError" => Cause::FailedAssertion,
        _ => Cause::Other,
    };
    let mut frames = lines
        .filter_map(|line| line.trim().strip_prefix("at "))
        .filter(|frame| !["java", "kotlin."].iter().any(|own| frame.starts_with(own)));
    let place =
        frames.find_map(|frame| file_and_line(frame.split_once('(')?.1.trim_end_matches(')')));
    Some(CrashReport { cause, what, place })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stack_trace_gives_its_exception_and_the_users_own_line() {
        let frames = "\tat java.base/java.util.Scanner.next(Scanner.java:945)\n\
                      \tat Main.solve(Main.java:7)\n\tat Main.main(Main.java:3)\n";
        let table = [
            ("java.lang.", "StackOverflowError", Cause::StackOverflow),
            ("java.lang.", "OutOfMemoryError: Java heap space", Cause::FullHeap),
            ("java.lang.", "OutOfMemoryError: Metaspace", Cause::FailedAllocation),
            ("java.lang.", "AssertionError: odd", Cause::FailedAssertion),
            ("java.lang.", "ArithmeticException: / by zero", Cause::Other),
            ("", "java.util.NoSuchElementException", Cause::EndOfInput),
        ];
        for (package, what, cause) in table {
            let stderr = format!("Exception in thread \"main\" {package}{what}\n{frames}");
            let place = Some("Main.java:7".into());
            let expected = CrashReport { cause, what: what.into(), place };
            assert_eq!(read(Ending::Exited(1), &stderr), Some(expected));
        }
        assert_eq!(read(Ending::Exited(1), "java.lang.StackOverflowError\n"), None);
    }
}
