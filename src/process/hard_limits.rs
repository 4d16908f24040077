//! Where a program is stopped.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::{Bytes, Stop};

/// When a run is ended by force. A verdict is decided later, by the problem's own limits.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct HardLimits {
    pub cpu: Duration,
    /// Time spent asleep or waiting. Time spent waiting for a free core does not count. The
    /// harness measures this itself, because a program may be waiting only for the harness.
    pub idle: Duration,
    pub memory: Bytes,
    pub stack: Bytes,
    /// For stdout, and except on Windows for each file that it writes.
    pub output: Bytes,
}

impl HardLimits {
    /// Why a run that has used this much must be stopped, if it must.
    pub fn exceeded(&self, cpu: Duration, memory: Bytes) -> Option<Stop> {
        (memory > self.memory).then_some(Stop::Memory).or((cpu > self.cpu).then_some(Stop::Cpu))
    }
}
