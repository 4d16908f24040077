//! What Rust's runtime prints when a program panics or aborts.

use crate::build::toolchain::{CrashReport, file_and_line};
use crate::model::{Cause, Ending, Fault};

pub fn read(ending: Ending, stderr: &str) -> Option<CrashReport> {
    match ending {
        Ending::Crashed(Fault::Abort) => abort(stderr).or_else(|| panic(stderr)),
        Ending::Exited(1) => None,
        _ => panic(stderr),
    }
}

fn abort(text: &str) -> Option<CrashReport> {
    let last = text.lines().rfind(|line| !line.starts_with("note: "))?;
    if last.starts_with("fatal runtime error: stack overflow") {
        return Some(CrashReport { cause: Cause::StackOverflow, what: String::new(), place: None });
    }
    let what = &last[last.find("memory allocation of ")?..];
    Some(CrashReport { cause: Cause::FailedAllocation, what: what.into(), place: None })
}

fn panic(text: &str) -> Option<CrashReport> {
    let mut lines = text.split_once(" panicked at ")?.1.lines();
    let place = file_and_line(lines.next()?);
    let what = lines.next().unwrap_or("panic");
    let is_assertion = what.starts_with("assertion failed: ") || what.starts_with("assertion `");
    let cause = if is_assertion { Cause::FailedAssertion } else { Cause::Other };
    Some(CrashReport { cause, what: what.into(), place })
}

#[cfg(test)]
mod tests {
    use super::*;

    const ABORTED: Ending = Ending::Crashed(Fault::Abort);

    #[test]
    fn a_panic_gives_its_message_and_its_line() {
        for (what, cause) in [
            ("attempt to add with overflow", Cause::Other),
            ("assertion failed: n > 0", Cause::FailedAssertion),
            ("assertion `left == right` failed", Cause::FailedAssertion),
        ] {
            let stderr =
                format!("thread 'main' panicked at x/a.rs:14:5:\n{what}\nnote: run with\n");
            for ending in [Ending::Exited(101), ABORTED] {
                let place = Some("a.rs:14".into());
                let expected = CrashReport { cause, what: what.into(), place };
                assert_eq!(read(ending, &stderr), Some(expected));
            }
            assert_eq!(read(Ending::Exited(1), &stderr), None);
        }
    }

    #[test]
    fn an_abort_is_read_from_its_last_line() {
        let allocation = "memory allocation of 9 bytes failed";
        for (line, cause, what) in [
            ("fatal runtime error: stack overflow, aborting", Cause::StackOverflow, ""),
            (allocation, Cause::FailedAllocation, allocation),
        ] {
            let expected = CrashReport { cause, what: what.into(), place: None };
            assert_eq!(read(ABORTED, &format!("n = 3\n{line}\nnote: run with\n")), Some(expected));
            assert_eq!(read(ABORTED, &format!("{line}\nn = 3\n")), None);
        }
    }
}
