//! Finding the first sub-test that fails, by judging the case up to each sub-test.
//!
//! That works however the solution reads and prints: all at once, or one test at a time.

use std::cmp::Ordering;
use std::time::Duration;

use anyhow::Result;

use super::division::{Division, line_count};
use super::trials::{Trials, output_of, tokens};
use crate::check;
use crate::judging::JudgedRun;
use crate::model::{CaseResult, Data, Detail, Evidence, FailingSubtest, Verdict};

/// How long the other sub-tests may run, to show that they do not depend on each other.
const WITNESS_TIME: Duration = Duration::from_millis(150);
const MOST_WITNESSES: usize = 16;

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
    let indices = witnesses(index, division.count(), result.execution.cpu);
    let runs = trials.run_all(&Vec::from_iter(indices.iter().map(|&it| division.alone(it))))?;
    if !are_independent(division, &boundary, indices.into_iter().zip(&runs))? {
        return Ok(None);
    }
    let alone = &runs[0];
    let fails_alone = match (alone.verdict(), result.verdict()) {
        (Verdict::Ac, _) | (Verdict::Ran, Verdict::Re) => false,
        (Verdict::Ran | Verdict::Je, _) => return Ok(None),
        _ => true,
    };
    // The first sub-test has none before it, so it is only chance that decides.
    if index == 1 && !fails_alone {
        return Ok(None);
    }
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

/// The failing sub-test, and then those near it. The first has none before it, so it shows nothing.
fn witnesses(failing: usize, count: usize, run_time: Duration) -> Vec<usize> {
    let affordable = WITNESS_TIME.div_duration_f64(run_time) as usize;
    let mut others = Vec::from_iter((2..=count).filter(|&index| index != failing));
    others.sort_by_key(|index| index.abs_diff(failing));
    others.truncate(affordable.clamp(1, MOST_WITNESSES));
    [vec![failing], others].concat()
}

/// Whether these really are tests of their own, and not the queries of one test. `alone` has the
/// runs of some of them by themselves.
fn are_independent<'a>(
    division: &Division,
    boundary: &Boundary,
    alone: impl Iterator<Item = (usize, &'a JudgedRun)>,
) -> Result<bool> {
    let before = boundary.before.as_ref().map(output_of).transpose()?.unwrap_or_default();
    let before_is_right = boundary.before.as_ref().is_some_and(|run| run.verdict() == Verdict::Ac);
    let mut is_supported = division.has_blocks() && division.answer().is_some();
    for (index, run) in alone.filter(|(index, _)| *index > 1) {
        let was_right = match index < boundary.index {
            true => before_is_right,
            false => index > boundary.index && is_right_in(&boundary.whole, division, index),
        };
        let output = output_of(run)?;
        let follows = |earlier: &[u8]| {
            starts_with_tokens(&boundary.whole, &[earlier, b" ", &output].concat())
        };
        let is_unchanged = match index.cmp(&boundary.index) {
            Ordering::Less => {
                index + 1 == boundary.index
                    && before.trim_ascii_end().ends_with(output.trim_ascii())
            }
            Ordering::Equal => follows(&before),
            Ordering::Greater => {
                index == boundary.index + 1 && follows(&output_of(&boundary.failing)?)
            }
        };
        if was_right && run.verdict().is_trouble() {
            return Ok(false);
        }
        is_supported |=
            run.verdict() == Verdict::Ac || is_unchanged && !output.trim_ascii().is_empty();
    }
    Ok(is_supported)
}

/// Whether an output with as many lines as the answer has the right ones for this sub-test.
fn is_right_in(output: &[u8], division: &Division, index: usize) -> bool {
    let parts =
        (division.answer(), division.answer_of(1..=index - 1), division.answer_of(index..=index));
    let (Some(answer), Some(earlier), Some(own)) = parts else { return false };
    let lines =
        output.split(|&byte| byte == b'\n').skip(memchr::memchr_iter(b'\n', earlier).count());
    line_count(output) == line_count(answer)
        && lines.take(line_count(own)).flat_map(tokens).eq(tokens(own))
}

fn starts_with_tokens(text: &[u8], start: &[u8]) -> bool {
    let mut text = tokens(text);
    tokens(start).all(|token| text.next() == Some(token))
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
