//! `judge new`: starts a problem from an ID, or from a URL whose judge may offer samples.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};

use super::draft::ProblemDraft;
use super::importer::Importer;
use crate::disk::shown;
use crate::event::{Event, Events, ImportEvent};
use crate::model::escaped;
use crate::remote::RemoteProblem;

const LISTEN: &str =
    "run `judge listen` and click Competitive Companion on its page, or paste one with `judge add`";

/// The problem is started and reported even if its judge cannot be reached. That error comes after.
pub fn new_problem(importer: &Importer, typed: &str, events: &Events) -> Result<()> {
    let report = |imported| events.send(Event::Import(ImportEvent::ProblemImported(imported)));
    let Some(remote) = parse_url(typed.trim())? else {
        return report(importer.import(ProblemDraft::named(parse_id(importer, typed)?))?);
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

fn parse_id<'a>(importer: &Importer, typed: &'a str) -> Result<&'a str> {
    let id = typed.trim().trim_start_matches("./").trim_end_matches('/');
    let id = id.strip_prefix("problems/").unwrap_or(id);
    let file = Path::new(id);
    ensure!(
        !importer.workspace().languages.knows(file)
            || importer.root().join("problems").join(id).is_dir(),
        "`{}` is a file's name, but a problem is a folder; try `judge new {} --lang {}`",
        escaped(id),
        shown(&file.with_extension("")),
        escaped(file.extension().unwrap_or_default().as_encoded_bytes()),
    );
    Ok(id)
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
