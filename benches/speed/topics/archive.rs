//! Workspaces with a thousand problems, compared with small ones.

use anyhow::Result;

use super::{LINEAR_LIMIT, SUM};
use crate::comparison::Comparison;
use crate::table::Table;
use crate::workspace::Workspace;

/// In C, because 1,100 Rust builds would take minutes before the first sample.
const QUICK_TO_BUILD: &str = include_str!("../programs/sum.c");
const CASES: usize = 20;
/// The highest ratio that counts as equally fast. It allows 10% for noise.
const EQUAL_LIMIT: f64 = 1.1;

pub fn measure_one_among_many(workspace: &Workspace, table: &mut Table) -> Result<()> {
    table.heading("One problem in a large workspace");
    let test_one = |name: &str, problems: usize| {
        let workspace = workspace.inner(name)?;
        workspace.timed("judge init")?.once()?;
        fill(&workspace, problems, 1, "main.rs", &format!("use algo as _;\n{SUM}"))?;
        // This lists every solution in the manifest, as in a workspace that grew by importing.
        workspace.timed("judge new p1")?.once()?;
        anyhow::Ok(workspace.timed("judge test p1")?.passes(1))
    };
    let sides = Comparison::default()
        .side("alone", test_one("alone", 1)?)
        .side("among 1,000", test_one("crowded", 1000)?)
        .run(101)?;
    table.times(&sides, EQUAL_LIMIT);
    Ok(())
}

pub fn measure_all(workspace: &Workspace, table: &mut Table) -> Result<()> {
    table.heading(format!("A whole archive, {CASES} cases a problem, 2 jobs, nothing to rebuild"));
    let archive = |name: &str, problems: usize| {
        let workspace = workspace.inner(name)?;
        fill(&workspace, problems, CASES, "main.c", QUICK_TO_BUILD)?;
        anyhow::Ok(workspace.timed_with_memory("judge test -j 2")?.passes(problems * CASES))
    };
    let sides = Comparison::default()
        .side("100 problems", archive("small", 100)?)
        .side("1,000 problems", archive("large", 1000)?)
        .run(5)?;
    table.times(&sides, LINEAR_LIMIT);
    if let (Some(small), Some(large)) = (sides[0].memory(), sides[1].memory()) {
        table.plain("100 problems, peak memory", &small);
        table.ratio("1,000 problems, peak memory", &large, &small, Some(LINEAR_LIMIT));
    }
    Ok(())
}

fn fill(
    workspace: &Workspace,
    problems: usize,
    cases: usize,
    file: &str,
    source: &str,
) -> Result<()> {
    (1..=problems).try_for_each(|number| {
        workspace.write(&format!("problems/p{number}/{file}"), format!("{source}// {number}\n"))?;
        workspace.write(&format!("problems/p{number}/problem.toml"), "time_limit = \"1s\"\n")?;
        workspace.write_sums(&format!("p{number}"), cases)
    })
}
