//! What it costs to keep a large case out of the solution's reach.

use std::fs::File;
use std::time::{Duration, SystemTime};

use anyhow::Result;

use super::BARE;
use crate::lab::Lab;
use crate::race::Race;
use crate::table::Table;

const COUNT: &str = include_str!("../programs/count.rs");
const LINES: usize = 20_000_000;

pub fn measure(lab: &Lab, table: &mut Table) -> Result<()> {
    lab.compile("bare", BARE)?;
    lab.compile("solution", COUNT)?;
    for id in ["same", "saved"] {
        lab.write(&format!("problems/{id}/main.rs"), COUNT)?;
        lab.write(&format!("cases/{id}/1.in"), "123456789\n".repeat(LINES))?;
        lab.write(&format!("cases/{id}/1.ans"), format!("{LINES}\n"))?;
    }
    let mut after_save = lab.weigh("judge test saved")?.passes(1);
    let save_and_test = |_| {
        File::open(lab.path("cases/saved/1.in"))?.set_modified(SystemTime::now())?;
        std::thread::sleep(Duration::from_millis(50));
        after_save.once()
    };
    let sides = Race::default()
        .side(
            "the solution on the file",
            lab.run("./bare 1 1 cases/same/1.in ./solution")?.says("1 runs"),
        )
        .side("judge", lab.weigh("judge test same")?.passes(1))
        .side_with("judge, first run on the file", save_and_test)
        .hold(11)?;

    table.heading("One case with 200 MB of input");
    table.times(&sides, 1.5);
    for side in &sides[1..] {
        side.memory().inspect(|memory| table.bounded(side.name, memory, 20.0));
    }
    Ok(())
}
