//! `judge add`: decides whether the cases are pasted, one pair of files, or a folder or zip.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::cases::{add_case, add_group};
use super::pasted::read_pasted;
use crate::disk::shown;
use crate::event::{AddedCases, Event, Events, ImportEvent, Prompt};
use crate::model::{Data, Problem, escaped};
use crate::process::stdio::END_OF_INPUT;
use crate::workspace::{self, Overrides};

const OTHER_ARCHIVES: [&str; 8] = ["gz", "tgz", "tar", "xz", "bz2", "zst", "7z", "rar"];

/// `path` is a folder or a zip of cases, or the input that `answer` belongs to. With no `path`, the
/// user pastes a case.
pub fn add(
    target: Option<&str>,
    path: Option<&Path>,
    answer: Option<&Path>,
    prompt: &dyn Prompt,
    events: &Events,
) -> Result<()> {
    if let Some(file) = target.filter(|target| looks_like_cases(Path::new(target))) {
        bail!(
            "name the problem first, as in `judge add ID {}`; `.` is the one in the current folder",
            escaped(file)
        );
    }
    let overrides = Overrides::default();
    let problem = workspace::resolve_one(target, &overrides)?.load(&overrides)?.problem;
    let added = match path {
        None => add_pasted(&problem, prompt)?,
        Some(path) if path.is_dir() || has_extension(path, "zip") => {
            ensure!(
                answer.is_none(),
                "{} holds its own answers; add one folder or zip at a time",
                shown(path)
            );
            add_group(&problem, path, events)?
        }
        Some(input) => add_case(&problem, case_file(input)?, answer.map(case_file).transpose()?)?,
    };
    events.send(Event::Import(ImportEvent::CasesAdded(added)))
}

fn looks_like_cases(path: &Path) -> bool {
    let is_text = path.extension().is_none_or(|extension| extension == "txt" || extension == "in");
    has_extension(path, "zip") || is_text && path.is_file()
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

fn case_file(path: &Path) -> Result<Data> {
    let found = path.metadata().with_context(|| format!("cannot read {}", shown(path)))?;
    ensure!(found.is_file(), "{} is not a plain file; pipe it in instead", shown(path));
    ensure!(
        !OTHER_ARCHIVES.iter().any(|extension| has_extension(path, extension)),
        "{} is an archive, but not a zip; unpack it, and add the folder",
        shown(path)
    );
    Ok(Data::File(path.into()))
}

fn add_pasted(problem: &Problem, prompt: &dyn Prompt) -> Result<AddedCases> {
    let ask = |request: &str| read_pasted(prompt.paste(request), prompt.is_terminal());
    let pasted = ask(&format!("Paste the input, then press Enter and {END_OF_INPUT}:"))?;
    let input = pasted.text.context(
        "there was no input, so nothing is added; paste or pipe one, or name a file, folder or zip",
    )?;
    let answer = match pasted.after_divider {
        None if prompt.is_terminal() && problem.kind.partner().is_none() => {
            ask(&format!(
                "Paste the answer in the same way, or press only {END_OF_INPUT} for none:"
            ))?
            .text
        }
        answer => answer,
    };
    add_case(problem, input.into(), answer.map(Data::from))
}
