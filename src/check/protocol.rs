//! The two conventions for calling a checker or interactor, and what its exit status means.

use std::ffi::OsString;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::model::{Protocol, Verdict};

/// The files that a checker or interactor is told about.
pub struct JuryFiles {
    pub input: PathBuf,
    /// A checker reads it; a testlib interactor may write it.
    pub output: PathBuf,
    pub answer: PathBuf,
    /// An empty folder for an ICPC validator's messages.
    pub feedback: PathBuf,
}

impl Protocol {
    /// The same for a checker and an interactor. An ICPC checker gets the output on stdin.
    pub fn arguments(self, files: &JuryFiles) -> [OsString; 3] {
        let JuryFiles { input, output, answer, feedback } = files;
        match self {
            Self::Testlib => [input.into(), output.into(), answer.into()],
            // Joining nothing adds the slash that validators expect.
            Self::Icpc => [input.into(), answer.into(), feedback.join("").into()],
        }
    }

    /// AC or WA, or `None` for a status that means the program itself failed.
    pub fn verdict(self, status: i32, message: &str) -> Option<Verdict> {
        match (self, status) {
            (Self::Icpc, 42) => Some(Verdict::Ac),
            (Self::Icpc, 43) => Some(Verdict::Wa),
            (Self::Icpc, _) => None,
            // A partial score is its own exit status, whatever that otherwise means. The checker's
            // own debug output may come before testlib's words.
            (Self::Testlib, _) if is_partial_score(status, message) => Some(Verdict::Wa),
            (Self::Testlib, 0) => Some(Verdict::Ac),
            // Python and Java also exit with 1 when they crash.
            (Self::Testlib, 1) if is_traceback(message) => None,
            (Self::Testlib, 1 | 2) if is_usage(message) => None,
            // Wrong answer, presentation error, leftover output, points, early end of the output.
            (Self::Testlib, 1 | 2 | 4 | 7 | 8) => Some(Verdict::Wa),
            (Self::Testlib, _) => None,
        }
    }

    /// What to tell the author of a program that exited with a meaningless `status`.
    pub fn advice(self, status: i32, message: &str) -> Option<String> {
        let advice = match (self, status) {
            (Self::Testlib, 42 | 43) => "that is the ICPC convention; set protocol = \"icpc\"",
            _ if is_usage(message) => WRONG_ARGUMENTS,
            (Self::Icpc, 0) => "under the ICPC protocol, 42 accepts and 43 rejects",
            _ => return None,
        };
        Some(advice.into())
    }
}

pub const WRONG_ARGUMENTS: &str = "it may expect other arguments. With protocol = \"testlib\" they \
    are input, output and answer; with \"icpc\" they are input, answer and a feedback folder";

/// Whether a program printed how it should be called.
pub fn is_usage(message: &str) -> bool {
    message.split_once(':').is_some_and(|(first, _)| first.trim().eq_ignore_ascii_case("usage"))
}

fn is_partial_score(status: i32, message: &str) -> bool {
    // A build for TESTSYS adds 50, and the system keeps only the lowest byte.
    let is_status = |score: i32| [score % 256, (score + 50) % 256].contains(&status);
    let mut scores = message.split("partially correct (").skip(1);
    message.lines().any(|line| line.starts_with("partially correct"))
        || scores.any(|rest| {
            rest.split(')')
                .next()
                .and_then(|n| n.parse::<u16>().ok())
                .is_some_and(|score| is_status(score.into()))
        })
}

fn is_traceback(message: &str) -> bool {
    // A long traceback has lost its first line.
    ["Traceback (most recent call last)", "\n  File \"", "Exception in thread \""]
        .iter()
        .any(|sign| message.contains(sign))
}

/// A convention under which a checker always exits with 0, and prints its verdict instead.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum PrintedVerdict {
    /// A fraction of the points, below 1.
    Cms,
    /// `WRONG`, or `OK` with a percentage below 100 on the third line.
    Sinol,
    /// `Score = N`.
    Scorer,
    /// `WA`, `wrong answer` and the like.
    Words,
    /// It refuses its arguments.
    Usage,
}

impl PrintedVerdict {
    /// Recognises what does not mean "accepted".
    pub fn of(stdout: &str, stderr: &str) -> Option<Self> {
        let lines: Vec<&str> = stdout.trim().lines().map(str::trim).collect();
        let is_below = |line: &str, full: f64| line.parse().is_ok_and(|n| (0.0..full).contains(&n));
        let is_rejection = |line: &str| {
            let line = line.trim().to_lowercase();
            ["wa", "wrong answer", "incorrect", "rejected"].iter().any(|word| {
                line.strip_prefix(word).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
            })
        };
        let mut all = stdout.lines().chain(stderr.lines());
        match lines[..] {
            [score] if is_below(score, 1.0) => Some(Self::Cms),
            ["WRONG", ..] => Some(Self::Sinol),
            ["OK", _, percent] if is_below(percent, 100.0) => Some(Self::Sinol),
            _ if is_usage(stdout) || is_usage(stderr) => Some(Self::Usage),
            _ if all.clone().any(|line| line.to_lowercase().starts_with("score =")) => {
                Some(Self::Scorer)
            }
            _ => all.any(is_rejection).then_some(Self::Words),
        }
    }

    /// Completes "the checker …".
    pub fn describe(self) -> &'static str {
        match self {
            Self::Cms => "prints a score, so it probably follows the CMS protocol",
            Self::Sinol => "prints OK or WRONG, so it probably follows the Sinol protocol",
            Self::Scorer => "prints a score, so it is probably a heuristic contest's scorer",
            Self::Words => "prints its verdict, which the testlib protocol does not read",
            Self::Usage => "prints its usage, so it does not follow the testlib protocol",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_partial_score_is_found_after_any_debug_output() {
        for message in [
            "partially correct (0) half",
            "n=3\npartially correct (0) ",
            "n=3partially correct (0) ",
        ] {
            assert_eq!(Protocol::Testlib.verdict(0, message), Some(Verdict::Wa), "{message}");
        }
        assert_eq!(Protocol::Testlib.verdict(3, "x partially correct (3) "), Some(Verdict::Wa));
        assert_eq!(Protocol::Testlib.verdict(0, "ok not partially correct (7)"), Some(Verdict::Ac));
    }

    #[test]
    fn only_what_does_not_mean_accepted_is_a_printed_verdict() {
        use PrintedVerdict::*;
        let table = [
            ("0.0\n", Some(Cms)),
            ("0.5", Some(Cms)),
            ("1.0\n", None),
            ("WRONG\ntoo long\n0\n", Some(Sinol)),
            ("OK\nfine\n40\n", Some(Sinol)),
            ("OK\nfine\n100\n", None),
            ("Score = 12\n", Some(Scorer)),
            ("WA: line 1\n", Some(Words)),
            ("was right\n", None),
            ("Usage: check IN OUT\n", Some(Usage)),
            ("", None),
        ];
        for (stdout, expected) in table {
            assert_eq!(PrintedVerdict::of(stdout, ""), expected, "{stdout}");
        }
    }
}
