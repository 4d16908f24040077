//! The time that it takes to find the failing sub-test of a sample.

use anyhow::Result;

use crate::comparison::Comparison;
use crate::table::Table;
use crate::workspace::Workspace;

pub fn measure(workspace: &Workspace, table: &mut Table) -> Result<()> {
    table.heading("A C++ solution that fails sub-test 9 of 12");
    workspace.write("problems/a/main.cpp", include_str!("../programs/stale_sum.cpp"))?;
    let (mut input, mut answer) = (String::from("12\n"), String::new());
    for test in 1..=12 {
        let (length, value) = (test % 5 + 1, if test == 8 { 99 } else { test });
        input += &format!("{length}\n{}\n", vec![value.to_string(); length].join(" "));
        answer += &format!("{}\n", length * value);
    }
    workspace.write("cases/a/1.in", input)?;
    workspace.write("cases/a/1.ans", answer)?;
    let sides = Comparison::default()
        .side("no explanation", workspace.timed("judge test a --explain=false")?.exits(1))
        .side("judge", workspace.timed("judge test a")?.exits(1).says("sub-test 9 of 12"))
        .run(20)?;
    table.plain(sides[0].name, &sides[0].time());
    table.bounded(sides[1].name, &sides[1].time(), 500.0);
    Ok(())
}
