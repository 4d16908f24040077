//! `--case`: judging a case that the problem has already, before it is shrunk.

use std::time::Instant;

use anyhow::{Result, bail};

use super::input_tester::{InputTester, Mode};
use super::programs::InputResult;
use super::tally::{Blocked, SearchEnd, SearchStats};
use crate::disk::shown;
use crate::inputs::InputSource;
use crate::judging::{Harness, SingleJob};
use crate::model::{Case, InputOrigin, Verdict};

/// Its text. Only an input that the spec describes can be shrunk.
pub fn read(harness: &Harness, source: &InputSource, case: &Case) -> Result<Vec<u8>> {
    if let Some(violation) = source.constraints.violation(harness, &case.input)? {
        bail!("{} is not a valid input, so it cannot be shrunk: {violation}", case.name);
    }
    case.input.cleaned(&harness.cache)?.slice(0, u64::MAX)
}

/// Like a search of this one input. The case's own answer counts, because a reference may be too
/// slow for it.
pub fn judge(
    SingleJob { harness, job, .. }: &SingleJob,
    tester: &InputTester,
    case: &Case,
    input: Vec<u8>,
) -> Result<(SearchStats, Option<SearchEnd>)> {
    let started = Instant::now();
    let mut result = match &case.answer {
        Some(answer) => tester.test_with_answer(harness, &input, answer.clone())?,
        None => tester.test(harness, &input, Mode::Ordinary)?,
    };
    let mut verdict = if case.answer.is_some() { Verdict::Ac } else { Verdict::Ran };
    if let InputResult::TooLarge(_) = result {
        result = tester.test(harness, &input, Mode::Alone)?;
    }
    let (mut stats, origin) = (SearchStats::default(), InputOrigin::Case(case.name.clone()));
    let end = match result {
        InputResult::Failed(failure) => {
            verdict = failure.judged.verdict();
            let kind = &job.problem.kind;
            let can_judge =
                tester.has_reference() || kind.partner().is_some() || kind.checker().is_some();
            if verdict == Verdict::Wa && !can_judge {
                bail!(
                    "{} gets WA, but a smaller input needs an answer too; write a brute.* in {}, or \
                     name a correct solution with --against",
                    case.name,
                    shown(&job.problem.folder)
                );
            }
            Some(SearchEnd::Failed(origin, failure))
        }
        InputResult::Passed(judgement, _) => {
            verdict = judgement.verdict;
            None
        }
        InputResult::Unanswered | InputResult::TooLarge(_) => None,
        InputResult::Invalid { reason, .. }
        | InputResult::ReferenceFailed(reason)
        | InputResult::JuryFailed(reason) => {
            Some(SearchEnd::Blocked(Blocked { origin, input, reason, by_reference: false }))
        }
    };
    stats.summary.count(verdict);
    (stats.progress.runs, stats.progress.elapsed) = (1, started.elapsed());
    Ok((stats, end))
}
