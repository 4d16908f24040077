//! What a checker or interactor passes on to the next run of a multi-pass case.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use walkdir::WalkDir;

use crate::disk::{Cache, Spool};
use crate::model::{Case, Data, LaterPass};

const INPUT: &str = "nextpass.in";
/// Only those of the last pass count.
const SCORE_FILES: [&str; 2] = ["score.txt", "score_multiplier.txt"];
const MOST_FILES: usize = 1000;

#[derive(Clone)]
pub struct NextPass {
    pub input: Data,
    pub feedback: Vec<(OsString, Data)>,
    /// Whether the jury chose to write it. If not, the problem has a fixed number of passes.
    pub is_asked_for: bool,
}

impl NextPass {
    /// From a feedback folder. Its files are copied, because no folder lasts between two runs.
    pub fn left_in(folder: &Path, cache: &Cache) -> Result<Option<Self>> {
        let Some(input) = Data::left_at(folder.join(INPUT)) else { return Ok(None) };
        let mut feedback = Vec::new();
        for entry in WalkDir::new(folder).follow_root_links(false) {
            let path = entry?.into_path();
            let name = path.strip_prefix(folder)?.as_os_str().to_owned();
            let is_kept = name != INPUT && SCORE_FILES.iter().all(|file| name != *file);
            if let Some(file) = Data::left_at(path).filter(|_| is_kept) {
                feedback.push((name, Spool::copy_of(&file, cache)?));
            }
            ensure!(
                feedback.len() <= MOST_FILES,
                "the feedback folder holds over {MOST_FILES} files for the next pass"
            );
        }
        Ok(Some(Self { input: Spool::copy_of(&input, cache)?, feedback, is_asked_for: true }))
    }

    /// The case that follows `case`.
    pub fn after(self, case: &Case) -> Case {
        let pass = LaterPass { number: case.pass() + 1, feedback: self.feedback };
        Case { input: self.input, later_pass: Some(Arc::new(pass)), ..case.clone() }
    }
}
