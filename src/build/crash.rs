//! Reading the cause of a crash, and its line, from what a runtime or sanitizer printed.

use crate::model::{Cause, Crash, Ending, Fault, Program, escaped, truncated};

pub fn read_crash(_program: &Program, ending: Ending, stderr: &[u8]) -> Option<Crash> {
    let text = String::from_utf8_lossy(stderr);
    // Each is asked only about the ending that its runtime gives.
    let readers: &[fn(&str) -> Option<Finding>] = match ending {
        Ending::CLEAN => &[],
        Ending::Exited(1) => &[undefined_behaviour, assertion, address_sanitizer, python, java],
        Ending::Crashed(Fault::Abort) => &[rust_abort, panic, assertion, exception],
        Ending::Exited(101) => &[panic],
        _ => &[panic, undefined_behaviour, assertion, address_sanitizer, python, java],
    };
    // A long traceback has lost its first line.
    let signs = ["Traceback (most recent call last)", "\n  File \"", "Exception in thread \""];
    let is_uncaught_exception = signs.iter().any(|sign| text.contains(sign));
    let unreadable = (is_uncaught_exception && ending == Ending::Exited(1)).then(|| Finding {
        kind: Cause::Other,
        what: "uncaught exception".into(),
        place: None,
    });
    let Finding { kind, what, place } =
        readers.iter().find_map(|read| read(&text)).or(unreadable)?;
    let what = truncated(&escaped(what.trim()), 200);
    let mut description = match kind {
        Cause::StackOverflow if what.is_empty() => "stack overflow".into(),
        Cause::StackOverflow => format!("stack overflow ({what})"),
        Cause::FailedAllocation | Cause::FullHeap => format!("failed allocation ({what})"),
        Cause::FailedAssertion | Cause::EndOfInput | Cause::Other => what,
    };
    description.extend(place.map(|place| format!(" at {}", escaped(place))));
    Some(Crash { cause: kind, description, is_uncaught_exception })
}

struct Finding {
    kind: Cause,
    what: String,
    place: Option<String>,
}

fn line_with<'a>(text: &'a str, sign: &str) -> Option<(&'a str, &'a str)> {
    text.lines().find_map(|line| line.split_once(sign))
}

/// `main.rs:14` from `problems/a/main.rs:14:5`.
fn place(location: &str) -> Option<String> {
    let mut parts = location.rsplit('/').next()?.split(':');
    Some(format!("{}:{}", parts.next()?.trim(), parts.next()?.parse::<u32>().ok()?))
}

/// The innermost frame of a sanitizer's trace that is not the system's.
fn own_frame(text: &str) -> Option<String> {
    let frames = text.lines().filter(|line| line.trim_start().starts_with('#'));
    let is_own = |line: &&str| {
        !["/usr/", "../", "/include/c++/", " nptl/", " assert/", " stdlib/"]
            .iter()
            .any(|sign| line.contains(sign))
    };
    frames.filter(is_own).find_map(|line| place(line.rsplit(' ').next()?))
}

fn rust_abort(text: &str) -> Option<Finding> {
    let last = text.lines().rfind(|line| !line.starts_with("note: "))?;
    if last.starts_with("fatal runtime error: stack overflow") {
        return Some(Finding { kind: Cause::StackOverflow, what: String::new(), place: None });
    }
    let what = &last[last.find("memory allocation of ")?..];
    Some(Finding { kind: Cause::FailedAllocation, what: what.into(), place: None })
}

fn panic(text: &str) -> Option<Finding> {
    let mut lines = text.split_once(" panicked at ")?.1.lines();
    let place = place(lines.next()?);
    let what = lines.next().unwrap_or("panic");
    let is_assertion = what.starts_with("assertion failed: ") || what.starts_with("assertion `");
    let kind = if is_assertion { Cause::FailedAssertion } else { Cause::Other };
    Some(Finding { kind, what: what.into(), place })
}

fn undefined_behaviour(text: &str) -> Option<Finding> {
    let (location, what) = line_with(text, ": runtime error: ")?;
    Some(Finding {
        kind: Cause::Other,
        what: what.into(),
        place: own_frame(text).or(place(location)),
    })
}

fn assertion(text: &str) -> Option<Finding> {
    let mut candidates = text.lines().filter_map(|line| line.split_once(": Assertion "));
    let (before, condition) = candidates.rfind(|(_, rest)| rest.starts_with(['`', '\'']))?;
    let condition = condition.trim_end_matches(" failed.").trim_matches(['`', '\'']);
    if !before.contains("/include/c++/") {
        return Some(Finding {
            kind: Cause::FailedAssertion,
            what: format!("assertion failed: {condition}"),
            place: before.split(": ").find_map(place),
        });
    }
    let what = match condition {
        _ if condition.contains("size()") => "index out of range",
        _ if condition.contains("empty()") => "the container is empty",
        _ => "the standard library was misused",
    };
    Some(Finding {
        kind: Cause::Other,
        what: format!("{what} ({condition})"),
        place: own_frame(text),
    })
}

fn address_sanitizer(text: &str) -> Option<Finding> {
    let (kind, what) = match line_with(text, "SUMMARY: AddressSanitizer: ")?.1.split(' ').next()? {
        "ABRT" => exception(text).map_or((Cause::Other, "abort".into()), |it| (it.kind, it.what)),
        "SEGV" => (Cause::Other, "invalid memory access".into()),
        name @ "stack-overflow" => (Cause::StackOverflow, name.into()),
        name => (Cause::Other, name.into()),
    };
    Some(Finding { kind, what, place: own_frame(text) })
}

fn exception(text: &str) -> Option<Finding> {
    let (_, rest) = text.rsplit_once("terminate called after throwing an instance of ")?;
    let name = rest.lines().next()?.trim_matches('\'');
    let detail = line_with(rest, "what():").map(|(_, what)| what.trim());
    let mut what = format!("uncaught {name}");
    what.extend(detail.filter(|detail| *detail != name).map(|detail| format!(": {detail}")));
    let kind = if name == "std::bad_alloc" { Cause::FailedAllocation } else { Cause::Other };
    Some(Finding { kind, what, place: None })
}

/// By the innermost frame, which comes last: a long traceback has lost its start.
fn python(text: &str) -> Option<Finding> {
    let (file, rest) = text.rsplit_once("\n  File \"")?.1.split_once("\", line ")?;
    let mut lines = rest.lines();
    let place = place(&format!("{file}:{}", lines.next()?.split(',').next()?));
    let code = lines.clone().next().filter(|line| line.starts_with(' '));
    let headline = lines.find(|line| !line.starts_with(' '))?;
    let kind = match headline.split(':').next()? {
        "RecursionError" => Cause::StackOverflow,
        "MemoryError" => Cause::FailedAllocation,
        "AssertionError" => Cause::FailedAssertion,
        "EOFError" => Cause::EndOfInput,
        "ValueError" if headline.ends_with("base 10: ''") => Cause::EndOfInput,
        _ => Cause::Other,
    };
    let what = match code.filter(|_| headline == "AssertionError") {
        Some(code) => format!("{headline}: {}", code.trim()),
        None => headline.into(),
    };
    Some(Finding { kind, what, place })
}

fn java(text: &str) -> Option<Finding> {
    let mut lines = text.split_once("Exception in thread \"")?.1.lines();
    let what = lines.next()?.split_once("\" ")?.1.replace("java.lang.", "");
    let kind = match what.split(':').next()? {
        "StackOverflowError" => Cause::StackOverflow,
        "OutOfMemoryError" if what.contains("Java heap space") => Cause::FullHeap,
        "OutOfMemoryError" => Cause::FailedAllocation,
        "java.util.NoSuchElementException" => Cause::EndOfInput,
        "AssertionError" => Cause::FailedAssertion,
        _ => Cause::Other,
    };
    let mut frames = lines
        .filter_map(|line| line.trim().strip_prefix("at "))
        .filter(|frame| !frame.starts_with("java"));
    let place = frames.find_map(|frame| place(frame.split_once('(')?.1.trim_end_matches(')')));
    Some(Finding { kind, what, place })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_runtime_decides_the_kind_and_the_programs_words_do_not() {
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
        for (ending, stderr, kind) in table {
            assert_eq!(
                read_crash(&Program::default(), ending, stderr.as_bytes()).unwrap().cause,
                kind,
                "{stderr}"
            );
        }
        assert!(
            read_crash(&Program::default(), Ending::CLEAN, panic("caught").as_bytes()).is_none()
        );
    }
}
