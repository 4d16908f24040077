//! Asks a judge for a submission's status until there is a verdict.

use std::thread;
use std::time::{Duration, Instant};

use super::{Error, Result, failed, text};
use crate::model::{RemoteVerdict, SubmissionResult, Url};

const VERDICT_TIMEOUT: Duration = Duration::from_secs(10 * 60);

/// Judges are often overloaded during a contest, so a failed status request is tried again.
const MAX_FAILURES_IN_A_ROW: u32 = 4;

pub(super) enum SubmissionStatus {
    Pending(String),
    /// The judge will never give the verdict, for this reason.
    Hidden(&'static str),
    Judged {
        verdict: RemoteVerdict,
        /// The verdict's name, then whatever else is known.
        details: Vec<Option<String>>,
        log: String,
    },
}

/// A submission whose verdict can be asked for.
pub struct Poller {
    /// Where a person can see the submission.
    pub url: String,
    interval: Duration,
    poll: Box<dyn FnMut() -> Result<SubmissionStatus>>,
}

impl Poller {
    pub(super) fn new(
        url: Url,
        interval: Duration,
        poll: impl FnMut() -> Result<SubmissionStatus> + 'static,
    ) -> Self {
        Self { url: url.to_string(), interval, poll: Box::new(poll) }
    }

    /// Asks until there is a verdict, passing on each new status, such as `Running 3/20`.
    /// An error does not cancel the submission.
    pub fn follow(self, progress: &dyn Fn(&str)) -> Result<SubmissionResult> {
        self.follow_until(Instant::now() + VERDICT_TIMEOUT, progress)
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
                Ok(SubmissionStatus::Judged { verdict, details, log }) => {
                    let details: Vec<_> = details.into_iter().flatten().collect();
                    return Ok(SubmissionResult {
                        verdict,
                        summary: text::line(&details.join(", ")),
                        log: text::block(&log),
                    });
                }
                Ok(SubmissionStatus::Hidden(reason)) => return Err(failed!("{reason}")),
                Ok(SubmissionStatus::Pending(status)) => {
                    failures = 0;
                    if status != shown {
                        progress(&text::line(&status));
                        shown = status;
                    }
                }
                Err(error) => {
                    failures += 1;
                    if failures == MAX_FAILURES_IN_A_ROW || matches!(error, Error::BotCheck(_)) {
                        return Err(error);
                    }
                }
            }
            if Instant::now() >= deadline {
                let minutes = VERDICT_TIMEOUT.as_secs() / 60;
                return Err(failed!("no verdict came in {minutes} minutes"));
            }
            thread::sleep(self.interval * (1 + failures));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    /// A judge that follows a script: `!` fails, `=` accepts, and any other letter is a status.
    fn poller(script: &'static str) -> Poller {
        let mut steps = script.chars();
        let url = Url::parse("https://judge.example/").unwrap();
        Poller::new(url, Duration::ZERO, move || match steps.next().unwrap() {
            '!' => Err(failed!("down")),
            '=' => Ok(SubmissionStatus::Judged {
                verdict: RemoteVerdict::Accepted,
                details: vec![Some("Accepted".into()), None, Some("1 s".into())],
                log: String::new(),
            }),
            status => Ok(SubmissionStatus::Pending(status.into())),
        })
    }

    #[test]
    fn each_new_status_is_reported_and_brief_errors_are_retried() {
        let seen = RefCell::new(Vec::new());
        let judgement =
            poller("aa!!!b!!!=").follow(&|step| seen.borrow_mut().push(step.to_owned()));
        assert_eq!(judgement.unwrap().summary, "Accepted, 1 s");
        assert_eq!(seen.into_inner(), ["a", "b"]);
    }

    #[test]
    fn following_ends_at_a_lasting_error_or_the_deadline() {
        let reason = poller("a!!!!=").follow(&|_| {}).unwrap_err();
        assert_eq!(reason.to_string(), "down");
        let late = poller("a=").follow_until(Instant::now(), &|_| {});
        assert_eq!(late.unwrap_err().to_string(), "no verdict came in 10 minutes");
    }
}
