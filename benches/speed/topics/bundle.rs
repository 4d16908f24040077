//! Bundling a solution with a 400 KiB library, compared with compiling the result.
//!
//! `judge bundle` compiles its result as a check, and that is part of its time.

use anyhow::Result;

use crate::comparison::Comparison;
use crate::table::Table;
use crate::workspace::{RUSTC, Workspace};

/// Copied, with a number in place of each `0X`, until the library is large enough.
const MODULE: &str = include_str!("../programs/library_module.rs");
const SOLUTION: &str = include_str!("../programs/use_modules.rs");
const LIBRARY_BYTES: usize = 400 << 10;

pub fn measure(workspace: &Workspace, table: &mut Table) -> Result<()> {
    table.heading("Bundling with a 400 KiB library");
    workspace.timed("judge init")?.once()?;
    let mut root = std::fs::read_to_string(workspace.path("problems/lib/src/lib.rs"))?;
    for number in 0..LIBRARY_BYTES.div_ceil(MODULE.len()) {
        let module = MODULE.replace("0X", &format!("{number:02}"));
        workspace.write(&format!("problems/lib/src/tree{number:02}.rs"), module)?;
        root += &format!("pub mod tree{number:02};\n");
    }
    workspace.write("problems/lib/src/lib.rs", root)?;

    // The solution is new in each round, so that no cache has the result.
    let bundle = |round: usize| {
        workspace.write("problems/a/main.rs", SOLUTION.replace("EDIT", &round.to_string()))?;
        workspace.timed("judge bundle a -o bundled.rs")?.once()
    };
    let compile = |round: usize| {
        let sample = workspace.timed(&format!("{RUSTC} --edition 2024 bundled.rs"))?.once()?;
        let mut bundled = workspace.timed("sh -c 'echo 3 1 2 3 | ./bundled'")?;
        bundled = bundled.says(format!("total {}\n", 30 + round));
        bundled.once().map(|_| sample)
    };
    let mut sides = Comparison::default()
        .side_with("judge bundle", bundle)
        .side_with("rustc on the result", compile)
        .run(7)?;
    sides.reverse();
    table.times(&sides, 2.0);
    Ok(())
}
