//! Reads an input by the layout, and checks each rule as soon as its values are known.
//!
//! Only the latest value of each variable is stored, and the lists that a rule needs later.

mod cursor;
mod directed;
mod fast_loop;
mod forms;
mod reader;
mod structures;
mod test_loop;
mod values;
mod violations;

pub use reader::{cells, divide, validate};
pub use test_loop::{TestLoop, test_loop};
