//! Bundling a solution with a 400 KiB library, against compiling the result.
//!
//! `judge bundle` compiles its result as a check, and that is part of its time.

use anyhow::Result;

use crate::lab::{Lab, RUSTC};
use crate::race::Race;
use crate::table::Table;

/// Copied, with a number in place of each `0X`, until the library is large enough.
const MODULE: &str = include_str!("../programs/module.rs");
const SOLUTION: &str = include_str!("../programs/use_modules.rs");
const LIBRARY_BYTES: usize = 400 << 10;

pub fn measure(lab: &Lab, table: &mut Table) -> Result<()> {
    table.heading("Bundling with a 400 KiB library");
    lab.run("judge init")?.once()?;
    let mut root = std::fs::read_to_string(lab.path("problems/lib/src/lib.rs"))?;
    for number in 0..LIBRARY_BYTES.div_ceil(MODULE.len()) {
        let module = MODULE.replace("0X", &format!("{number:02}"));
        lab.write(&format!("problems/lib/src/tree{number:02}.rs"), module)?;
        root += &format!("pub mod tree{number:02};\n");
    }
    lab.write("problems/lib/src/lib.rs", root)?;

    // The solution is new in each round, so that no cache has the result.
    let bundle = |round: usize| {
        lab.write("problems/a/main.rs", SOLUTION.replace("EDIT", &round.to_string()))?;
        lab.run("judge bundle a -o bundled.rs")?.once()
    };
    let compile = |round: usize| {
        let sample = lab.run(&format!("{RUSTC} --edition 2024 bundled.rs"))?.once()?;
        let mut bundled = lab.run("sh -c 'echo 3 1 2 3 | ./bundled'")?;
        bundled = bundled.says(format!("total {}\n", 30 + round));
        bundled.once().map(|_| sample)
    };
    let mut sides = Race::default()
        .side_with("judge bundle", bundle)
        .side_with("rustc on the result", compile)
        .hold(7)?;
    sides.reverse();
    table.times(&sides, 2.0);
    Ok(())
}
