//! What the user should know about the limits of a search's result.

use super::programs::Failure;
use super::save::SavedCase;
use super::tally::SearchStats;
use crate::disk::shown;
use crate::model::{Bytes, CommandLine, Job, counted, shell_quoted};

/// An input above this size is too large to read, so a note says why it is no smaller.
const READABLE: Bytes = Bytes(1024);

/// What to do when the reference fails on a small input.
pub const ON_REFERENCE: &str = "\n  if it is too much for a brute force, narrow the inputs, as with --set n=1..8\n  \
     if the statement forbids it, let the reference exit with status 43 there";

/// The outputs that were not checked, and the inputs that were not tried.
pub fn on_no_failure(stats: &SearchStats) -> Vec<String> {
    let mut notes = Vec::new();
    match &stats.first_unchecked {
        Some(reason) if reason.needs_fixing() => {}
        Some(_) if stats.summary.passed == 0 => notes.push(
            "no output was checked; for that, write a brute.* or name a solution with --against"
                .into(),
        ),
        Some(reason) => {
            let count = stats.summary.unchecked;
            notes.push(format!("{count} of the outputs were not checked: {reason}"));
        }
        None => {}
    }

    let mut by_reason: Vec<(&str, Vec<&str>)> = Vec::new();
    for (shape, reason) in &stats.skipped_shapes {
        match by_reason.iter_mut().find(|(known, _)| known == reason) {
            Some((_, shapes)) => shapes.push(shape),
            None => by_reason.push((reason, vec![shape])),
        }
    }
    for (reason, shapes) in &by_reason {
        notes.push(format!("skipped the largest input of `{}`: {reason}", shapes.join("`, `")));
    }
    if stats.unanswered > 0 {
        let inputs = counted(stats.unanswered, "other largest input");
        notes.push(format!(
            "the solution did not crash on {inputs}, where its output was not checked"
        ));
    }
    if let Some((origin, reason)) = &stats.last_too_large {
        notes.push(format!("later inputs were smaller than {origin}, where {reason}"));
    }
    if stats.invalid > stats.progress.runs {
        notes.push(format!(
            "{} other inputs were invalid; a tighter spec or a gen.* makes the search faster",
            stats.invalid
        ));
    }
    notes
}

/// Why a counterexample is no smaller, and why it is not with the other cases. `unfinished` is why
/// shrinking ended early.
pub fn on_failure(
    failure: &Failure,
    original_size: Bytes,
    unfinished: Option<String>,
    saved: &SavedCase,
) -> Vec<String> {
    let mut notes = Vec::new();
    let size = Bytes(failure.input.len() as u64);
    if unfinished.is_some() || size > READABLE {
        let state = if size < original_size { "is still" } else { "was not shrunk, and is" };
        let reason = unfinished.as_deref();
        let reason = reason.unwrap_or("no smaller input that was tried fails in the same way");
        notes.push(format!("the input {state} {size}: {reason}"));
    }
    match (&saved.error, &saved.other_folder) {
        (Some(error), Some(_)) => notes
            .push(format!("{error:#}; so the case is in the cache, from where you can copy it")),
        (Some(error), None) => notes.push(format!("{error:#}; so the case is not saved")),
        (None, Some(_)) => notes.push(
            "a package needs an answer for each of its own cases, so this one is kept apart".into(),
        ),
        (None, None) => {}
    }
    if failure.needs_answer {
        notes.push(
            "it has no answer, so `judge test` shows it as RAN until you write its .ans file. The \
             checker got the output as its answer; if answers have another format, write a brute.*"
                .into(),
        );
    }
    notes
}

/// How a search with a drafted spec has ended.
#[derive(Clone, Copy)]
pub enum DraftEnd {
    NoFailure,
    /// On an input that the reference or the checker failed on. No case is saved.
    Blocked,
    Failed,
}

/// What it means for the result that the inputs came from a draft, and how to correct the draft.
pub fn on_draft(job: &Job, end: DraftEnd) -> String {
    let doubt = match end {
        DraftEnd::NoFailure => {
            "the drafted spec is only a guess, and may leave out the inputs that fail"
        }
        DraftEnd::Blocked => {
            "the statement may forbid this input, because the spec is only a guess"
        }
        DraftEnd::Failed => {
            "if the statement forbids this input, delete the saved case. The spec is only a guess"
        }
    };
    let file = shell_quoted(&shown(&job.problem.folder.join("input.spec")));
    let command = CommandLine::new("spec", &job.target, &[]);
    format!("{doubt}. To correct it, run `{command} > {file}` and edit that file")
}
