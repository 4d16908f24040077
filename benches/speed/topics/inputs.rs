//! Generating and validating a long list from its `input.spec`, against programs written by hand.

use std::fs;

use anyhow::Result;

use crate::lab::Lab;
use crate::race::{Race, Side};
use crate::table::Table;

const GENERATE: &str = include_str!("../programs/generate_list.rs");
const VALIDATE: &str = include_str!("../programs/validate_list.rs");
const INPUT: &str = "cases/a/1.in";

pub fn measure(lab: &Lab, table: &mut Table) -> Result<()> {
    lab.compile("generate", GENERATE)?;
    lab.compile("validate", VALIDATE)?;
    // `verify` needs a solution, and this one reads nothing.
    lab.write("problems/a/main.rs", "fn main() {}")?;
    lab.write("cases/a/1.ans", "")?;

    let (million, ten_million) = (races(lab, 1_000_000, 21)?, races(lab, 10_000_000, 9)?);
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
            Some(super::TENFOLD),
        );
    }
    ["by_hand.in", INPUT].iter().try_for_each(|file| Ok(fs::remove_file(lab.path(file))?))
}

/// The validators read what `judge` generated, which checks that too.
fn races(lab: &Lab, values: usize, rounds: usize) -> Result<[Vec<Side>; 2]> {
    let spec = format!("n\na[n]\nwhere\n1 <= n <= {values}\n1 <= a <= 10^9\n");
    lab.write("problems/a/input.spec", spec)?;
    let generating = Race::default()
        .side("by hand", lab.run(&format!("./generate {values}"))?.into_file("by_hand.in"))
        .side("judge gen", lab.run("judge gen a --max --shape random --seed 1")?.into_file(INPUT))
        .hold(rounds)?;
    let [ours, theirs] = [INPUT, "by_hand.in"].map(|file| fs::metadata(lab.path(file)));
    let share = ours?.len() as f64 / theirs?.len() as f64;
    anyhow::ensure!((0.99..1.01).contains(&share), "the two generated inputs differ in size");

    let validating = Race::default()
        .side("by hand", lab.run(&format!("./validate {INPUT}"))?.says(format!("{values} values")))
        .side("judge verify", lab.run("judge verify a")?.says("1 as expected, 0 not"))
        .hold(rounds)?;

    // A check that is skipped would be fast too.
    let mut text = fs::read(lab.path(INPUT))?;
    text.splice(text.len() - 1.., *b"0000000000\n");
    lab.write(INPUT, text)?;
    lab.run("judge verify a")?.exits(1).says("10^9").once()?;
    Ok([generating, validating])
}
