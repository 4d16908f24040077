//! CPython and PyPy, and their tracebacks.

use crate::build::environment::{Variables, is_among};
use crate::build::recipe::Recipe;
use crate::build::toolchain::{CrashReport, ForkMethod, Toolchain, file_and_line};
use crate::model::{Cause, Ending, Fault};

const HEADING: &str = "Traceback (most recent call last)";
/// How a frame of a traceback starts.
const FRAME: &str = "\n  File \"";

pub struct Python;

impl Toolchain for Python {
    fn name(&self) -> &'static str {
        "python"
    }

    fn has_program(&self, name: &str) -> bool {
        let unversioned = name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.');
        matches!(unversioned, "python" | "pypy" | "py")
    }

    fn is_interpreter(&self) -> bool {
        true
    }

    fn variables(&self) -> Variables {
        Variables::reading(|name| is_among(name, "PYTHONPATH PYTHONHOME PYENV_VERSION VIRTUAL_ENV"))
    }

    /// Only for a run command that is an interpreter, its plain options and the source.
    fn fork_method(&self, recipe: &Recipe) -> Option<ForkMethod> {
        let run = &recipe.source.language.run;
        let source_at = run.iter().position(|word| word == "{source}")?;
        let (interpreter, options) = run[..source_at].split_first()?;
        let is_plain =
            |word: &String| word.starts_with('-') && !matches!(word.as_str(), "-c" | "-m");
        let is_python = interpreter.rsplit(['/', '-']).any(|part| self.has_program(part));
        (is_python && options.iter().all(is_plain)).then_some(ForkMethod::Python { source_at })
    }

    fn read_crash(&self, ending: Ending, stderr: &str) -> Option<CrashReport> {
        match ending {
            Ending::Crashed(Fault::Abort) | Ending::Exited(101) => None,
            _ => traceback(stderr),
        }
    }

    /// A long traceback has lost its first line, and a syntax error has none.
    fn has_traceback(&self, stderr: &str) -> bool {
        stderr.contains(HEADING) || last_frame(stderr).is_some()
    }
}

/// The text from the file name of the innermost frame on.
fn last_frame(text: &str) -> Option<&str> {
    text.rsplit_once(FRAME).map(|(_, frame)| frame).or_else(|| text.strip_prefix(&FRAME[1..]))
}

fn traceback(text: &str) -> Option<CrashReport> {
    let Some(frame) = last_frame(text) else {
        // A script that wraps the program may pass on only the heading and the exception.
        let what = text.rsplit_once(HEADING)?.1.trim_start_matches(':').trim().lines().next()?;
        return Some(CrashReport { cause: cause_of(what), what: what.into(), place: None });
    };
    let (file, rest) = frame.split_once("\", line ")?;
    let mut lines = rest.lines();
    let place = file_and_line(&format!("{file}:{}", lines.next()?.split(',').next()?));
    let code = lines.clone().next().filter(|line| line.starts_with(' '));
    let headline = lines.find(|line| !line.starts_with(' '))?;
    let what = match code.filter(|_| headline == "AssertionError") {
        Some(code) => format!("{headline}: {}", code.trim()),
        None => headline.into(),
    };
    Some(CrashReport { cause: cause_of(headline), what, place })
}

/// `exception` is its name, and perhaps a colon and its message.
fn cause_of(exception: &str) -> Cause {
    match exception.split_once(':').map_or(exception, |(name, _)| name) {
        "RecursionError" => Cause::StackOverflow,
        "MemoryError" => Cause::FailedAllocation,
        "AssertionError" => Cause::FailedAssertion,
        "EOFError" => Cause::EndOfInput,
        "ValueError" if exception.ends_with("base 10: ''") => Cause::EndOfInput,
        _ => Cause::Other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_traceback_gives_its_exception_and_its_innermost_line() {
        let frames = "Traceback (most recent call last):\n  File \"x/a.py\", line 9, in <module>\n    \
                      f()\n  File \"x/b.py\", line 3, in f\n    assert n > 0\n";
        let table = [
            ("RecursionError: too deep", Cause::StackOverflow),
            ("MemoryError", Cause::FailedAllocation),
            ("AssertionError: odd", Cause::FailedAssertion),
            ("EOFError: EOF when reading a line", Cause::EndOfInput),
            ("ValueError: invalid literal for int() with base 10: ''", Cause::EndOfInput),
            ("ValueError: invalid literal for int() with base 10: 'x'", Cause::Other),
        ];
        let read = |last: &str| Python.read_crash(Ending::Exited(1), &format!("{frames}{last}\n"));
        for (what, cause) in table {
            let expected = CrashReport { cause, what: what.into(), place: Some("b.py:3".into()) };
            assert_eq!(read(what), Some(expected));
        }
        assert_eq!(read("AssertionError").unwrap().what, "AssertionError: assert n > 0");
        assert_eq!(Python.read_crash(Ending::Exited(1), "MemoryError\n"), None);
    }
}
