//! Keeping a failure as a case, without touching any that is there.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::programs::Failure;
use crate::disk::{self, Cache, CacheFolder};
use crate::model::{Case, Data, Problem, STRESS_GROUP};

pub struct SavedCase {
    /// In memory, if it could be saved nowhere.
    pub case: Case,
    /// The folder for `--cases`, if it is not among the problem's own cases.
    pub other_folder: Option<PathBuf>,
    /// Why it is not where it belongs.
    pub error: Option<anyhow::Error>,
}

/// With the problem's cases, or else in the cache. A failure that was found is never an error.
pub fn save(problem: &Problem, failure: &Failure, cache: &Cache) -> SavedCase {
    let (folder, answer) = problem.storage.place_for(failure.answer.clone());
    let case = Case::new(STRESS_GROUP, failure.input.clone().into(), answer);
    let error = match save_in(folder, &case) {
        Ok(case) => {
            let other_folder = (folder != problem.storage.folder).then(|| folder.into());
            return SavedCase { case, other_folder, error: None };
        }
        Err(error) => Some(error),
    };
    let name = format!("cases-{}", &disk::key([&failure.input])[..8]);
    let spare = cache.folder(CacheFolder::Outputs).map(|outputs| outputs.join(name));
    match spare.and_then(|folder| Ok((save_in(&folder, &case)?, folder))) {
        Ok((case, folder)) => SavedCase { case, other_folder: Some(folder), error },
        Err(_) => SavedCase { case, other_folder: None, error },
    }
}

/// Under the first free number, unless that same case has been saved already.
fn save_in(folder: &Path, case: &Case) -> Result<Case> {
    let input = case.input.slice(0, u64::MAX)?;
    let answer = case.answer.as_ref().map(|answer| answer.slice(0, u64::MAX)).transpose()?;
    let group = folder.join(STRESS_GROUP);
    // Any `1.*` could be a part of the case `1`, in some layout.
    let files = disk::children(&group);
    let taken: HashSet<_> =
        files.filter_map(|file| Some(file.file_prefix()?.to_str()?.to_owned())).collect();
    let mut number = 0;
    loop {
        number += 1;
        let [input_path, answer_path] =
            ["in", "ans"].map(|extension| group.join(format!("{number}.{extension}")));
        let is_there = if taken.contains(&number.to_string()) {
            holds(&input_path, &input) && answer.iter().all(|answer| holds(&answer_path, answer))
        } else {
            create(&input_path, &input, &answer_path, answer.as_deref())?
        };
        if is_there {
            let answer = answer.map(|_| Data::File(answer_path));
            return Ok(Case::new(
                format!("{STRESS_GROUP}/{number}"),
                Data::File(input_path),
                answer,
            ));
        }
    }
}

fn holds(path: &Path, contents: &[u8]) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.len() == contents.len() as u64)
        && fs::read(path).is_ok_and(|saved| saved == contents)
}

/// Both files or neither; false if another search has just taken the number. It is the input that
/// makes a case, so that comes last.
fn create(
    input_path: &Path,
    input: &[u8],
    answer_path: &Path,
    answer: Option<&[u8]>,
) -> Result<bool> {
    let Some(answer) = answer else { return disk::create(input_path, input) };
    if !disk::create(answer_path, answer)? {
        return Ok(false);
    }
    let created = disk::create(input_path, input);
    if !matches!(created, Ok(true)) {
        _ = fs::remove_file(answer_path);
    }
    created
}
