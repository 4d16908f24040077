//! What the system says about a running process.

use std::time::Duration;

use crate::model::Bytes;

/// One process at one moment.
#[derive(Default)]
pub struct ProcessStatus {
    pub cpu: Duration,
    /// Of the children that it has waited for.
    pub children_cpu: Duration,
    pub memory: Bytes,
    /// Whether any thread is running, or would be if it had a core.
    pub busy: bool,
    /// Whether it has ended, and only waits to be reaped.
    pub exited: bool,
}
