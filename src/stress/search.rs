//! Trying inputs in parallel until one fails.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::input_tester::{InputTester, Mode};
use super::plan::{Made, Plan};
use super::planner::Planner;
use super::queue::{Position, Queue};
use super::tally::{SearchEnd, SearchStats, Tally, Tried};
use crate::inputs::InputSource;
use crate::judging::{Harness, for_each_in_parallel};
use crate::model::locked;

/// This many inputs are tried before the forked programs are built. A bug that they find then
/// does not wait for a compiler.
const ORDINARY_INPUTS: u64 = 24;
const STATUS_INTERVAL: Duration = Duration::from_millis(50);

/// Where a search starts, and when it gives up.
#[derive(Clone, Copy)]
pub struct SearchBounds {
    pub seed: u64,
    pub runs: Option<usize>,
    pub duration: Option<Duration>,
}

pub fn search(
    harness: &Harness,
    source: &InputSource,
    tester: &mut InputTester,
    planner: Planner,
    bounds: SearchBounds,
) -> Result<(SearchStats, Option<SearchEnd>)> {
    let mut state = State::new(planner, bounds);
    state = run_until(ORDINARY_INPUTS, harness, source, tester, state)?;
    if !state.is_over() {
        let building = Instant::now();
        tester.fork(harness)?;
        state.started += building.elapsed();
        state = run_until(u64::MAX, harness, source, tester, state)?;
    }
    harness.events.idle();
    state.close();
    Ok((state.tally.stats, state.end.transpose()?))
}

/// Tries the inputs until the search is over, or this many have been started.
fn run_until(
    inputs: u64,
    harness: &Harness,
    source: &InputSource,
    tester: &InputTester,
    state: State,
) -> Result<State> {
    // Its token ends the runs that are still going when the search ends.
    let harness = &harness.child();
    let (state, changed) = (Mutex::new(state), Condvar::new());
    let next = || {
        let mut state = locked(&state);
        while !state.is_over() && state.queue.started() < inputs {
            if let Some(next) = state.start_next(inputs) {
                return Some(next);
            } else if state.running > 0 {
                state = changed.wait(state).unwrap_or_else(PoisonError::into_inner);
            }
        }
        None
    };
    for_each_in_parallel(harness.threads, harness.threads, |_| {
        while let Some((position, plan)) = next() {
            let tried = try_plan(harness, source, tester, &plan);
            let mut state = locked(&state);
            state.finish(position, &plan, tried);
            if state.end.is_some() {
                harness.token().cancel();
            }
            changed.notify_all();
            let progress = state.tally.stats.progress;
            if progress.elapsed >= state.next_status {
                state.next_status = progress.elapsed + STATUS_INTERVAL;
                harness.events.status(format!("no failure in {progress}"));
            }
        }
        Ok(())
    })?;
    Ok(state.into_inner().unwrap_or_else(PoisonError::into_inner))
}

fn try_plan(
    harness: &Harness,
    source: &InputSource,
    tester: &InputTester,
    plan: &Plan,
) -> Result<Tried> {
    let mode = match plan {
        // Instrumented programs are slower, and these inputs are too large to edit.
        Plan::Largest { with_reference: false, .. } if tester.has_reference() => Mode::Alone,
        Plan::Largest { .. } => Mode::Ordinary,
        _ => Mode::Forked,
    };
    Ok(match plan.make(harness, source)? {
        Made::Valid(input) => {
            let result = tester.test(harness, &input.text, mode)?;
            let is_packed = matches!(plan, Plan::Packed { .. });
            let subtests = if is_packed { source.subtests(&input.text) } else { 0 };
            Tried::Ran { subtests, input, result }
        }
        Made::Invalid(reason) => Tried::Invalid(reason),
        Made::Nothing(reason) => Tried::Nothing(reason),
    })
}

struct State {
    queue: Queue<Plan, Result<Tried>>,
    tally: Tally,
    end: Option<Result<SearchEnd>>,
    /// The inputs that have got a verdict, or still may.
    begun: usize,
    running: usize,
    bounds: SearchBounds,
    /// It moves on by the time that is spent on building.
    started: Instant,
    next_status: Duration,
}

impl State {
    fn new(planner: Planner, bounds: SearchBounds) -> Self {
        let mut state = Self {
            queue: Queue::new(),
            tally: Tally::new(planner),
            end: None,
            begun: 0,
            running: 0,
            bounds,
            started: Instant::now(),
            next_status: Duration::ZERO,
        };
        state.count();
        state
    }

    fn is_full(&self) -> bool {
        self.bounds.runs.is_some_and(|runs| self.begun >= runs)
    }

    fn is_over(&self) -> bool {
        let is_late = self.bounds.duration.is_some_and(|limit| self.started.elapsed() >= limit);
        self.end.is_some() || is_late && self.begun > 0 || self.is_full() && self.running == 0
    }

    /// The next of the first `inputs` plans that is still allowed, unless it has to wait.
    fn start_next(&mut self, inputs: u64) -> Option<(Position, Plan)> {
        while self.end.is_none() && !self.is_full() && self.queue.started() < inputs {
            let (position, plan) = self.queue.start()?;
            if self.tally.planner.sizes.allow(plan) {
                (self.begun, self.running) = (self.begun + 1, self.running + 1);
                return Some((position, plan.clone()));
            }
            self.queue.finish(position, Ok(Tried::Nothing(String::new())));
            self.count();
        }
        None
    }

    fn finish(&mut self, position: Position, plan: &Plan, tried: Result<Tried>) {
        self.running -= 1;
        self.tally.stats.progress.elapsed = self.started.elapsed();
        self.begun -= usize::from(!tried.as_ref().is_ok_and(|it| it.has_verdict(plan)));
        self.queue.finish(position, tried);
        self.count();
    }

    /// Counts the results that are next in order, and plans an input for each.
    fn count(&mut self) {
        while self.end.is_none() {
            while self.queue.has_room() {
                let plan = self.tally.planner.next();
                let delay = self.tally.planner.delay(&plan);
                self.queue.add(plan, delay);
            }
            if !self.count_one() {
                break;
            }
        }
    }

    fn count_one(&mut self) -> bool {
        let Some((plan, tried)) = self.queue.pop() else { return false };
        self.tally.stats.planned = self.queue.planned;
        if self.tally.planner.sizes.allow(&plan) {
            self.end = tried.and_then(|tried| self.tally.count(&plan, tried)).transpose();
        } else {
            // With one thread, it would never have been started.
            self.begun -= usize::from(tried.is_ok_and(|it| it.has_verdict(&plan)));
        }
        true
    }

    fn close(&mut self) {
        self.queue.close();
        while self.end.is_none() && self.count_one() {}
    }
}
