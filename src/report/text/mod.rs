//! The reports for a person: one file per command, and the views of a failure that they share.

pub mod accept;
pub mod bench;
mod blocks;
mod case_line;
mod diff;
mod failure;
mod groups;
mod growth_bars;
pub mod import;
pub mod list;
pub mod merge;
mod room;
pub mod run;
mod standings;
pub mod stress;
pub mod submit;
pub mod test;
pub mod verify;
mod warnings;
