//! Making a failure smaller: by shrinking it along the spec, or with only a `gen.*`, by drawing
//! more small inputs.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::examine::{Examiner, Failure};
use super::order::{self, Probe};
use super::{Plan, Stress, Update};
use crate::judging::in_parallel;
use crate::model::{Bytes, Verdict, locked};
use crate::process::Cancelled;
use crate::spec::{ShrinkOutcome, Spec};

/// After this long, a person would rather have the case as it is.
const PATIENCE: Duration = Duration::from_secs(20);
/// How many more inputs a `gen.*` is asked for.
const REDRAWS: usize = 300;
/// Each step in shrinking an endless loop waits for the time limit, so it is first tried with this.
const HASTY_LIMIT: Duration = Duration::from_millis(250);

pub struct Reduced {
    /// The input that it was, or was shrunk from.
    pub probe: Probe,
    pub failure: Failure,
    /// The size of the first input that failed.
    pub original: Bytes,
    /// Why it may not be the smallest, as in `shrinking was interrupted`.
    pub cut_short: Option<String>,
}

/// The smallest failure that was found, and whether every step was tried. An error ends the
/// reduction, but never costs what it has found by then.
type Outcome<T> = (Option<T>, Result<bool>);

impl Stress<'_> {
    pub fn reduce(&self, mut probe: Probe, mut failure: Failure) -> Reduced {
        let original = Bytes(failure.input.len() as u64);
        let deadline = Instant::now() + PATIENCE;
        (self.tell)(Update::Shrinking(&failure.input, 0));
        let is_finished = match &self.inputs.constraints.spec {
            Some(spec) => {
                let (smaller, is_finished) = self.shrink(spec, &failure, deadline);
                failure = smaller.unwrap_or(failure);
                is_finished
            }
            None => {
                let (smaller, is_finished) = self.redraw(&probe, &failure, deadline);
                (probe, failure) = smaller.unwrap_or((probe, failure));
                is_finished
            }
        };
        let cut_short = match is_finished {
            Ok(true) => None,
            Ok(false) => Some("shrinking ran out of time".into()),
            Err(error) if error.is::<Cancelled>() => Some("shrinking was interrupted".into()),
            Err(error) => Some(format!("shrinking stopped, because {error:#}")),
        };
        Reduced { probe, failure, original, cut_short }
    }

    fn shrink(&self, spec: &Spec, failure: &Failure, deadline: Instant) -> Outcome<Failure> {
        if failure.verdict() == Verdict::Tle && self.examiner.jury.rules.limits.time > HASTY_LIMIT {
            let mut hasty = self.examiner.clone();
            hasty.jury.rules.limits.time = HASTY_LIMIT;
            let (shrunk, is_finished) = self.shrink_with(&hasty, spec, failure, deadline);
            let Some(shrunk) = shrunk else { return (None, is_finished) };
            match self.examiner.reproduce(self.harness, &shrunk.input, Verdict::Tle) {
                Ok(None) if is_finished.is_ok() => {}
                Ok(confirmed) => return (confirmed, is_finished),
                Err(error) => return (None, Err(error)),
            }
        }
        self.shrink_with(self.examiner, spec, failure, deadline)
    }

    fn shrink_with(
        &self,
        examiner: &Examiner,
        spec: &Spec,
        failure: &Failure,
        deadline: Instant,
    ) -> Outcome<Failure> {
        let reproduce = |input: &[u8]| match self.inputs.objection(self.harness, input)? {
            Some(_) => Ok(None),
            None => examiner.reproduce(self.harness, input, failure.verdict()),
        };
        let (mut smallest, mut fault, mut runs) = (None, None, 0);
        let is_finished = spec.shrink(&failure.input, self.settings, |input| {
            if Instant::now() >= deadline {
                return ShrinkOutcome::Stop;
            }
            runs += 1;
            let attempt = match reproduce(input) {
                Ok(None) => ShrinkOutcome::Passes,
                Ok(smaller) => {
                    smallest = smaller;
                    ShrinkOutcome::Fails
                }
                Err(error) => {
                    fault = Some(error);
                    ShrinkOutcome::Stop
                }
            };
            (self.tell)(Update::Shrinking(&smallest.as_ref().unwrap_or(failure).input, runs));
            attempt
        });
        (smallest, fault.map_or(Ok(is_finished), Err))
    }

    /// The shortest failing input, and the first of those, among the next of no larger a size.
    fn redraw(
        &self,
        first: &Probe,
        failure: &Failure,
        deadline: Instant,
    ) -> Outcome<(Probe, Failure)> {
        let plan = Plan { seed: first.seed, runs: None, ..self.plan };
        let later = order::probes(plan, Vec::new(), true).skip(1);
        let probes: Vec<Probe> =
            later.filter(|probe| probe.length() <= first.length()).take(REDRAWS).collect();
        let best = Mutex::new(((failure.input.len(), 0), None));
        let runs = AtomicUsize::new(0);
        let drawn = in_parallel(probes.len(), plan.threads, |index| {
            self.harness.runners.token().check()?;
            if Instant::now() >= deadline {
                return Ok(());
            }
            // A generator that fails now must not cost the failure that is already in hand.
            let Ok(input) = self.input(&probes[index]) else { return Ok(()) };
            let rank = (input.len(), index + 1);
            let may_be_best = rank < locked(&best).0;
            let found = may_be_best
                .then(|| self.examiner.reproduce(self.harness, &input, failure.verdict()));
            let found = found.transpose()?.flatten();
            let mut best = locked(&best);
            if let Some(found) = found.filter(|_| rank < best.0) {
                *best = (rank, Some((probes[index].clone(), found)));
            }
            let shown = best.1.as_ref().map_or(failure, |(_, found)| found);
            (self.tell)(Update::Shrinking(&shown.input, runs.fetch_add(1, Relaxed) + 1));
            Ok(())
        });
        (locked(&best).1.take(), drawn.map(|()| Instant::now() < deadline))
    }
}
