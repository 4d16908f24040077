//! Making new inputs for a problem, and telling whether an input is valid.

mod constraints;
mod program;
mod source;

pub use constraints::Constraints;
pub use source::{Draw, InputSource};
