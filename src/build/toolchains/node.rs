//! Node.js, and what it prints about an uncaught exception.

use crate::build::environment::{Variables, is_among};
use crate::build::toolchain::{CrashReport, Toolchain, file_and_line};
use crate::model::{Cause, Ending, Fault};

const FULL_HEAP: &str = "JavaScript heap out of memory";

pub struct Node;

impl Toolchain for Node {
    fn name(&self) -> &'static str {
        "node"
    }

    fn variables(&self) -> Variables {
        Variables::reading(|name| is_among(name, "NODE_PATH NODE_OPTIONS"))
    }

    fn read_crash(&self, ending: Ending, stderr: &str) -> Option<CrashReport> {
        match ending {
            // The status is how it aborts on Windows.
            Ending::Crashed(Fault::Abort) | Ending::Exited(134) if stderr.contains(FULL_HEAP) => {
                Some(CrashReport { cause: Cause::FullHeap, what: FULL_HEAP.into(), place: None })
            }
            Ending::Exited(1 | 7) => exception(stderr),
            _ => None,
        }
    }

    fn has_traceback(&self, stderr: &str) -> bool {
        exception(stderr).is_some()
    }
}

/// The report is a place, its line of code, a line of carets, the exception, and perhaps a trace.
fn exception(stderr: &str) -> Option<CrashReport> {
    let lines: Vec<&str> = stderr.lines().collect();
    let is_start = |report: &[&str]| {
        let carets = report[2].trim();
        let has_place = report[0].rsplit_once(':').is_some_and(|it| it.1.parse::<u32>().is_ok());
        has_place && carets.chars().all(|it| it == '^') && !report[1].trim().is_empty()
    };
    let start = lines.windows(3).rposition(is_start)?;
    let what = *lines[start + 3..].iter().find(|line| !line.is_empty())?;
    let (cause, what) = match what {
        "RangeError: Maximum call stack size exceeded" => (Cause::StackOverflow, ""),
        "RangeError: Array buffer allocation failed" => (Cause::FailedAllocation, what),
        _ if what.starts_with("AssertionError") => (Cause::FailedAssertion, what),
        _ => (Cause::Other, what),
    };
    let frames = lines[start..].iter().filter_map(|line| line.trim().strip_prefix("at "));
    let is_own = |place: &&str| place.contains(std::path::is_separator) && !place.contains("node:");
    let place = frames.chain([lines[start]]).filter(is_own).find_map(file_and_line);
    Some(CrashReport { cause, what: what.trim_end_matches(':').into(), place })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exception_is_placed_in_the_users_own_code() {
        let inside = "node:fs:573\n  open(\n  ^\n\nError: gone\n    at read (node:internal/fs:4:1)\n    \
            at f (/my contest/a.js:9:24)\n";
        for (stderr, what, place) in [
            (inside, "Error: gone", "a.js:9"),
            ("7\n/x/a.js:6\nthrow 'bad';\n^\nbad\n", "bad", "a.js:6"),
        ] {
            let expected =
                CrashReport { cause: Cause::Other, what: what.into(), place: Some(place.into()) };
            assert_eq!(exception(stderr), Some(expected));
        }
        assert_eq!(exception("wrong answer on line:3\nexpected 4\n"), None);
    }
}
