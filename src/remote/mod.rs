//! Talks to online judges: recognises a problem's URL, downloads its samples, and submits to it.
//!
//! Callers start from a [`RemoteProblem`]. Each judge has its own file in `judges/`, and the other
//! files are the parts that judges share. Three rules hold everywhere:
//!
//! - A workspace may come from a stranger, so a problem's URL picks the judge but never the address
//!   that credentials go to. That comes from the judge's file, or from the user's `account`.
//! - A submission is sent at most once: [`PreparedSubmission::send`] consumes it, and an error
//!   after the request has left is [`Error::MaybeSent`].
//! - Text that a judge wrote leaves this module without control characters.

mod account;
mod compilers;
mod download;
mod error;
mod http;
mod id;
mod judge;
mod judges;
mod polling;
mod problem;
mod settings;
mod submission;
mod text;
mod zip_file;

pub use compilers::{JavaClass, JudgeCompilers, SourceRules};
pub use download::{Download, Sample};
pub use error::Error;
use error::{Result, failed};
pub use judges::{AnswerHint, AnswerResult, Puzzle};
pub use polling::Poller;
pub use problem::RemoteProblem;
pub use settings::JudgeSettings;
pub use submission::{PreparedSubmission, StartPolling, Submission, SubmitMethod};
