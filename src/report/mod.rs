//! The reporters, which turn events into what a person or a program reads. They decide nothing.
//!
//! `diagnostics` serves every command. With it goes `json`, or else the command's own file here.

pub mod bench;
pub mod console;
pub mod diagnostics;
mod diff;
mod failure;
pub mod import;
pub mod json;
pub mod junit;
pub mod list;
pub mod merge;
mod phrases;
mod plot;
pub mod prompt;
pub mod run;
mod status_line;
pub mod stress;
pub mod submit;
pub mod svg;
pub mod test;
pub mod verify;
