//! Checking the output of a run: by comparing it with the answer, or with the problem's checker.

use std::sync::Arc;

use anyhow::Result;

use super::harness::Harness;
use super::jury_command::{CheckerReply, JuryCommand};
use super::printed_verdict::OnJunk;
use super::probe::Probe;
use super::run::{JudgedRun, Run, cleaned};
use super::verdict;
use crate::check::{self, Captured, WrongAnswer};
use crate::model::{Case, Data, Judgement, JuryFile, Problem, Verdict};

pub enum Checker {
    Comparison,
    Program(Box<JuryCommand>, Arc<Probe>),
}

impl Checker {
    pub fn build(harness: &Harness, problem: &Arc<Problem>) -> Result<Self> {
        let Some(checker) = problem.kind.checker() else { return Ok(Self::Comparison) };
        let command = JuryCommand::build(harness, problem, checker, "checker")?;
        Ok(Self::Program(command.clone().into(), Probe::new(command).into()))
    }

    pub fn forked(&self, harness: &Harness, notes: &mut Vec<String>) -> Result<Self> {
        let Self::Program(command, probe) = self else { return Ok(Self::Comparison) };
        let Some(checker) = command.problem.kind.checker() else { return Ok(Self::Comparison) };
        Ok(Self::Program(command.forked(harness, checker, "checker", notes)?.into(), probe.clone()))
    }

    pub fn check(&self, harness: &Harness, problem: &Problem, mut run: Run) -> Result<JudgedRun> {
        let mut wrong_answer = None;
        let mut judgement = match (self, &run.judgement, &run.case.answer) {
            (Self::Program(checker, probe), None, _) => {
                ask(harness, checker, Some(probe), &mut run)?
            }
            // After an interactor, a checker often has nothing left to reject, so it is not probed.
            (Self::Program(checker, _), Some(Judgement { verdict: Verdict::Ac, .. }), _)
                if checker.protocol.takes(JuryFile::Output) && run.next_pass.is_none() =>
            {
                ask(harness, checker, None, &mut run)?
            }
            (_, Some(judgement), _) => judgement.clone(),
            (Self::Comparison, None, None) => verdict::of_missing_answer(),
            (Self::Comparison, None, Some(answer)) => {
                wrong_answer = compare(harness, answer, &run)?;
                verdict::of_comparison(wrong_answer.as_ref())
            }
        };
        if let (Verdict::Wa, Some(name)) = (judgement.verdict, &run.stray_file) {
            let hint = format!("it wrote {name}; remove a leftover freopen, or set output_file");
            judgement = judgement.with_hint(hint);
        }
        let reported = judgement.clone();
        // Only the last pass is scored.
        if run.next_pass.is_none() {
            judgement = verdict::weighed(judgement, problem.scale_for(&run.case));
        }
        Ok(JudgedRun { run, judgement, reported, wrong_answer })
    }
}

fn compare(harness: &Harness, answer: &Data, run: &Run) -> Result<Option<WrongAnswer>> {
    let Captured { output, identical, is_answer } = &run.captured;
    if *is_answer {
        return Ok(None);
    }
    // Up to the first difference, whatever is not clean in the answer is in the output too.
    if !answer.needs_cleaning(*identical)? {
        return check::compare(answer, output, run.comparison, *identical);
    }
    check::compare(&cleaned(answer, run.comparison, &harness.cache)?, output, run.comparison, 0)
}

fn ask(
    harness: &Harness,
    checker: &JuryCommand,
    probe: Option<&Probe>,
    run: &mut Run,
) -> Result<Judgement> {
    let (case, output) = (&run.case, &run.captured.output);
    let needs_answer = checker.protocol.takes(JuryFile::Answer);
    let CheckerReply { judgement, printed, next_pass } = match case.answer {
        None if needs_answer => ask_without_answer(harness, checker, case, output)?,
        _ => checker.check(harness, case, output)?,
    };
    run.next_pass = next_pass;
    if judgement.verdict != Verdict::Ac || checker.is_protocol_stated {
        return Ok(judgement);
    }
    // A pass is only a part of a case, so junk would show nothing.
    let on_junk = match probe.filter(|_| checker.problem.options.passes == 1) {
        Some(probe) => probe.run_once(harness, case, output)?,
        None => OnJunk::Unknown,
    };
    Ok(verdict::of_acceptance("checker", on_junk, printed).unwrap_or(judgement))
}

/// Many checkers need no answer. If a second answer, chosen to change the verdict, does not change
/// it, then the verdict does not depend on the answer.
fn ask_without_answer(
    harness: &Harness,
    checker: &JuryCommand,
    case: &Case,
    output: &Data,
) -> Result<CheckerReply> {
    let with = |answer: Data| checker.check(harness, &case.with_answer(Some(answer)), output);
    let first = with(Vec::new().into())?;
    let is_confirmed = match first.judgement.verdict {
        Verdict::Ac => {
            let second = with(b"?\n".to_vec().into())?.judgement;
            (second.verdict, second.score) == (Verdict::Ac, first.judgement.score)
        }
        Verdict::Wa => with(output.clone())?.judgement == first.judgement,
        _ => false,
    };
    if is_confirmed {
        return Ok(first);
    }
    let judgement = verdict::of_checker_needing_answer(&first.judgement.message);
    Ok(CheckerReply { judgement, printed: None, next_pass: None })
}
