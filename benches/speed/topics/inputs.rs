//! Generating and validating a long list from its `input.spec`, compared with dedicated programs.

use std::fs;

use anyhow::Result;

use crate::comparison::{Comparison, Side};
use crate::table::Table;
use crate::workspace::Workspace;

const GENERATE: &str = include_str!("../programs/generate_list.rs");
const VALIDATE: &str = include_str!("../programs/validate_list.rs");
const INPUT: &str = "cases/a/1.in";

pub fn measure(workspace: &Workspace, table: &mut Table) -> Result<()> {
    workspace.compile("generate", GENERATE)?;
    workspace.compile("validate", VALIDATE)?;
    // `verify` needs a solution, and this one reads nothing.
    workspace.write("problems/a/main.rs", "fn main() {}")?;
    workspace.write("cases/a/1.ans", "")?;

    let (million, ten_million) =
        (comparisons(workspace, 1_000_000, 21)?, comparisons(workspace, 10_000_000, 9)?);
    for ((verb, small), large) in ["Generating", "Validating"].iter().zip(million).zip(ten_million)
    {
        table.heading(format!("{verb} a million values"));
        table.times(&small, 2.0);
        table.heading(format!("{verb} ten million values"));
        table.times(&large, 2.0);
        table.ratio(
            "judge, against a million",
            &large[1].time(),
            &small[1].time(),
            Some(super::LINEAR_LIMIT),
        );
    }
    ["dedicated.in", INPUT].iter().try_for_each(|file| Ok(fs::remove_file(workspace.path(file))?))
}

/// The validators read what `judge` generated, which checks that too.
fn comparisons(workspace: &Workspace, values: usize, rounds: usize) -> Result<[Vec<Side>; 2]> {
    let spec = format!("n\na[n]\nwhere\n1 <= n <= {values}\n1 <= a <= 10^9\n");
    workspace.write("problems/a/input.spec", spec)?;
    let generating = Comparison::default()
        .side(
            "dedicated program",
            workspace.timed(&format!("./generate {values}"))?.into_file("dedicated.in"),
        )
        .side(
            "judge gen",
            workspace.timed("judge gen a --max --shape random --seed 1")?.into_file(INPUT),
        )
        .run(rounds)?;
    let [ours, theirs] = [INPUT, "dedicated.in"].map(|file| fs::metadata(workspace.path(file)));
    let share = ours?.len() as f64 / theirs?.len() as f64;
    anyhow::ensure!((0.99..1.01).contains(&share), "the two generated inputs differ in size");

    let validating = Comparison::default()
        .side(
            "dedicated program",
            workspace.timed(&format!("./validate {INPUT}"))?.says(format!("{values} values")),
        )
        .side("judge verify", workspace.timed("judge verify a")?.says("1 as expected, 0 not"))
        .run(rounds)?;

    // A check that is skipped would be fast too.
    let mut text = fs::read(workspace.path(INPUT))?;
    text.splice(text.len() - 1.., *b"0000000000\n");
    workspace.write(INPUT, text)?;
    workspace.timed("judge verify a")?.exits(1).says("10^9").once()?;
    Ok([generating, validating])
}
