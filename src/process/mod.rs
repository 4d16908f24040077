//! Starting, measuring, limiting and ending programs, without root or cgroups.
//!
//! The harness never starts a program itself. It asks a *supervisor*: a copy of this binary that
//! has a single thread and holds no data. A process inherits its parent's peak memory, so only a
//! small parent gives a true figure; and a supervisor outlives a killed harness just long enough
//! to end what it started.
//!
//! The limits guard against mistakes. Only the sandbox is meant for other people's code.
//!
//! Everything that depends on the operating system is in `unix`, which the other files call `os`.

mod cancel;
mod coverage_log;
mod hard_limits;
mod idle;
mod input;
mod log;
mod output;
mod pool;
mod relay;
mod runner;
mod scratch;
mod supervisors;
mod tester;
#[cfg(unix)]
mod unix;

#[cfg(unix)]
use unix as os;

pub use cancel::CancelToken;
pub use hard_limits::HardLimits;
pub use log::Log;
pub use os::{
    DeferredSignals, Keyboard, Visibility, describe_fault, ignore_interrupts, largest_stack,
    require_sandbox,
};
pub use os::{StandIn, detached_command, serve_if_asked, stand_in_if_asked, stdio};
pub use output::Tail;
pub use pool::{Runners, most_jobs};
pub use relay::{Interaction, Participant};
pub use runner::{Runner, Streams};
pub use tester::{EndedStart, Printed, Session, SessionPlan};
