//! What the ending of a checker or interactor means, and whether its acceptance can be trusted.

use super::message::{accepted, followed_by, rejected, shortened};
use super::reply::Reply;
use crate::build::read_crash;
use crate::judging::printed_verdict::{OnJunk, PrintedVerdict};
use crate::model::{
    Cause, Crash, Ending, Fault, Judgement, Program, Protocol, StatusMeaning, Stop, Verdict,
};
use crate::process::describe_fault;

/// How a checker, interactor, validator or generator ended, and what it said.
pub struct JuryExit {
    pub ending: Ending,
    pub(in crate::judging) message: Vec<u8>,
    pub(super) crash: Option<Crash>,
    pub(in crate::judging) reply: Reply,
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
