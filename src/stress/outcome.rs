//! Reporting how a search ended, and keeping the input that it ended on.

use std::path::PathBuf;

use anyhow::{Result, anyhow};

use super::notes::{self, DraftEnd};
use super::programs::Failure;
use super::save::{self, SavedCase};
use super::tally::{Blocked, SearchStats};
use crate::disk::{self, CacheFolder, shown};
use crate::event::{Counterexample, Event, StressEvent};
use crate::explain::explain;
use crate::inputs::InputSource;
use crate::judging::{Collector, Harness, History, SingleJob};
use crate::model::{Bytes, Case, Data, InputOrigin, Job, Profile};
use crate::subtest;

pub enum StressOutcome {
    NoFailure,
    /// It does not compile, or fails on some input.
    Failed,
    /// The problem's checker cannot be trusted.
    NotChecked,
}

/// A failure after shrinking.
pub struct Found {
    pub failure: Failure,
    pub origin: InputOrigin,
    /// The `--seed` and `--runs` that find it again.
    pub seed: Option<u64>,
    pub runs: Option<u64>,
    /// The case that it is, if that did not get any smaller.
    pub existing: Option<Case>,
    pub original_size: Bytes,
    /// Why shrinking ended early.
    pub unfinished: Option<String>,
    pub profile: Profile,
}

pub fn report_failure(
    single: &SingleJob,
    source: &InputSource,
    stats: &SearchStats,
    found: Found,
    may_explain: bool,
) -> Result<()> {
    let SingleJob { harness, job, .. } = single;
    harness.events.idle();
    let Found { failure, origin, seed, runs, existing, original_size, unfinished, profile } = found;
    let mut saved = match existing {
        Some(case) => SavedCase { case, other_folder: None, error: None },
        None => save::save(&job.problem, &failure, &harness.cache),
    };
    if saved.other_folder.is_none() {
        saved.case.name = listed_name(single, &saved.case).unwrap_or(saved.case.name);
        History::add_failure(job, &saved.case, &harness.cache);
    }
    let notes = notes::on_failure(&failure, original_size, unfinished, &saved);
    let result =
        Collector::brief(&job.identity(), &harness.cache).result(failure.judged, &saved.case)?;
    let counterexample = Counterexample {
        job: job.clone(),
        profile,
        origin,
        seed,
        runs,
        is_from_draft: source.draft.is_some(),
        subtest: may_explain
            .then(|| subtest::find_failing(harness, job, &result, profile))
            .flatten(),
        result: result.clone(),
        size: Bytes(failure.input.len() as u64),
        original_size,
        other_folder: saved.other_folder,
    };
    harness.events.send(Event::Stress(StressEvent::Counterexample(counterexample.into())))?;
    report_draft(single, source, DraftEnd::Failed)?;
    finish(harness, stats, notes)?;
    if may_explain {
        explain(harness, &[(job, &result)], profile)?;
    }
    Ok(())
}

/// Gives the error that the command ends with.
pub fn report_blocked(
    single: &SingleJob,
    source: &InputSource,
    Blocked { origin, input, reason, by_reference }: Blocked,
) -> Result<anyhow::Error> {
    let place = match origin.recipe().filter(|_| source.draft.is_none()) {
        Some(recipe) => format!("`{}` prints that input", single.job.gen_command(recipe)),
        None => format!("that input is {}", shown(&keep_input(single, input.into())?)),
    };
    let can_narrow = by_reference && source.constraints.spec.is_some();
    let advice = if can_narrow { notes::ON_REFERENCE } else { "" };
    report_draft(single, source, DraftEnd::Blocked)?;
    Ok(anyhow!("on {origin}, {reason}\n  {place}{advice}"))
}

/// After a failure, if the inputs came from a draft.
fn report_draft(
    SingleJob { harness, job, .. }: &SingleJob,
    source: &InputSource,
    end: DraftEnd,
) -> Result<()> {
    let Some(draft) = source.draft.clone() else { return Ok(()) };
    harness.events.send(Event::Stress(StressEvent::DraftUsed(draft)))?;
    harness.events.send(Event::Note(notes::on_draft(job, end)))
}

/// For an input that `judge gen` cannot print.
fn keep_input(SingleJob { harness, job, .. }: &SingleJob, input: Data) -> Result<PathBuf> {
    let name = format!("stress-{}.in", &disk::key([job.identity()])[..8]);
    input.keep_at(harness.cache.folder(CacheFolder::Outputs)?.join(name))
}

pub fn report_no_failure(
    harness: &Harness,
    job: &Job,
    stats: &SearchStats,
    draft_note: Option<String>,
) -> Result<StressOutcome> {
    let progress = stats.progress;
    let outcome = match stats.first_unchecked.as_ref().filter(|it| it.needs_fixing()) {
        Some(reason) => {
            let message = format!("no output was checked in {progress}: {reason}");
            harness.events.problem_error(&job.problem.id, message)?;
            StressOutcome::NotChecked
        }
        None => {
            let all_were_checked = stats.summary.unchecked == 0;
            harness
                .events
                .send(Event::Stress(StressEvent::NoFailure { progress, all_were_checked }))?;
            StressOutcome::NoFailure
        }
    };
    finish(harness, stats, notes::on_no_failure(stats).into_iter().chain(draft_note).collect())?;
    Ok(outcome)
}

fn finish(harness: &Harness, stats: &SearchStats, notes: Vec<String>) -> Result<()> {
    harness.events.notes(notes)?;
    harness.events.send(Event::summary(stats.summary))
}

/// The cases of a standalone file take their names from wherever they are found.
fn listed_name(single: &SingleJob, saved: &Case) -> Option<String> {
    let path = saved.input.path()?;
    let mut listed = single.target.load(&single.overrides).ok()?.problem.cases.into_iter();
    listed.find(|case| case.input.path() == Some(path)).map(|case| case.name)
}
