//! What is measured, a file a topic. The programs that they run are in `../programs`.

mod archive;
mod bundle;
mod cases;
mod cpp;
mod inputs;
mod interactive;
mod large_input;
mod memory;
mod output;
mod stress;
mod watch;

use anyhow::Result;

use crate::lab::Lab;
use crate::table::Table;

type Measure = fn(&Lab, &mut Table) -> Result<()>;

pub const ALL: [(&str, Measure); 13] = [
    ("cases", cases::measure),
    ("sandbox", cases::measure_sandbox),
    ("large-input", large_input::measure),
    ("output", output::measure),
    ("memory", memory::measure),
    ("interactive", interactive::measure),
    ("cpp", cpp::measure),
    ("bundle", bundle::measure),
    ("watch", watch::measure),
    ("stress", stress::measure),
    ("inputs", inputs::measure),
    ("workspace", archive::measure_one_among_many),
    ("archive", archive::measure_all),
];

const BARE: &str = include_str!("../programs/bare.rs");
const SUM: &str = include_str!("../programs/sum.rs");
/// What ten times the work may cost and still be linear, with a tenth for noise.
const TENFOLD: f64 = 11.0;
