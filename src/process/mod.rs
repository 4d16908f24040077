//! Starting, measuring, limiting and ending programs, without root or cgroups.
//!
//! The harness has a *supervisor* start each program, stop it at its hard limits, and end all that
//! it has started, even if the harness is killed.
//!
//! The limits guard against mistakes. Only the sandbox is meant for other people's code.
//!
//! Everything that depends on the operating system is in `unix` or `windows`, which the other files
//! call `os`.

mod cancel;
mod coverage_log;
mod detached;
mod hard_limits;
mod idle;
mod input;
mod log;
mod output;
mod pool;
mod relay;
mod runner;
mod sandbox;
mod scratch;
mod supervisors;
mod tester;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
use unix as os;
#[cfg(windows)]
use windows as os;

pub use cancel::CancelToken;
pub use detached::detached_command;
pub use hard_limits::HardLimits;
pub use idle::CPU_TIME_STEP;
pub use log::Log;
pub use os::{
    DeferredSignals, Keyboard, StandIn, describe_fault, enter, ignore_interrupts, largest_stack,
    stdio, today,
};
pub use output::Tail;
pub use pool::{Runners, most_jobs};
pub use relay::{Interaction, Participant};
pub use runner::{Runner, Streams};
pub use sandbox::{Visibility, require_sandbox};
pub use tester::{EndedStart, Printed, Session, SessionPlan};
