//! The two conventions for calling a checker or interactor, and what its exit status means.

use std::ffi::OsString;
use std::path::PathBuf;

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
            // A partial score is its own exit status, whatever that otherwise means.
            (Self::Testlib, _) if message.starts_with("partially correct") => Some(Verdict::Wa),
            (Self::Testlib, 0) => Some(Verdict::Ac),
            // Python and Java also exit with 1 when they crash.
            (Self::Testlib, 1) if is_traceback(message) => None,
            // Wrong answer, presentation error, leftover output, points, early end of the output.
            (Self::Testlib, 1 | 2 | 4 | 7 | 8) => Some(Verdict::Wa),
            (Self::Testlib, _) => None,
        }
    }

    /// What to tell the author of a program that exited with a meaningless `status`.
    pub fn advice(self, status: i32) -> Option<&'static str> {
        match (self, status) {
            (Self::Testlib, 42 | 43) => {
                Some("that is the ICPC convention; set protocol = \"icpc\"")
            }
            (Self::Icpc, 0) => Some("under the ICPC protocol, 42 accepts and 43 rejects"),
            _ => None,
        }
    }
}

fn is_traceback(message: &str) -> bool {
    message.contains("Traceback (most recent call last)")
        || message.contains("Exception in thread \"")
}
