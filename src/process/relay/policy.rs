//! When the relay between a solution and an interactor closes an input or stops a program. This is a
//! state machine without I/O or a clock: `interaction` reports events and carries out the actions.
//!
//! Which of two processes exits first is a race, so no decision depends on it. Instead, the end of
//! the solution's output is held back until the interactor has handled everything before it and
//! waits for more. An interactor that ends before it has seen that end made its own decision.

use std::time::Duration;

use crate::model::{Side, Stop};

/// A program that sleeps for this long, with nothing to read, is waiting for input.
const WAITING: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RelayEvent {
    /// Bytes went from one side to the other, or one side closed its output.
    Traffic,
    /// This side slept for so long, without traffic.
    Slept(Side, Duration),
    /// This side computed for so long, without traffic.
    Worked(Side, Duration),
    /// Its output is closed, and all of it has been passed on.
    OutputEnded(Side),
    OverOutputLimit(Side),
    /// It ended in a way that leaves the verdict to the other side.
    Succeeded(Side),
    Failed(Side),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RelayAction {
    CloseInput(Side),
    Stop(Side, Stop),
}

pub struct RelayPolicy {
    solution: SideState,
    interactor: SideState,
    /// The interactor did not end because the solution had.
    pub interactor_first: bool,
    /// Both waited for the other, and the solution was stopped.
    pub deadlock: bool,
    actions: Vec<RelayAction>,
}

#[derive(Default)]
struct SideState {
    status: Status,
    idle_limit: Duration,
    /// For how long it has slept since the last traffic.
    asleep: Duration,
    input_closed: bool,
    output_ended: bool,
    stopping: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Status {
    #[default]
    Running,
    Succeeded,
    Failed,
}

impl SideState {
    fn is_running(&self) -> bool {
        self.status == Status::Running
    }

    fn has_ended_or_slept(&self, time: Duration) -> bool {
        !self.is_running() || self.asleep >= time
    }
}

impl RelayPolicy {
    pub fn new(solution_idle_limit: Duration, interactor_idle_limit: Duration) -> Self {
        Self {
            solution: SideState { idle_limit: solution_idle_limit, ..SideState::default() },
            interactor: SideState { idle_limit: interactor_idle_limit, ..SideState::default() },
            interactor_first: true,
            deadlock: false,
            actions: Vec::new(),
        }
    }

    /// An event may be reported more than once, except for those that add time.
    pub fn record(&mut self, event: RelayEvent) {
        match event {
            RelayEvent::Traffic => {
                self.solution.asleep = Duration::ZERO;
                self.interactor.asleep = Duration::ZERO;
            }
            RelayEvent::Slept(side, time) => self.state(side).asleep += time,
            // A runtime's background threads wake a waiting program now and then, so a moment of
            // work must not reset the count.
            RelayEvent::Worked(side, time) => {
                let state = self.state(side);
                state.asleep = state.asleep.saturating_sub(4 * time);
            }
            RelayEvent::OutputEnded(side) => self.state(side).output_ended = true,
            RelayEvent::OverOutputLimit(side) => self.stop(side, Stop::Output),
            RelayEvent::Succeeded(side) => self.state(side).status = Status::Succeeded,
            RelayEvent::Failed(side) => self.state(side).status = Status::Failed,
        }
    }

    /// What to do after the events so far. Each side is closed and stopped once at most.
    pub fn decide(&mut self) -> Vec<RelayAction> {
        self.pass_on_interactors_end();
        if self.should_pass_on_solutions_end() {
            self.pass_on_solutions_end();
        } else {
            self.stop_idle_side();
        }
        std::mem::take(&mut self.actions)
    }

    fn pass_on_interactors_end(&mut self) {
        if self.interactor.status == Status::Failed {
            // With its input closed, the solution would crash on a read that is not its fault.
            self.stop(Side::Solution, Stop::Unneeded);
        } else if self.interactor.output_ended && self.interactor.has_ended_or_slept(WAITING) {
            self.close_input(Side::Solution);
        }
    }

    fn should_pass_on_solutions_end(&self) -> bool {
        let Self { solution, interactor, .. } = self;
        let both_wait =
            solution.has_ended_or_slept(WAITING) && interactor.has_ended_or_slept(WAITING);
        self.interactor_expects_input()
            && solution.output_ended
            && (solution.status == Status::Succeeded || both_wait)
    }

    fn pass_on_solutions_end(&mut self) {
        self.close_input(Side::Interactor);
        self.interactor.asleep = Duration::ZERO;
        self.interactor_first = self.solution.is_running();
        // After a deadlock the interactor runs on, to show whether it was reading its input.
        if self.solution.status == Status::Failed && !self.deadlock {
            self.stop(Side::Interactor, Stop::Unneeded);
        }
    }

    fn stop_idle_side(&mut self) {
        let Self { solution, interactor, .. } = &*self;
        if !solution.is_running() {
            if interactor.has_ended_or_slept(interactor.idle_limit) {
                self.stop(Side::Interactor, Stop::Idle);
            }
        } else if solution.has_ended_or_slept(solution.idle_limit)
            && interactor.has_ended_or_slept(solution.idle_limit)
        {
            self.deadlock = self.interactor_expects_input();
            self.stop(Side::Solution, Stop::Idle);
        }
    }

    fn interactor_expects_input(&self) -> bool {
        self.interactor.is_running() && !self.interactor.input_closed
    }

    fn close_input(&mut self, side: Side) {
        let state = self.state(side);
        if !state.input_closed {
            state.input_closed = true;
            self.actions.push(RelayAction::CloseInput(side));
        }
    }

    fn stop(&mut self, side: Side, reason: Stop) {
        let state = self.state(side);
        if state.is_running() && !state.stopping {
            state.stopping = true;
            self.actions.push(RelayAction::Stop(side, reason));
        }
    }

    fn state(&mut self, side: Side) -> &mut SideState {
        match side {
            Side::Solution => &mut self.solution,
            Side::Interactor => &mut self.interactor,
        }
    }
}
