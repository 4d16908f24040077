//! An online judge's verdict on a submission.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The kinds of verdict that judges share, with the names that submission records store.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum RemoteVerdict {
    #[serde(rename = "AC")]
    Accepted,
    #[serde(rename = "WA")]
    WrongAnswer,
    #[serde(rename = "TLE")]
    TimeLimit,
    #[serde(rename = "MLE")]
    MemoryLimit,
    #[serde(rename = "OLE")]
    OutputLimit,
    #[serde(rename = "RE")]
    RuntimeError,
    #[serde(rename = "CE")]
    CompileError,
    /// The solution failed in a way that only this judge has.
    Rejected,
    #[serde(rename = "JE")]
    JudgeError,
    /// A verdict that we do not know, and so cannot call a pass or a failure.
    #[serde(other)]
    Unknown,
}

impl fmt::Display for RemoteVerdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Debug, PartialEq)]
pub struct SubmissionResult {
    pub verdict: RemoteVerdict,
    /// The verdict in the judge's words, with the failing test, time and score where it gives them.
    pub summary: String,
    /// The compiler's messages or the judge's report; often empty.
    pub log: String,
}
