//! Advent of Code: runs the solution on the user's input and posts one line of its output, unless
//! the records show what the site would say.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use super::check::{CheckDepth, CheckResult, check};
use super::outcome::{Abort, SubmitOutcome};
use super::past_answers::{PastAnswers, describe_wrong};
use super::records::{PuzzleAnswer, SubmissionLog, SubmissionRecord, SubmissionState};
use super::submitter::Submitter;
use crate::build::Build;
use crate::check::known_parts;
use crate::disk::{self, shown};
use crate::judging::{Collector, Evaluator, Jury, SingleJob};
use crate::model::{Bytes, Case, Data, Job, Problem, ProblemKind, Profile};
use crate::model::{RemoteVerdict, SubmissionResult, Verdict, escaped};
use crate::remote::{AnswerResult, Puzzle};

/// The site sets no limits, so these only stop a solution that would never end.
const TIME_LIMIT: Duration = Duration::from_secs(60 * 60);
const MEMORY_LIMIT: Bytes = Bytes::mib(4096);

const MAX_ANSWER_LENGTH: usize = 1000;

pub fn submit_answer(submitter: &Submitter, puzzle: Puzzle) -> Result<SubmitOutcome, Abort> {
    let (problem, events) = (&submitter.single.job.problem, submitter.events());
    puzzle.check_ready()?;
    events.status("fetching your input");
    let input = puzzle.save_input(&problem.storage.folder)?;
    let examples = check_examples(submitter, &input)?;
    let output = run_on_input(submitter.single, examples, &input)?;

    let log = SubmissionLog::open(&submitter.remote, events)?;
    let digest = disk::key([disk::read_text(&input)?.replace('\r', "").trim_end()]);
    let past = PastAnswers { records: &log.records, input: &digest };
    let part = submitter.options.part.unwrap_or(if past.accepted(1).is_some() { 2 } else { 1 });
    let text = answer_in(&output, part)?;
    if past.accepted(part) == Some(&text) {
        let summary = format!("{} was accepted for part {part} before", escaped(&text));
        return Ok(submitter.report_verdict(accepted(summary))?);
    }
    if let Some(reason) = past.reason_not_to_send(part, &text) {
        submitter.refuse_unless_forced(&escaped(reason))?;
    }
    if let Some(wait) = past.remaining_wait() {
        return Err(Abort::not_submitted(&describe_wait(wait)));
    }
    if !is_part_tested(problem, part) {
        events.warn(format!("part {part} is untested, because no example has its answer"));
    }

    submitter.confirm(escaped(&text), format!("part {part} of {puzzle}"))?;
    let answer = PuzzleAnswer { part, text, input: digest, hint: None, wait_seconds: None };
    let record = log.add_answer(answer.clone())?;
    events.status("sending");
    let outcome = match puzzle.answer(part, &answer.text) {
        Ok(response) => record_response(submitter, record, answer, response),
        Err(error) => Err(submitter.record_send_error(record, "The answer", error)),
    };
    Ok(outcome?)
}

/// Tests the solution on every case but the user's input, and gives the problem with those cases.
fn check_examples(submitter: &Submitter, input: &Path) -> Result<Problem, Abort> {
    let single = submitter.single;
    let mut examples = Job::clone(&single.job);
    Arc::make_mut(&mut examples.problem).cases.retain(|case| case.input.path() != Some(input));
    let result = check(&single.harness, &examples, CheckDepth::Cases)?;
    result.report(single)?;
    if let CheckResult::CompileError(_) = result {
        return Err(Abort::not_submitted("it does not compile"));
    }
    submitter.require_pass(&result)?;
    Ok(Arc::unwrap_or_clone(examples.problem))
}

/// Gives the start of the solution's output.
fn run_on_input(single: &SingleJob, problem: Problem, input: &Path) -> Result<Vec<u8>, Abort> {
    let harness = &single.harness;
    let program = match harness.build(&single.job, Profile::Release)? {
        Build::Ready(program) => program,
        Build::CompileError(messages) => return Err(Abort::Refused(messages)),
    };
    let mut limits = problem.limits;
    limits.time = TIME_LIMIT;
    limits.memory = limits.memory.max(MEMORY_LIMIT);
    let jury =
        Jury::build(harness, &Arc::new(Problem { kind: ProblemKind::Batch, limits, ..problem }))?;
    harness.events.status("running on your input");
    let case = Case::new("private/input", Data::File(input.into()), None);
    let run = Evaluator::new(&jury, &program, limits).evaluate(harness, &case)?;
    if run.verdict() != Verdict::Ran {
        let result = Collector::brief(&shown(input), &harness.cache).result(run, &case)?;
        CheckResult::Failed(Arc::new(result)).report(single)?;
        return Err(Abort::not_submitted("it fails on your input"));
    }
    Ok(run.output().slice(0, 4 * MAX_ANSWER_LENGTH as u64)?)
}

fn answer_in(output: &[u8], part: u8) -> Result<String, Abort> {
    let output = String::from_utf8_lossy(output);
    let lines: Vec<&str> = output.lines().take(part.into()).collect();
    let reason = match lines.get(usize::from(part) - 1).map(|line| line.trim()) {
        _ if lines.iter().any(|line| line.len() > MAX_ANSWER_LENGTH) => {
            format!("its output has a line of over {MAX_ANSWER_LENGTH} bytes")
        }
        None | Some("") => format!("it prints nothing on line {part}"),
        Some(line) => return Ok(line.into()),
    };
    Err(Abort::not_submitted(&format!(
        "{reason}; print the answer to part {part} alone on line {part}"
    )))
}

fn is_part_tested(problem: &Problem, part: u8) -> bool {
    let has_answer = |case: &Case| {
        let known = case.answer.as_ref().and_then(|answer| known_parts(answer).ok());
        known.is_some_and(|known| known[usize::from(part) - 1])
    };
    problem.kind.checker().is_some() || problem.cases.iter().any(has_answer)
}

fn record_response(
    submitter: &Submitter,
    mut record: SubmissionRecord,
    mut answer: PuzzleAnswer,
    response: AnswerResult,
) -> Result<SubmitOutcome> {
    let (part, text) = (answer.part, escaped(&answer.text));
    let judged = match response {
        AnswerResult::Right => Ok(accepted(format!("{text} is the right answer to part {part}"))),
        AnswerResult::Wrong { hint, wait } => {
            answer.hint = hint;
            answer.wait_seconds = Some(wait.as_secs());
            Ok(SubmissionResult {
                verdict: RemoteVerdict::WrongAnswer,
                summary: format!("{text} is {} for part {part}", describe_wrong(hint)),
                log: describe_wait(wait),
            })
        }
        AnswerResult::TooSoon { wait } => {
            answer.wait_seconds = Some(wait.as_secs());
            Err(anyhow!(describe_wait(wait)))
        }
        AnswerResult::WrongPart => Err(anyhow!(
            "part {part} is solved already, or not open yet; choose the other with --part {}",
            3 - part
        )),
    };
    record.answer = Some(answer);
    match &judged {
        Ok(result) => record.set_result(result),
        Err(reason) => {
            record.state = SubmissionState::NotSent;
            record.message = Some(reason.to_string());
        }
    }
    submitter.save_or_warn(&record);
    submitter.report_verdict(judged.context("not judged")?)
}

fn describe_wait(wait: Duration) -> String {
    format!("the site takes the next answer in {}", humantime::format_duration(wait))
}

fn accepted(summary: String) -> SubmissionResult {
    SubmissionResult { verdict: RemoteVerdict::Accepted, summary, log: String::new() }
}
