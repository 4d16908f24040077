//! `judge new`: starts a problem from an ID, or from a URL whose judge may offer samples.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::draft::ProblemDraft;
use super::importer::{Imported, Importer};
use crate::disk::shown;
use crate::model::escaped;
use crate::remote::{Puzzle, RemoteProblem};

const LISTEN: &str =
    "run `judge listen` and click Competitive Companion on its page, or paste one with `judge add`";

/// The problem is started even if its judge cannot be reached; that fault comes second.
pub fn start(
    importer: &Importer,
    typed: &str,
    fetching: impl Fn(&str),
) -> Result<(Imported, Result<()>)> {
    let Some(remote) = parse_url(typed.trim())? else {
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
        return Ok((importer.import(ProblemDraft::named(id))?, Ok(())));
    };

    ensure!(
        !remote.is_contest(),
        "that is a contest's page; give one problem's URL, or run `judge listen` and click Competitive Companion there to import them all"
    );
    fetching(remote.judge());
    let mut draft = ProblemDraft::at(&remote);
    if let Some(puzzle) = remote.puzzle() {
        let mut imported = importer.import(draft)?;
        let kept = keep_input(
            puzzle,
            &importer.root().join("cases").join(remote.id()),
            &mut imported.draft,
        );
        return Ok((
            imported,
            kept.context(
                "the problem is started, but without its input (run this again to fetch it)",
            ),
        ));
    }
    let fetched = download(&remote, &mut draft).map_err(|error| {
        anyhow::anyhow!("the problem is started, but without samples: {error}\nTo get them, run this again, {LISTEN}")
    });
    Ok((importer.import(draft)?, fetched))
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

fn keep_input(puzzle: Puzzle, cases: &Path, draft: &mut ProblemDraft) -> Result<()> {
    let path = puzzle.save_input(cases)?;
    draft.notes.push(format!(
        "your input is {}, which git ignores; paste the example with `judge add`",
        shown(&path)
    ));
    Ok(())
}
