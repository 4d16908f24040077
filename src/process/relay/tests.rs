//! The relay's policy against tables of events and the actions that must follow.

use std::time::Duration;

use super::policy::RelayAction::{self, CloseInput, Stop};
use super::policy::RelayEvent::{self, *};
use super::policy::RelayPolicy;
use crate::model::Side::{Interactor, Solution};
use crate::model::Stop::{Idle, Output, Unneeded};

const SOLUTION_IDLE_LIMIT: Duration = ms(1000);
const INTERACTOR_IDLE_LIMIT: Duration = ms(3000);

const fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

/// Each row has some events, and all the actions that follow them.
#[track_caller]
fn play(rows: &[(&[RelayEvent], &[RelayAction])]) -> RelayPolicy {
    let mut policy = RelayPolicy::new(SOLUTION_IDLE_LIMIT, INTERACTOR_IDLE_LIMIT);
    for (events, actions) in rows {
        for &event in *events {
            policy.record(event);
        }
        assert_eq!(policy.decide(), *actions, "after {events:?}");
    }
    policy
}

#[test]
fn a_clean_exit_is_passed_on_as_soon_as_all_output_is() {
    let policy = play(&[
        (&[Succeeded(Solution)], &[]),
        (&[OutputEnded(Solution)], &[CloseInput(Interactor)]),
        (&[OutputEnded(Solution)], &[]),
    ]);
    assert!(!policy.interactor_first && !policy.deadlock);
}

#[test]
fn a_crash_is_held_back_until_the_interactor_waits_for_more() {
    let policy = play(&[
        (&[Failed(Solution), OutputEnded(Solution)], &[]),
        (&[Worked(Interactor, ms(9000)), Slept(Interactor, ms(49))], &[]),
        (&[Slept(Interactor, ms(1))], &[CloseInput(Interactor), Stop(Interactor, Unneeded)]),
    ]);
    assert!(!policy.interactor_first);
}

#[test]
fn a_rejection_comes_first_whichever_process_exits_first() {
    let crash: &[_] = &[Failed(Solution), OutputEnded(Solution)];
    let rejection: &[_] = &[Failed(Interactor), OutputEnded(Interactor)];
    assert!(play(&[(crash, &[]), (rejection, &[])]).interactor_first);
    assert!(play(&[(rejection, &[Stop(Solution, Unneeded)]), (crash, &[])]).interactor_first);
}

#[test]
fn after_the_interactor_accepts_the_solution_must_still_end() {
    let policy = play(&[
        (&[OutputEnded(Interactor)], &[]),
        (&[Succeeded(Interactor)], &[CloseInput(Solution)]),
        (&[Slept(Solution, ms(999))], &[]),
        (&[Slept(Solution, ms(1))], &[Stop(Solution, Idle)]),
    ]);
    assert!(policy.interactor_first && !policy.deadlock);
}

#[test]
fn a_side_that_closes_its_output_and_waits_has_that_passed_on() {
    play(&[(&[OutputEnded(Interactor), Slept(Interactor, ms(50))], &[CloseInput(Solution)])]);
    let policy = play(&[
        (&[OutputEnded(Solution), Slept(Interactor, ms(50))], &[]),
        (&[Slept(Solution, ms(50))], &[CloseInput(Interactor)]),
    ]);
    assert!(policy.interactor_first);
}

#[test]
fn a_deadlock_stops_the_solution_and_lets_the_interactor_finish() {
    let policy = play(&[
        (&[Slept(Solution, ms(1000))], &[]),
        (&[Slept(Interactor, ms(1000))], &[Stop(Solution, Idle)]),
        (&[Failed(Solution), OutputEnded(Solution)], &[CloseInput(Interactor)]),
        (&[Slept(Interactor, ms(2999))], &[]),
        (&[Slept(Interactor, ms(1))], &[Stop(Interactor, Idle)]),
    ]);
    assert!(policy.deadlock && !policy.interactor_first);
}

#[test]
fn traffic_resets_the_idle_time_and_a_moment_of_work_only_lowers_it() {
    play(&[
        (&[Slept(Solution, ms(990)), Slept(Interactor, ms(990)), Traffic], &[]),
        (&[Slept(Solution, ms(990)), Slept(Interactor, ms(2000))], &[]),
        (&[Worked(Solution, ms(10)), Slept(Solution, ms(49))], &[]),
        (&[Slept(Solution, ms(1))], &[Stop(Solution, Idle)]),
    ]);
}

#[test]
fn a_side_is_stopped_only_once_and_only_while_it_runs() {
    play(&[
        (&[OverOutputLimit(Solution)], &[Stop(Solution, Output)]),
        (&[OverOutputLimit(Solution), Failed(Interactor), OverOutputLimit(Interactor)], &[]),
    ]);
}
