//! The topics that are measured. The programs that they run are in `../programs`.

mod archive;
mod bundle;
mod cases;
mod cpp;
mod inputs;
mod interactive;
mod large_input;
mod memory;
mod output;
mod scores;
mod stress;
mod subtest;
mod watch;

use anyhow::Result;

use crate::table::Table;
use crate::workspace::Workspace;

type Measure = fn(&Workspace, &mut Table) -> Result<()>;

pub const ALL: [(&str, Measure); 15] = [
    ("cases", cases::measure),
    ("sandbox", cases::measure_sandbox),
    ("scores", scores::measure),
    ("large-input", large_input::measure),
    ("output", output::measure),
    ("memory", memory::measure),
    ("interactive", interactive::measure),
    ("cpp", cpp::measure),
    ("subtest", subtest::measure),
    ("bundle", bundle::measure),
    ("watch", watch::measure),
    ("stress", stress::measure),
    ("inputs", inputs::measure),
    ("workspace", archive::measure_one_among_many),
    ("archive", archive::measure_all),
];

const BARE_LOOP: &str = include_str!("../programs/bare_loop.rs");
const SUM: &str = include_str!("../programs/sum.rs");
/// The highest ratio for ten times the work that counts as linear. It allows 10% for noise.
const LINEAR_LIMIT: f64 = 11.0;
