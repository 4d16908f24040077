//! `judge run`.

use anyhow::Result;
use clap::Args;

use super::Exit;
use super::flags::LimitFlags;
use super::select::Single;
use crate::build::Build;
use crate::judging::LimitedProgram;
use crate::model::Profile;
use crate::report::console::{self, Progress};
use crate::report::phrases;

/// Build a solution and run it once on this terminal's input
#[derive(Args)]
#[command(after_help = "Examples:\n  judge run standpipe\n  judge run a.cpp --debug < big.in")]
pub struct Arguments {
    /// A problem or a source file [default: the problem in the current folder]
    target: Option<String>,
    /// Use the checked build: overflow checks, assertions and sanitizers
    #[arg(long)]
    debug: bool,
    #[command(flatten)]
    limits: LimitFlags,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let Single { harness, job, .. } =
            Single::select(self.target.as_deref(), &self.limits.overrides())?;
        let profile = if self.debug { Profile::Debug } else { Profile::Release };
        let progress = Progress::default();
        let built = harness.build(&job, profile, &|what| progress.doing(what))?;
        drop(progress);
        let program = match built {
            Build::Ready(program) => program,
            Build::CompileError(errors) => {
                console::remark(&phrases::compile_error(&job, &errors));
                return Ok(Exit::Failed);
            }
        };

        let (execution, fault) = harness.run_attached(&program, &job.problem.rules)?;
        let limits = LimitedProgram::limits_of(&program, &job.problem.rules);
        console::remark(&phrases::single_run(&execution, &limits, fault.as_ref()));
        Ok(if fault.is_some() { Exit::Failed } else { Exit::Passed })
    }
}
