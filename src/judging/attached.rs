//! One run on the user's own terminal.

use std::fs::File;
use std::io;
use std::time::Duration;

use anyhow::{Context, Result};

use super::{Harness, LimitedProgram, verdict};
use crate::disk::Spool;
use crate::model::Fault;
use crate::model::{Bytes, Data, Ending, Execution, Judgement, Program, Rules};
use crate::process::{HardLimits, stdio};

/// A person may take their time to type, and has Ctrl-C. Only memory can take a machine down.
const UNHURRIED: Duration = Duration::from_secs(365 * 24 * 3600);
const BACKTRACE: &str = "RUST_BACKTRACE";

impl Harness {
    /// Also gives what was wrong with the run, if anything. A problem's named files stand in for
    /// stdin and stdout in a scratch folder, because the user's may hold a case of the same name.
    pub fn run_attached(
        &self,
        program: &Program,
        rules: &Rules,
    ) -> Result<(Execution, Option<Judgement>)> {
        let LimitedProgram { mut program, limits, hard_limits } =
            LimitedProgram::of_solution(program, rules);
        let hard_limits = HardLimits {
            cpu: UNHURRIED,
            idle: UNHURRIED,
            output: Bytes::mib(1 << 20),
            ..hard_limits
        };
        if rules.input_file.is_none() && rules.output_file.is_none() {
            program.folder = Some(std::env::current_dir()?);
        }
        // A person who asks for a backtrace here is not timing the program.
        let backtrace = std::env::var(BACKTRACE).map(|wish| (BACKTRACE.into(), wish));
        program.environment.extend(backtrace);
        if let Some(sandbox) = &mut program.sandbox {
            sandbox.writable.extend(stdio::paths());
        }
        let execution = self.runners.with(|runner| {
            let mut input = None;
            if let Some(name) = &rules.input_file {
                File::create(runner.folder().join(name))
                    .and_then(|mut file| io::copy(&mut io::stdin(), &mut file))
                    .with_context(|| self.cache.unwritable())?;
            } else if stdio::is_stdin_a_file() {
                // It may be one of the user's cases, so the program gets a copy.
                let mut copy = Spool::new(&self.cache);
                io::copy(&mut io::stdin(), &mut copy).context("cannot make a copy of the input")?;
                input = Some(copy.finish());
            }
            let execution = runner.run_attached(&program, hard_limits, input.as_ref())?;
            if let Some(name) = &rules.output_file
                && let Some(file) = Data::left_at(runner.folder().join(name))
            {
                // As for the program's own output, a reader that has gone is no fault.
                _ = io::copy(&mut file.reader(0)?, &mut io::stdout());
            }
            Ok(execution)
        })?;
        let lost_its_reader = execution.ending == Ending::Crashed(Fault::BrokenPipe);
        Ok((execution, verdict::of_run(&execution, &limits, b"").filter(|_| !lost_its_reader)))
    }
}
