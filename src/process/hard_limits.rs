//! Where a program is stopped.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::Bytes;

/// When a run is ended by force. A verdict is decided later, by the problem's own limits.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct HardLimits {
    pub cpu: Duration,
    /// Time spent asleep or waiting. Time spent waiting for a free core does not count. The
    /// harness measures this itself, because a program may be waiting only for the harness.
    pub idle: Duration,
    pub memory: Bytes,
    pub stack: Bytes,
    /// For stdout, and for each file that it writes.
    pub output: Bytes,
}
