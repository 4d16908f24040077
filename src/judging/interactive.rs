//! Running a case of an interactive problem: the solution talks to the interactor, and never sees
//! the input.

use anyhow::Result;

use super::batch::in_scratch_folder;
use super::harness::Harness;
use super::jury_command::JuryCommand;
use super::limits::LimitedProgram;
use super::printed_verdict::{OnJunk, PrintedVerdict};
use super::run::{Run, crash_of};
use super::verdict;
use crate::check::Captured;
use crate::disk::Spool;
use crate::model::{
    Case, Ending, Execution, Protocol, ScoreScale, StatusMeaning, TESTLIB_POINTS, Verdict,
};
use crate::process::{Interaction, Log, Participant, Tail};

pub fn run(
    harness: &Harness,
    interactor: &JuryCommand,
    solution: &LimitedProgram,
    case: Case,
) -> Result<Run> {
    let is_clean = |run: &Execution| verdict::of_execution(run, &solution.limits, None).is_none();
    let scale = interactor.problem.scale_for(&case);
    let has_points = scale != ScoreScale::Unstated;
    let accepts = |run: &Execution| {
        let meaning_of = |status| interactor.protocol.meaning_of(status, "", false);
        let gives_points = |status| {
            has_points && interactor.protocol == Protocol::Testlib && status == TESTLIB_POINTS
        };
        matches!(run.ending, Ending::Exited(status)
            if meaning_of(status) == StatusMeaning::Accepted || gives_points(status))
    };
    let program = match interactor.problem.options.passes {
        1 => &solution.program,
        _ => &in_scratch_folder(&solution.program),
    };
    let (mut stderr, mut said) = (Log::new(&harness.cache), Log::new(&harness.cache));
    let mut coverage = None;
    let (interaction, exit, output, next_pass) = harness.runners.with(|theirs| {
        let call = interactor.prepare(harness, theirs.folder(), &case, None)?;
        let mut their_stderr = Tail::default();
        let interaction = harness.runners.with(|ours| {
            let interaction = Interaction::run(
                Participant {
                    runner: ours,
                    program,
                    hard_limits: solution.hard_limits,
                    stderr: &mut stderr,
                    is_success: &is_clean,
                },
                Participant {
                    runner: theirs,
                    program: &call.program,
                    hard_limits: call.hard_limits,
                    stderr: &mut their_stderr,
                    is_success: &accepts,
                },
                &mut said,
            )?;
            coverage = ours.coverage(&solution.program);
            Ok(interaction)
        })?;
        let exit = call.exit(interaction.interactor.ending, Vec::new(), their_stderr.into_bytes());
        let output = match call.written_output() {
            Some(written) => Spool::copy_of(&written, &harness.cache)?,
            None => Vec::new().into(),
        };
        let next_pass = interactor.next_pass(harness, &call, &case, &output)?;
        Ok((interaction, exit, output, next_pass))
    })?;

    let execution = interaction.solution;
    let stderr = stderr.finish();
    let crash = crash_of(&solution.program, &execution, &stderr)?;
    let failure = verdict::of_execution(&execution, &solution.limits, crash.as_ref());
    let mut judgement =
        verdict::of_interaction(&interaction, failure, interactor.protocol, &exit, scale);
    if judgement.verdict == Verdict::Ac && !interactor.is_protocol_stated {
        // Its earlier lines may be about single queries.
        let stderr = String::from_utf8_lossy(&exit.message);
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
        stderr,
        crash,
        transcript: Some(interaction.transcript),
        whole_transcript: Some(said.finish()),
        judgement: Some(judgement),
        stray_file: None,
        coverage,
        next_pass,
    })
}
