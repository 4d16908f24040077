//! A heuristic contest's run: a solution and a scorer on each case, with the outputs and the best
//! scores kept.

use std::fs;

use anyhow::Result;

use super::SUM;
use crate::comparison::{Comparison, Side};
use crate::other_tools::{self, PAHCER};
use crate::table::Table;
use crate::workspace::Workspace;

const CASES: usize = 1000;

pub fn measure(workspace: &Workspace, table: &mut Table) -> Result<()> {
    table.heading("1,000 scored cases, 2 jobs");
    table.times(&compare(&workspace.inner("trivial")?, SUM)?, 1.0);
    table.heading("The same with a solution that works for 20 ms");
    let timed = include_str!("../programs/timed_sum.rs");
    table.times(&compare(&workspace.inner("timed")?, timed)?, 1.0);
    Ok(())
}

fn compare(workspace: &Workspace, solution: &str) -> Result<Vec<Side>> {
    workspace.compile("solution", solution)?;
    workspace.compile("scorer", include_str!("../programs/score_number.rs"))?;
    workspace.write("problems/sum/main.rs", solution)?;
    workspace.write("problems/sum/problem.toml", "objective = \"max\"")?;
    for seed in 0..CASES {
        workspace.write(&format!("cases/sum/{seed:04}.in"), format!("{seed} 7\n"))?;
    }
    let mut comparison = Comparison::default();
    if other_tools::has(PAHCER) {
        fs::create_dir(workspace.path("out"))?;
        let pahcer = workspace.timed(&other_tools::pahcer_run(workspace, "sum", CASES)?)?;
        comparison = comparison.side(PAHCER, pahcer.says(format!("{CASES} / {CASES}")));
    }
    let judge = workspace.timed("judge test sum --checker scorer -j 2")?.passes(CASES);
    comparison.side("judge", judge).run(9)
}
