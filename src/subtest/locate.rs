//! Finding the first sub-test that fails, by judging the case up to each sub-test.
//!
//! That works however the solution reads and prints: all at once, or one test at a time.

use anyhow::Result;

use super::division::Division;
use super::independence::{self, Observations, Observed};
use super::trials::{Trials, output_of, starts_with_tokens};
use crate::check;
use crate::judging::JudgedRun;
use crate::model::{CaseResult, Data, Detail, Evidence, FailingSubtest, Verdict};

/// The runs on each side of the first failure.
struct Boundary {
    index: usize,
    /// Up to the sub-test before it. None if it is the first.
    before: Option<JudgedRun>,
    failing: JudgedRun,
    /// The output for the whole case.
    whole: Vec<u8>,
}

pub fn locate(
    division: &Division,
    trials: &Trials,
    result: &CaseResult,
) -> Result<Option<FailingSubtest>> {
    let Some(boundary) = bisect(division, trials, result)? else { return Ok(None) };
    if !is_the_same_failure(division, trials, &boundary)? {
        return Ok(None);
    }
    let index = boundary.index;
    let indices = independence::witnesses(division, index, result.execution.cpu);
    let runs = trials.run_all(&Vec::from_iter(indices.iter().map(|&it| division.alone(it))))?;
    let observed = |(index, run): (usize, &JudgedRun)| {
        anyhow::Ok(Observed { index, verdict: run.verdict(), output: output_of(run)? })
    };
    let observations = Observations {
        whole: &boundary.whole,
        before: boundary.before.as_ref().map(|run| observed((index - 1, run))).transpose()?,
        failing: observed((index, &boundary.failing))?,
        alone: indices.into_iter().zip(&runs).map(observed).collect::<Result<_>>()?,
    };
    let Some(fails_alone) = observations.fails_alone(division) else { return Ok(None) };
    let alone = &runs[0];
    let judged = if fails_alone { alone } else { &in_sequence(division, trials, &boundary)? };
    let detail = result.evidence.as_ref().map_or(Detail::Brief, |evidence| evidence.detail);
    let evidence = evidence_of(division, index, trials.evidence(judged, detail)?)?;
    Ok(Some(FailingSubtest { subtest: division.place(index), fails_alone, evidence }))
}

fn bisect(division: &Division, trials: &Trials, result: &CaseResult) -> Result<Option<Boundary>> {
    let (verdict, count) = (result.verdict(), division.count());
    let whole = trials.run(&division.case)?;
    if whole.verdict() != verdict {
        return Ok(None);
    }
    let mut boundary =
        Boundary { index: count, before: None, whole: output_of(&whole)?, failing: whole };
    let line = result.mismatch.as_ref().map(|mismatch| mismatch.line as usize);
    let guess = line.and_then(|line| division.owner_of_answer_line(line));
    let mut passed = 0;
    let mut next = guess.map_or_else(Vec::new, |guess| vec![guess - 1, guess]);
    while passed + 1 < boundary.index {
        next.retain(|&index| passed < index && index < boundary.index);
        if next.is_empty() {
            next.push(passed.midpoint(boundary.index));
        }
        let runs = trials.run_all(&Vec::from_iter(next.iter().map(|&it| division.up_to(it))))?;
        for (&index, run) in next.iter().zip(runs) {
            match (run.verdict(), verdict) {
                (own, _) if own == verdict => {
                    (boundary.index, boundary.failing) = (index, run);
                    break;
                }
                // An earlier sub-test may well be wrong too, but it is the crash that was reported.
                (Verdict::Ac, _) | (Verdict::Wa | Verdict::Ran, Verdict::Re) => {
                    (passed, boundary.before) = (index, Some(run));
                }
                _ => return Ok(None),
            }
        }
    }
    Ok(Some(boundary))
}

/// A shorter case can also fail because it was cut in the wrong place, or because what the solution
/// prints for one sub-test depends on later ones.
fn is_the_same_failure(division: &Division, trials: &Trials, boundary: &Boundary) -> Result<bool> {
    let Boundary { index, failing, whole, .. } = boundary;
    if failing.verdict() == Verdict::Re {
        return Ok(true);
    } else if failing.wrong_answer.is_some() {
        return Ok(starts_with_tokens(whole, &output_of(failing)?));
    }
    // A checker must accept the jury's own answer to the shorter case. Otherwise, it takes a shorter
    // case that passed to show that the checker can judge one.
    let Some(answer) = division.answer_of(1..=*index) else { return Ok(boundary.before.is_some()) };
    let control = trials.rejudge(&failing.run, division.up_to(*index), answer.into())?;
    Ok(control.verdict() == Verdict::Ac || boundary.before.is_some())
}

/// What the solution did on the failing sub-test after the earlier ones: what it printed beyond
/// the run that stopped before it.
fn in_sequence(division: &Division, trials: &Trials, boundary: &Boundary) -> Result<JudgedRun> {
    let Boundary { index, before, failing, .. } = boundary;
    let beyond = |of: fn(&JudgedRun) -> &Data| {
        let read = |run| of(run).slice(0, u64::MAX);
        let earlier = before.as_ref().map(read).transpose()?.unwrap_or_default();
        anyhow::Ok(after_shared_lines(&read(failing)?, &earlier).to_vec())
    };
    let output = division.as_first(&beyond(JudgedRun::output)?, *index);
    let mut judged = trials.rejudge(&failing.run, division.alone(*index), output)?;
    judged.run.stderr = beyond(|judged| &judged.run.stderr)?.into();
    Ok(judged)
}

/// Lines before the last shared one may differ, such as one that shows the number of tests.
fn after_shared_lines<'a>(text: &'a [u8], earlier: &[u8]) -> &'a [u8] {
    let is_line_end = |byte: &u8| *byte == b'\n';
    let (mut offset, mut shared) = (0, 0);
    for (line, other) in text.split_inclusive(is_line_end).zip(earlier.split_inclusive(is_line_end))
    {
        offset += line.len();
        if line.trim_ascii_end() == other.trim_ascii_end() {
            shared = offset;
        }
    }
    &text[shared..]
}

/// With the sub-test's own lines as the input, and its answer even where nothing was compared.
fn evidence_of(division: &Division, index: usize, evidence: Evidence) -> Result<Evidence> {
    let head = |text: &[u8]| check::head(&text.trim_ascii().to_vec().into(), evidence.detail);
    let answer = division.answer_of(index..=index).filter(|_| evidence.difference.is_none());
    let answer = answer.map(|answer| head(&division.as_first(answer, index))).transpose()?;
    Ok(Evidence { input: head(division.input_of(index..=index))?, answer, ..evidence })
}
