//! `judge debug`: starting a debugger on a case, with its input connected.
//!
//! The solution first runs to its end. If it crashes, or the user presses Ctrl-C, the debugger stays
//! there. Otherwise it starts again and stops at the first line.

mod debuggers;

use anyhow::{Context, Result, ensure};

use crate::disk;
use crate::event::Event;
use crate::judging::{Evaluator, History, Jury, SingleJob, cleaned, without_time_limit};
use crate::model::{Bytes, Case, Data, Profile, Program, Side};
use crate::process::{self, HardLimits};
use crate::subtest::CaseChoice;
use debuggers::Tool;

/// What the debugger itself may need, beside the solution's memory.
const DEBUGGER_MEMORY: Bytes = Bytes::mib(4096);

/// Returns whether the solution compiled.
pub fn debug(single: &SingleJob, choice: &CaseChoice) -> Result<bool> {
    let SingleJob { harness, job, .. } = single;
    let source = job.solution.source().context("only a source file can be debugged")?;
    let tool = Tool::for_language(job, &source.language)?;
    ensure!(
        !job.problem.options.sandbox,
        "a debugger cannot run in the sandbox; if you trust this code, add --sandbox=false"
    );
    let usual = History::of(job, &harness.cache).last_failure(&job.problem.cases);
    let case = choice.case(single, usual, "no case has failed, so `judge debug`")?;
    let Some(solution) = single.build(Profile::Debugger)? else { return Ok(false) };
    let input = match job.problem.kind.partner() {
        Some(partner) => replies(single, &solution.program, &case, partner)?,
        None => cleaned(&case.input, job.problem.comparison_for(&case), &harness.cache)?,
    };
    let part = case.subtest.map(|subtest| format!(", {subtest}")).unwrap_or_default();
    let help = tool.help();
    harness
        .events
        .send(Event::Info(format!("debugging {} on {}{part}\n{help}", source.name, case.name)))?;

    let memory = Bytes(solution.hard_limits.memory.0 + DEBUGGER_MEMORY.0);
    let hard_limits = HardLimits { memory, ..without_time_limit(solution.hard_limits) };
    process::ignore_interrupts()?;
    harness.runners.with(|runner| {
        let name = job.problem.options.input_file.as_deref().unwrap_or("input");
        disk::write(&runner.folder().join(name), input.slice(0, u64::MAX)?)?;
        let debugger = tool.around(&solution.program, source, name, runner.folder())?;
        runner.run_attached(&debugger, hard_limits, None)
    })?;
    Ok(true)
}

/// What the interactor or tester says to this solution. It would not wait for a person at a
/// debugger, so the solution gets a recording, which fits while it asks the same questions.
fn replies(
    SingleJob { harness, job, .. }: &SingleJob,
    program: &Program,
    case: &Case,
    partner: &str,
) -> Result<Data> {
    let jury = Jury::build_for_running(harness, &job.problem)?;
    let judged = Evaluator::new(&jury, program, job.problem.limits).evaluate(harness, case)?;
    let said = judged.run.whole_transcript.map(|all| all.slice(0, u64::MAX)).transpose()?;
    let lines = said.iter().flat_map(|said| said.split_inclusive(|&byte| byte == b'\n'));
    let replies = lines.filter_map(|line| line.strip_prefix(Side::Interactor.mark()));
    harness
        .events
        .send(Event::Info(format!("the input is a recording of what the {partner} said")))?;
    Ok(Vec::from_iter(replies).concat().into())
}
