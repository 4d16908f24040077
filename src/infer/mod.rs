//! Guessing the format of a problem's inputs and answers from its cases.
//!
//! `search` tries `layout`s, which say only how many lines a block has, and keeps those that use up
//! the texts exactly. `fit` then ranks them by how alike the lines of each `row` are. `divide`
//! turns the best into the bounds of the sub-tests, and `draft` into an `input.spec`.

mod divide;
mod draft;
mod fit;
mod input;
mod layout;
mod line;
mod row;
mod search;
mod size;
#[cfg(test)]
mod tests;

pub use divide::{divide_answer, divide_input, label_of, without_label};
pub use draft::draft_spec;
pub use input::Sample;
pub use line::{line_count, tokens};
