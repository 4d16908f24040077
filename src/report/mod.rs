//! The reporters, which turn events into what a person or a program reads. They decide nothing.
//!
//! `diagnostics` serves every command. With it goes `json`, or else the command's file in `text`.

pub mod console;
pub mod diagnostics;
pub mod json;
pub mod junit;
mod phrases;
mod plot;
pub mod prompt;
mod status_line;
pub mod svg;
pub mod text;
