//! Adds to a workspace: its first files, new problems, and cases.
//!
//! Nothing here overwrites what a user wrote. Every step is a whole file or a whole folder put in
//! place by a rename, and skips what is already there, so repeating an import that was interrupted
//! completes it.

mod cargo_examples;
mod cases;
pub mod companion;
mod draft;
mod id;
mod importer;
mod init;
mod new;
mod pasted;
mod same_problem;
mod samples;
mod staging;
mod template;
mod unzip;

pub use cases::{Added, add_case, add_group};
pub use importer::{Imported, Importer};
pub use init::{init, workspace_above};
pub use new::start;
pub use pasted::read_pasted;
