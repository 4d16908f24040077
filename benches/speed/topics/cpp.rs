//! From an edit of a C++ solution that includes `bits/stdc++.h` to its verdict.

use anyhow::Result;

use crate::lab::Lab;
use crate::race::Race;
use crate::table::Table;

const SOLUTION: &str = include_str!("../programs/dijkstra.cpp");
/// The command that `judge` uses.
const GCC: &str = "g++ -std=gnu++20 -O2 -DONLINE_JUDGE problems/a/main.cpp -o plain";

pub fn measure(lab: &Lab, table: &mut Table) -> Result<()> {
    table.heading("A C++ edit with bits/stdc++.h");
    if which::which("g++").is_err() {
        println!("  skipped, as g++ is not on PATH");
        return Ok(());
    }
    lab.write("cases/a/1.in", "3 2\n0 1 5\n1 2 7\n")?;
    // The answer follows the edit, so a stale build fails.
    let edit = |round: usize| {
        lab.write("problems/a/main.cpp", SOLUTION.replace("EDIT", &round.to_string()))?;
        lab.write("cases/a/1.ans", format!("{}\n", 12 + round))
    };
    let sides = Race::default()
        .side_with("plain g++", |round| edit(round).and_then(|()| lab.run(GCC)?.once()))
        .side_with("judge", |round| {
            edit(round)?;
            lab.run("judge test a")?.passes(1).once()
        })
        .hold(5)?;
    table.times(&sides, 0.5);
    Ok(())
}
