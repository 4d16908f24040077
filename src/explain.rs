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
    let report = |job: &Job, explanation: Result<Option<(&Case, String)>>| {
        harness.events.idle();
        match explanation {
            Ok(Some((case, text))) => {
                let (job, case) = (job.clone().into(), case.name.clone());
                harness.events.send(Event::Explanation { job, case, text })?;
            }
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
        report(of_one_problem[0].0, first_invalid_input(harness, of_one_problem))?;
    }
    let is_worth_a_rerun = |(job, result): &&(&Job, &CaseResult)| {
        matches!(result.verdict(), Verdict::Wa | Verdict::Re) && job.problem.options.explain
    };
    if let Some((job, result)) = failures.iter().find(is_worth_a_rerun)
        && profile != Profile::Debug
    {
        let case = &result.case;
        let introduce = |found| (case, format!("on {}, the debug build {found}", case.name));
        report(job, run_debug_build(harness, job, result).map(|found| found.map(introduce)))?;
    }
    Ok(())
}

fn first_invalid_input<'a>(
    harness: &Harness,
    failures: &[(&Job, &'a CaseResult)],
) -> Result<Option<(&'a Case, String)>> {
    let constraints = Constraints::build(harness, &failures[0].0.problem)?;
    for (_, CaseResult { case, .. }) in failures {
        if let Some(reason) = constraints.violation(harness, &case.input)? {
            let text = format!("the input of {} breaks the constraints: {reason}", case.name);
            return Ok(Some((case, text)));
        }
    }
    Ok(None)
}

/// Completes "the debug build …". None if it finds nothing new, or if there is no such build.
fn run_debug_build(harness: &Harness, job: &Job, result: &CaseResult) -> Result<Option<String>> {
    let CaseResult { case, judgement, .. } = result;
    if job.solution.source().is_none_or(|source| source.language.debug.is_empty()) {
        return Ok(None);
    }
    let Build::Ready(program) = harness.build(job, Profile::Debug)? else {
        return Ok(None);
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
    let crash = crash.filter(|crash| !judgement.message.contains(&crash.description));
    Ok(match (crash, judged.verdict()) {
        (_, Verdict::Ac) => Some(
            "passes this case, so suspect an uninitialised value or other undefined behaviour"
                .into(),
        ),
        (crash, _) => crash.map(|crash| format!("finds: {}", crash.description)),
    })
}
