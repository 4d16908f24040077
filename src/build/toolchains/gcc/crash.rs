//! What the sanitizers, `assert` and the C++ standard library print about a crash.

use crate::build::toolchain::{CrashReport, file_and_line};
use crate::model::{Cause, Ending, Fault};

pub fn read(ending: Ending, stderr: &str) -> Option<CrashReport> {
    // With MinGW's older C library, `abort` ends a program with status 3.
    if ending == Ending::Crashed(Fault::Abort) || cfg!(windows) && ending == Ending::Exited(3) {
        return assertion(stderr).or_else(|| exception(stderr));
    }
    if ending == Ending::Exited(101) {
        return None;
    }
    undefined_behaviour(stderr).or_else(|| assertion(stderr)).or_else(|| address_sanitizer(stderr))
}

fn undefined_behaviour(text: &str) -> Option<CrashReport> {
    let (location, what) = line_with(text, ": runtime error: ")?;
    Some(CrashReport {
        cause: Cause::Other,
        what: what.into(),
        place: own_frame(text).or(file_and_line(location)),
    })
}

fn assertion(text: &str) -> Option<CrashReport> {
    if cfg!(windows)
        && let Some((condition, place)) = windows_assertion(text)
    {
        let what = format!("assertion failed: {condition}");
        return Some(CrashReport { cause: Cause::FailedAssertion, what, place });
    }
    let mut candidates = text.lines().filter_map(|line| line.split_once(": Assertion "));
    let (before, condition) = candidates.rfind(|(_, rest)| rest.starts_with(['`', '\'']))?;
    let condition = condition.trim_end_matches(" failed.").trim_matches(['`', '\'']);
    if !before.replace('\\', "/").contains("/include/c++/") {
        return Some(CrashReport {
            cause: Cause::FailedAssertion,
            what: format!("assertion failed: {condition}"),
            place: before.split(": ").find_map(file_and_line),
        });
    }
    let what = match condition {
        _ if condition.contains("size()") => "index out of range",
        _ if condition.contains("empty()") => "the container is empty",
        _ => "the standard library was misused",
    };
    Some(CrashReport {
        cause: Cause::Other,
        what: format!("{what} ({condition})"),
        place: own_frame(text),
    })
}

/// The condition and the place, as Microsoft's C library or MinGW's own prints them.
fn windows_assertion(text: &str) -> Option<(&str, Option<String>)> {
    let (condition, place) = match line_with(text, "Assertion failed: ") {
        Some((_, report)) => report.rsplit_once(", file ")?,
        None => {
            let report = text.rsplit_once("Assertion failed!\n")?.1;
            (line_with(report, "Expression: ")?.1, line_with(report, "File: ")?.1)
        }
    };
    Some((condition, file_and_line(&place.replace(", line ", ":").replace(", Line ", ":"))))
}

fn address_sanitizer(text: &str) -> Option<CrashReport> {
    let (cause, what) = match line_with(text, "SUMMARY: AddressSanitizer: ")?.1.split(' ').next()? {
        "ABRT" => exception(text).map_or((Cause::Other, "abort".into()), |it| (it.cause, it.what)),
        "SEGV" => (Cause::Other, "invalid memory access".into()),
        name @ "stack-overflow" => (Cause::StackOverflow, name.into()),
        name => (Cause::Other, name.into()),
    };
    Some(CrashReport { cause, what, place: own_frame(text) })
}

fn exception(text: &str) -> Option<CrashReport> {
    let (_, rest) = text.rsplit_once("terminate called after throwing an instance of ")?;
    let name = rest.lines().next()?.trim_matches('\'');
    let detail = line_with(rest, "what():").map(|(_, what)| what.trim());
    let mut what = format!("uncaught {name}");
    if let Some(detail) = detail.filter(|detail| *detail != name) {
        what += &format!(": {detail}");
    }
    let cause = if name == "std::bad_alloc" { Cause::FailedAllocation } else { Cause::Other };
    Some(CrashReport { cause, what, place: None })
}

/// The innermost frame of a sanitizer's trace that is not the system's.
fn own_frame(text: &str) -> Option<String> {
    let frames = text.lines().filter(|line| line.trim_start().starts_with('#'));
    let is_own = |line: &&str| {
        !["/usr/", "../", "/include/c++/", " nptl/", " assert/", " stdlib/"]
            .iter()
            .any(|sign| line.contains(sign))
    };
    frames.filter(is_own).find_map(|line| file_and_line(line.rsplit(' ').next()?))
}

fn line_with<'a>(text: &'a str, sign: &str) -> Option<(&'a str, &'a str)> {
    text.lines().find_map(|line| line.split_once(sign))
}

#[cfg(test)]
mod tests {
    use super::*;

    const ABORTED: Ending = Ending::Crashed(Fault::Abort);
    const FAILED: Ending = Ending::Exited(1);
    const FRAMES: &str = "    #0 0x7f1 in abort stdlib/abort.c:79\n    \
        #1 0x7f2 in at /usr/include/c++/12/bits/stl_vector.h:1123\n    #2 0x7f3 in main x/a.cpp:6\n";

    fn report(cause: Cause, what: &str, place: Option<&str>) -> Option<CrashReport> {
        Some(CrashReport { cause, what: what.into(), place: place.map(String::from) })
    }

    #[test]
    fn undefined_behaviour_is_placed_in_the_users_own_code() {
        let line = "x/b.h:4:9: runtime error: division by zero\n";
        for (frames, place) in [("", "b.h:4"), (FRAMES, "a.cpp:6")] {
            let expected = report(Cause::Other, "division by zero", Some(place));
            assert_eq!(read(FAILED, &format!("{line}{frames}")), expected);
        }
        assert_eq!(read(ABORTED, line), None);
    }

    #[test]
    fn the_address_sanitizer_names_the_cause() {
        let thrown = "terminate called after throwing an instance of 'std::bad_alloc'\n";
        let table = [
            ("", "heap-buffer-overflow", Cause::Other, "heap-buffer-overflow"),
            ("", "SEGV", Cause::Other, "invalid memory access"),
            ("", "stack-overflow", Cause::StackOverflow, "stack-overflow"),
            ("", "ABRT", Cause::Other, "abort"),
            (thrown, "ABRT", Cause::FailedAllocation, "uncaught std::bad_alloc"),
        ];
        for (before, name, cause, what) in table {
            let stderr = format!("{before}{FRAMES}SUMMARY: AddressSanitizer: {name} in main\n");
            assert_eq!(read(FAILED, &stderr), report(cause, what, Some("a.cpp:6")));
        }
    }

    #[test]
    fn only_the_users_own_assertion_is_a_failed_assertion() {
        let own = "program: x/a.cpp:5: int main(): Assertion `n > 0' failed.\n";
        let expected = report(Cause::FailedAssertion, "assertion failed: n > 0", Some("a.cpp:5"));
        assert_eq!(read(ABORTED, own), expected);
        for (condition, meaning) in [
            ("__n < this->size()", "index out of range"),
            ("!this->empty()", "the container is empty"),
            ("_M_is_engaged()", "the standard library was misused"),
        ] {
            let stderr = format!(
                "/usr/include/c++/12/a.h:1: f(): Assertion '{condition}' failed.\n{FRAMES}"
            );
            let what = format!("{meaning} ({condition})");
            assert_eq!(read(FAILED, &stderr), report(Cause::Other, &what, Some("a.cpp:6")));
        }
    }

    #[test]
    fn an_exception_is_shown_with_its_message() {
        for (name, message, cause, what) in [
            ("std::out_of_range", "stoi", Cause::Other, "uncaught std::out_of_range: stoi"),
            (
                "std::bad_alloc",
                "std::bad_alloc",
                Cause::FailedAllocation,
                "uncaught std::bad_alloc",
            ),
        ] {
            let stderr = format!(
                "terminate called after throwing an instance of '{name}'\n  what():  {message}\n"
            );
            assert_eq!(read(ABORTED, &stderr), report(cause, what, None));
            assert_eq!(read(FAILED, &stderr), None);
        }
    }

    #[test]
    fn only_windows_reports_an_assertion_in_its_words() {
        for stderr in [
            "Assertion failed: f(a, b), file x/a.cpp, line 5\n",
            "Assertion failed!\n\nProgram: a.exe\nFile: x/a.cpp, Line 5\n\nExpression: f(a, b)\n",
        ] {
            let (what, place) = ("assertion failed: f(a, b)".into(), Some("a.cpp:5".into()));
            let expected = CrashReport { cause: Cause::FailedAssertion, what, place };
            assert_eq!(read(ABORTED, stderr), cfg!(windows).then_some(expected));
        }
    }
}
