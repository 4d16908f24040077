//! Stress on trivial programs, compared with only starting the solution and the reference.
//!
//! The other tools need a generator program, so they start three programs per input.

use anyhow::{Context, Result};

use super::{BARE_LOOP, SUM};
use crate::command::TimedCommand;
use crate::comparison::Comparison;
use crate::other_tools::{self, OJ, QUICKTEST};
use crate::table::{Figure, Table};
use crate::workspace::Workspace;

const GENERATE: &str = include_str!("../programs/generate_pair.rs");
const SUM_CPP: &str = include_str!("../programs/sum.cpp");
const SUM_PYTHON: &str = include_str!("../programs/sum.py");
const SPEC: &str = "a b\nwhere\n1 <= a, b <= 10^9\n";
const SUBARRAY_CPP: &str = include_str!("../programs/best_subarray.cpp");
const SUBARRAY_PYTHON: &str = include_str!("../programs/best_subarray.py");
const TESTS_SPEC: &str = "t\nrepeat t:\n  n\n  a[n]\nwhere\n1 <= t <= 10^4\n1 <= n\n\
                          sum(n) <= 2*10^5\n-10^9 <= a <= 10^9\n";
const RUNS: usize = 500;

pub fn measure(workspace: &Workspace, table: &mut Table) -> Result<()> {
    table.heading(format!("Stress, {RUNS} runs of trivial Rust programs, 2 jobs"));
    let brute = SUM.replace("a + b", "b + a");
    for (name, source) in
        [("bare", BARE_LOOP), ("solution", SUM), ("brute", &brute), ("generate", GENERATE)]
    {
        workspace.compile(name, source)?;
    }
    for id in ["spec", "program"] {
        workspace.write(&format!("problems/{id}/main.rs"), SUM)?;
        workspace.write(&format!("problems/{id}/brute.rs"), &brute)?;
    }
    workspace.write("problems/spec/input.spec", SPEC)?;
    workspace.write("problems/program/gen.rs", GENERATE)?;
    workspace.write("input", "1 7\n")?;

    let mut comparison = against_bare_loop(workspace, "spec", "./solution ./brute")?
        .side("judge, with a generator program", stress(workspace, "program")?);
    if other_tools::has(QUICKTEST) {
        comparison = comparison
            .side("quicktest, which has one job", other_tools::quicktest_compare(workspace, RUNS)?);
    }
    if other_tools::has(OJ) {
        // oj goes on until it finds a difference, so it is given one in the last run.
        let last = format!("a + b + u64::from(a >= {RUNS})");
        workspace.compile("fails_last", &SUM.replace("a + b", &last))?;
        let line = "oj generate-input -j 2 -d found --hack-actual ./fails_last --hack-expected ./brute ./generate";
        comparison = comparison.side_with(OJ, move |_| {
            workspace.write("counter", "")?;
            workspace.timed(line)?.says("WA").repeats("-th attempt", RUNS - 1).once()
        });
    }
    table.times(&comparison.run(13)?, 1.0);
    measure_cpp(workspace, table)?;
    measure_python(workspace, table)?;
    measure_subtests(workspace, table)
}

fn measure_cpp(workspace: &Workspace, table: &mut Table) -> Result<()> {
    table.heading(format!("Stress, {RUNS} runs of trivial C++ programs, 2 jobs"));
    write_problem(workspace, "cpp", SUM_CPP)?;
    for name in ["main", "brute"] {
        let line = format!("g++ -std=gnu++20 -O2 problems/cpp/{name}.cpp -o {name}-cpp");
        workspace.timed(&line)?.once()?;
    }
    let comparison = against_bare_loop(workspace, "cpp", "./main-cpp ./brute-cpp")?;
    table.times(&comparison.run(13)?, 0.7);
    Ok(())
}

fn measure_python(workspace: &Workspace, table: &mut Table) -> Result<()> {
    table.heading(format!("Stress, {RUNS} runs of trivial Python programs, 2 jobs"));
    write_problem(workspace, "py", SUM_PYTHON)?;
    let programs = "'python3 -B problems/py/main.py' 'python3 -B problems/py/brute.py'";
    table.times(&against_bare_loop(workspace, "py", programs)?.run(13)?, 0.3);
    Ok(())
}

/// The time is that of the whole command, although only a part of it goes to packed inputs.
fn measure_subtests(workspace: &Workspace, table: &mut Table) -> Result<()> {
    table.heading("Stress, sub-tests of a C++ solution against a Python brute force, 2 jobs");
    workspace.write("problems/packed/main.cpp", SUBARRAY_CPP)?;
    workspace.write("problems/packed/brute.py", SUBARRAY_PYTHON)?;
    workspace.write("problems/packed/input.spec", TESTS_SPEC)?;
    let mut search = workspace.timed("judge stress packed --duration 10s -j 2")?.says("no failure");
    let mut sample = || {
        let wall = search.once()?.wall;
        let output = search.output()?;
        let before = output.split_once(" sub-tests)").context("nothing was packed")?.0;
        let count: f64 = before.rsplit([' ', '(']).next().unwrap_or_default().parse()?;
        anyhow::Ok(wall.as_micros() as f64 / count)
    };
    // The first one builds the programs.
    let samples = (0..4).map(|_| sample()).collect::<Result<Vec<_>>>()?;
    table.bounded("time per sub-test", &Figure::of(samples.into_iter().skip(1), "us"), 100.0);
    Ok(())
}

/// The problem has the name of its language's extension.
fn write_problem(workspace: &Workspace, extension: &str, sum: &str) -> Result<()> {
    let folder = format!("problems/{extension}");
    workspace.write(&format!("{folder}/main.{extension}"), sum)?;
    workspace.write(&format!("{folder}/brute.{extension}"), sum.replace("a + b", "b + a"))?;
    workspace.write(&format!("{folder}/input.spec"), SPEC)
}

fn against_bare_loop<'a>(
    workspace: &Workspace,
    id: &str,
    programs: &str,
) -> Result<Comparison<'a>> {
    let bare = workspace.timed(&format!("./bare 2 {RUNS} input {programs}"))?;
    let comparison = Comparison::default().side("bare loop", bare.says(format!("{RUNS} runs")));
    Ok(comparison.side("judge", stress(workspace, id)?))
}

fn stress(workspace: &Workspace, id: &str) -> Result<TimedCommand> {
    let run = workspace.timed(&format!("judge stress {id} --runs {RUNS} --seed 1 -j 2 --json"))?;
    Ok(run.says(format!(r#""passed":{RUNS},"failed":0"#)))
}
