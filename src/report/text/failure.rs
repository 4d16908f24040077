//! The view of one case: what went wrong, on what, and where the rest is.
//!
//! It holds the colours of the solution's stderr, so it is printed with `Colours::Any`.

use super::blocks::{self, caption, full_file};
use super::diff;
use super::room::Room;
use crate::model::{
    CaseResult, Detail, Difference, Evidence, FailingSubtest, Job, Judgement, Subtest, sanitized,
    shell_quoted,
};
use crate::report::console::{BOLD, NOTABLE, paint, style_of};
use crate::report::phrases::title;

/// All that is known about a case of `job`.
pub fn view(job: &Job, result: &CaseResult) -> String {
    view_with(job, result, None)
}

/// The sub-test stands in for the whole case, unless the case is to be shown in full.
pub fn view_with(job: &Job, result: &CaseResult, found: Option<&FailingSubtest>) -> String {
    let CaseResult { case, judgement, evidence, .. } = result;
    let part = case.subtest.map(|subtest| format!(", {subtest}")).unwrap_or_default();
    let mut text = headline(&format!("{} {}{part}", title(job), case.name), judgement);
    let whole = evidence.as_deref().filter(|it| found.is_none() || it.detail == Detail::Full);
    text.extend(whole.map(details));
    if let Some(found) = found {
        text += &subtest_lines(found);
        text += &details(&found.evidence);
    }
    let shown = found.map(|found| &found.evidence).or(whole);
    let difference = shown.and_then(|evidence| evidence.difference.as_ref());
    let is_unexplained = judgement.hint.is_none() && found.is_none_or(|found| found.fails_alone);
    if is_unexplained && difference.is_some_and(Difference::has_same_shape) {
        text += &caption(&checker_advice(job));
    }
    text
}

/// `subject` names the case.
pub fn headline(subject: &str, Judgement { verdict, message, hint, .. }: &Judgement) -> String {
    let message = message.lines().take(20).collect::<Vec<_>>().join("\n    ");
    let mut text = format!("{} {}", paint(style_of(*verdict), verdict), paint(BOLD, subject));
    text += &if message.is_empty() { "\n".into() } else { format!(": {message}\n") };
    text.extend(hint.as_deref().map(hint_line));
    sanitized(&text, true)
}

fn hint_line(hint: &str) -> String {
    format!("  {} {hint}\n", paint(NOTABLE, "hint:"))
}

fn checker_advice(job: &Job) -> String {
    let how = match job.target == job.problem.id {
        true => format!("judge new {} --with checker", shell_quoted(&job.target)),
        false => "--checker FILE".into(),
    };
    format!("if several answers are right, add a checker: {how}")
}

fn subtest_lines(FailingSubtest { subtest, fails_alone, evidence }: &FailingSubtest) -> String {
    let Subtest { first_line, last_line, .. } = *subtest;
    let place = match first_line == last_line {
        true => format!("{} (input line {first_line})", paint(BOLD, subtest)),
        false => format!("{} (input lines {first_line}–{last_line})", paint(BOLD, subtest)),
    };
    if *fails_alone {
        return format!("  {place} also fails by itself\n");
    }
    let is_silent = evidence.difference.as_ref().is_some_and(|it| it.output.size.0 == 0);
    format!("  {place} passes by itself\n")
        + &hint_line("the likely cause is state left by an earlier sub-test")
        + match is_silent {
            true => {
                "        Does one of them end the program, or leave some of its input unread?\n"
            }
            false => {
                "        Does each sub-test reset all its variables, and read all of its input?\n"
            }
        }
}

pub fn details(evidence: &Evidence) -> String {
    let Evidence { detail, input, difference, answer, output, stderr, transcript } = evidence;
    let debug_lines = blocks::debug_lines(stderr);
    let mut room = Room::new(*detail, debug_lines.len());
    let mut text = blocks::excerpt("input", input, &mut room);
    let mut has_whole_output = false;
    if let Some(difference) = difference {
        let lines = difference.answer.total_lines.max(difference.output.total_lines);
        let is_known =
            [&difference.answer, &difference.output].iter().all(|it| it.has_every_line());
        let diff = diff::side_by_side(
            difference,
            room.take(is_known.then_some(lines as usize)),
            room.width,
        );
        has_whole_output = !diff.is_partial;
        text += &diff.text;
        if diff.is_partial {
            text += &extent(difference, &diff);
        }
    }
    text.extend(answer.as_ref().map(|answer| blocks::excerpt("expected", answer, &mut room)));
    if let Some(output) =
        output.as_ref().filter(|it| !has_whole_output && (it.size.0 > 0 || room.is_unlimited()))
    {
        text += &blocks::excerpt("output", output, &mut room);
    }
    text.extend(transcript.as_ref().map(|transcript| blocks::transcript(transcript, &mut room)));
    text + &blocks::stderr(stderr, &debug_lines, &mut room)
}

/// Which part of the output a diff shows, and where the rest is.
fn extent(Difference { answer, output, .. }: &Difference, diff: &diff::Diff) -> String {
    let lines = match diff.shown.end - diff.shown.start {
        0 => "none".into(),
        1 => format!("line {}", diff.shown.start),
        _ => format!("lines {}–{}", diff.shown.start, diff.shown.end - 1),
    };
    let (total, size) = (output.total_lines, output.size);
    caption(&format!("shown: {lines} of {total} ({size}); the rest is hidden"))
        + &full_file("output", output.path.as_deref())
        + &full_file("answer", answer.path.as_deref())
}
