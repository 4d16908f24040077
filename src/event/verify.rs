//! What `judge verify` reports about one problem.

use std::sync::Arc;

use crate::model::{CaseResult, Job, Problem, Scorecard};

pub struct Verification {
    pub problem: Arc<Problem>,
    pub solutions: Vec<VerifiedSolution>,
    /// None if the problem states no constraints.
    pub invalid_inputs: Option<Vec<InvalidInput>>,
}

pub struct VerifiedSolution {
    pub name: String,
    pub status: VerifyStatus,
    /// None if it could not be run.
    pub job: Option<Job>,
    pub results: Vec<Arc<CaseResult>>,
    pub scorecard: Option<Arc<Scorecard>>,
}

/// Whether a jury solution has met its expectation.
#[derive(Debug, PartialEq)]
pub enum VerifyStatus {
    Met,
    /// With the case that shows it, if one does.
    Missed {
        reason: String,
        case: Option<String>,
    },
    /// It needs something that the harness or this machine does not have.
    NotJudged(String),
    /// The jury or the harness failed.
    Error(String),
}

pub struct InvalidInput {
    pub case: String,
    pub reason: String,
}
