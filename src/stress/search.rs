//! Trying inputs in parallel until one fails.
//!
//! Findings are entered in the order of their inputs, however the runs finish, and all that the
//! search decides depends on what has been entered. So it ends alike with any number of threads.

use std::collections::{HashSet, VecDeque};
use std::hash::{DefaultHasher, Hasher};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::examine::{Failure, Finding};
use super::order::{self, Ceiling, Probe};
use super::{Mishap, Stress, Update};
use crate::judging::{Allowance, in_parallel, is_borderline};
use crate::model::{Summary, Verdict, locked};
use crate::spec::Spec;

/// Beyond this many, inputs are not remembered, and each new one counts as different.
const REMEMBERED: usize = 1 << 22;

/// What a search has done so far.
#[derive(Default)]
pub struct Tally {
    pub summary: Summary,
    /// How many inputs were the same as an earlier one.
    pub repeats: usize,
    pub elapsed: Duration,
    /// The last input that proved too much, and what happened on it.
    pub setback: Option<(Probe, String)>,
}

impl Tally {
    pub fn runs(&self) -> usize {
        self.summary.passed + self.summary.failed + self.summary.unchecked
    }
}

/// The digest of an input, and what came of it.
type Tried = Result<(u64, Finding)>;

struct Ledger<I> {
    probes: I,
    /// Those handed out and not yet entered, oldest first.
    open: VecDeque<(Probe, Option<Tried>)>,
    entered: usize,
    ceiling: Ceiling,
    seen: HashSet<u64>,
    tally: Tally,
    end: Option<Result<(Probe, Failure)>>,
}

impl Stress<'_> {
    pub(super) fn search(&self) -> Result<(Tally, Option<(Probe, Failure)>)> {
        let spec = self.inputs.constraints.spec.as_ref();
        let shapes = spec.filter(|_| self.inputs.generator().is_none()).map(Spec::shapes);
        let ledger = Mutex::new(Ledger {
            probes: order::probes(
                self.plan,
                shapes.unwrap_or_default(),
                self.examiner.has_reference(),
            ),
            open: VecDeque::new(),
            entered: 0,
            ceiling: Ceiling::NONE,
            seen: HashSet::new(),
            tally: Tally::default(),
            end: None,
        });
        let started = Instant::now();
        let next = || {
            let mut ledger = locked(&ledger);
            let begun = ledger.tally.runs() + ledger.open.len();
            let is_late = self.plan.duration.is_some_and(|duration| started.elapsed() >= duration);
            if self.plan.runs.is_some_and(|runs| begun >= runs) || (is_late && begun > 0) {
                return None;
            }
            ledger.hand_out()
        };
        in_parallel(self.plan.threads, self.plan.threads, |_| {
            while let Some((number, probe)) = next() {
                let tried = self.try_probe(&probe);
                let mut ledger = locked(&ledger);
                ledger.take_back(number, tried);
                ledger.tally.elapsed = started.elapsed();
                self.judge.runners.cancel.set(ledger.end.is_some());
                (self.tell)(Update::Searching(&ledger.tally));
            }
            Ok(())
        })?;
        self.judge.runners.cancel.set(false);
        let mut ledger = locked(&ledger);
        Ok((std::mem::take(&mut ledger.tally), ledger.end.take().transpose()?))
    }

    fn try_probe(&self, probe: &Probe) -> Tried {
        let input = match self.input(probe) {
            // Such as a spec that leaves out the bound on a sum, and so allows billions of values.
            Err(error) if probe.shape.is_some() => {
                return Ok((0, Finding::TooMuch(format!("generating failed: {error:#}"))));
            }
            input => input?,
        };
        let mut digest = DefaultHasher::new();
        digest.write(&input);
        let is_doubtful = |failure: &Failure| {
            let allowance =
                Allowance::of_solution(&self.examiner.solution, &self.examiner.referee.rules);
            failure.verdict() == Verdict::Tle
                && is_borderline(&failure.trial.execution, &allowance.limits)
        };
        let finding = match self.examiner.examine(self.judge, &input)? {
            Finding::Failed(failure) if is_doubtful(&failure) => {
                self.examiner.examine(self.judge, &input)?
            }
            finding => finding,
        };
        Ok((digest.finish(), finding))
    }
}

impl<I: Iterator<Item = Probe>> Ledger<I> {
    fn hand_out(&mut self) -> Option<(usize, Probe)> {
        if self.end.is_some() {
            return None;
        }
        let probe = self.probes.find(|probe| self.ceiling.admits(probe))?;
        self.open.push_back((probe.clone(), None));
        Some((self.entered + self.open.len() - 1, probe))
    }

    fn take_back(&mut self, number: usize, tried: Tried) {
        self.open[number - self.entered].1 = Some(tried);
        while self.end.is_none()
            && let Some((probe, Some(tried))) = self.open.pop_front_if(|(_, tried)| tried.is_some())
        {
            self.entered += 1;
            // With one thread, it would never have been started.
            if self.ceiling.admits(&probe) {
                self.end = self.enter(probe, tried).transpose();
            }
        }
    }

    fn enter(&mut self, probe: Probe, tried: Tried) -> Result<Option<(Probe, Failure)>> {
        let (digest, finding) = tried?;
        let is_largest = probe.shape.is_some();
        let mishap = |probe, what, is_reference| Err(Mishap { probe, what, is_reference }.into());
        match finding {
            Finding::Passed(verdict) => {
                self.tally.summary.count(verdict);
                self.tally.repeats +=
                    usize::from(self.seen.len() < REMEMBERED && !self.seen.insert(digest));
            }
            // Runs in parallel, and in a checked build, prove little about the time limit.
            Finding::Failed(failure) if is_largest && failure.verdict() == Verdict::Tle => {
                let what = "the solution ran out of time; `judge bench` measures that";
                return self.enter(probe, Ok((digest, Finding::TooMuch(what.into()))));
            }
            Finding::Failed(failure) => {
                self.tally.summary.count(failure.verdict());
                return Ok(Some((probe, *failure)));
            }
            Finding::JuryFailed(what) => return mishap(probe, what, false),
            Finding::ReferenceFailed(what) if !is_largest => return mishap(probe, what, true),
            // Nobody writes a brute force for the largest inputs, so there it may even crash.
            Finding::TooMuch(what) | Finding::ReferenceFailed(what) => {
                if !self.ceiling.lower(&probe) {
                    return mishap(probe, what, true);
                }
                self.tally.setback = Some((probe, what));
            }
        }
        Ok(None)
    }
}
