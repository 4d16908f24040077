//! All that `process` needs from Windows. It exports the same names as `unix`.
//!
//! A job object measures and ends all the processes of a run, so a supervisor here is only a thread
//! of the harness.

#![allow(unsafe_code)]

mod calls;
mod command_line;
mod entry;
mod faults;
mod files;
mod job_object;
mod keyboard;
mod launch;
mod pipes;
mod signals;
mod stand_in;
pub mod stdio;
mod supervisor;
mod system;
mod threads;

pub use entry::enter;
pub use faults::describe_fault;
pub use files::{
    anonymous_file, create_private_folder, empty_file, force_remove, is_private_folder,
};
pub use keyboard::Keyboard;
pub use pipes::{
    Interest, Reader, Writer, enlarge_pipe, input_pipe, output_pipe, unread_bytes, wait_for,
    wait_for_any,
};
pub use signals::{DeferredSignals, detach, ignore_interrupts};
pub use stand_in::StandIn;
pub use supervisor::Supervisor;
pub use system::{check_sandbox, largest_stack, reserve_files, today};
