//! Adds cases to a problem: one at a time, or all those in a folder or a zip.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::addition::{Addition, set_aside};
use super::id::plain_name;
use super::staging::{self, LockedFolder, free_name, is_taken};
use super::unzip;
use crate::disk::{real_path, shown};
use crate::event::{AddedCases, Events};
use crate::model::{Case, Data, OWN_GROUP, Problem, case_name_as_path};
use crate::workspace::{describe_ignored, find_cases};

pub fn add_case(problem: &Problem, input: Data, answer: Option<Data>) -> Result<AddedCases> {
    let set_aside = set_aside(problem)?;
    let mut addition = Addition::new(problem, &set_aside);
    let case = Case::new("case", input, answer);
    if addition.is_new(&case)? {
        let (folder, answer) = problem.storage.place_for(case.answer.clone());
        addition.added.path = write_own(folder, &case.with_answer(answer))?;
        addition.added.separate_folder = (folder != problem.storage.folder).then(|| folder.into());
    }
    addition.finish()
}

/// Under the first free number. Returns the path of its input.
fn write_own(folder: &Path, case: &Case) -> Result<PathBuf> {
    let lock = LockedFolder::open(folder)?;
    let stage = lock.stage()?;
    for (extension, data) in files_of(case) {
        stage.write(extension, data.reader(0)?)?;
    }
    let path =
        |number: u32, extension: &str| folder.join(OWN_GROUP).join(format!("{number}.{extension}"));
    let is_free = |&number: &u32| {
        !["in", "ans", "out"].iter().any(|extension| is_taken(&path(number, extension)))
    };
    let number = (1..u32::MAX).find(is_free).context("every number is taken")?;
    for (extension, _) in files_of(case) {
        staging::rename(&stage.path(extension), &path(number, extension))?;
    }
    Ok(path(number, "in"))
}

/// Copies the cases of a folder or a zip, in any layout, into a new group named after it.
pub fn add_group(problem: &Problem, source: &Path, events: &Events) -> Result<AddedCases> {
    let lock = LockedFolder::open(&problem.storage.folder)?;
    let stage = lock.stage()?;
    let mut warnings = Vec::new();
    let is_zip = !source.is_dir();
    let folder = if is_zip { stage.path("unpacked") } else { source.into() };
    if is_zip {
        warnings = unzip::unpack(source, &stage, "unpacked")
            .with_context(|| format!("cannot use {}", shown(source)))?;
    }
    // The user knows the zip, and not where it was unpacked.
    let renamed = |message: String| message.replace(&shown(&folder), &shown(source));
    let found =
        find_cases(&folder).map_err(|error| anyhow::Error::msg(renamed(format!("{error:#}"))))?;
    warnings.extend(found.warnings.into_iter().map(renamed));
    ensure!(
        !found.cases.is_empty(),
        "there are no cases in {}{}; name them like 1.in and 1.ans",
        shown(source),
        renamed(describe_ignored(&found.ignored_files))
    );

    let shared = shared_folders(&found.cases).len();
    let set_aside = set_aside(problem)?;
    let mut addition = Addition::new(problem, &set_aside);
    for case in &found.cases {
        let (folder, answer) = problem.storage.place_for(case.answer.clone());
        ensure!(
            folder == problem.storage.folder,
            "the case `{}` in {} has no answer, and a package needs one for each input; \
             nothing is added. Write its answer, or remove it",
            case.name,
            shown(source)
        );
        if !addition.is_new(case)? {
            continue;
        }
        let name = case_name_as_path(&case.name[shared..]);
        for (extension, data) in files_of(&case.with_answer(answer)) {
            stage.write(format!("group/{name}.{extension}"), data.reader(0)?)?;
        }
    }
    let added = &mut addition.added;
    if added.new > 0 {
        let source = real_path(source)?;
        let name = if is_zip { source.file_stem() } else { source.file_name() };
        let name = plain_name(&name.unwrap_or_default().to_string_lossy());
        let name = if name.is_empty() { "added" } else { &name };
        added.path = problem
            .storage
            .folder
            .join(free_name(name, |name| is_taken(&problem.storage.folder.join(name))));
        staging::rename(&stage.path("group"), &added.path)?;
    }
    for warning in warnings {
        events.warn(warning);
    }
    addition.finish()
}

/// The answer comes first: it is the input that makes a case, and so it must appear last.
fn files_of(case: &Case) -> impl Iterator<Item = (&'static str, &Data)> {
    case.answer.iter().map(|answer| ("ans", answer)).chain([("in", &case.input)])
}

/// The leading folders that all the names share, such as the one that a zip wraps its files in.
fn shared_folders(cases: &[Case]) -> &str {
    let first = &cases[0].name;
    let mut prefixes = first.rmatch_indices('/').map(|(slash, _)| &first[..=slash]);
    prefixes
        .find(|prefix| cases.iter().all(|case| case.name.starts_with(prefix)))
        .unwrap_or_default()
}
