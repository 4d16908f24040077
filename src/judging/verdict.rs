//! From what happened to a verdict. Pure functions, so that the tables below are the whole truth.

use super::limits::OVERRUN;
use crate::build::read_crash;
use crate::check::{WRONG_ARGUMENTS, is_usage};
use crate::model::{
    Bytes, Ending, Execution, Judgement, Limits, Protocol, Side, Stop, Time, Verdict,
    escaped_lines, share, truncated,
};
use crate::model::{Cause, Crash, Fault, Program};
use crate::process::{Interaction, describe_fault};

/// What is wrong with a run itself, before anyone looks at its output.
pub fn of_run(run: &Execution, limits: &Limits, stderr: &[u8]) -> Option<Judgement> {
    let Limits { time, memory, output } = *limits;
    let crash = match run.ending {
        Ending::CLEAN | Ending::Stopped(_) => None,
        Ending::Exited(status) => Some(format!("exit status {status}")),
        Ending::Crashed(fault) => Some(describe_fault(fault)),
    };
    let cause = crash.as_ref().and_then(|_| read_crash(&Program::default(), run.ending, stderr));
    // The stack is as large as the memory limit, so an overflow also passes that limit, barely.
    let filled_stack = matches!(run.ending, Ending::Crashed(Fault::InvalidAccess | Fault::Abort))
        && (memory.0 / 10 * 9..memory.0 + Bytes::mib(16).0).contains(&run.memory.0);
    let probable = || Crash {
        cause: Cause::StackOverflow,
        description: "probably a stack overflow".into(),
        is_uncaught_exception: false,
    };
    let cause = cause.or(filled_stack.then(probable));
    let kind = cause.as_ref().map(|cause| cause.cause);
    let overflowed = kind == Some(Cause::StackOverflow);

    Some(match run.ending {
        Ending::Stopped(Stop::Output) | Ending::Crashed(Fault::FileTooLarge) => {
            Verdict::Ole.because(format!("printed more than the limit of {output}"))
        }
        Ending::Stopped(Stop::Memory) => Verdict::Mle
            .because(format!("stopped at {} of memory, over the limit of {memory}", run.memory)),
        _ if run.memory > memory && !overflowed => Verdict::Mle
            .because(format!("used {} of memory, over the limit of {memory}", run.memory)),
        _ if kind == Some(Cause::FullHeap) => {
            Verdict::Mle.because(format!("Java's heap is full, at the limit of {memory}"))
        }
        Ending::Stopped(Stop::Cpu) => Verdict::Tle.because(format!(
            "stopped after {} of CPU time, over the limit of {}",
            Time(run.cpu),
            Time(time)
        )),
        _ if run.cpu > time && !overflowed => Verdict::Tle.because(format!(
            "took {} of CPU time, over the limit of {}",
            Time(run.cpu),
            Time(time)
        )),
        Ending::Stopped(Stop::Idle) => Verdict::Tle
            .because(format!(
                "idle: stopped after {}, of which it worked for {}",
                Time(run.wall),
                Time(run.cpu)
            ))
            .hinting("it was asleep or waiting, so making it faster will not help"),
        _ => Verdict::Re.because(match (cause, crash?) {
            (Some(cause), crash) => format!("{}; {crash}", cause.description),
            (None, crash) => crash,
        }),
    })
}

/// Whether neighbours competing for the memory bus could have decided this run's verdict or
/// spoiled its figure.
pub fn is_borderline(run: &Execution, limits: &Limits) -> bool {
    run.ending != Ending::Stopped(Stop::Cpu)
        && (0.7..=OVERRUN).contains(&share(run.cpu, limits.time))
}

/// Whether a differently optimised build could have got another verdict.
pub fn is_near_a_limit(run: &Execution, limits: &Limits) -> bool {
    run.cpu > limits.time / 3 || run.memory.0 > limits.memory.0 / 2
}

/// The word of a checker or interactor, or JE if it failed itself.
pub fn of_jury(role: &str, protocol: Protocol, ending: Ending, said: &[u8]) -> Judgement {
    let crash = read_crash(&Program::default(), ending, said);
    let text = String::from_utf8_lossy(said);
    let verdict = match (ending, &crash) {
        (Ending::Stopped(_), _) => None,
        // That is how a checker that was written for oj rejects.
        (_, Some(Crash { cause: Cause::FailedAssertion, description, .. }))
            if protocol == Protocol::Testlib =>
        {
            return Verdict::Wa.because(format!("{role}: {description}"));
        }
        (Ending::Exited(status), _) => protocol.verdict(status, &text),
        (Ending::Crashed(_), _) => None,
    };
    match verdict {
        Some(Verdict::Wa) if text.trim().is_empty() => {
            Verdict::Wa.because(format!("the {role} rejected it without a message"))
        }
        Some(verdict) if text.trim().is_empty() => verdict.because(""),
        Some(verdict) => verdict.because(format!("{role}: {}", abridged(said))),
        None => {
            let hint = match ending {
                Ending::Exited(status) => protocol.advice(status, &text),
                _ => None,
            };
            Judgement {
                hint,
                ..Verdict::Je.because(format!("the {role} {}", failure(ending, said)))
            }
        }
    }
}

/// Completes "the checker …", with what it said. The cause of a crash comes first, because a
/// traceback ends with it and is cut.
pub fn failure(ending: Ending, said: &[u8]) -> String {
    let cause = read_crash(&Program::default(), ending, said).map(|crash| crash.description);
    let details: Vec<String> =
        cause.into_iter().chain([abridged(said)]).filter(|text| !text.is_empty()).collect();
    let colon = if details.is_empty() { "" } else { ": " };
    format!("{}{colon}{}", describe_failure(ending), details.join("\n"))
}

fn abridged(said: &[u8]) -> String {
    truncated(&escaped_lines(said.trim_ascii()), 2000)
}

fn describe_failure(ending: Ending) -> String {
    match ending {
        Ending::Exited(status) => format!("failed with exit status {status}"),
        Ending::Crashed(Fault::FileTooLarge) | Ending::Stopped(Stop::Output) => {
            "flooded its output and was stopped".into()
        }
        Ending::Crashed(fault) => format!("crashed with {}", describe_fault(fault)),
        Ending::Stopped(Stop::Cpu) => "hung: it ran too long and was stopped".into(),
        Ending::Stopped(Stop::Idle | Stop::Unneeded) => {
            "hung: it waited too long and was stopped".into()
        }
        Ending::Stopped(Stop::Memory) => "used too much memory and was stopped".into(),
    }
}

/// `solution` is what is wrong with its run, and `interactor` the interactor's word.
pub fn of_dialogue(
    interaction: &Interaction,
    solution: Option<Judgement>,
    interactor: Judgement,
) -> Judgement {
    let ignored_the_end = matches!(interaction.interactor.ending, Ending::Stopped(Stop::Idle));
    match solution {
        _ if refused_its_arguments(interaction) && interactor.verdict != Verdict::Je => {
            let said = abridged(&interaction.interactor_stderr);
            let colon = if said.is_empty() { "" } else { ": " };
            let message = format!("the interactor ended before it read anything{colon}{said}");
            Verdict::Je.because(message).hinting(WRONG_ARGUMENTS)
        }
        _ if interaction.interactor_first && interactor.verdict != Verdict::Ac => interactor,
        _ if interaction.deadlock && ignored_the_end => interactor,
        _ if interaction.deadlock => {
            let last =
                interaction.transcript.turns.iter().rfind(|(side, _)| *side == Side::Solution);
            let hint = match last {
                Some((_, said)) if !said.ends_with(b"\n") => {
                    "the solution's last line has no line end"
                }
                _ => "is a flush missing after the solution's last line?",
            };
            Verdict::Tle.because("idle: both sides are waiting to read").hinting(hint)
        }
        Some(fault) => fault,
        None if interactor.verdict == Verdict::Je && !interaction.interactor_first => {
            // How a plain Python or Java interactor learns that the solution has left too soon.
            let signs = ["EOFError", "NoSuchElementException", "base 10: ''"];
            match signs.iter().any(|sign| interactor.message.contains(sign)) {
                true => Verdict::Wa.because("it ended while the interactor was waiting for more"),
                false => interactor.hinting("the solution had ended first, perhaps too soon"),
            }
        }
        None => interactor,
    }
}

/// Status 2 is how most programs do that, and one that has read nothing has no output to reject.
fn refused_its_arguments(interaction: &Interaction) -> bool {
    let is_usage = |said: &[u8]| is_usage(&String::from_utf8_lossy(said));
    let first_words =
        interaction.transcript.turns.iter().find(|(side, _)| *side == Side::Interactor);
    is_usage(&interaction.interactor_stderr)
        || interaction.never_listened
            && (interaction.interactor.ending == Ending::Exited(2)
                || first_words.is_some_and(|(_, said)| is_usage(said)))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::model::Verdict::{Ac, Je, Mle, Ole, Re, Tle, Wa};

    const LIMITS: Limits =
        Limits { time: Duration::from_secs(1), memory: Bytes::mib(64), output: Bytes::mib(1) };

    fn run(ending: Ending, millis: u64, mib: u64) -> Execution {
        let cpu = Duration::from_millis(millis);
        Execution { ending, cpu, wall: cpu, memory: Bytes::mib(mib) }
    }

    #[test]
    fn runs() {
        let segfault = Ending::Crashed(Fault::InvalidAccess);
        let table = [
            (run(Ending::CLEAN, 1000, 64), None),
            (run(Ending::CLEAN, 1001, 1), Some(Tle)),
            (run(Ending::CLEAN, 1, 65), Some(Mle)),
            (run(Ending::Exited(1), 1, 1), Some(Re)),
            (run(Ending::Exited(1), 1200, 1), Some(Tle)),
            (run(segfault, 1, 66), Some(Re)),
            (run(segfault, 1, 90), Some(Mle)),
            (run(Ending::Stopped(Stop::Memory), 1, 63), Some(Mle)),
            (run(Ending::Stopped(Stop::Idle), 1, 1), Some(Tle)),
            (run(Ending::Stopped(Stop::Output), 1200, 1), Some(Ole)),
            (run(Ending::Stopped(Stop::Unneeded), 1, 1), None),
        ];
        for (run, expected) in table {
            assert_eq!(
                of_run(&run, &LIMITS, b"").map(|judgement| judgement.verdict),
                expected,
                "{run:?}"
            );
        }
    }

    #[test]
    fn only_a_finished_run_near_the_limit_is_borderline() {
        let ran = |millis| is_borderline(&run(Ending::CLEAN, millis, 1), &LIMITS);
        assert_eq!([690, 800, 1200, 1600].map(ran), [false, true, true, false]);
        assert!(!is_borderline(&run(Ending::Stopped(Stop::Cpu), 1500, 1), &LIMITS));
    }

    #[test]
    fn dialogues() {
        let exited = Ending::Exited(0);
        // The interactor was first, deadlock, how the interactor ended, its word, the solution's fault.
        let table = [
            ((true, false, exited, Wa, Some(Re)), Wa),
            ((true, false, exited, Wa, Some(Tle)), Wa),
            ((true, false, exited, Je, Some(Re)), Je),
            ((true, false, exited, Ac, Some(Re)), Re),
            ((true, false, exited, Ac, None), Ac),
            ((false, false, exited, Wa, Some(Re)), Re),
            ((false, false, exited, Je, Some(Mle)), Mle),
            ((false, false, exited, Wa, None), Wa),
            ((false, false, exited, Je, None), Je),
            ((false, true, exited, Wa, Some(Tle)), Tle),
            ((false, true, Ending::Stopped(Stop::Idle), Je, Some(Tle)), Je),
        ];
        for (row @ (interactor_first, deadlock, ending, word, fault), expected) in table {
            let interaction = Interaction {
                interactor_first,
                deadlock,
                interactor: run(ending, 1, 1),
                ..Interaction::default()
            };
            let judgement =
                of_dialogue(&interaction, fault.map(|fault| fault.because("")), word.because(""));
            assert_eq!(judgement.verdict, expected, "{row:?}");
        }
    }
}
