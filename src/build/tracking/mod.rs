//! Finding the inputs of a build that its compiler does not list.

pub mod guesses;
pub mod headers;
pub mod imports;
pub mod linker;
