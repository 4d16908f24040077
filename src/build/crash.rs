//! The cause of a crash and its line, from what the program's own runtime printed.

use super::toolchain::CrashReport;
use super::toolchains::Toolchains;
use crate::model::{Cause, Crash, Ending, Fault, Program, escaped, truncated};

/// Several toolchains are asked about a program whose own is unknown.
pub fn read_crash(program: &Program, ending: Ending, stderr: &[u8]) -> Option<Crash> {
    if ending == Ending::CLEAN {
        return None;
    }
    let stderr = String::from_utf8_lossy(stderr);
    let toolchains = Toolchains::default();
    let asked = match program.toolchain {
        Some(name) => Vec::from_iter(toolchains.named(name)),
        None => toolchains.recognised().to_vec(),
    };

    let is_uncaught_exception = asked.iter().any(|toolchain| toolchain.has_traceback(&stderr));
    let report = match asked.iter().find_map(|toolchain| toolchain.read_crash(ending, &stderr)) {
        Some(report) => report,
        None if is_uncaught_exception && ending == Ending::Exited(1) => {
            CrashReport { cause: Cause::Other, what: "uncaught exception".into(), place: None }
        }
        // Without the sanitizers' libraries, as on Windows, a failed check prints nothing.
        None if program.is_debug && ending == Ending::Crashed(Fault::IllegalInstruction) => {
            let what = "undefined behaviour, such as an integer overflow or an index out of range";
            CrashReport { cause: Cause::Other, what: what.into(), place: None }
        }
        None => return None,
    };
    let is_blurred = !program.is_debug && asked.iter().any(|it| it.blurs_place(&report));
    let (cause, link) = (report.cause, if is_blurred { "near" } else { "at" });
    Some(Crash { cause, description: describe(report, link), is_uncaught_exception })
}

fn describe(CrashReport { cause, what, place }: CrashReport, link: &str) -> String {
    let what = truncated(&escaped(what.trim()), 200);
    let what = match cause {
        Cause::StackOverflow if what.is_empty() => "stack overflow".into(),
        Cause::StackOverflow => format!("stack overflow ({what})"),
        Cause::FailedAllocation | Cause::FullHeap => format!("failed allocation ({what})"),
        Cause::FailedAssertion | Cause::EndOfInput | Cause::Other => what,
    };
    match place {
        Some(place) => format!("{what} {link} {}", escaped(place)),
        None => what,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_runtime_decides_the_cause_and_the_programs_words_do_not() {
        let (aborted, failed) = (Ending::Crashed(Fault::Abort), Ending::Exited(1));
        let panic = |what| format!("thread 'main' panicked at a.rs:2:5:\n{what}\n");
        let python = |what| format!("g()\n  File \"a.py\", line 3, in g\n    f()\n{what}\n");
        let java = |what| format!("Exception in thread \"main\" java.lang.{what}\n");
        let table = [
            (
                aborted,
                "fatal runtime error: stack overflow, aborting\n".into(),
                Cause::StackOverflow,
            ),
            (aborted, "memory allocation of 9 bytes failed\n".into(), Cause::FailedAllocation),
            (Ending::Exited(101), panic("stack overflow"), Cause::Other),
            (Ending::Exited(101), panic("fatal runtime error: stack overflow"), Cause::Other),
            (Ending::Exited(101), panic("Java heap space"), Cause::Other),
            (Ending::Exited(101), panic("assertion failed: ok"), Cause::FailedAssertion),
            (failed, python("RecursionError: too deep"), Cause::StackOverflow),
            (failed, python("ValueError: RecursionError"), Cause::Other),
            (failed, python("AssertionError: Assertion of order"), Cause::FailedAssertion),
            (failed, java("OutOfMemoryError: Java heap space"), Cause::FullHeap),
            (failed, java("RuntimeException: Java heap space"), Cause::Other),
            (failed, java("RuntimeException: StackOverflowError"), Cause::Other),
        ];
        for (ending, stderr, cause) in table {
            assert_eq!(
                read_crash(&Program::default(), ending, stderr.as_bytes()).unwrap().cause,
                cause,
                "{stderr}"
            );
        }
        assert!(
            read_crash(&Program::default(), Ending::CLEAN, panic("caught").as_bytes()).is_none()
        );
    }

    #[test]
    fn a_program_is_read_only_by_the_signs_of_its_own_toolchain() {
        let (aborted, failed) = (Ending::Crashed(Fault::Abort), Ending::Exited(1));
        let table = [
            ("rustc", aborted, "memory allocation of 9 bytes failed\n"),
            ("gcc", failed, "a.c:3:9: runtime error: division by zero\n"),
            ("python", failed, "Traceback (most recent call last):\n"),
            ("javac", failed, "Exception in thread \"main\" java.lang.StackOverflowError\n"),
        ];
        for (owner, ending, stderr) in table {
            for toolchain in table.iter().map(|row| Some(row.0)).chain([None]) {
                let program = Program { toolchain, ..Program::default() };
                assert_eq!(
                    read_crash(&program, ending, stderr.as_bytes()).is_some(),
                    toolchain.is_none_or(|name| name == owner),
                    "{toolchain:?} on {stderr}"
                );
            }
        }
    }

    #[test]
    fn a_silent_trap_is_a_failed_check_only_in_the_debug_build() {
        for is_debug in [false, true] {
            let program = Program { is_debug, ..Program::default() };
            let crash = read_crash(&program, Ending::Crashed(Fault::IllegalInstruction), b"");
            assert_eq!(crash.is_some(), is_debug);
        }
    }

    #[test]
    fn an_uncaught_exception_is_known_from_any_part_of_its_traceback() {
        let table = [
            ("Traceback (most recent call last):\n", true),
            ("f()\n  File \"a.py\", line 3, in g\n    f()\n", true),
            ("  File \"a.py\", line 1\n    print(\n         ^\nSyntaxError: bad\n", true),
            ("Exception in thread \"main\" ", true),
            ("a.c:3:9: runtime error: division by zero\n", false),
        ];
        for (stderr, expected) in table {
            let crash = read_crash(&Program::default(), Ending::Exited(1), stderr.as_bytes());
            assert_eq!(crash.unwrap().is_uncaught_exception, expected, "{stderr}");
        }
    }
}
