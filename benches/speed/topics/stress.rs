//! Stress on trivial programs, compared with only starting the solution and the reference.
//!
//! The other tools need a generator program, so they start three programs per input.

use anyhow::Result;

use super::{BARE_LOOP, SUM};
use crate::comparison::Comparison;
use crate::other_tools::{self, OJ, QUICKTEST};
use crate::table::Table;
use crate::workspace::Workspace;

const GENERATE: &str = include_str!("../programs/generate_pair.rs");
const RUNS: usize = 500;

pub fn measure(workspace: &Workspace, table: &mut Table) -> Result<()> {
    table.heading(format!("Stress, {RUNS} runs of trivial programs, 2 jobs"));
    let brute = SUM.replace("a + b", "b + a");
    for (name, source) in
        [("bare", BARE_LOOP), ("solution", SUM), ("brute", &brute), ("generate", GENERATE)]
    {
        workspace.compile(name, source)?;
    }
    for id in ["spec", "program"] {
        workspace.write(&format!("problems/{id}/main.rs"), SUM)?;
        workspace.write(&format!("problems/{id}/brute.rs"), &brute)?;
    }
    workspace.write("problems/spec/input.spec", "a b\nwhere\n1 <= a, b <= 10^9\n")?;
    workspace.write("problems/program/gen.rs", GENERATE)?;
    workspace.write("input", "1 7\n")?;

    let bare = workspace.timed(&format!("./bare 2 {RUNS} input ./solution ./brute"))?;
    let judge = |id: &str| {
        let run =
            workspace.timed(&format!("judge stress {id} --runs {RUNS} --seed 1 -j 2 --json"))?;
        anyhow::Ok(run.says(format!(r#""passed":{RUNS},"failed":0"#)))
    };
    let mut comparison = Comparison::default()
        .side("bare loop", bare.says(format!("{RUNS} runs")))
        .side("judge", judge("spec")?)
        .side("judge, with a generator program", judge("program")?);
    if other_tools::has(QUICKTEST) {
        comparison = comparison
            .side("quicktest, which has one job", other_tools::quicktest_compare(workspace, RUNS)?);
    }
    if other_tools::has(OJ) {
        // oj goes on until it finds a difference, so it is given one in the last run.
        let last = format!("a + b + u64::from(a >= {RUNS})");
        workspace.compile("fails_last", &SUM.replace("a + b", &last))?;
        let line = "oj generate-input -j 2 -d found --hack-actual ./fails_last --hack-expected ./brute ./generate";
        comparison = comparison.side_with(OJ, move |_| {
            workspace.write("counter", "")?;
            workspace.timed(line)?.says("WA").repeats("-th attempt", RUNS - 1).once()
        });
    }
    table.times(&comparison.run(13)?, 1.5);
    Ok(())
}
