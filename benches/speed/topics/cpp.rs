//! The time from an edit of a C++ solution that includes `bits/stdc++.h` to its verdict.

use anyhow::Result;

use crate::comparison::Comparison;
use crate::table::Table;
use crate::workspace::Workspace;

const SOLUTION: &str = include_str!("../programs/dijkstra.cpp");
/// The start of a common template.
const PRAGMAS: &str =
    "// Problem A\n#pragma GCC optimize(\"O3,unroll-loops\")\n#define MOD 998244353\n";
/// The command that `judge` uses, without its warnings.
const GCC: &str = "g++ -std=gnu++20 -O2 -DONLINE_JUDGE problems/a/main.cpp -o plain";

pub fn measure(workspace: &Workspace, table: &mut Table) -> Result<()> {
    table.heading("A C++ edit with bits/stdc++.h");
    edit_to_verdict(workspace, table, "", 0.5)?;
    table.heading("The same edit, with #pragma GCC optimize above bits/stdc++.h");
    edit_to_verdict(workspace, table, PRAGMAS, 0.35)
}

fn edit_to_verdict(
    workspace: &Workspace,
    table: &mut Table,
    above: &str,
    target: f64,
) -> Result<()> {
    if which::which("g++").is_err() {
        println!("  skipped, because g++ is not on PATH");
        return Ok(());
    }
    workspace.write("cases/a/1.in", "3 2\n0 1 5\n1 2 7\n")?;
    // The answer changes with each edit, so an old build would fail.
    let edit = |round: usize| {
        let code = SOLUTION.replace("EDIT", &round.to_string());
        workspace.write("problems/a/main.cpp", format!("{above}{code}"))?;
        workspace.write("cases/a/1.ans", format!("{}\n", 12 + round))
    };
    let sides = Comparison::default()
        .side_with("plain g++", |round| edit(round).and_then(|()| workspace.timed(GCC)?.once()))
        .side_with("judge", |round| {
            edit(round)?;
            workspace.timed("judge test a")?.passes(1).once()
        })
        .run(5)?;
    table.times(&sides, target);
    Ok(())
}
