//! Whether the parts of a case really are tests of their own, and not the queries of one test.
//!
//! The text cannot show that, so this looks at what the solution prints for some parts by themselves.
//! It runs nothing.

use std::cmp::Ordering;
use std::time::Duration;

use super::division::Division;
use super::trials::starts_with_tokens;
use crate::infer::{line_count, tokens};
use crate::model::Verdict;

/// How long the other sub-tests may run.
const WITNESS_TIME: Duration = Duration::from_millis(150);
const MOST_WITNESSES: usize = 16;
/// Where each sub-test is one line, this many run however slow the solution is.
const FEWEST_FOR_LINES: usize = 4;

/// The sub-tests to run by themselves: the failing one, and then those near it. The first has none
/// before it, so it shows nothing.
pub fn witnesses(division: &Division, failing: usize, run_time: Duration) -> Vec<usize> {
    let affordable = WITNESS_TIME.div_duration_f64(run_time) as usize;
    let mut others = Vec::from_iter((2..=division.count()).filter(|&index| index != failing));
    others.sort_by_key(|index| index.abs_diff(failing));
    let fewest = if division.has_blocks() { 1 } else { FEWEST_FOR_LINES };
    others.truncate(affordable.clamp(fewest, MOST_WITNESSES));
    [vec![failing], others].concat()
}

/// A run on one sub-test, or on the case up to it.
pub struct Observed {
    pub index: usize,
    pub verdict: Verdict,
    pub output: Vec<u8>,
}

pub struct Observations<'a> {
    /// The output for the whole case.
    pub whole: &'a [u8],
    /// Up to the sub-test before the failing one.
    pub before: Option<Observed>,
    /// Up to the failing one.
    pub failing: Observed,
    /// Each of the [`witnesses`].
    pub alone: Vec<Observed>,
}

impl Observations<'_> {
    /// Whether the failing sub-test also fails by itself. None if it should not be named.
    pub fn fails_alone(&self, division: &Division) -> Option<bool> {
        let fails_alone = match (self.alone[0].verdict, self.failing.verdict) {
            (Verdict::Ac, _) | (Verdict::Ran, Verdict::Re) => false,
            (Verdict::Ran | Verdict::Je, _) => return None,
            _ => true,
        };
        // Then no state was left: it is chance, or the fault of the sub-test before it.
        if !fails_alone && (self.failing.index == 1 || self.continues_a_line()) {
            return None;
        }
        let later = || self.alone.iter().filter(|run| run.index > 1);
        let needs_the_others =
            |run: &Observed| run.verdict.is_trouble() && self.was_right(division, run.index);
        // Single lines are as likely to be queries, so one cause must explain all that was seen.
        let disagrees = |run: &Observed| match fails_alone {
            true => self.is_unchanged(division, run) == Some(false),
            false => run.verdict.is_trouble(),
        };
        if later().any(|run| needs_the_others(run) || !division.has_blocks() && disagrees(run)) {
            return None;
        }
        let stands_alone = |run: &Observed| {
            let has_printed = !run.output.trim_ascii().is_empty();
            run.verdict == Verdict::Ac
                || has_printed && self.is_unchanged(division, run) == Some(true)
                || has_printed && division.has_blocks() && run.verdict == Verdict::Ran
        };
        let is_confirmed = division.has_blocks() && division.answer().is_some();
        (is_confirmed || later().any(stands_alone)).then_some(fails_alone)
    }

    fn output_before(&self) -> &[u8] {
        self.before.as_ref().map_or(&[], |run| &run.output)
    }

    /// Whether the failing sub-test prints on a line that the one before it did not end.
    fn continues_a_line(&self) -> bool {
        let before = self.output_before();
        let next = self.failing.output.strip_prefix(before).and_then(<[u8]>::first);
        before.last().zip(next).is_some_and(|(&last, &next)| last != b'\n' && next != b'\n')
    }

    /// After the earlier ones.
    fn was_right(&self, division: &Division, index: usize) -> bool {
        match index.cmp(&self.failing.index) {
            Ordering::Less => self.before.as_ref().is_some_and(|run| run.verdict == Verdict::Ac),
            Ordering::Equal => false,
            Ordering::Greater => {
                let both =
                    self.part_of_whole(division, index).zip(division.answer_of(index..=index));
                both.is_some_and(|(printed, answer)| tokens(&printed).eq(tokens(answer)))
            }
        }
    }

    /// Whether it prints by itself what it printed after the earlier ones, if that is known.
    fn is_unchanged(&self, division: &Division, run: &Observed) -> Option<bool> {
        // Longer parts may have shifted, even if the number of lines is right.
        let printed = self.part_of_whole(division, run.index);
        if let Some(printed) = printed.filter(|_| division.has_plain_answer()) {
            return Some(tokens(&division.as_first(&printed, run.index)).eq(tokens(&run.output)));
        }
        let follows =
            |earlier: &[u8]| starts_with_tokens(self.whole, &[earlier, b" ", &run.output].concat());
        let is_same = match run.index.checked_signed_diff(self.failing.index)? {
            -1 => self.output_before().trim_ascii_end().ends_with(run.output.trim_ascii()),
            0 => follows(self.output_before()),
            1 => follows(&self.failing.output),
            _ => false,
        };
        // A crash may have lost some output, and a label has another number.
        is_same.then_some(true)
    }

    /// What was printed for a sub-test, if the whole output has as many lines as the answer.
    fn part_of_whole(&self, division: &Division, index: usize) -> Option<Vec<u8>> {
        let (earlier, own) =
            (division.answer_of(1..=index - 1)?, division.answer_of(index..=index)?);
        let lines = self.whole.split_inclusive(|&byte| byte == b'\n');
        let lines = lines.skip(memchr::memchr_iter(b'\n', earlier).count()).take(line_count(own));
        (line_count(self.whole) == line_count(division.answer()?))
            .then(|| lines.flatten().copied().collect())
    }
}
