//! The folder in which a solution's outputs are kept for a visualiser.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::disk::{self, shown};
use crate::model::Job;

const LONGEST_NAME: usize = 60;

/// Makes the folder for the solution with this `name`.
pub fn prepare(job: &Job, name: &str) -> Result<PathBuf> {
    let all = job.problem.score_storage.folder.join("outputs");
    let folder = all.join(folder_name(name));
    // In other people's folders, a link could lead to the user's own files.
    let is_link = |path: &&Path| path.is_symlink();
    let link = folder.ancestors().find(is_link).filter(|_| job.problem.options.sandbox);
    ensure!(link.is_none(), "{} is a link; remove it", link.map(shown).unwrap_or_default());
    disk::create(&folder.join(".gitignore"), "*\n")?;
    Ok(folder)
}

/// A name may be a whole command.
fn folder_name(name: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "._-+".contains(c);
    let plain: String =
        name.chars().map(|c| if is_plain(c) { c } else { '_' }).take(LONGEST_NAME).collect();
    match plain.trim_start_matches(['.', '_']) {
        same if same == name => plain,
        changed => format!("{changed}-{}", &disk::key([name])[..6]),
    }
}
