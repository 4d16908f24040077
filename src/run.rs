//! `judge run` and `judge build`: building a solution, and running it once on the user's terminal or
//! saying how to.

use anyhow::{Result, bail};

use crate::event::Event;
use crate::judging::{LimitedProgram, SingleJob, cleaned, run_on_terminal};
use crate::model::{Profile, Program, shell_quoted};
use crate::subtest::CaseChoice;

/// Returns whether it compiled and ran without a failure. With no case chosen, it reads stdin.
pub fn run(single: &SingleJob, choice: &CaseChoice, profile: Profile) -> Result<bool> {
    let SingleJob { harness, job, .. } = single;
    let mut input = None;
    if choice.name.is_some() || choice.subtest.is_some() {
        let case = choice.case(single, None, "`judge run`")?;
        if let Some(partner) = job.problem.kind.partner() {
            bail!(
                "the input of {} is for the {partner}; to see what both sides say, run `{} -v`",
                case.name,
                job.rerun_command(profile, &case)
            );
        }
        input = Some(cleaned(&case.input, job.problem.comparison_for(&case), &harness.cache)?);
    }
    let Some(solution) = single.build(profile)? else { return Ok(false) };
    let (execution, failure) = run_on_terminal(harness, &job.problem, &solution, input.as_ref())?;
    let is_success = failure.is_none();
    harness.events.send(Event::Ran { execution, limits: solution.limits, failure })?;
    Ok(is_success)
}

/// Returns whether it compiled.
pub fn build(single: &SingleJob, profile: Profile) -> Result<bool> {
    let Some(LimitedProgram { program, .. }) = single.build(profile)? else { return Ok(false) };
    single.harness.events.send(Event::Output((shell_line(&program) + "\n").into_bytes()))?;
    Ok(true)
}

/// For a POSIX shell, or on Windows for PowerShell. Go and .NET take the size of their heap from a
/// variable, and the sanitizers their options.
fn shell_line(Program { command, environment, .. }: &Program) -> String {
    let words = Vec::from_iter(command.iter().map(|word| shell_quoted(&word.to_string_lossy())));
    let start = if cfg!(windows) {
        let variables = environment
            .iter()
            .map(|(name, value)| format!("$env:{name} = '{}'; ", value.replace('\'', "''")));
        // Without the operator, a quoted name would only be printed.
        String::from_iter(variables) + if words[0].starts_with(['"', '\'']) { "& " } else { "" }
    } else {
        let variables =
            environment.iter().map(|(name, value)| format!("{name}={} ", shell_quoted(value)));
        String::from(if environment.is_empty() { "" } else { "env " })
            + &String::from_iter(variables)
    };
    start + &words.join(" ")
}
