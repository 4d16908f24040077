//! `judge submit`: sends a tested bundle, or the answer to a puzzle.

use anyhow::{Context, Result, anyhow};

use super::bundle_search::find_bundle;
use super::check::CheckDepth;
use super::deliver::deliver;
use super::outcome::{Abort, SubmitOutcome};
use super::puzzle::submit_answer;
use super::submitter::{SubmitOptions, Submitter, find_remote, settings_file};
use crate::event::Prompt;
use crate::judging::SingleJob;
use crate::remote::JudgeSettings;

pub fn submit(
    single: &SingleJob,
    options: SubmitOptions,
    prompt: &dyn Prompt,
) -> Result<SubmitOutcome> {
    let problem = &single.job.problem;
    let remote = find_remote(problem)?.with_context(|| {
        format!(
            "{} has no URL, so its judge is unknown; put url = \"https://…\" in {}",
            problem.id,
            settings_file(problem)
        )
    })?;
    let submitter = Submitter { single, remote, options, prompt };
    send(&submitter).or_else(|abort| abort.into_outcome(SubmitOutcome::Refused, submitter.events()))
}

fn send(submitter: &Submitter) -> Result<SubmitOutcome, Abort> {
    let Submitter { single, remote, options, .. } = submitter;
    let settings = JudgeSettings::new(remote, &single.target.workspace.judges)?;
    let rules = match remote.puzzle() {
        Some(puzzle) if settings.command.is_none() => return submit_answer(submitter, puzzle),
        Some(_) => None,
        None => Some(settings.rules.clone()),
    };
    if options.part.is_some() {
        return Err(anyhow!("--part is only for Advent of Code; leave it out").into());
    }
    let checked = find_bundle(single, Some(remote), rules, CheckDepth::Cases)?;
    submitter.require_pass(&checked.result)?;
    deliver(submitter, &settings, &checked.saved)
}
