//! A second look at failures that have been reported. Nothing that it finds, or fails at, changes
//! a verdict.

use anyhow::Result;

use crate::build::Build;
use crate::event::Event;
use crate::inputs::Constraints;
use crate::judging::{Evaluator, Harness, Jury};
use crate::model::{Case, CaseResult, Job, Profile, Side, Verdict};

/// How many failing inputs are checked against the constraints.
const VALIDATED_FAILURES: usize = 20;

/// `profile` is the build that the `failures` come from. The only error is a reporter's, or a
/// cancellation.
pub fn explain(
    harness: &Harness,
    failures: &[(&Job, &CaseResult)],
    profile: Profile,
) -> Result<()> {
    let report = |explanation: Result<Option<String>>| {
        harness.events.idle();
        match explanation {
            Ok(Some(text)) => harness.events.send(Event::Explanation(text))?,
            Ok(None) => {}
            Err(error) => {
                harness.token().check()?;
                harness.events.warn(format!("{error:#}"));
            }
        }
        anyhow::Ok(())
    };
    let validated = &failures[..failures.len().min(VALIDATED_FAILURES)];
    for of_one_problem in validated.chunk_by(|(a, _), (b, _)| a.problem.id == b.problem.id) {
        report(first_invalid_input(harness, of_one_problem))?;
    }
    let is_worth_a_rerun = |(job, result): &&(&Job, &CaseResult)| {
        matches!(result.verdict(), Verdict::Wa | Verdict::Re) && job.problem.options.explain
    };
    if let Some((job, result)) = failures.iter().find(is_worth_a_rerun)
        && profile != Profile::Debug
    {
        let introduce = |found| format!("on {}, the debug build {found}", result.case.name);
        report(run_debug_build(harness, job, &result.case).map(|found| found.map(introduce)))?;
    }
    Ok(())
}

fn first_invalid_input(
    harness: &Harness,
    failures: &[(&Job, &CaseResult)],
) -> Result<Option<String>> {
    let constraints = Constraints::build(harness, &failures[0].0.problem)?;
    for (_, CaseResult { case, .. }) in failures {
        if let Some(reason) = constraints.violation(harness, &case.input)? {
            return Ok(Some(format!(
                "the input of {} breaks the constraints: {reason}",
                case.name
            )));
        }
    }
    Ok(None)
}

/// Completes "the debug build …". None for a language that has no debug build.
fn run_debug_build(harness: &Harness, job: &Job, case: &Case) -> Result<Option<String>> {
    if job.solution.source().is_none_or(|source| source.language.debug.is_empty()) {
        return Ok(None);
    }
    let Build::Ready(program) = harness.build(job, Profile::Debug)? else {
        return Ok(Some("does not compile; `--debug` shows why".into()));
    };
    let jury = Jury::build(harness, &job.problem)?;
    harness.events.status(format!("running {} in the debug build", case.name));
    let judged = Evaluator::new(&jury, &program, job.problem.limits).evaluate(harness, case)?;
    // An interactor may reject the output that a crash cut short. But if it spoke last, the
    // solution may have crashed on that reply, after its real mistake.
    let last_turn = judged.run.transcript.as_ref().and_then(|transcript| transcript.turns.back());
    let was_rejected_first = judged.verdict() == Verdict::Wa
        && last_turn.is_some_and(|(side, _)| *side == Side::Interactor);
    let crash = judged.run.crash.as_ref().filter(|_| !was_rejected_first);
    Ok(Some(match (crash, judged.verdict()) {
        (_, Verdict::Ac) => {
            "passes this case, so suspect an uninitialised value or other undefined behaviour"
                .into()
        }
        (Some(crash), _) => format!("finds: {}", crash.description),
        (None, Verdict::Tle | Verdict::Mle) => {
            "found nothing before it ran out of time or memory".into()
        }
        (None, _) => "finds no overflow and no bad memory access".into(),
    }))
}
