//! The time that `judge test` adds to starting a program, per case and per command.

use anyhow::Result;

use super::{BARE_LOOP, SUM};
use crate::comparison::{Comparison, Side};
use crate::other_tools::{self, COMPETE, OJ};
use crate::table::{Figure, Table};
use crate::workspace::Workspace;

pub fn measure(workspace: &Workspace, table: &mut Table) -> Result<()> {
    workspace.compile("bare", BARE_LOOP)?;
    workspace.compile("solution", SUM)?;

    table.heading("1,000 trivial cases, 2 jobs");
    table.times(&compare(workspace, "many", 1000, 15)?, 1.5);

    table.heading("One case, nothing to rebuild");
    let sides = compare(workspace, "one", 1, 51)?;
    table.times(&sides, 3.5);
    if let Some(compete) = sides.iter().find(|side| side.name == COMPETE) {
        table.ratio("judge, against cargo-compete", &sides[1].time(), &compete.time(), Some(0.1));
    }
    Ok(())
}

/// With one job, so that the difference is not shared between cores.
pub fn measure_sandbox(workspace: &Workspace, table: &mut Table) -> Result<()> {
    const CASES: usize = 1000;
    workspace.write("problems/sum/main.rs", SUM)?;
    workspace.write_sums("sum", CASES)?;
    let sides = Comparison::default()
        .side("judge", workspace.timed("judge test -j 1")?.passes(CASES))
        .side("judge --sandbox", workspace.timed("judge test -j 1 --sandbox")?.passes(CASES))
        .run(9)?;
    table.heading("1,000 trivial cases in the sandbox, 1 job");
    for side in &sides {
        table.plain(side.name, &side.time());
    }
    let added = (sides[1].time().median() - sides[0].time().median()) / CASES as f64;
    table.bounded("added to each case", &Figure::of([added * 1000.0], "us"), 1000.0);
    Ok(())
}

fn compare(workspace: &Workspace, id: &str, cases: usize, rounds: usize) -> Result<Vec<Side>> {
    workspace.write(&format!("problems/{id}/main.rs"), SUM)?;
    workspace.write_sums(id, cases)?;
    let bare = workspace.timed(&format!("./bare 2 {cases} cases/{id}/1.in ./solution"))?;
    let mut comparison = Comparison::default()
        .side("bare loop", bare.says(format!("{cases} runs")))
        .side("judge", workspace.timed(&format!("judge test {id} -j 2"))?.passes(cases));
    if other_tools::has(COMPETE) {
        // It has no flag for this, and runs one case on each core.
        let compete = workspace.timed(&other_tools::compete_test(workspace, id)?)?;
        comparison = comparison.side(COMPETE, compete.repeats(" Accepted (", cases));
    }
    if other_tools::has(OJ) {
        let oj = workspace.timed(&(other_tools::oj_test(workspace, id)? + " -j 2"))?;
        comparison = comparison.side(OJ, oj.says(format!("test success: {cases} cases")));
    }
    comparison.run(rounds)
}
