//! Checking a huge output: the time compared with `cmp`, and the harness's own memory.

use std::fs;

use anyhow::Result;

use crate::command::TimedCommand;
use crate::comparison::Comparison;
use crate::other_tools::{self, COMPETE, OJ};
use crate::table::Table;
use crate::workspace::Workspace;

const PRINT_NUMBERS: &str = include_str!("../programs/print_numbers.rs");
/// Each number that it prints takes ten bytes.
const NUMBERS_PER_MB: usize = 100_000;
const MEMORY_LIMIT_MIB: f64 = 20.0;

#[derive(Clone, Copy, PartialEq)]
enum Wrong {
    Nowhere,
    /// So that `cmp` has to read it all too.
    AtTheEnd,
    Everywhere,
}

/// One output to check. The answer has the same size and layout.
struct Scenario {
    id: String,
    numbers: usize,
    is_one_line: bool,
    wrong: Wrong,
}

pub fn measure(workspace: &Workspace, table: &mut Table) -> Result<()> {
    // An explanation is a second run in another build, after the verdict has been shown.
    workspace.write(
        "judge.toml",
        "time_limit = \"60s\"\noutput_limit = \"1024MiB\"\nexplain = false\n",
    )?;
    workspace.compile("solution", PRINT_NUMBERS)?;
    for megabytes in [50, 500] {
        if megabytes > 50 {
            table.heading(format!("{megabytes} MB of output: judge's peak memory"));
        }
        for (is_one_line, layout) in [(false, "many lines"), (true, "one line")] {
            let numbers = megabytes * NUMBERS_PER_MB;
            workspace.write("right.in", format!("{numbers} {is_one_line} {numbers}\n"))?;
            workspace.timed("sh -c './solution < right.in'")?.into_file("answer").once()?;
            for (wrong, how) in [
                (Wrong::Nowhere, "right"),
                (Wrong::AtTheEnd, "wrong at the end"),
                (Wrong::Everywhere, "wrong everywhere"),
            ] {
                let work = format!("{layout}, {how}");
                let id = format!("{megabytes}-{work}").replace(',', "").replace(' ', "-");
                let scenario = Scenario { id, numbers, is_one_line, wrong };
                scenario.write(workspace)?;
                if megabytes > 50 {
                    // The first round is not counted, so the compiler's memory is not in the figure.
                    let sides =
                        Comparison::default().side("judge", scenario.judge(workspace)?).run(1)?;
                    if let Some(peak) = sides[0].memory() {
                        table.bounded(&work, &peak, MEMORY_LIMIT_MIB);
                    }
                } else {
                    table.heading(format!("{megabytes} MB of output, {work}"));
                    scenario.compare(workspace, table)?;
                }
            }
        }
    }
    // These hold gigabytes.
    ["cases", ".cache"].iter().try_for_each(|folder| fs::remove_dir_all(workspace.path(folder)))?;
    Ok(fs::remove_file(workspace.path("answer"))?)
}

impl Scenario {
    fn right_numbers(&self) -> usize {
        match self.wrong {
            Wrong::Nowhere => self.numbers,
            Wrong::AtTheEnd => self.numbers - 1,
            Wrong::Everywhere => 0,
        }
    }

    fn write(&self, workspace: &Workspace) -> Result<()> {
        let Self { id, numbers, is_one_line, .. } = self;
        workspace.write(&format!("problems/{id}/main.rs"), PRINT_NUMBERS)?;
        let input = format!("{numbers} {is_one_line} {}\n", self.right_numbers());
        workspace.write(&format!("cases/{id}/1.in"), input)?;
        Ok(fs::hard_link(workspace.path("answer"), workspace.path(&format!("cases/{id}/1.ans")))?)
    }

    /// A wrong output has to be caught at the right place.
    fn judge(&self, workspace: &Workspace) -> Result<TimedCommand> {
        let run = workspace.timed_with_memory(&format!("judge test {}", self.id))?;
        let before = self.right_numbers();
        Ok(match (self.wrong, self.is_one_line) {
            (Wrong::Nowhere, _) => run.passes(1),
            (_, true) => run.exits(1).says(format!("line 1, column {}:", 10 * before + 1)),
            (_, false) => run.exits(1).says(format!("line {}, column 1:", before + 1)),
        })
    }

    fn compare(&self, workspace: &Workspace, table: &mut Table) -> Result<()> {
        let (id, is_right) = (&self.id, self.wrong == Wrong::Nowhere);
        // `cmp` would stop at the first byte, but a verdict needs the solution to run to its end.
        let rest = if self.wrong == Wrong::Everywhere { "; cat > /dev/null" } else { "" };
        let pipeline =
            format!("./solution < cases/{id}/1.in | {{ cmp - answer; echo cmp $?{rest}; }}");
        let cmp = workspace.timed_with_memory(&format!("sh -c '{pipeline}'"))?;
        let cmp = if is_right { cmp.says("cmp 0") } else { cmp.says("differ").says("cmp 1") };
        let mut comparison =
            Comparison::default().side("solution | cmp", cmp).side("judge", self.judge(workspace)?);
        if other_tools::has(COMPETE) && !self.is_one_line && self.wrong != Wrong::Everywhere {
            let compete =
                workspace.timed_with_memory(&other_tools::compete_test(workspace, id)?)?;
            let (status, verdict) = if is_right { (0, "Accepted") } else { (1, "Wrong Answer") };
            comparison = comparison.side(COMPETE, compete.exits(status).says(verdict));
        }
        // oj needs minutes to show a wrong one.
        if other_tools::has(OJ) && !self.is_one_line && is_right {
            comparison = comparison.side(
                OJ,
                workspace
                    .timed_with_memory(&other_tools::oj_test(workspace, id)?)?
                    .says("test success"),
            );
        }
        let sides = comparison.run(11)?;
        table.times(&sides, 1.5);
        if let Some(peak) = sides[1].memory() {
            table.bounded("judge, peak memory", &peak, MEMORY_LIMIT_MIB);
        }
        for tool in &sides[2..] {
            if let Some(peak) = tool.memory() {
                table.plain(&format!("{}, peak memory", tool.name), &peak);
            }
        }
        Ok(())
    }
}
