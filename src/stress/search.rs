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
use super::{SearchError, Stress, Update};
use crate::judging::{LimitedProgram, in_parallel, is_borderline};
use crate::model::{Judgement, Summary, Verdict, locked};
use crate::spec::{self, Shape, Spec};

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
    /// The shapes whose largest input proved nothing, each with the reason.
    pub skipped: Vec<(Shape, String)>,
    /// How many shapes the search has not come to.
    pub shapes_left: usize,
    /// Why the first output that was not checked was not.
    pub unchecked: Option<Judgement>,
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
    pub fn search(&self) -> Result<(Tally, Option<(Probe, Failure)>)> {
        let spec = self.inputs.constraints.spec.as_ref();
        let shapes = spec.filter(|_| self.inputs.generator().is_none()).map(Spec::shapes);
        let shapes = shapes.unwrap_or_default();
        let tally = Tally { shapes_left: shapes.len(), ..Tally::default() };
        let ledger = Mutex::new(Ledger {
            probes: order::probes(self.plan, shapes, self.examiner.has_reference()),
            open: VecDeque::new(),
            entered: 0,
            ceiling: Ceiling::NONE,
            seen: HashSet::new(),
            tally,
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
                self.harness.runners.token().set(ledger.end.is_some());
                (self.tell)(Update::Searching(&ledger.tally));
            }
            Ok(())
        })?;
        self.harness.runners.token().set(false);
        let mut ledger = locked(&ledger);
        Ok((std::mem::take(&mut ledger.tally), ledger.end.take().transpose()?))
    }

    fn try_probe(&self, probe: &Probe) -> Tried {
        let input = match self.input(probe) {
            // Such as a spec that leaves out the bound on a sum, and so allows billions of values.
            Err(error) if probe.shape.is_some() => {
                let why = match error.downcast_ref::<spec::Error>() {
                    Some(error) => error.headline().into(),
                    None => format!("{error:#}"),
                };
                return Ok((0, Finding::TooMuch(why)));
            }
            input => input?,
        };
        let mut digest = DefaultHasher::new();
        digest.write(&input);
        let is_doubtful = |failure: &Failure| {
            let limited =
                LimitedProgram::of_solution(&self.examiner.solution, &self.examiner.jury.rules);
            failure.verdict() == Verdict::Tle
                && is_borderline(&failure.judged.execution, &limited.limits)
        };
        let finding = match self.examiner.examine(self.harness, &input)? {
            Finding::Failed(failure) if is_doubtful(&failure) => {
                self.examiner.examine(self.harness, &input)?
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
        self.tally.shapes_left -= usize::from(probe.shape.is_some());
        let mishap =
            |probe, what, is_reference| Err(SearchError { probe, what, is_reference }.into());
        match (finding, probe.shape.clone()) {
            (Finding::Passed(judgement), _) => {
                self.tally.summary.count(judgement.verdict);
                self.tally.repeats +=
                    usize::from(self.seen.len() < REMEMBERED && !self.seen.insert(digest));
                if judgement.verdict == Verdict::Ran {
                    self.tally.unchecked.get_or_insert(judgement);
                }
            }
            // Runs in parallel, and in a checked build, prove little about the time limit.
            (Finding::Failed(failure), Some(shape)) if failure.verdict() == Verdict::Tle => {
                let why = "the solution ran out of time; `judge bench` measures that";
                self.tally.skipped.push((shape, why.into()));
            }
            (Finding::Failed(failure), _) => {
                self.tally.summary.count(failure.verdict());
                return Ok(Some((probe, *failure)));
            }
            (Finding::JuryFailed(what), _) => return mishap(probe, what, false),
            // Nobody writes a brute force for the largest inputs, so there it may even crash. What
            // is too much in one shape says nothing about the next.
            (Finding::TooMuch(why) | Finding::ReferenceFailed(why), Some(shape)) => {
                self.tally.skipped.push((shape, why));
            }
            (Finding::ReferenceFailed(what), None) => return mishap(probe, what, true),
            (Finding::TooMuch(what), None) => {
                if !self.ceiling.lower(&probe) {
                    return mishap(probe, what, true);
                }
                self.tally.setback = Some((probe, what));
            }
        }
        Ok(None)
    }
}
