//! Adds cases to a problem: one at a time, or all those in a folder or a zip.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::id::plain_name;
use super::staging::{self, LockedFolder, free_name, is_taken};
use super::unzip;
use crate::disk::shown;
use crate::event::{AddedCases, Events};
use crate::model::{Case, Data, Problem};
use crate::workspace::{describe_ignored, find_cases};

/// The group of the cases that are added one at a time.
const OWN: &str = "own";

pub fn add_case(problem: &Problem, input: Data, answer: Option<Data>) -> Result<AddedCases> {
    let unchecked = usize::from(answer.is_none() && problem.kind.interactor().is_none());
    let (folder, answer) = problem.storage.place_for(answer);
    let case = Case::new("case", input, answer);
    if KnownCases::of(problem).has(&case)? {
        return Ok(AddedCases { known: 1, ..AddedCases::default() });
    }
    let lock = LockedFolder::open(folder)?;
    let stage = lock.stage()?;
    for (extension, data) in files_of(&case) {
        stage.write(extension, data.reader(0)?)?;
    }
    let path =
        |number: u32, extension: &str| folder.join(OWN).join(format!("{number}.{extension}"));
    let is_free = |&number: &u32| {
        !["in", "ans", "out"].iter().any(|extension| is_taken(&path(number, extension)))
    };
    let number = (1..u32::MAX).find(is_free).context("every number is taken")?;
    for (extension, _) in files_of(&case) {
        staging::rename(&stage.path(extension), &path(number, extension))?;
    }
    Ok(AddedCases {
        path: path(number, "in"),
        new: 1,
        unchecked,
        separate_folder: (folder != problem.storage.folder).then(|| folder.into()),
        ..AddedCases::default()
    })
}

/// Copies the cases of a folder or a zip, in any layout, into a new group named after it.
pub fn add_group(problem: &Problem, source: &Path, events: &Events) -> Result<AddedCases> {
    let lock = LockedFolder::open(&problem.storage.folder)?;
    let stage = lock.stage()?;
    let mut added = AddedCases::default();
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
    let mut known = KnownCases::of(problem);
    for case in &found.cases {
        let is_unchecked = case.answer.is_none() && problem.kind.interactor().is_none();
        let (folder, answer) = problem.storage.place_for(case.answer.clone());
        ensure!(
            folder == problem.storage.folder,
            "the case `{}` in {} has no answer, and a package needs one for each input; \
             nothing is added. Write its answer, or remove it",
            case.name,
            shown(source)
        );
        let case = &Case { answer, ..case.clone() };
        if known.has(case)? {
            added.known += 1;
            continue;
        }
        for (extension, data) in files_of(case) {
            stage.write(format!("group/{}.{extension}", &case.name[shared..]), data.reader(0)?)?;
        }
        added.new += 1;
        added.unchecked += usize::from(is_unchecked);
    }
    if added.new > 0 {
        let source = source.canonicalize()?;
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
    Ok(added)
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

/// A problem's cases by content. Only those that match a new one in size are ever read, once each.
struct KnownCases<'a> {
    unread: HashMap<u64, Vec<&'a Case>>,
    digests: HashMap<u64, HashSet<Vec<blake3::Hash>>>,
}

impl<'a> KnownCases<'a> {
    fn of(problem: &'a Problem) -> Self {
        let mut unread: HashMap<_, Vec<_>> = HashMap::new();
        for case in &problem.cases {
            if let Ok(size) = case.input.size() {
                unread.entry(size).or_default().push(case);
            }
        }
        Self { unread, digests: HashMap::new() }
    }

    fn has(&mut self, case: &Case) -> Result<bool> {
        let size = case.input.size()?;
        if let Some(alike) = self.unread.remove(&size) {
            self.digests.insert(size, alike.into_iter().flat_map(digests).collect());
        }
        self.digests.get(&size).map_or(Ok(false), |alike| Ok(alike.contains(&digests(case)?)))
    }
}

fn digests(case: &Case) -> Result<Vec<blake3::Hash>> {
    let digest = |(_, data): (_, &Data)| {
        Ok(blake3::Hasher::new().update_reader(data.reader(0)?)?.finalize())
    };
    files_of(case).map(digest).collect()
}
