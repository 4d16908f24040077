//! All that `process` needs from Linux and macOS. A port to another system is a folder beside this
//! one that exports the same names.

#![allow(unsafe_code)]

mod children;
mod detached;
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

pub use detached::detached_command;
pub use faults::describe_fault;
pub use files::{create_private_folder, empty_file, force_remove, is_private_folder};
pub use keyboard::Keyboard;
pub use native::{anonymous_file, enlarge_pipe};
pub use pipes::{Interest, input_pipe, output_pipe, unread_bytes, wait_for, wait_for_any};
pub use resource_limits::{largest_stack, reserve_files};
pub use sandbox::{Visibility, require_sandbox};
pub use serve::serve_if_asked;
pub use signals::{DeferredSignals, ignore_interrupts};
pub use stand_in::{Call, CallInput, StandIn, stand_in_if_asked};
pub use supervisor::Supervisor;
