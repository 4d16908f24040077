//! Starting, measuring, limiting and ending programs, without root or cgroups.
//!
//! The harness never starts a program itself. It asks a *supervisor*: a copy of this binary that
//! has a single thread and holds no data. A process inherits its parent's peak memory, so only a
//! small parent gives a true figure; and a supervisor outlives a killed harness just long enough
//! to end what it started.
//!
//! The limits guard against mistakes. Only the sandbox is meant for other people's code.

#![allow(unsafe_code)]

mod cancel;
mod input;
mod interaction;
mod piped;
mod runner;
mod sandbox;
mod scratch;
mod signals;
pub mod stdio;
mod streams;
mod supervisor;
mod system;
mod tree;
mod wire;

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::{Bytes, Program};

pub use cancel::{CancelToken, Cancelled};
pub use interaction::{Interaction, Participant};
pub use piped::Streams;
pub use runner::{Runner, Runners, most_jobs};
pub use sandbox::{Visibility, require_sandbox};
pub use signals::DeferredSignals;
pub use streams::Tail;
pub use supervisor::serve_if_asked;
pub use system::{describe_fault, largest_stack};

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

/// The system would not start a program.
#[derive(Debug, thiserror::Error)]
#[error("cannot start `{program}`: {reason}")]
pub struct Unstartable {
    program: String,
    reason: String,
}

/// One program to start.
#[derive(Serialize, Deserialize)]
struct Launch {
    program: Program,
    hard_limits: HardLimits,
    /// The process group to join, so that it can read the terminal; else it gets its own.
    group: Option<i32>,
}
