//! From what a tester and the solution did to a verdict, by pure functions.

use crate::judging::remarks::{Remarks, is_timeout};
use crate::judging::score_line::ScoreLine;
use crate::judging::verdict::{JuryExit, of_deadlock};
use crate::model::{
    CaseScore, Crash, Ending, Judgement, Stop, Verdict, escaped, escaped_lines, truncated,
};
use crate::process::{EndedStart, Printed};

/// With these, a tester has met an output that it cannot read or does not allow. Any other
/// exception is a mistake of its own.
const REJECTING_EXCEPTIONS: [&str; 10] = [
    "AssertionError",
    "Exception",
    "RuntimeError",
    "WrongAnswer",
    "ValueError",
    "IndexError",
    "EOFError",
    "BrokenPipeError",
    "UnicodeDecodeError",
    "NumberFormatException",
];
/// What an ICPC output validator exits with to accept.
const ICPC_ACCEPTED: Ending = Ending::Exited(42);

/// How a tester ended, and what it printed.
pub struct TesterReport<'a> {
    pub exit: JuryExit,
    /// Also one that it caught and printed.
    pub exception: Option<Crash>,
    pub score: Option<ScoreLine<'a>>,
    pub stdout: Remarks,
    pub stderr: Remarks,
}

/// The tester's own view of a run.
pub enum Opinion {
    Stated(Judgement),
    /// It had no complaint. That is an acceptance only if it complains about a wrong solution.
    Silent,
}

impl TesterReport<'_> {
    fn rejection(&self) -> Option<&str> {
        let found = self.stderr.rejection.as_ref().or(self.stdout.rejection.as_ref());
        found.map(|rejection| rejection.text.as_str())
    }

    fn has_rejected_within(&self, printed: Printed) -> bool {
        [(&self.stdout, printed.stdout), (&self.stderr, printed.stderr)]
            .iter()
            .any(|(remarks, end)| remarks.rejection.as_ref().is_some_and(|it| it.offset < *end))
    }

    /// Those on stderr come last, because stdout is often a log.
    fn last_lines(&self) -> String {
        let both = [&self.stdout, &self.stderr].map(Remarks::last_lines);
        both.join("\n").trim().into()
    }

    /// Why it rejected the solution.
    fn reason(&self) -> String {
        match (&self.exception, self.rejection(), &self.score) {
            (Some(exception), ..) => exception.description.clone(),
            (None, Some(rejection), _) => rejection.into(),
            (None, None, Some(score)) if !score.rest.trim().is_empty() => end_of(&score.rest),
            (None, None, _) if self.stderr.last_lines().is_empty() => self.stdout.last_lines(),
            (None, None, _) => self.stderr.last_lines(),
        }
    }

    fn failure(&self) -> Judgement {
        Verdict::Je.because(format!("the tester {}", self.exit.describe_failure()))
    }
}

pub fn of_tester(report: &TesterReport, starts: &[EndedStart]) -> Opinion {
    let opinion = of_report(report);
    let is_rejection = matches!(&opinion, Opinion::Stated(it) if it.verdict == Verdict::Wa);
    let is_trouble = matches!(&opinion, Opinion::Stated(it) if it.verdict.is_trouble());
    let unrelated = |what: &str| {
        let what = format!("the tester ended {what}");
        let said = if is_rejection { report.reason() } else { report.last_lines() };
        Verdict::Je.because(if said.is_empty() { what } else { format!("{what}: {said}") })
    };
    let judgement = match opinion {
        Opinion::Stated(it) if matches!(it.verdict, Verdict::Je | Verdict::Tle) => it,
        _ if starts.is_empty() && !is_trouble => unrelated("without starting the solution"),
        _ if is_rejection && !starts.iter().any(|start| start.was_heard) => {
            unrelated("before it read anything from the solution")
        }
        opinion => return opinion,
    };
    Opinion::Stated(match judgement.verdict {
        Verdict::Je if !starts.iter().any(|start| start.was_heard) => {
            judgement.with_hint("check the `tester` command, and that this input is in its format")
        }
        _ => judgement,
    })
}

fn of_report(report: &TesterReport) -> Opinion {
    let rejected = || {
        let reason = report.reason();
        let verdict = if is_timeout(&reason) { Verdict::Tle } else { Verdict::Wa };
        match reason.is_empty() {
            true => verdict.because("the tester rejected it without a message"),
            false => verdict.because(format!("tester: {reason}")),
        }
    };
    let is_rejecting = |exception: &Crash| {
        let name = exception.description.split([':', ' ']).next().unwrap_or_default();
        REJECTING_EXCEPTIONS.contains(&name.rsplit('.').next().unwrap_or(name)) || is_timeout(name)
    };
    let doubt = report.stderr.doubt.as_ref().or(report.stdout.doubt.as_ref());
    let ending = report.exit.ending;
    Opinion::Stated(match (ending, &report.exception, &report.score) {
        (_, Some(exception), _) if is_rejecting(exception) => rejected(),
        (_, Some(exception), _) => {
            Verdict::Je.because(format!("the tester failed: {}", exception.description))
        }
        // Some wait for ever for a solution that they have rejected.
        (Ending::Exited(_) | Ending::Stopped(Stop::Idle), ..) if report.rejection().is_some() => {
            rejected()
        }
        // A shell exits with these if it cannot start a command, or if that was killed.
        (Ending::Crashed(_) | Ending::Stopped(_) | Ending::Exited(126..), ..) => report.failure(),
        (ICPC_ACCEPTED, _, None) => accepted(&report.last_lines()),
        _ if ending != Ending::CLEAN && ending != ICPC_ACCEPTED => rejected(),
        (_, _, Some(line)) => match line.score {
            _ if line.is_rejection() => rejected(),
            Ok(points) => accepted(&end_of(&line.rest)).with_score(CaseScore::plain(points)),
            Err(text) => Verdict::Je.because(format!(
                "the tester's score, `{}`, is not a number",
                truncated(&escaped(text), 100)
            )),
        },
        _ if let Some(doubt) = doubt => unclear(doubt),
        _ if report.stdout.accepts || report.stderr.accepts => accepted(&report.last_lines()),
        _ => return Opinion::Silent,
    })
}

pub fn of_silence(report: &TesterReport, rejects_junk: bool) -> Judgement {
    if rejects_junk { accepted(&report.last_lines()) } else { unclear(&report.last_lines()) }
}

/// The lines before the last are usually a log.
fn accepted(said: &str) -> Judgement {
    let last = said.lines().last().map(|line| format!("tester: {line}"));
    Verdict::Ac.because(last.unwrap_or_default())
}

fn unclear(said: &str) -> Judgement {
    let link = if said.is_empty() { "" } else { ": " };
    let message = format!("the tester exits with 0, and gives no clear verdict{link}{said}");
    Verdict::Ran.because(message).with_hint(
        "make the tester print `OK` as its last line for a right solution, and exit with 1 for a \
         wrong one",
    )
}

/// The verdict of a case in which `start` has ended with a `failure`.
pub fn of_failed_start(
    start: &EndedStart,
    failure: Judgement,
    report: &TesterReport,
    opinion: Opinion,
) -> Judgement {
    let is_tester_first =
        start.told_after.is_none_or(|printed| report.has_rejected_within(printed));
    match opinion {
        Opinion::Stated(judgement) if is_tester_first && judgement.verdict.is_trouble() => {
            judgement
        }
        _ if start.execution.ending == Ending::Stopped(Stop::Idle) => {
            of_deadlock(&start.transcript)
        }
        _ => failure,
    }
}

fn end_of(text: &str) -> String {
    let lines = Vec::from_iter(text.trim().lines());
    truncated(&escaped_lines(lines[lines.len().saturating_sub(4)..].join("\n")), 2000)
}
