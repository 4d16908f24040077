//! `judge run`.

use std::time::Duration;

use anyhow::Result;
use clap::Args;

use super::Exit;
use super::flags::LimitFlags;
use super::select::Single;
use crate::judging::{self, Allowance};
use crate::model::{Bytes, Ending, Profile};
use crate::process::{BROKEN_PIPE, Budget};
use crate::report::console::{self, Progress};
use crate::report::terminal;

/// Build a solution and run it once on this terminal's input
#[derive(Args)]
#[command(after_help = "Examples:\n  judge run standpipe\n  judge run a.cpp --debug < big.in")]
pub struct Arguments {
    /// A problem or a source file [default: the problem you stand in]
    target: Option<String>,
    /// Use the checked build: overflow checks, assertions and sanitizers
    #[arg(long)]
    debug: bool,
    #[command(flatten)]
    limits: LimitFlags,
}

/// A person may take their time to type, and has Ctrl-C. Only memory can take a machine down.
const UNHURRIED: Duration = Duration::from_secs(365 * 24 * 3600);

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let Single { judge, job, .. } =
            Single::select(self.target.as_deref(), &self.limits.choices())?;
        let profile = if self.debug { Profile::Checked } else { Profile::Judge };
        let progress = Progress::default();
        let built = judge.build(&job.solution, profile, &|what| progress.doing(what))?;
        drop(progress);
        let program = match built {
            Ok(program) => program,
            Err(errors) => {
                console::remark(&terminal::compile_error(&job, &errors));
                return Ok(Exit::Failed);
            }
        };

        let Allowance { mut program, limits, budget } =
            Allowance::of_solution(&program, &job.problem.rules);
        program.folder = Some(std::env::current_dir()?);
        let budget =
            Budget { cpu: UNHURRIED, idle: UNHURRIED, output: Bytes::mib(1 << 20), ..budget };
        let execution = judge.runners.with(|runner| runner.run_attached(&program, budget))?;
        let lost_its_reader = execution.ending == Ending::Signalled(BROKEN_PIPE);
        let fault = judging::of_run(&execution, &limits, b"").filter(|_| !lost_its_reader);
        console::remark(&terminal::single_run(&execution, &limits, fault.as_ref()));
        Ok(if fault.is_some() { Exit::Failed } else { Exit::Passed })
    }
}
