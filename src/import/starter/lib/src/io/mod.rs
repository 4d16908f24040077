//! Buffered input and output, for both batch and interactive problems.
//!
//! ```no_run
//! use algo::io::{Input, Output};
//!
//! let mut input = Input::stdin();
//! let mut output = Output::stdout();
//! let count = input.read();
//! let mut values: Vec<i64> = input.vec(count);
//! values.sort();
//! output.line(&values);
//! ```

mod input;
mod output;

pub use self::input::{Input, Readable};
pub use self::output::{Output, Writable};
