//! Keeping a failure as a case, without touching any that is there.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Failure;
use crate::disk::{self, Cache, CacheFolder};
use crate::model::{Case, Data, Problem};

const GROUP: &str = "stress";

pub struct Saved {
    /// In memory, if it could be saved nowhere.
    pub case: Case,
    /// The folder for `--cases`, if it is not among the problem's own.
    pub apart: Option<PathBuf>,
    /// Why it is not where it belongs.
    pub obstacle: Option<anyhow::Error>,
}

/// With the problem's cases, or else in the cache. A failure that was found is never an error.
pub fn save(problem: &Problem, failure: &Failure, cache: &Cache) -> Saved {
    let (folder, answer) = problem.place_for(failure.answer.clone());
    let case = Case { answer, ..problem.new_case(GROUP, failure.input.clone().into()) };
    let obstacle = match save_in(folder, &case) {
        Ok(case) => {
            let apart = (folder != problem.case_folder).then(|| folder.into());
            return Saved { case, apart, obstacle: None };
        }
        Err(error) => Some(error),
    };
    let name = format!("cases-{}", &disk::key([&failure.input])[..8]);
    let spare = cache.folder(CacheFolder::Outputs).map(|folder| folder.join(name));
    match spare.and_then(|folder| Ok((save_in(&folder, &case)?, folder))) {
        Ok((case, folder)) => Saved { case, apart: Some(folder), obstacle },
        Err(_) => Saved { case, apart: None, obstacle },
    }
}

/// Under the first free number, unless that same case has been saved already.
fn save_in(folder: &Path, case: &Case) -> Result<Case> {
    let input = case.input.slice(0, u64::MAX)?;
    let answer = case.answer.as_ref().map(|answer| answer.slice(0, u64::MAX)).transpose()?;
    let group = folder.join(GROUP);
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
            create((&input_path, &input), answer.as_deref().map(|answer| (&*answer_path, answer)))?
        };
        if is_there {
            return Ok(Case {
                name: format!("{GROUP}/{number}"),
                input: Data::File(input_path),
                answer: answer.map(|_| Data::File(answer_path)),
                ..case.clone()
            });
        }
    }
}

fn holds(path: &Path, contents: &[u8]) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.len() == contents.len() as u64)
        && fs::read(path).is_ok_and(|saved| saved == contents)
}

/// Both files or neither; false if another search has just taken the number. It is the input that
/// makes a case, so that comes last.
fn create(input: (&Path, &[u8]), answer: Option<(&Path, &[u8])>) -> Result<bool> {
    let Some(answer) = answer else { return disk::create(input.0, input.1) };
    if !disk::create(answer.0, answer.1)? {
        return Ok(false);
    }
    let created = disk::create(input.0, input.1);
    if !matches!(created, Ok(true)) {
        _ = fs::remove_file(answer.0);
    }
    created
}
