//! `judge new`: starts problems from IDs, or from URLs whose judges may offer samples.

use anyhow::{Context, Result, anyhow, ensure};

use super::draft::ProblemDraft;
use super::importer::{ImportOutcome, Importer};
use super::typed_id;
use crate::disk::shown;
use crate::event::{Event, Events, ImportEvent};
use crate::model::{escaped, truncated};
use crate::remote::RemoteProblem;

const LISTEN: &str =
    "run `judge listen` and click Competitive Companion on its page, or paste one with `judge add`";

/// A problem that fails does not stop the others.
pub fn new_problems(importer: &Importer, typed: &[String], events: &Events) -> ImportOutcome {
    let mut outcome = ImportOutcome::AllImported;
    for name in typed {
        if let Err(mut error) = new_problem(importer, name, events) {
            if typed.len() > 1 && !error.to_string().contains(name) {
                error = error.context(truncated(&escaped(name), 100));
            }
            events.error(&error);
            outcome = ImportOutcome::Incomplete;
        }
    }
    outcome
}

/// The problem is started and reported even if its judge cannot be reached. That error comes after.
fn new_problem(importer: &Importer, typed: &str, events: &Events) -> Result<()> {
    let report = |imported| events.send(Event::Import(ImportEvent::ProblemImported(imported)));
    let Some(remote) = parse_url(typed.trim())? else {
        return report(importer.import(typed_id::draft_for(importer, typed)?)?);
    };
    ensure!(
        !remote.is_contest(),
        "that is a contest's page; give one problem's URL, or run `judge listen` and click Competitive Companion there to import them all"
    );
    events.status(format!("asking {}", remote.judge()));
    let mut draft = ProblemDraft::at(&remote);
    let Some(puzzle) = remote.puzzle() else {
        let downloaded = download(&remote, &mut draft);
        report(importer.import(draft)?)?;
        return downloaded.map_err(|error| {
            anyhow!("the problem is started, but without samples: {error}\nTo get them, run this again, {LISTEN}")
        });
    };

    let mut imported = importer.import(draft)?;
    let input = puzzle.save_input(&importer.root().join("cases").join(remote.id()));
    if let Ok(path) = &input {
        imported.notes.push(format!(
            "your input is {}, which git ignores; paste the example with `judge add`",
            shown(path)
        ));
    }
    report(imported)?;
    input.context("the problem is started, but without its input (run this again to fetch it)")?;
    Ok(())
}

/// A known judge's URL is recognised without its scheme too, which is how address bars show it.
fn parse_url(typed: &str) -> Result<Option<RemoteProblem>> {
    if typed.contains("://") {
        return Ok(Some(RemoteProblem::parse(typed)?));
    }
    let has_host = typed.split('/').next().is_some_and(|host| host.trim_matches('.').contains('.'));
    let remote = RemoteProblem::parse(&format!("https://{typed}")).ok();
    Ok(remote.filter(|remote| has_host && (remote.is_contest() || remote.has_known_judge())))
}

fn download(remote: &RemoteProblem, draft: &mut ProblemDraft) -> Result<()> {
    if let Some(download) = remote.download()? {
        draft.title = download.title;
        draft.set_limits(
            download.time_limit.map(|limit| limit.as_millis() as f64),
            download.memory_limit.map(|bytes| (bytes >> 20) as f64),
        );
        draft.samples = download.samples;
    }
    if draft.samples.is_empty() {
        draft.notes.push(format!("{} offers no samples here; {LISTEN}", escaped(remote.judge())));
    }
    Ok(())
}
