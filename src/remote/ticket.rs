//! Following a submission until the judge gives its verdict.

use std::time::{Duration, Instant};
use std::{fmt, thread};

use serde::{Deserialize, Serialize};

use super::{Error, Result, failed, text};

const PATIENCE: Duration = Duration::from_secs(10 * 60);

/// Judges are at their least reliable mid-contest, so one failed status request proves little.
const FAILURES_IN_A_ROW: u32 = 4;

/// The kinds of verdict that judges share, under the names that records give them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum RemoteVerdict {
    #[serde(rename = "AC")]
    Accepted,
    #[serde(rename = "WA")]
    WrongAnswer,
    #[serde(rename = "TLE")]
    TimeLimit,
    #[serde(rename = "MLE")]
    MemoryLimit,
    #[serde(rename = "OLE")]
    OutputLimit,
    #[serde(rename = "RE")]
    RuntimeError,
    #[serde(rename = "CE")]
    CompileError,
    /// The solution failed in a way that only this judge has.
    Rejected,
    #[serde(rename = "JE")]
    JudgeError,
    /// A verdict that we do not know, and so cannot call a pass or a failure.
    #[serde(other)]
    Unknown,
}

impl fmt::Display for RemoteVerdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Debug, PartialEq)]
pub struct SubmissionResult {
    pub decision: RemoteVerdict,
    /// The verdict in the judge's words, with the failing test, time and score where it gives them.
    pub summary: String,
    /// The compiler's messages or the judge's report; often empty.
    pub log: String,
}

pub(super) enum Status {
    Pending(String),
    /// Why no verdict will ever be told.
    Hidden(&'static str),
    Judged {
        decision: RemoteVerdict,
        /// The verdict's name, then whatever else is known.
        facts: Vec<Option<String>>,
        log: String,
    },
}

/// A submission whose verdict can be asked for.
pub struct Ticket {
    /// Where a person can see the submission.
    pub url: String,
    pause: Duration,
    poll: Box<dyn FnMut() -> Result<Status>>,
}

impl Ticket {
    pub(super) fn new(
        url: url::Url,
        pause: Duration,
        poll: impl FnMut() -> Result<Status> + 'static,
    ) -> Self {
        Self { url: url.into(), pause, poll: Box::new(poll) }
    }

    /// Asks until there is a verdict, passing on each new status, such as `Running 3/20`.
    /// An error says nothing about the submission, which stands.
    pub fn follow(self, progress: &dyn Fn(&str)) -> Result<SubmissionResult> {
        self.follow_until(Instant::now() + PATIENCE, progress)
    }

    fn follow_until(
        mut self,
        deadline: Instant,
        progress: &dyn Fn(&str),
    ) -> Result<SubmissionResult> {
        let mut failures = 0;
        let mut shown = String::new();
        loop {
            match (self.poll)() {
                Ok(Status::Judged { decision, facts, log }) => {
                    let facts: Vec<_> = facts.into_iter().flatten().collect();
                    return Ok(SubmissionResult {
                        decision,
                        summary: text::line(&facts.join(", ")),
                        log: text::block(&log),
                    });
                }
                Ok(Status::Hidden(reason)) => return Err(failed!("{reason}")),
                Ok(Status::Pending(status)) => {
                    failures = 0;
                    if status != shown {
                        progress(&text::line(&status));
                        shown = status;
                    }
                }
                Err(error) => {
                    failures += 1;
                    if failures == FAILURES_IN_A_ROW || matches!(error, Error::BotCheck(_)) {
                        return Err(error);
                    }
                }
            }
            if Instant::now() >= deadline {
                let minutes = PATIENCE.as_secs() / 60;
                return Err(failed!("no verdict came in {minutes} minutes"));
            }
            thread::sleep(self.pause * (1 + failures));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    /// A judge that follows a script: `!` fails, `=` accepts, and any other letter is a status.
    fn ticket(script: &'static str) -> Ticket {
        let mut steps = script.chars();
        let url = "https://judge.example/".parse().unwrap();
        Ticket::new(url, Duration::ZERO, move || match steps.next().unwrap() {
            '!' => Err(failed!("down")),
            '=' => Ok(Status::Judged {
                decision: RemoteVerdict::Accepted,
                facts: vec![Some("Accepted".into()), None, Some("1 s".into())],
                log: String::new(),
            }),
            status => Ok(Status::Pending(status.into())),
        })
    }

    #[test]
    fn each_new_status_is_reported_and_brief_faults_are_outlasted() {
        let seen = RefCell::new(Vec::new());
        let judgement =
            ticket("aa!!!b!!!=").follow(&|step| seen.borrow_mut().push(step.to_owned()));
        assert_eq!(judgement.unwrap().summary, "Accepted, 1 s");
        assert_eq!(seen.into_inner(), ["a", "b"]);
    }

    #[test]
    fn following_ends_at_a_lasting_fault_or_the_deadline() {
        let fault = ticket("a!!!!=").follow(&|_| {}).unwrap_err();
        assert_eq!(fault.to_string(), "down");
        let late = ticket("a=").follow_until(Instant::now(), &|_| {});
        assert_eq!(late.unwrap_err().to_string(), "no verdict came in 10 minutes");
    }
}
