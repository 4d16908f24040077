//! Replaces a problem's samples as a set, without losing what the user put among them.
//!
//! The new set is staged whole, then swapped in by two renames. A file of digests in the folder
//! separates imported files from the user's, which are then moved out of the old folder. A kill at any
//! point leaves a state that [`finish_swap`] finishes or undoes.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::staging::{self, LockedFolder, free_name, is_taken, unwritable};
use crate::disk::{self, shown};
use crate::remote::Sample;

const GROUP: &str = "sample";
const OLD_FOLDER: &str = ".sample-old";
const DIGESTS_FILE: &str = ".imported";
const TITLE: &str = "# title: ";

/// What the last import wrote: a line for each file, and one for the problem's title.
pub struct SampleDigests(String);

impl SampleDigests {
    pub fn of(cases: &Path) -> Self {
        let mut texts = [GROUP, OLD_FOLDER]
            .into_iter()
            .map(|name| disk::read_text(&cases.join(name).join(DIGESTS_FILE)));
        Self(texts.find_map(Result::ok).unwrap_or_default())
    }

    pub fn title(&self) -> Option<String> {
        serde_json::from_str(self.0.lines().find_map(|line| line.strip_prefix(TITLE))?).ok()
    }

    /// Whether there are samples, and it has each of them.
    pub fn has_all(&self, samples: &[Sample]) -> bool {
        let lines: HashSet<&str> = self.0.lines().collect();
        !samples.is_empty()
            && files(samples).all(|(name, contents)| lines.contains(&*digest_line(&name, contents)))
    }
}

fn files(samples: &[Sample]) -> impl Iterator<Item = (String, &[u8])> {
    (1..).zip(samples).flat_map(|(number, Sample { input, answer })| {
        [(format!("{number}.in"), &input[..]), (format!("{number}.ans"), &answer[..])]
    })
}

/// Returns the folder to which samples that the user had edited were moved, if there were any.
pub fn replace(cases: &Path, samples: &[Sample], title: Option<&str>) -> Result<Option<PathBuf>> {
    let lock = LockedFolder::open(cases)?;
    let earlier = finish_swap(cases)?;
    let current = cases.join(GROUP);
    ensure!(
        current.symlink_metadata().ok().is_none_or(|found| found.is_dir()),
        "{} is a file or a link, where the samples belong; move it away",
        shown(&current),
    );

    let stage = lock.stage()?;
    let mut digests = String::new();
    for (name, contents) in files(samples) {
        stage.write(Path::new(GROUP).join(&name), contents)?;
        digests += &(digest_line(&name, contents) + "\n");
    }
    if let Some(title) = title {
        digests += &format!("{TITLE}{}\n", serde_json::json!(title));
    }
    stage.write(Path::new(GROUP).join(DIGESTS_FILE), digests.as_bytes())?;

    if is_taken(&current) {
        staging::rename(&current, &cases.join(OLD_FOLDER))?;
    }
    let swapped = staging::rename(&stage.path(GROUP), &current);
    let edited = finish_swap(cases)?;
    swapped.map(|()| edited.or(earlier))
}

fn digest_line(name: &str, contents: &[u8]) -> String {
    format!("{name} {}", disk::key([contents]))
}

fn case_of(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}

/// Puts the old folder back if nothing replaced it. Otherwise keeps only the user's files from it.
fn finish_swap(cases: &Path) -> Result<Option<PathBuf>> {
    let (current, old) = (cases.join(GROUP), cases.join(OLD_FOLDER));
    if !old.symlink_metadata().is_ok_and(|found| found.is_dir()) {
        return Ok(None);
    }
    if !is_taken(&current) {
        return staging::rename(&old, &current).map(|()| None);
    }
    clean_old_folder(&old, &current).with_context(|| unwritable(&old))?;
    if fs::remove_dir(&old).is_ok() {
        return Ok(None);
    }
    let edited = cases.join(free_name("edited", |name| is_taken(&cases.join(name))));
    staging::rename(&old, &edited).map(|()| Some(edited))
}

/// Deletes the cases that are as imported, and moves back those that were never samples.
fn clean_old_folder(old: &Path, current: &Path) -> std::io::Result<()> {
    let digest_files = [old, current]
        .map(|folder| disk::read_text(&folder.join(DIGESTS_FILE)).unwrap_or_default());
    let lines: HashSet<&str> = digest_files.iter().flat_map(|digests| digests.lines()).collect();
    let samples: HashSet<&str> = lines.iter().map(|digest_line| case_of(digest_line)).collect();

    let mut by_case: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for file in fs::read_dir(old)? {
        let name = file?.file_name();
        if name != DIGESTS_FILE {
            by_case.entry(case_of(&name.to_string_lossy()).into()).or_default().push(name);
        }
    }
    for (case, names) in by_case {
        let is_imported = names.iter().all(|name| {
            let is_recorded = |contents: Vec<u8>| {
                lines.contains(&*digest_line(&name.to_string_lossy(), &contents))
            };
            samples.contains(&*case) && fs::read(old.join(name)).is_ok_and(is_recorded)
        });
        for name in names {
            if is_imported {
                fs::remove_file(old.join(name))?;
            } else if !samples.contains(&*case) && !is_taken(&current.join(&name)) {
                disk::rename(&old.join(&name), &current.join(&name))?;
            }
        }
    }
    _ = fs::remove_file(old.join(DIGESTS_FILE));
    Ok(())
}
