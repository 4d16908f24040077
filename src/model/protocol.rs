//! The conventions for calling a checker or interactor, and for reading its exit status.
//! The scores that they print are read in `judging/verdict/reply.rs`.

use std::str::FromStr;

use super::Objective;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Protocol {
    #[default]
    Testlib,
    Icpc,
    Oj,
    Cms,
    Sinol,
    Scorer,
}

/// A file whose path a checker or interactor can get.
#[derive(Clone, Copy, PartialEq)]
pub enum JuryFile {
    Input,
    /// A checker reads it. An interactor may write it, for a checker to read afterwards.
    Output,
    Answer,
    /// An empty folder for the program's messages.
    Feedback,
}

/// What an exit status means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StatusMeaning {
    /// Unless what it printed says otherwise.
    Accepted,
    Rejected,
    /// The program itself failed. With advice for its author, if there is any.
    Failed(Option<&'static str>),
}

/// The exit status with which testlib gives a number of points.
pub const TESTLIB_POINTS: i32 = 7;

pub const WRONG_ARGUMENTS: &str = "it may expect other arguments. With protocol = \"testlib\" they \
    are input, output and answer; with \"icpc\" they are input, answer and a feedback folder";

impl Protocol {
    const NAMES: [(&str, Self); 6] = [
        ("testlib", Self::Testlib),
        ("icpc", Self::Icpc),
        ("oj", Self::Oj),
        ("cms", Self::Cms),
        ("sinol", Self::Sinol),
        ("scorer", Self::Scorer),
    ];

    /// All the names, for help and errors.
    pub fn choices() -> String {
        let [others @ .., last] = Self::NAMES.map(|(name, _)| format!("\"{name}\""));
        format!("{} or {last}", others.join(", "))
    }

    /// An objective implies a scorer.
    pub fn stated(protocol: Option<Self>, objective: Option<Objective>) -> Option<Self> {
        protocol.or(objective.map(|_| Self::Scorer))
    }

    pub fn name(self) -> &'static str {
        Self::NAMES.iter().find(|(_, protocol)| *protocol == self).map_or("", |(name, _)| name)
    }

    /// Under the others, the exit status gives the verdict.
    pub fn prints_its_verdict(self) -> bool {
        matches!(self, Self::Cms | Self::Sinol | Self::Scorer)
    }

    /// A checker that gets no `Output` reads it on stdin.
    pub fn arguments(self) -> &'static [JuryFile] {
        use JuryFile::{Answer, Feedback, Input, Output};
        match self {
            Self::Testlib | Self::Oj | Self::Sinol => &[Input, Output, Answer],
            Self::Cms => &[Input, Answer, Output],
            Self::Scorer => &[Input, Output],
            Self::Icpc => &[Input, Answer, Feedback],
        }
    }

    pub fn takes(self, file: JuryFile) -> bool {
        self.arguments().contains(&file)
    }

    /// Checkers that were written for oj reject an output with a failed assertion.
    pub fn rejects_by_assertion(self) -> bool {
        matches!(self, Self::Testlib | Self::Oj)
    }

    /// `has_thrown` is whether the program ended with an uncaught exception.
    pub fn meaning_of(self, status: i32, message: &str, has_thrown: bool) -> StatusMeaning {
        use StatusMeaning::{Accepted, Failed, Rejected};
        let is_usage = is_usage(message);
        match (self, status) {
            // A partial score is its own exit status, whatever that otherwise means.
            (Self::Testlib, _) if is_partial_score(status, message) => Rejected,
            (Self::Testlib, 0) => Accepted,
            // Python and Java also exit with 1 when they crash, and Go with 2.
            (Self::Testlib, 1) if !is_usage && !has_thrown => Rejected,
            // Presentation error, leftover output, points, and early end of the output.
            (Self::Testlib, 2) if !is_usage && !has_thrown => Rejected,
            (Self::Testlib, 4 | TESTLIB_POINTS | 8) => Rejected,
            (Self::Testlib, 42 | 43) => {
                Failed(Some("that is the ICPC convention; set protocol = \"icpc\""))
            }

            (Self::Icpc, 42) => Accepted,
            (Self::Icpc, 43) => Rejected,
            (Self::Icpc, 0) if !is_usage => {
                Failed(Some("under the ICPC protocol, 42 accepts and 43 rejects"))
            }

            (Self::Oj, 0) => Accepted,
            (Self::Oj, _) if !is_usage => Rejected,

            (Self::Cms | Self::Sinol | Self::Scorer, 0) if !is_usage => Accepted,
            (Self::Sinol, 1 | 2) if !is_usage && !has_thrown => Accepted,
            (Self::Scorer, 1) if !is_usage && !has_thrown => Rejected,

            _ => Failed(is_usage.then_some(WRONG_ARGUMENTS)),
        }
    }
}

impl FromStr for Protocol {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match Self::NAMES.iter().find(|(name, _)| text.trim().eq_ignore_ascii_case(name)) {
            Some((_, protocol)) => Ok(*protocol),
            None => Err(format!("`{text}` is not a protocol; use {}", Self::choices())),
        }
    }
}

/// Whether a program printed how it should be called.
pub fn is_usage(message: &str) -> bool {
    message.split_once(':').is_some_and(|(first, _)| first.trim().eq_ignore_ascii_case("usage"))
}

fn is_partial_score(status: i32, message: &str) -> bool {
    message.lines().any(|line| line.starts_with("partially correct"))
        || partial_score(status, message).is_some()
}

/// The number in testlib's `partially correct (50)`, if the exit status agrees with it. Debug output
/// may come before those words, and a rejection may quote them from the solution's output.
pub fn partial_score(status: i32, message: &str) -> Option<u16> {
    // A build for TESTSYS adds 50, and the system keeps only the lowest byte.
    let is_status = |score: i32| [score % 256, (score + 50) % 256].contains(&status);
    let score = |rest: &str| rest.split(')').next()?.parse::<u16>().ok();
    let mut scores = message.split("partially correct (").skip(1).filter_map(score);
    scores.find(|score| is_status((*score).into()))
}

#[cfg(test)]
mod tests {
    use super::StatusMeaning::{Accepted, Failed, Rejected};
    use super::*;

    #[test]
    fn a_partial_score_is_found_after_any_debug_output() {
        let meaning = |status, message| Protocol::Testlib.meaning_of(status, message, false);
        for message in [
            "partially correct (0) half",
            "n=3\npartially correct (0) ",
            "n=3partially correct (0) ",
        ] {
            assert_eq!(meaning(0, message), Rejected, "{message}");
        }
        assert_eq!(meaning(3, "x partially correct (3) "), Rejected);
        assert_eq!(meaning(0, "ok not partially correct (7)"), Accepted);
    }

    #[test]
    fn a_crash_or_a_usage_message_is_no_rejection() {
        assert_eq!(Protocol::Testlib.meaning_of(1, "", false), Rejected);
        assert_eq!(Protocol::Testlib.meaning_of(1, "", true), Failed(None));
        for (protocol, status) in [(Protocol::Testlib, 2), (Protocol::Icpc, 0)] {
            let meaning = protocol.meaning_of(status, "Usage: check IN", false);
            assert_eq!(meaning, Failed(Some(WRONG_ARGUMENTS)));
        }
    }
}
