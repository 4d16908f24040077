//! What `judge bundle` and `judge submit` report.

use std::path::PathBuf;
use std::sync::Arc;

use crate::model::{Bytes, CaseResult, Job, SubmissionResult, Summary};

pub enum SubmitEvent {
    Bundled(BundleInfo),
    Passed {
        summary: Summary,
        /// The largest share of the time limit that a case took.
        slowest: f64,
    },
    CompileError {
        job: Arc<Job>,
        messages: String,
    },
    Failed {
        job: Arc<Job>,
        result: Arc<CaseResult>,
    },
    /// The user must approve a login on this page.
    LoginPending {
        url: String,
    },
    /// It comes before the user is asked to confirm.
    ReadyToSend {
        what: String,
        target: String,
    },
    /// The user submits `file` in the browser.
    HandedOver {
        file: PathBuf,
        form: String,
        copied: bool,
        opened: bool,
    },
    /// A setting that would let `submit` do more.
    Hint(String),
    /// The judge has the submission, and shows it on this page.
    Sent {
        url: String,
    },
    /// What the judge is doing, such as `Running test 3`.
    JudgeStatus(String),
    Judged(SubmissionResult),
}

pub struct BundleInfo {
    /// The file name that the judge sees.
    pub name: String,
    pub size: Bytes,
    pub size_limit: Option<Bytes>,
    pub is_minified: bool,
    /// Only for Rust.
    pub edition: Option<u16>,
    /// The crates that the judge must provide.
    pub imports: Vec<String>,
}
