//! What a run's time, memory and ending say about it.

use crate::judging::limits::OVERRUN;
use crate::model::{
    Bytes, Cause, Crash, Ending, Execution, Fault, Judgement, Limits, Stop, Time, Verdict, share,
};
use crate::process::describe_fault;

/// What is wrong with a run itself, before anyone looks at its output.
pub fn of_execution(run: &Execution, limits: &Limits, crash: Option<&Crash>) -> Option<Judgement> {
    let Limits { time, memory, output } = *limits;
    let abnormal_end = match run.ending {
        Ending::CLEAN | Ending::Stopped(_) => None,
        Ending::Exited(status) => Some(format!("exit status {status}")),
        Ending::Crashed(fault) => Some(describe_fault(fault)),
    };
    // The stack is as large as the memory limit, so an overflow also passes that limit, barely.
    let filled_stack = matches!(run.ending, Ending::Crashed(Fault::InvalidAccess | Fault::Abort))
        && (memory.0 / 10 * 9..memory.0 + Bytes::mib(16).0).contains(&run.memory.0);
    // .NET needs more memory for its report of an overflow, and may be stopped while it writes it.
    let abnormal_end = abnormal_end.or_else(|| {
        let is_reported = crash.is_some_and(|crash| crash.cause == Cause::StackOverflow);
        (is_reported && run.ending == Ending::Stopped(Stop::Memory)).then(|| "stopped".into())
    });
    let (cause, description) = match crash.filter(|_| abnormal_end.is_some()) {
        _ if run.ending == Ending::Crashed(Fault::StackOverflow) => (Cause::StackOverflow, None),
        Some(crash) => (crash.cause, Some(crash.description.as_str())),
        None if filled_stack => (Cause::StackOverflow, Some("probably a stack overflow")),
        None => (Cause::Other, None),
    };
    let overflowed = cause == Cause::StackOverflow;
    let (cpu, wall, time_limit) = (Time(run.cpu), Time(run.wall), Time(time));

    Some(match run.ending {
        Ending::Stopped(Stop::Output) | Ending::Crashed(Fault::FileTooLarge) => {
            Verdict::Ole.because(format!("printed more than the limit of {output}"))
        }
        Ending::Stopped(Stop::Memory) if !overflowed => Verdict::Mle
            .because(format!("stopped at {} of memory, over the limit of {memory}", run.memory)),
        _ if run.memory > memory && !overflowed => Verdict::Mle
            .because(format!("used {} of memory, over the limit of {memory}", run.memory)),
        _ if cause == Cause::FullHeap => {
            Verdict::Mle.because(format!("the heap is full, at the limit of {memory}"))
        }
        Ending::Stopped(Stop::Cpu) => Verdict::Tle
            .because(format!("stopped after {cpu} of CPU time, over the limit of {time_limit}")),
        _ if run.cpu > time && !overflowed => {
            Verdict::Tle.because(format!("took {cpu} of CPU time, over the limit of {time_limit}"))
        }
        Ending::Stopped(Stop::Idle) => Verdict::Tle
            .because(format!("idle: stopped after {wall}, of which it worked for {cpu}"))
            .with_hint("it was asleep or waiting, so making it faster will not help"),
        _ => Verdict::Re.because(match (description, abnormal_end?) {
            (Some(description), end) => format!("{description}; {end}"),
            (None, end) => end,
        }),
    })
}

/// Whether other runs, competing for the memory bus, could have changed this one's verdict or time.
pub fn is_borderline(run: &Execution, limits: &Limits) -> bool {
    run.ending != Ending::Stopped(Stop::Cpu)
        && (0.7..=OVERRUN).contains(&share(run.cpu, limits.time))
}

/// Whether a differently optimised build could have got another verdict.
pub fn is_near_a_limit(run: &Execution, limits: &Limits) -> bool {
    run.cpu > limits.time / 3 || run.memory.0 > limits.memory.0 / 2
}
