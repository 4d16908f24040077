//! The reports for a person: one file per command, and the views of a failure that they share.

pub mod bench;
mod diff;
mod failure;
pub mod import;
pub mod list;
pub mod merge;
pub mod run;
pub mod stress;
pub mod submit;
pub mod test;
pub mod verify;
