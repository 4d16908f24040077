//! The contestant's library: fast input and output, grids and search.
//!
//! `judge bundle` copies the parts that a solution uses into the submitted file, so this code has
//! to compile on the judges too: with the standard library alone, on Rust 1.63, in any edition.

pub mod grid;
pub mod io;
pub mod search;
