//! Workspaces of a thousand problems, against small ones.

use anyhow::Result;

use super::{SUM, TENFOLD};
use crate::lab::Lab;
use crate::race::Race;
use crate::table::Table;

/// In C, because 1,100 Rust builds would take minutes before the first sample.
const QUICK_TO_BUILD: &str = include_str!("../programs/sum.c");
const CASES: usize = 20;
/// "As fast", with a tenth for noise.
const EQUAL: f64 = 1.1;

pub fn measure_one_among_many(lab: &Lab, table: &mut Table) -> Result<()> {
    table.heading("One problem in a large workspace");
    let workspace = |name: &str, problems: usize| {
        let lab = lab.inner(name)?;
        lab.run("judge init")?.once()?;
        fill(&lab, problems, 1, "main.rs", &format!("use algo as _;\n{SUM}"))?;
        // This lists every solution in the manifest, as in a workspace that grew by importing.
        lab.run("judge new p1")?.once()?;
        anyhow::Ok(lab.run("judge test p1")?.passes(1))
    };
    let sides = Race::default()
        .side("alone", workspace("alone", 1)?)
        .side("among 1,000", workspace("crowded", 1000)?)
        .hold(101)?;
    table.times(&sides, EQUAL);
    Ok(())
}

pub fn measure_all(lab: &Lab, table: &mut Table) -> Result<()> {
    table.heading(format!("A whole archive, {CASES} cases a problem, 2 jobs, nothing to rebuild"));
    let archive = |name: &str, problems: usize| {
        let lab = lab.inner(name)?;
        fill(&lab, problems, CASES, "main.c", QUICK_TO_BUILD)?;
        anyhow::Ok(lab.weigh("judge test -j 2")?.passes(problems * CASES))
    };
    let sides = Race::default()
        .side("100 problems", archive("small", 100)?)
        .side("1,000 problems", archive("large", 1000)?)
        .hold(5)?;
    table.times(&sides, TENFOLD);
    if let (Some(small), Some(large)) = (sides[0].memory(), sides[1].memory()) {
        table.plain("100 problems, peak memory", &small);
        table.ratio("1,000 problems, peak memory", &large, &small, Some(TENFOLD));
    }
    Ok(())
}

fn fill(lab: &Lab, problems: usize, cases: usize, file: &str, source: &str) -> Result<()> {
    (1..=problems).try_for_each(|number| {
        lab.write(&format!("problems/p{number}/{file}"), format!("{source}// {number}\n"))?;
        lab.write(&format!("problems/p{number}/problem.toml"), "time_limit = \"1s\"\n")?;
        lab.write_sums(&format!("p{number}"), cases)
    })
}
