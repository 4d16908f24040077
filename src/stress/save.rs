//! Keeping a failure as a case, without touching any that is there.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::Failure;
use crate::disk;
use crate::model::{Case, Data};

/// Under the first free number in `stress/`, unless that same case has been saved already.
pub fn save(case_folder: &Path, failure: &Failure) -> Result<Case> {
    let answer = failure.answer.as_ref().map(|answer| answer.slice(0, u64::MAX)).transpose()?;
    let mut number = 0;
    loop {
        number += 1;
        let name = format!("stress/{number}");
        let [input_path, answer_path, output_path] =
            ["in", "ans", "out"].map(|extension| case_folder.join(&name).with_extension(extension));
        let is_saved = fs::read(&input_path).is_ok_and(|saved| saved == failure.input)
            && (answer.is_none() || fs::read(&answer_path).ok() == answer);
        let is_free = [&input_path, &answer_path, &output_path]
            .iter()
            .all(|path| path.symlink_metadata().is_err());
        // The input claims the number, should another search want it at this moment.
        if is_saved || (is_free && disk::create(&input_path, &failure.input)?) {
            answer.iter().try_for_each(|answer| disk::create(&answer_path, answer).map(drop))?;
            return Ok(Case::new(
                name,
                Data::File(input_path),
                answer.map(|_| Data::File(answer_path)),
            ));
        }
    }
}
