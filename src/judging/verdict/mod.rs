//! From what happened to a verdict. Every judgement is made here, by pure functions.

mod message;
mod passes;
mod reply;
mod weight;

pub use passes::of_next_pass;
pub use reply::Reply;
pub use weight::weighed;

use self::message::{accepted, rejected, shortened};
use super::limits::OVERRUN;
use super::printed_verdict::{OnJunk, PrintedVerdict};
use crate::build::read_crash;
use crate::check::WrongAnswer;
use crate::model::{
    Bytes, Cause, Crash, Ending, Execution, Fault, Judgement, Limits, Program, Protocol,
    ScoreScale, Side, StatusMeaning, Stop, Time, Transcript, Verdict, WRONG_ARGUMENTS, escaped,
    is_usage, share,
};
use crate::process::{Interaction, describe_fault};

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

pub fn of_comparison(wrong: Option<&WrongAnswer>) -> Judgement {
    match wrong {
        None => Verdict::Ac.because(""),
        Some(wrong) => {
            Judgement { hint: wrong.hint.clone(), ..Verdict::Wa.because(&wrong.message) }
        }
    }
}

pub fn of_missing_output_file(name: &str) -> Judgement {
    Verdict::Wa
        .because(format!("it wrote no file named {}", escaped(name)))
        .with_hint("this problem's output goes to that file, not to stdout")
}

pub fn of_missing_answer() -> Judgement {
    Verdict::Ran.because("no answer to compare with")
}

/// `message` is what the checker said with an empty answer.
pub fn of_checker_needing_answer(message: &str) -> Judgement {
    let link = if message.is_empty() { "" } else { "; without one, " };
    Verdict::Ran.because(format!("no answer to give the checker{link}{message}"))
}

/// The harness could not run or check a case.
pub fn of_error(error: &anyhow::Error) -> Judgement {
    let judgement = Verdict::Je.because(format!("{error:#}"));
    judgement.with_hint("fix that, or leave the case out with --case")
}

/// How a checker, interactor, validator or generator ended, and what it said.
pub struct JuryExit {
    pub ending: Ending,
    pub(super) message: Vec<u8>,
    crash: Option<Crash>,
    pub(super) reply: Reply,
}

impl JuryExit {
    pub fn new(program: &Program, ending: Ending, message: Vec<u8>) -> Self {
        Self {
            ending,
            crash: read_crash(program, ending, &message),
            message,
            reply: Reply::default(),
        }
    }

    /// Completes "the checker …". The cause of a crash comes first, because a traceback ends with
    /// it and may be cut.
    pub fn describe_failure(&self) -> String {
        let what = match self.ending {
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
        };
        let cause = self.crash.as_ref().map_or("", |crash| &crash.description);
        followed_by(what, format!("{cause}\n{}", shortened(&self.message)).trim_matches('\n'))
    }
}

/// The verdict of a checker or interactor, or JE if it failed itself.
pub fn of_jury(role: &str, protocol: Protocol, exit: &JuryExit) -> Judgement {
    let text = String::from_utf8_lossy(&exit.message);
    let meaning = match (exit.ending, &exit.crash) {
        (Ending::Stopped(_), _) => StatusMeaning::Failed(None),
        (_, Some(Crash { cause: Cause::FailedAssertion, description, .. }))
            if protocol.rejects_by_assertion() =>
        {
            return Verdict::Wa.because(format!("{role}: {description}"));
        }
        (Ending::Crashed(_), _) => StatusMeaning::Failed(None),
        (Ending::Exited(status), crash) => {
            let has_thrown = crash.as_ref().is_some_and(|crash| crash.is_uncaught_exception);
            protocol.meaning_of(status, &text, has_thrown)
        }
    };
    let by_status = match meaning {
        StatusMeaning::Accepted => accepted(role, &exit.message),
        StatusMeaning::Rejected => rejected(role, &exit.message),
        StatusMeaning::Failed(advice) => {
            let failure = Verdict::Je.because(format!("the {role} {}", exit.describe_failure()));
            return Judgement { hint: advice.map(String::from), ..failure };
        }
    };
    exit.reply.read(role, protocol, by_status)
}

/// What replaces the acceptance of a program whose protocol is only assumed, if it cannot be trusted.
pub fn of_acceptance(
    role: &str,
    on_junk: OnJunk,
    printed: Option<PrintedVerdict>,
) -> Option<Judgement> {
    use PrintedVerdict::{Cms, Scorer, Sinol, Words};
    let (verdict, message) = match (on_junk, printed) {
        // A number may be debug output, but these words are not.
        (OnJunk::Rejects, Some(printed @ (Sinol | Words))) | (OnJunk::Unknown, Some(printed)) => (
            // Its other cases may pass, and a rejection must not go unnoticed among them.
            if printed == Scorer { Verdict::Ran } else { Verdict::Je },
            format!("exits with 0, but it {}", printed.describe()),
        ),
        (OnJunk::Rejects | OnJunk::Unknown, _) => return None,
        (OnJunk::Accepts(known), _) => {
            let unknown = "may follow another protocol, such as CMS's";
            let convention = known.or(printed).map_or(unknown, PrintedVerdict::describe);
            (Verdict::Ran, format!("also accepts junk; it {convention}"))
        }
    };
    let known = if let OnJunk::Accepts(known) = on_junk { known.or(printed) } else { printed };
    let advice = match known {
        Some(Cms) => "put protocol = \"cms\" in problem.toml".into(),
        Some(Sinol) => "put protocol = \"sinol\" in problem.toml".into(),
        Some(Scorer) => "put objective = \"max\" or \"min\" in problem.toml".into(),
        _ => format!("make the {role} exit with 1 for a wrong output"),
    };
    let hint = format!(
        "{advice}. If its exit status is its verdict, put protocol = \"testlib\" in problem.toml"
    );
    Some(verdict.because(format!("the {role} {message}")).with_hint(hint))
}

/// `failure` is what is wrong with the solution's run, and `exit` is the interactor's.
pub fn of_interaction(
    interaction: &Interaction,
    failure: Option<Judgement>,
    protocol: Protocol,
    exit: &JuryExit,
    scale: ScoreScale,
) -> Judgement {
    let interactor = of_jury("interactor", protocol, exit);
    let earns_points = interactor.score.is_some_and(|score| {
        score.points > 0.0 || weighed(interactor.clone(), scale).verdict == Verdict::Ac
    });
    let ignored_the_end = exit.ending == Ending::Stopped(Stop::Idle);
    match failure {
        _ if refused_its_arguments(interaction, exit) && interactor.verdict != Verdict::Je => {
            let what = "the interactor ended before it read anything".into();
            let message = followed_by(what, &shortened(&exit.message));
            Verdict::Je.because(message).with_hint(WRONG_ARGUMENTS)
        }
        // Points are earned only by a solution that also ends well.
        Some(failure) if earns_points => failure,
        _ if interaction.interactor_first && interactor.verdict != Verdict::Ac => interactor,
        _ if interaction.deadlock && ignored_the_end => interactor,
        _ if interaction.deadlock => of_deadlock(&interaction.transcript),
        Some(failure) => failure,
        None if interactor.verdict != Verdict::Je => interactor,
        // This is how a plain Python or Java interactor learns that the solution has ended too soon.
        None if exit.crash.as_ref().is_some_and(|crash| crash.cause == Cause::EndOfInput) => {
            Verdict::Wa.because("it ended while the interactor was waiting for more")
        }
        None => interactor.with_hint("the solution had ended first, perhaps too soon"),
    }
}

/// The solution and its partner have both waited for the other.
pub fn of_deadlock(transcript: &Transcript) -> Judgement {
    let hint = match transcript.turns.iter().rfind(|(side, _)| *side == Side::Solution) {
        Some((_, said)) if !said.ends_with(b"\n") => "the solution's last line has no line end",
        _ => "is a flush missing after the solution's last line?",
    };
    Verdict::Tle.because("idle: both sides are waiting to read").with_hint(hint)
}

/// Most programs do that with status 2, and one that has read nothing has no output to reject.
fn refused_its_arguments(interaction: &Interaction, exit: &JuryExit) -> bool {
    let is_usage = |said: &[u8]| is_usage(&String::from_utf8_lossy(said));
    let first_turn =
        interaction.transcript.turns.iter().find(|(side, _)| *side == Side::Interactor);
    is_usage(&exit.message)
        || interaction.never_listened
            && (interaction.interactor.ending == Ending::Exited(2)
                || first_turn.is_some_and(|(_, said)| is_usage(said)))
}

fn followed_by(text: String, details: &str) -> String {
    if details.is_empty() { text } else { format!("{text}: {details}") }
}

#[cfg(test)]
mod tests;
