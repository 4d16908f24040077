//! Reading the cause of a crash, and its line, from what a runtime or sanitizer printed.

use crate::model::{clipped, visible};

pub const STACK_OVERFLOW: &str = "stack overflow";

/// Such as `attempt to multiply with overflow at main.rs:14`.
pub fn cause(stderr: &[u8]) -> Option<String> {
    let text = String::from_utf8_lossy(stderr);
    let readers =
        [rust, undefined_behaviour, assertion, address_sanitizer, exception, python, java];
    let (what, place) = readers.iter().find_map(|read| read(&text))?;
    let named = [
        (["RecursionError", "StackOverflowError", "stack-overflow"], STACK_OVERFLOW),
        (["MemoryError", "bad_alloc", "memory allocation of"], "failed allocation"),
    ];
    let kind = named.iter().find(|(signs, _)| signs.iter().any(|sign| what.contains(sign)));
    let what = clipped(&visible(what.trim()), 200);
    let what = kind.map_or(what.clone(), |(_, kind)| format!("{kind} ({what})"));
    Some(place.map_or(what.clone(), |place| format!("{what} at {}", visible(place))))
}

type Finding = Option<(String, Option<String>)>;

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

fn rust(text: &str) -> Finding {
    if text.contains("has overflowed its stack") {
        return Some((STACK_OVERFLOW.into(), None));
    }
    if let Some((_, rest)) = line_with(text, "memory allocation of ") {
        return Some((format!("memory allocation of {rest}"), None));
    }
    let mut lines = text.split_once(" panicked at ")?.1.lines();
    let location = place(lines.next()?);
    Some((lines.next().unwrap_or("panic").into(), location))
}

fn undefined_behaviour(text: &str) -> Finding {
    let (location, what) = line_with(text, ": runtime error: ")?;
    Some((what.into(), own_frame(text).or(place(location))))
}

fn assertion(text: &str) -> Finding {
    let (before, condition) = line_with(text, ": Assertion ")?;
    let condition = condition.trim_end_matches(" failed.").trim_matches(['`', '\'']);
    if !before.contains("/include/c++/") {
        return Some((
            format!("assertion failed: {condition}"),
            before.split(": ").find_map(place),
        ));
    }
    let what = match condition {
        _ if condition.contains("size()") => "index out of range",
        _ if condition.contains("empty()") => "the container is empty",
        _ => "the standard library was misused",
    };
    Some((format!("{what} ({condition})"), own_frame(text)))
}

fn address_sanitizer(text: &str) -> Finding {
    let kind = line_with(text, "SUMMARY: AddressSanitizer: ")?.1.split(' ').next()?;
    let what = match kind {
        "ABRT" => exception(text).map_or("abort".into(), |(what, _)| what),
        "SEGV" => "invalid memory access".into(),
        _ => kind.into(),
    };
    Some((what, own_frame(text)))
}

fn exception(text: &str) -> Finding {
    let name =
        line_with(text, "terminate called after throwing an instance of ")?.1.trim_matches('\'');
    let detail =
        line_with(text, "what():").map(|(_, what)| what.trim()).filter(|what| *what != name);
    Some((
        detail.map_or(format!("uncaught {name}"), |what| format!("uncaught {name}: {what}")),
        None,
    ))
}

fn python(text: &str) -> Finding {
    let trace = text.rsplit_once("Traceback (most recent call last):\n")?.1;
    let frame = trace
        .lines()
        .rev()
        .find_map(|line| line.strip_prefix("  File \"")?.split_once("\", line "));
    let location =
        frame.and_then(|(file, rest)| place(&format!("{file}:{}", rest.split(',').next()?)));
    Some((trace.lines().find(|line| !line.starts_with(' '))?.into(), location))
}

fn java(text: &str) -> Finding {
    let mut lines = text.split_once("Exception in thread \"")?.1.lines();
    let what = lines.next()?.split_once("\" ")?.1.replace("java.lang.", "");
    let mut frames = lines
        .filter_map(|line| line.trim().strip_prefix("at "))
        .filter(|frame| !frame.starts_with("java"));
    Some((what, frames.find_map(|frame| place(frame.split_once('(')?.1.trim_end_matches(')')))))
}
