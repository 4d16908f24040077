//! Which problem a name given to `judge new` stands for.

use std::path::{Component, Path};

use anyhow::{Result, bail, ensure};

use super::draft::ProblemDraft;
use super::importer::Importer;
use crate::disk::{self, shown};
use crate::model::escaped;
use crate::workspace::ambiguous_name;

pub fn draft_for(importer: &Importer, typed: &str) -> Result<ProblemDraft> {
    let (workspace, here) = (importer.workspace(), disk::current_folder()?);
    let problems = importer.root().join("problems");
    let typed = disk::slashed_text(typed);
    let typed = typed.trim().trim_end_matches('/');
    let plain = typed.trim_start_matches("./");
    let plain = plain.strip_prefix("problems/").unwrap_or(plain);
    let id = id_of_path(importer, &here, typed).unwrap_or_else(|| plain.into());
    ensure!(
        !matches!(id.as_str(), "." | ".."),
        "there is no problem in that folder; name one, as in `judge new ID --with brute`"
    );
    if problems.join(&id).is_dir() {
        return Ok(ProblemDraft::named(&id));
    }
    let file = Path::new(typed);
    ensure!(
        !workspace.languages.knows(file),
        "`{}` is a file's name, but a problem is a folder; try `judge new {} --lang {}`",
        escaped(typed),
        shown(&file.with_extension("")),
        escaped(file.extension().unwrap_or_default().as_encoded_bytes()),
    );
    let mut draft = ProblemDraft::named(&id);
    if id != typed {
        return Ok(draft);
    }

    let names = workspace.short_names(&here);
    let mut meanings = names.meanings(typed);
    meanings.retain(|other| workspace.is_problem(&problems.join(other)));
    match (meanings.as_slice(), importer.has_skeletons()) {
        ([], _) | ([_, _, ..], false) => {}
        ([only], true) => return Ok(ProblemDraft::named(only)),
        (all, true) => bail!(
            "{}, or start a new problem as `problems/{}`",
            ambiguous_name(typed, all),
            escaped(typed)
        ),
        ([only], false) => {
            draft.notes.push(format!("`{id}` now means this problem, and not {}", escaped(only)));
        }
    }
    draft.notes.extend(note_on_contest(importer, &here, &id));
    Ok(draft)
}

/// The ID of a path such as `./f` or `../f`, if it leads to a folder below `problems/` or `cases/`.
fn id_of_path(importer: &Importer, here: &Path, typed: &str) -> Option<String> {
    let mut parts = Path::new(typed).components().peekable();
    let is_dot = |part: &Component| matches!(part, Component::CurDir | Component::ParentDir);
    parts.peek().filter(|first| is_dot(first))?;
    let mut folder = here.to_owned();
    while let Some(dot) = parts.next_if(is_dot) {
        if dot == Component::ParentDir {
            folder.pop();
        }
    }
    folder.extend(parts);
    importer.workspace().id_around(&folder).filter(|id| !id.is_empty())
}

/// Someone who types `judge new f` inside a contest may well have meant that contest's f.
fn note_on_contest(importer: &Importer, here: &Path, id: &str) -> Option<String> {
    let workspace = importer.workspace();
    let current = workspace.id_around(here).filter(|own| !own.is_empty() && !id.contains('/'))?;
    let (contest, dots) = if workspace.is_problem(&importer.root().join("problems").join(&current))
    {
        (current.rsplit_once('/')?.0, "..")
    } else {
        (current.as_str(), ".")
    };
    Some(format!("it is not in {}; `judge new {dots}/{id}` starts one there", escaped(contest)))
}
