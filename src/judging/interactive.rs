//! Running a case of an interactive problem: the solution talks to the interactor, and never sees
//! the input.

use anyhow::Result;

use super::harness::Harness;
use super::jury_command::JuryCommand;
use super::limits::LimitedProgram;
use super::printed_verdict::{OnJunk, PrintedVerdict};
use super::run::Run;
use super::verdict;
use crate::build::read_crash;
use crate::check::Captured;
use crate::disk::Spool;
use crate::model::{Case, Ending, Execution, StatusMeaning, Verdict};
use crate::process::{Interaction, Participant};

pub fn run(
    harness: &Harness,
    interactor: &JuryCommand,
    solution: &LimitedProgram,
    case: Case,
) -> Result<Run> {
    let is_clean = |run: &Execution| verdict::of_execution(run, &solution.limits, None).is_none();
    let accepts = |run: &Execution| {
        let meaning_of = |status| interactor.protocol.meaning_of(status, "", false);
        matches!(run.ending, Ending::Exited(status) if meaning_of(status) == StatusMeaning::Accepted)
    };
    let (interaction, exit, output) = harness.runners.with(|theirs| {
        let call = interactor.prepare(harness, theirs.folder(), &case, None)?;
        let interaction = harness.runners.with(|ours| {
            Interaction::run(
                Participant {
                    runner: ours,
                    program: &solution.program,
                    hard_limits: solution.hard_limits,
                    is_success: &is_clean,
                },
                Participant {
                    runner: theirs,
                    program: &call.program,
                    hard_limits: call.hard_limits,
                    is_success: &accepts,
                },
            )
        })?;
        let exit = call.exit(interaction.interactor.ending, interaction.interactor_stderr.clone());
        let mut output = Spool::new(&harness.cache);
        if let Some(written) = call.written_output() {
            std::io::copy(&mut written.reader(0)?, &mut output)?;
        }
        Ok((interaction, exit, output.finish()))
    })?;

    let execution = interaction.solution;
    let crash = read_crash(&solution.program, execution.ending, &interaction.solution_stderr);
    let failure = verdict::of_execution(&execution, &solution.limits, crash.as_ref());
    let mut judgement = verdict::of_interaction(&interaction, failure, interactor.protocol, &exit);
    if judgement.verdict == Verdict::Ac && !interactor.is_protocol_stated {
        // Its earlier lines may be about single queries.
        let stderr = String::from_utf8_lossy(&interaction.interactor_stderr);
        let printed = PrintedVerdict::of("", stderr.trim().lines().last().unwrap_or_default());
        let rejection = printed.filter(|printed| *printed == PrintedVerdict::Words);
        let overruled = verdict::of_acceptance("interactor", OnJunk::Unknown, rejection);
        judgement = overruled.unwrap_or(judgement);
    }
    Ok(Run {
        comparison: interactor.problem.comparison_for(&case),
        case,
        execution,
        time_limit: solution.limits.time,
        captured: Captured { output, identical: 0, is_answer: false },
        stderr: interaction.solution_stderr,
        crash,
        transcript: Some(interaction.transcript),
        judgement: Some(judgement),
        stray_file: None,
    })
}
