//! An interaction through `judge`, compared with direct pipes between the two programs.

use anyhow::Result;

use crate::comparison::Comparison;
use crate::table::Table;
use crate::workspace::Workspace;

const INTERACTOR: &str = include_str!("../programs/doubling_interactor.rs");
const SOLUTION: &str = include_str!("../programs/doubling_solution.rs");

pub fn measure(workspace: &Workspace, table: &mut Table) -> Result<()> {
    table.heading("100,000 interactive round trips");
    workspace.compile("interactor", INTERACTOR)?;
    workspace.compile("solution", SOLUTION)?;
    workspace.write("problems/a/interactor.rs", INTERACTOR)?;
    workspace.write("problems/a/main.rs", SOLUTION)?;
    workspace.write("cases/a/1.in", "100000\n")?;
    workspace.timed("mkfifo replies")?.once()?;

    let direct =
        workspace.timed("sh -c './interactor cases/a/1.in < replies | ./solution > replies'")?;
    let sides = Comparison::default()
        .side("direct pipes", direct.says("100000 right replies"))
        .side("judge", workspace.timed("judge test a --time-limit 60s")?.passes(1))
        .run(5)?;
    table.times(&sides, 2.0);
    Ok(())
}
