//! Advent of Code: runs the solution on the user's input and posts one line of its output, unless
//! the records show what the site would say.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};

use super::records::{PuzzleAnswer, SubmissionLog, SubmissionRecord, SubmissionState};
use super::{
    CheckDepth, CheckResult, Refusal, SubmitEvent, SubmitOptions, SubmitOutcome, Submitter,
};
use crate::build::Build;
use crate::check::known_parts;
use crate::disk::{self, shown};
use crate::judging::{Evaluator, Jury};
use crate::model::{
    Bytes, Case, Data, Job, Limits, Profile, RemoteVerdict, SubmissionResult, Verdict, escaped,
};
use crate::remote::{AnswerHint, AnswerResult, Puzzle, RemoteProblem};

/// The site sets no limits, so a slow solution is only the user's wait.
const TIME_LIMIT: Duration = Duration::from_secs(60 * 60);
const MEMORY_LIMIT: Bytes = Bytes::mib(4096);

const MAX_ANSWER_LENGTH: usize = 1000;

impl Submitter<'_> {
    pub(super) fn answer(
        &self,
        page: &RemoteProblem,
        puzzle: Puzzle,
        options: SubmitOptions,
    ) -> Result<SubmitOutcome> {
        puzzle.check_ready()?;
        self.doing("fetching your input");
        let input = puzzle.save_input(&self.job.problem.storage.folder)?;
        let output = self.solve(&input, options)?;

        let log = SubmissionLog::open(page, |warning| self.warn(warning))?;
        let digest = disk::key([disk::read_text(&input)?.replace('\r', "").trim_end()]);
        let past = PastAnswers { records: &log.records, input: &digest };
        let part = options.part.unwrap_or(if past.solution(1).is_some() { 2 } else { 1 });
        let text = line_of(&output, part)?;
        if past.solution(part) == Some(&text) {
            let summary = format!("{} was accepted for part {part} before", escaped(&text));
            return Ok(SubmitOutcome::Judged(judgement(RemoteVerdict::Accepted, summary)));
        }
        if let Some(reason) = past.reason_not_to_send(part, &text) {
            self.refuse_unless_forced(options, escaped(reason))?;
        }
        if let Some(wait) = past.remaining_wait() {
            bail!(Refusal(format!("not submitted, because {}", too_soon(wait))));
        }

        let checks_it = |case: &Case| {
            let known = case.answer.as_ref().and_then(|answer| known_parts(answer).ok());
            known.is_some_and(|known| known[usize::from(part) - 1])
        };
        if self.job.problem.kind.checker().is_none()
            && !self.job.problem.cases.iter().any(checks_it)
        {
            self.warn(&format!("part {part} is untested, because no example has its answer"));
        }
        self.confirm(&escaped(&text), &format!("part {part} of {puzzle}"))?;
        let answer = PuzzleAnswer { part, text, input: digest, hint: None, wait_seconds: None };
        let record = log.add_answer(answer.clone())?;
        self.doing("sending");
        match puzzle.answer(part, &answer.text) {
            Ok(response) => self.conclude(record, answer, response),
            Err(fault) => Err(self.unsent(record, "The answer", page, fault)),
        }
    }

    /// Checks the solution on the examples, and gives the start of its output for the input.
    fn solve(&self, input: &Path, options: SubmitOptions) -> Result<Vec<u8>> {
        let mut problem = Arc::unwrap_or_clone(self.job.problem.clone());
        problem.cases.retain(|case| case.input.path() != Some(input));
        let examples = Job { problem: Arc::new(problem), ..self.job.clone() };
        let check = self.build_and_test(&examples, CheckDepth::Cases)?;
        self.user.tell(SubmitEvent::Checked(self.job, &check));
        if let CheckResult::CompileError(_) = check {
            bail!(Refusal("not submitted, because it does not compile".into()));
        }
        self.require_pass(&check, options)?;

        let program = match self.harness.build(self.job, Profile::Release)? {
            Build::Ready(program) => program,
            Build::CompileError(errors) => bail!(Refusal(errors)),
        };
        let stated = examples.problem.limits;
        let limits = Limits { time: TIME_LIMIT, memory: stated.memory.max(MEMORY_LIMIT), ..stated };
        let jury = Jury::build_for_running(self.harness, &examples.problem)?;
        self.doing("running on your input");
        let case = Case::new("private/input", Data::File(input.into()), None);
        let judged = Evaluator::new(&jury, &program, limits).evaluate(self.harness, &case)?;
        if judged.verdict() != Verdict::Ran {
            let result =
                judged.into_result_with_evidence(&case, &shown(input), &self.harness.cache)?.into();
            self.user.tell(SubmitEvent::Checked(
                self.job,
                &CheckResult::Failed { case: case.into(), result },
            ));
            bail!(Refusal("not submitted, because it fails on your input".into()));
        }
        judged.output().slice(0, 4 * MAX_ANSWER_LENGTH as u64)
    }

    fn conclude(
        &self,
        mut record: SubmissionRecord,
        mut answer: PuzzleAnswer,
        response: AnswerResult,
    ) -> Result<SubmitOutcome> {
        let (part, text) = (answer.part, escaped(&answer.text));
        let judged = match response {
            AnswerResult::Right => Ok(judgement(
                RemoteVerdict::Accepted,
                format!("{text} is the right answer to part {part}"),
            )),
            AnswerResult::Wrong { hint, wait } => {
                (answer.hint, answer.wait_seconds) = (hint, Some(wait.as_secs()));
                let summary = format!("{text} is {} for part {part}", fault(hint));
                Ok(SubmissionResult {
                    log: too_soon(wait),
                    ..judgement(RemoteVerdict::WrongAnswer, summary)
                })
            }
            AnswerResult::TooSoon { wait } => {
                answer.wait_seconds = Some(wait.as_secs());
                Err(anyhow!(too_soon(wait)))
            }
            AnswerResult::WrongPart => Err(anyhow!(
                "part {part} is solved already, or not open yet; choose the other with --part {}",
                3 - part
            )),
        };
        record.answer = Some(answer);
        match &judged {
            Ok(judgement) => record.judged(judgement),
            Err(why) => {
                (record.state, record.message) = (SubmissionState::NotSent, Some(why.to_string()))
            }
        }
        self.keep(&record);
        judged.map(SubmitOutcome::Judged).context("not judged")
    }
}

/// What the site has said before.
struct PastAnswers<'a> {
    records: &'a [SubmissionRecord],
    input: &'a str,
}

impl PastAnswers<'_> {
    fn answers(&self) -> impl Iterator<Item = (&SubmissionRecord, &PuzzleAnswer)> {
        let answers = self.records.iter().filter_map(|it| Some((it, it.answer.as_ref()?)));
        answers.filter(|(_, answer)| answer.input == self.input)
    }

    fn solution(&self, part: u8) -> Option<&String> {
        let mut right =
            self.answers().filter(|(it, _)| it.verdict == Some(RemoteVerdict::Accepted));
        right.find(|(_, answer)| answer.part == part).map(|(_, answer)| &answer.text)
    }

    /// Why posting this would be of no use.
    fn reason_not_to_send(&self, part: u8, text: &str) -> Option<String> {
        if let Some(right) = self.solution(part) {
            return Some(format!("the answer to part {part} is {right}, not {text}"));
        }
        self.answers().filter(|(_, old)| old.part == part).find_map(|(record, old)| {
            let numbers = text.parse::<i128>().ok().zip(old.text.parse::<i128>().ok());
            let is_beyond = numbers.is_some_and(|(new, old_number)| match old.hint {
                Some(AnswerHint::TooHigh) => new > old_number,
                Some(AnswerHint::TooLow) => new < old_number,
                None => false,
            });
            let fault = fault(old.hint);
            match record.verdict {
                Some(_) if old.text == text => Some(format!("{text} was {fault} before")),
                Some(_) if is_beyond => Some(format!("{text} is {fault}: even {} was", old.text)),
                None if old.text == text => Some(format!("{text} {}", record.arrival()?)),
                _ => None,
            }
        })
    }

    fn remaining_wait(&self) -> Option<Duration> {
        let left = |(record, answer): (&SubmissionRecord, &PuzzleAnswer)| {
            answer.wait_seconds?.checked_sub(record.age()?.as_secs()).filter(|&left| left > 0)
        };
        self.answers().filter_map(left).max().map(Duration::from_secs)
    }
}

fn line_of(output: &[u8], part: u8) -> Result<String> {
    let output = String::from_utf8_lossy(output);
    let lines: Vec<&str> = output.lines().take(part.into()).collect();
    let fault = match lines.get(usize::from(part) - 1).map(|line| line.trim()) {
        _ if lines.iter().any(|line| line.len() > MAX_ANSWER_LENGTH) => {
            format!("its output has a line of over {MAX_ANSWER_LENGTH} bytes")
        }
        None | Some("") => format!("it prints nothing on line {part}"),
        Some(line) => return Ok(line.into()),
    };
    bail!(Refusal(format!(
        "not submitted, because {fault}; print the answer to part {part} alone on line {part}"
    )))
}

fn fault(hint: Option<AnswerHint>) -> &'static str {
    match hint {
        Some(AnswerHint::TooHigh) => "too high",
        Some(AnswerHint::TooLow) => "too low",
        None => "wrong",
    }
}

fn too_soon(wait: Duration) -> String {
    format!("the site takes the next answer in {}", humantime::format_duration(wait))
}

fn judgement(verdict: RemoteVerdict, summary: String) -> SubmissionResult {
    SubmissionResult { verdict, summary, log: String::new() }
}
