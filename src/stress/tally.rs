//! Counting the result of each input: what it means for the search, and what the report will say.

use anyhow::{Result, ensure};

use super::feedback::{Feedback, hash};
use super::plan::Plan;
use super::planner::Planner;
use super::programs::{Failure, InputResult};
use crate::event::SearchProgress;
use crate::model::{InputOrigin, Judgement, Summary, Verdict};
use crate::spec::GeneratedInput;

/// A table of this size remembers recent inputs, to tell the user how many repeat.
const REMEMBERED: usize = 1 << 17;
/// The search gives up after this many invalid inputs in a row, and more for each valid one so far.
const MAX_INVALID: usize = 1000;
const MAX_INVALID_PER_VALID: usize = 100;
/// The report names at most this many shapes that were skipped.
const MAX_SKIPPED: usize = 12;

pub enum Tried {
    Ran {
        input: GeneratedInput,
        subtests: usize,
        result: InputResult,
    },
    /// The validator rejected the input.
    Invalid(String),
    /// No input was made.
    Nothing(String),
}

impl Tried {
    pub fn has_verdict(&self, plan: &Plan) -> bool {
        match self {
            Self::Ran { result: InputResult::Failed(failure), .. } => !is_only_slow(plan, failure),
            Self::Ran { result, .. } => matches!(result, InputResult::Passed(..)),
            _ => false,
        }
    }
}

/// Runs in parallel, and in the debug build, prove little about the time on a largest input.
fn is_only_slow(plan: &Plan, failure: &Failure) -> bool {
    matches!(plan, Plan::Largest { .. }) && failure.judged.verdict() == Verdict::Tle
}

#[derive(Default)]
pub struct SearchStats {
    pub progress: SearchProgress,
    pub summary: Summary,
    /// With this many `--runs`, the search gets at least as far again.
    pub planned: u64,
    /// The last input that was too large, and what happened on it.
    pub last_too_large: Option<(InputOrigin, String)>,
    /// The shapes whose largest input proved nothing, each with the reason.
    pub skipped_shapes: Vec<(String, String)>,
    /// How many largest inputs the solution ran on alone, although there is a reference.
    pub unanswered: usize,
    /// How many inputs the validator or the reference rejected.
    pub invalid: usize,
    pub first_unchecked: Option<Judgement>,
}

/// Why a search ended before its bounds.
pub enum SearchEnd {
    Failed(InputOrigin, Box<Failure>),
    Blocked(Blocked),
}

/// The reference or the jury failed on an input.
pub struct Blocked {
    pub origin: InputOrigin,
    pub input: Vec<u8>,
    pub reason: String,
    pub by_reference: bool,
}

pub struct Tally {
    pub planner: Planner,
    pub stats: SearchStats,
    seen: Vec<u64>,
    without_verdict: usize,
}

impl Tally {
    pub fn new(planner: Planner) -> Self {
        let (stats, seen) = (SearchStats::default(), vec![0; REMEMBERED]);
        Self { planner, stats, seen, without_verdict: 0 }
    }

    pub fn count(&mut self, plan: &Plan, tried: Tried) -> Result<Option<SearchEnd>> {
        let reason = match tried {
            Tried::Ran { result: InputResult::Invalid { reason, by_reference }, .. } => {
                if by_reference {
                    self.planner.largest.require_reference();
                }
                self.stats.invalid += 1;
                reason
            }
            Tried::Ran { input, subtests, result } => {
                self.without_verdict = 0;
                let end = self.count_run(plan, input, subtests, result);
                self.stats.progress.runs = self.stats.summary.total();
                return Ok(end);
            }
            Tried::Invalid(reason) => {
                self.stats.invalid += 1;
                reason
            }
            Tried::Nothing(reason) => reason,
        };
        self.without_verdict += 1;
        ensure!(
            self.without_verdict < MAX_INVALID + MAX_INVALID_PER_VALID * self.stats.progress.runs,
            "{} inputs in a row were invalid; tighten the spec, or write a gen.*. On {}: {reason}",
            self.without_verdict,
            plan.origin()
        );
        self.planner.note_rejection(plan);
        self.skip(plan, reason);
        Ok(None)
    }

    fn count_run(
        &mut self,
        plan: &Plan,
        input: GeneratedInput,
        subtests: usize,
        result: InputResult,
    ) -> Option<SearchEnd> {
        let blocked = |input: GeneratedInput, reason, by_reference| {
            let (origin, input) = (plan.origin(), input.text);
            Some(SearchEnd::Blocked(Blocked { origin, input, reason, by_reference }))
        };
        match result {
            InputResult::Passed(judgement, feedback) => {
                self.count_pass(&input.text, judgement);
                if feedback.answers_each_of(subtests) {
                    self.stats.progress.subtests += subtests;
                } else {
                    self.planner.sizes.stop_packing();
                    self.stats.progress.subtests = 0;
                }
                self.planner.note_pass(plan, input, feedback);
            }
            InputResult::Unanswered => {
                self.stats.unanswered += 1;
                self.planner.note_pass(plan, input, Feedback::default());
            }
            InputResult::Failed(failure) if is_only_slow(plan, &failure) => {
                self.planner.note_timeout(plan);
                self.planner.note_rejection(plan);
                self.skip(plan, "the solution ran out of time; `judge bench` measures that".into());
            }
            InputResult::Failed(failure) => {
                self.stats.summary.count(failure.judged.verdict());
                return Some(SearchEnd::Failed(plan.origin(), failure));
            }
            InputResult::JuryFailed(reason) => return blocked(input, reason, false),
            // Nobody writes a brute force for large inputs, so there it may even crash.
            InputResult::ReferenceFailed(reason) if !plan.may_be_too_large(&input) => {
                return blocked(input, reason, true);
            }
            InputResult::TooLarge(reason) | InputResult::ReferenceFailed(reason) => {
                if !self.planner.note_too_large(plan, input.size as u64) {
                    return blocked(input, reason, true);
                }
                match plan {
                    Plan::Largest { .. } => self.skip(plan, reason),
                    Plan::Case { .. } => {}
                    _ => self.stats.last_too_large = Some((plan.origin(), reason)),
                }
            }
            InputResult::Invalid { .. } => {}
        }
        None
    }

    fn count_pass(&mut self, input: &[u8], judgement: Judgement) {
        let (stats, digest) = (&mut self.stats, hash(input));
        stats.summary.count(judgement.verdict);
        let earlier = std::mem::replace(&mut self.seen[digest as usize % REMEMBERED], digest);
        stats.progress.repeats += usize::from(earlier == digest);
        if judgement.verdict == Verdict::Ran {
            stats.first_unchecked.get_or_insert(judgement);
        }
    }

    /// Notes why a largest input proved nothing.
    fn skip(&mut self, plan: &Plan, reason: String) {
        if let Plan::Largest { recipe, .. } = plan
            && self.stats.skipped_shapes.len() < MAX_SKIPPED
        {
            self.stats.skipped_shapes.push((recipe.name(), reason));
        }
    }
}
