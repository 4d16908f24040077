//! All that `process` needs from Linux and macOS. It exports the same names as `windows`.
//!
//! A supervisor here is a copy of this binary that has a single thread and holds no data. A process
//! inherits its parent's peak memory, so only a small parent gives a true figure; and it outlives a
//! killed harness just long enough to end what it started.

#![allow(unsafe_code)]

mod children;
mod clock;
mod entry;
mod faults;
mod files;
mod fork_server;
mod keyboard;
mod launch;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
mod messages;
mod pipes;
mod process_status;
mod resource_limits;
mod sandbox;
mod serve;
mod signals;
mod stand_in;
pub mod stdio;
mod supervisor;
mod tree;

#[cfg(target_os = "linux")]
use linux as native;
#[cfg(target_os = "macos")]
use macos as native;

pub use clock::today;
pub use entry::enter;
pub use faults::describe_fault;
pub use files::{create_private_folder, empty_file, force_remove, is_private_folder};
pub use keyboard::Keyboard;
pub use native::{anonymous_file, enlarge_pipe};
pub use pipes::{
    Interest, Reader, Writer, input_pipe, output_pipe, unread_bytes, wait_for, wait_for_any,
};
pub use resource_limits::{largest_stack, reserve_files};
pub use sandbox::check_sandbox;
pub use signals::{DeferredSignals, detach, ignore_interrupts};
pub use stand_in::StandIn;
pub use supervisor::Supervisor;
