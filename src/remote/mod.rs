//! Talks to online judges: recognises a problem's URL, downloads its samples, and submits to it.
//!
//! Everything starts from a [`RemoteProblem`]. Three rules hold throughout:
//!
//! - A workspace may be a stranger's, so a problem's URL picks the judge but never the address
//!   that credentials go to. That comes from the judge's file here, or from the user's `account`.
//! - A submission is sent at most once: [`PreparedSubmission::send`] consumes its connection, and a fault
//!   after the request has left is [`Error::MaybeSent`].
//! - Text that a judge wrote leaves this module free of control characters.

mod account;
mod aoc;
mod atcoder;
mod codeforces;
mod compilers;
mod contest_api;
mod cses;
mod domjudge;
mod http;
mod kattis;
mod kattisrc;
mod library_checker;
mod other;
mod polling;
mod problem;
mod proxy;
mod response;
mod settings;
mod submission;
mod text;
mod tls;
mod zip_file;

use std::time::Duration;

pub use aoc::{AnswerHint, AnswerResult, Puzzle};
pub use compilers::{JavaClass, JudgeCompilers};
pub use polling::{Poller, RemoteVerdict, SubmissionResult};
pub use problem::RemoteProblem;
pub use settings::{JudgeSettings, SourceRules};
pub use submission::{PreparedSubmission, StartPolling, Submission, SubmitMethod};

/// What a judge publishes about a problem.
#[derive(Debug, Default, PartialEq)]
pub struct Download {
    pub title: Option<String>,
    pub time_limit: Option<Duration>,
    /// In bytes.
    pub memory_limit: Option<u64>,
    /// In the judge's order. They carry no names, so a judge cannot choose where they are written.
    pub samples: Vec<Sample>,
}

#[derive(Debug, PartialEq)]
pub struct Sample {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The request was not served, and only a person in a browser may go on.
    #[error("{0} answered with a bot check or a web page, which only a browser can handle")]
    BotCheck(String),
    /// The judge may or may not have the submission.
    #[error("{0}")]
    MaybeSent(String),
    /// Any other fault. No submission arrived because of the call that returned it.
    #[error("{0}")]
    Failed(String),
}

type Result<T> = std::result::Result<T, Error>;

/// An [`Error::Failed`] with a formatted message.
macro_rules! failed {
    ($($message:tt)*) => { $crate::remote::Error::Failed(format!($($message)*)) };
}
use failed;
