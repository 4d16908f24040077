//! The cost of giving the solution a private copy of a large input.

use std::fs::File;
use std::time::{Duration, SystemTime};

use anyhow::Result;

use super::BARE_LOOP;
use crate::comparison::Comparison;
use crate::table::Table;
use crate::workspace::Workspace;

const COUNT_LINES: &str = include_str!("../programs/count_lines.rs");
const LINES: usize = 20_000_000;

pub fn measure(workspace: &Workspace, table: &mut Table) -> Result<()> {
    workspace.compile("bare", BARE_LOOP)?;
    workspace.compile("solution", COUNT_LINES)?;
    for id in ["same", "saved"] {
        workspace.write(&format!("problems/{id}/main.rs"), COUNT_LINES)?;
        workspace.write(&format!("cases/{id}/1.in"), "123456789\n".repeat(LINES))?;
        workspace.write(&format!("cases/{id}/1.ans"), format!("{LINES}\n"))?;
    }
    let mut after_save = workspace.timed_with_memory("judge test saved")?.passes(1);
    let save_and_test = |_| {
        File::open(workspace.path("cases/saved/1.in"))?.set_modified(SystemTime::now())?;
        std::thread::sleep(Duration::from_millis(50));
        after_save.once()
    };
    let sides = Comparison::default()
        .side(
            "the solution on the file",
            workspace.timed("./bare 1 1 cases/same/1.in ./solution")?.says("1 runs"),
        )
        .side("judge", workspace.timed_with_memory("judge test same")?.passes(1))
        .side_with("judge, first run on the file", save_and_test)
        .run(11)?;

    table.heading("One case with 200 MB of input");
    table.times(&sides, 1.5);
    for side in &sides[1..] {
        if let Some(peak) = side.memory() {
            table.bounded(side.name, &peak, 20.0);
        }
    }
    Ok(())
}
