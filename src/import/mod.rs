//! Bringing things into a workspace: its first files, new problems, and cases.
//!
//! Nothing here overwrites what a user wrote. Every step is a whole file or a whole folder put in
//! place by a rename, and skips what is already there, so repeating an import that was cut short
//! completes it.

mod archive;
mod cases;
pub mod companion;
mod examples;
mod fetch;
mod id;
mod identity;
mod pasted;
mod problem;
mod samples;
mod scaffold;
mod staging;
mod template;

pub use cases::{Added, add_one, add_suite};
pub use fetch::start;
pub use pasted::read_pasted;
pub use problem::{Draft, Imported, Importer};
pub use scaffold::{init, workspace_above};
