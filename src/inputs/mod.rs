//! Making new inputs for a problem, and telling whether an input is valid.

mod constraints;
mod program;
mod samples;
mod source;

pub use constraints::{Constraints, read_spec};
pub use program::InputProgram;
pub use samples::{LARGEST_SAMPLE, SampleText, draft, own_samples, small_samples};
pub use source::{Draw, InputSource};
