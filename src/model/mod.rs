//! Plain data that every layer shares. Nothing here reads or writes a file.

mod crash;
mod credentials;
mod event;
mod evidence;
mod language;
mod order;
mod problem;
mod program;
mod remote_verdict;
mod shard;
mod text;
mod units;
mod url;
mod verdict;

pub use crash::{Cause, Crash, Fault};
#[cfg(test)]
pub use credentials::is_credential;
pub use credentials::{AOC_SESSION, account_variable, credential_variables};
pub use event::{CaseResult, Event, Job, Summary};
pub use evidence::{Evidence, Excerpt, ExcerptLine, Mismatch, Side, Transcript};
pub use language::{FileType, Language, Profile, Syntax};
pub use order::natural_order;
pub use problem::{
    Case, Comparison, Data, Expectation, JurySolution, Limits, Problem, Protocol, Requirement,
    Rules, Spacing, TimeRule, Unanswered,
};
pub use program::{Ending, Execution, Filled, Program, Sandbox, Solution, Source, Stop};
pub use remote_verdict::{RemoteVerdict, SubmissionResult};
pub use shard::Shard;
pub use text::{counted, did_you_mean, escaped, escaped_lines, sanitized, truncated};
pub use units::{Bytes, Time, parse_duration, share};
pub use url::{Url, encode_form, percent_decode};
pub use verdict::{Judgement, Verdict};

/// A thread that panics ends the whole program, so a poisoned lock needs no handling of its own.
pub fn locked<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
