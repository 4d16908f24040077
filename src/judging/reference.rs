//! How a reference is run, and how it says that the statement does not allow an input.

use std::time::Duration;

use super::run::JudgedRun;
use crate::model::{Bytes, Ending, Limits};

/// It is what an ICPC input validator exits with to reject.
const INVALID_INPUT: i32 = 43;

/// A reference need not meet the problem's limits, and gets at least 1 s and 1 GiB.
pub fn reference_limits(limits: Limits) -> Limits {
    let time = limits.time.max(Duration::from_secs(1));
    Limits { time, memory: limits.memory.max(Bytes::mib(1024)), ..limits }
}

pub fn declares_invalid(reference: &JudgedRun) -> bool {
    reference.run.execution.ending == Ending::Exited(INVALID_INPUT)
}
