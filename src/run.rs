//! `judge run`: building a solution and running it once on the user's terminal.

use anyhow::Result;

use crate::event::Event;
use crate::judging::{LimitedProgram, SingleJob, run_on_terminal};
use crate::model::Profile;

/// Returns whether it compiled and ran without a failure.
pub fn run(SingleJob { harness, job, .. }: &SingleJob, profile: Profile) -> Result<bool> {
    let build = harness.build(job, profile)?;
    harness.events.idle();
    let Some(program) = harness.report_build(job, build)? else { return Ok(false) };
    let solution = LimitedProgram::solution(&program, job.problem.limits);
    let (execution, failure) = run_on_terminal(harness, &job.problem, &solution)?;
    let is_success = failure.is_none();
    harness.events.send(Event::Ran { execution, limits: solution.limits, failure })?;
    Ok(is_success)
}
