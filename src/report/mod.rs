//! Everything that a person or a program reads. Nothing else prints results.

pub mod bench;
pub mod console;
mod diff;
pub mod failure;
pub mod import;
pub mod json;
pub mod junit;
pub mod list;
pub mod merge;
pub mod phrases;
mod plot;
pub mod stress;
pub mod submit;
pub mod svg;
pub mod terminal;
pub mod verify;
