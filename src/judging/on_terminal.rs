//! One run on the user's own terminal.

use std::fs::File;
use std::io;
use std::time::Duration;

use anyhow::{Context, Result};

use super::harness::Harness;
use super::limits::LimitedProgram;
use super::verdict;
use crate::disk::Spool;
use crate::model::{Bytes, Data, Ending, Execution, Fault, Judgement, Problem};
use crate::process::{HardLimits, stdio};

/// A person may take their time to type, and has Ctrl-C. Only memory can take a machine down.
const NO_TIME_LIMIT: Duration = Duration::from_secs(365 * 24 * 3600);
const BACKTRACE: &str = "RUST_BACKTRACE";

pub fn without_time_limit(limits: HardLimits) -> HardLimits {
    HardLimits { cpu: NO_TIME_LIMIT, idle: NO_TIME_LIMIT, output: Bytes::mib(1 << 20), ..limits }
}

/// Without a `given_input`, it reads stdin.
///
/// Also gives what was wrong with the run, if anything. A problem's named files replace stdin and
/// stdout in a scratch folder, because the user's folder may hold a case of the same name.
pub fn run_on_terminal(
    harness: &Harness,
    problem: &Problem,
    solution: &LimitedProgram,
    given_input: Option<&Data>,
) -> Result<(Execution, Option<Judgement>)> {
    let (input_file, output_file) = (&problem.options.input_file, &problem.options.output_file);
    let hard_limits = without_time_limit(solution.hard_limits);
    let mut program = solution.program.clone();
    if input_file.is_none() && output_file.is_none() && program.working_files.is_none() {
        program.folder = Some(std::env::current_dir()?);
    }
    // A person who asks for a backtrace here is not timing the program.
    if let Ok(value) = std::env::var(BACKTRACE) {
        program.environment.push((BACKTRACE.into(), value));
    }
    if let Some(sandbox) = &mut program.sandbox {
        sandbox.writable.extend(stdio::paths());
    }
    let execution = harness.runners.with(|runner| {
        let mut input = given_input.cloned();
        if let Some(name) = input_file {
            let given = input.take().map(|input| input.reader(0)).transpose()?;
            let mut reader = given.unwrap_or_else(|| Box::new(io::stdin()));
            File::create(runner.folder().join(name))
                .and_then(|mut file| io::copy(&mut reader, &mut file))
                .with_context(|| harness.cache.unwritable())?;
        } else if input.is_none() && stdio::is_stdin_a_file() {
            // It may be one of the user's cases, so the program gets a copy.
            let mut copy = Spool::new(&harness.cache);
            io::copy(&mut io::stdin(), &mut copy).context("cannot make a copy of the input")?;
            input = Some(copy.finish());
        }
        let execution = runner.run_attached(&program, hard_limits, input.as_ref())?;
        if let Some(name) = output_file
            && let Some(file) = Data::left_at(runner.folder().join(name))
        {
            // As for the program's own output, a closed pipe is no error.
            _ = io::copy(&mut file.reader(0)?, &mut io::stdout());
        }
        Ok(execution)
    })?;
    if execution.ending == Ending::Crashed(Fault::BrokenPipe) {
        return Ok((execution, None));
    }
    Ok((execution, verdict::of_execution(&execution, &solution.limits, None)))
}
