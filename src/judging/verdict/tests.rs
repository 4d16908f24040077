//! The verdict for each way in which a run, a checker or an interaction can end.

use std::time::Duration;

use super::*;
use crate::judging::printed_verdict::{OnJunk, PrintedVerdict};
use crate::model::Verdict::{Ac, Je, Mle, Ole, Ran, Re, Tle, Wa};
use crate::model::{
    Bytes, Cause, Crash, Ending, Execution, Fault, Limits, Protocol, ScoreScale, Stop,
};
use crate::process::Interaction;

const LIMITS: Limits =
    Limits { time: Duration::from_secs(1), memory: Bytes::mib(64), output: Bytes::mib(1) };

fn run(ending: Ending, millis: u64, mib: u64) -> Execution {
    let cpu = Duration::from_millis(millis);
    Execution { ending, cpu, wall: cpu, memory: Bytes::mib(mib) }
}

fn crash(cause: Cause) -> Crash {
    Crash { cause, description: "it crashed".into(), is_uncaught_exception: true }
}

#[test]
fn executions() {
    let segfault = Ending::Crashed(Fault::InvalidAccess);
    let table = [
        (run(Ending::CLEAN, 1000, 64), None, None),
        (run(Ending::CLEAN, 1001, 1), None, Some(Tle)),
        (run(Ending::CLEAN, 1, 65), None, Some(Mle)),
        (run(Ending::Exited(1), 1, 1), None, Some(Re)),
        (run(Ending::Exited(1), 1200, 1), None, Some(Tle)),
        (run(Ending::Exited(1), 1200, 90), Some(Cause::StackOverflow), Some(Re)),
        (run(Ending::Exited(1), 1, 1), Some(Cause::FullHeap), Some(Mle)),
        (run(segfault, 1, 66), None, Some(Re)),
        (run(segfault, 1, 90), None, Some(Mle)),
        (run(Ending::Stopped(Stop::Memory), 1, 63), None, Some(Mle)),
        (run(Ending::Stopped(Stop::Idle), 1, 1), None, Some(Tle)),
        (run(Ending::Stopped(Stop::Output), 1200, 1), None, Some(Ole)),
        (run(Ending::Stopped(Stop::Unneeded), 1, 1), None, None),
        (run(Ending::Stopped(Stop::Unneeded), 1, 1), Some(Cause::FullHeap), None),
    ];
    for (run, cause, expected) in table {
        let judgement = of_execution(&run, &LIMITS, cause.map(crash).as_ref());
        assert_eq!(judgement.map(|it| it.verdict), expected, "{run:?} {cause:?}");
    }
}

#[test]
fn only_a_finished_run_near_the_limit_is_borderline() {
    let ran = |millis| is_borderline(&run(Ending::CLEAN, millis, 1), &LIMITS);
    assert_eq!([690, 800, 1200, 1600].map(ran), [false, true, true, false]);
    assert!(!is_borderline(&run(Ending::Stopped(Stop::Cpu), 1500, 1), &LIMITS));
}

#[test]
fn checkers() {
    use Protocol::{Icpc, Testlib};
    let aborted = Ending::Crashed(Fault::Abort);
    let table = [
        (Testlib, Ending::CLEAN, None, Ac),
        (Testlib, Ending::Exited(1), None, Wa),
        (Testlib, Ending::Exited(1), Some(Cause::Other), Je),
        (Testlib, Ending::Exited(3), None, Je),
        (Testlib, Ending::Exited(42), None, Je),
        (Testlib, aborted, None, Je),
        (Testlib, aborted, Some(Cause::FailedAssertion), Wa),
        (Testlib, Ending::Stopped(Stop::Cpu), Some(Cause::FailedAssertion), Je),
        (Icpc, Ending::Exited(42), None, Ac),
        (Icpc, Ending::Exited(43), None, Wa),
        (Icpc, Ending::CLEAN, None, Je),
        (Icpc, aborted, Some(Cause::FailedAssertion), Je),
    ];
    for row @ (protocol, ending, cause, expected) in table {
        let exit = JuryExit {
            ending,
            message: Vec::new(),
            crash: cause.map(crash),
            reply: Reply::default(),
        };
        assert_eq!(of_jury("checker", protocol, &exit).verdict, expected, "{row:?}");
    }
}

#[test]
fn acceptances() {
    use PrintedVerdict::{Cms, Scorer, Words};
    let table = [
        (OnJunk::Rejects, None, None),
        (OnJunk::Rejects, Some(Cms), None),
        (OnJunk::Rejects, Some(Words), Some(Je)),
        (OnJunk::Unknown, None, None),
        (OnJunk::Unknown, Some(Cms), Some(Je)),
        (OnJunk::Unknown, Some(Scorer), Some(Ran)),
        (OnJunk::Accepts(None), None, Some(Ran)),
    ];
    for (row, (on_junk, printed, expected)) in table.into_iter().enumerate() {
        let judgement = of_acceptance("checker", on_junk, printed);
        assert_eq!(judgement.map(|it| it.verdict), expected, "row {row}");
    }
}

#[test]
fn interactions() {
    let [accepts, rejects, fails] = [0, 1, 3].map(Ending::Exited);
    // The interactor ended first, deadlock, how it ended, its crash, and the solution's failure.
    let table = [
        ((true, false, rejects, None, Some(Re)), Wa),
        ((true, false, rejects, None, Some(Tle)), Wa),
        ((true, false, fails, None, Some(Re)), Je),
        ((true, false, accepts, None, Some(Re)), Re),
        ((true, false, accepts, None, None), Ac),
        ((true, false, rejects, Some(Cause::EndOfInput), None), Je),
        ((false, false, rejects, None, Some(Re)), Re),
        ((false, false, fails, None, Some(Mle)), Mle),
        ((false, false, rejects, None, None), Wa),
        ((false, false, fails, None, None), Je),
        ((false, false, rejects, Some(Cause::EndOfInput), None), Wa),
        ((false, true, rejects, None, Some(Tle)), Tle),
        ((false, true, Ending::Stopped(Stop::Idle), None, Some(Tle)), Je),
    ];
    for (row @ (interactor_first, deadlock, ending, cause, failure), expected) in table {
        let interactor = run(ending, 1, 1);
        let interaction =
            Interaction { interactor_first, deadlock, interactor, ..Interaction::default() };
        let exit = JuryExit {
            ending,
            message: Vec::new(),
            crash: cause.map(crash),
            reply: Reply::default(),
        };
        let failure = failure.map(|verdict| verdict.because(""));
        let judgement =
            of_interaction(&interaction, failure, Protocol::Testlib, &exit, ScoreScale::Unstated);
        assert_eq!(judgement.verdict, expected, "{row:?}");
    }
}
