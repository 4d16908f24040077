//! Fills a hidden folder first, so that its contents appear complete or not at all.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::disk::{self, FolderLock, shown};

/// Hidden, so nothing in it is ever taken for a case or a problem.
const NAME: &str = ".judge-staging";

/// A folder that other imports are kept out of.
pub struct LockedFolder {
    folder: PathBuf,
    _lock: FolderLock,
}

impl LockedFolder {
    /// Makes the folder if it is missing, and waits for any other import to finish with it.
    pub fn open(folder: &Path) -> Result<Self> {
        let lock = FolderLock::acquire_if_supported(folder).with_context(|| unwritable(folder))?;
        Ok(Self { folder: folder.into(), _lock: lock })
    }

    /// An empty hidden folder, in place of any that a killed import left.
    pub fn stage(&self) -> Result<StagingFolder<'_>> {
        let stage = StagingFolder { lock: self, path: self.folder.join(NAME) };
        _ = fs::remove_dir_all(&stage.path);
        fs::create_dir(&stage.path).with_context(|| unwritable(&self.folder))?;
        Ok(stage)
    }
}

/// What is left in it is deleted when it is dropped.
pub struct StagingFolder<'a> {
    lock: &'a LockedFolder,
    path: PathBuf,
}

impl StagingFolder<'_> {
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.path.join(name)
    }

    /// Returns how many bytes there were.
    pub fn write(&self, name: impl AsRef<Path>, mut contents: impl Read) -> Result<u64> {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap_or(&self.path))
            .and_then(|()| io::copy(&mut contents, &mut File::create(&path)?))
            .with_context(|| unwritable(&self.lock.folder))
    }
}

impl Drop for StagingFolder<'_> {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(&self.path);
    }
}

pub fn rename(from: &Path, to: &Path) -> Result<()> {
    let folder = to.parent().unwrap_or(to);
    fs::create_dir_all(folder)
        .and_then(|()| disk::rename(from, to))
        .with_context(|| unwritable(folder))
}

/// Replaces the text of one of the user's files. A link stays a link, and permissions are kept.
pub fn edit(path: &Path, before: &str, after: &str) -> Result<()> {
    ensure!(
        !before.contains(char::REPLACEMENT_CHARACTER),
        "{} is not UTF-8, so it is left as it is; save it as UTF-8",
        shown(path)
    );
    let cannot = || format!("cannot write {}", shown(path));
    let file = disk::real_path(path).with_context(cannot)?;
    let permissions = file.metadata().with_context(cannot)?.permissions();
    disk::write(&file, after)?;
    fs::set_permissions(&file, permissions).with_context(cannot)
}

/// Unlike `Path::exists`, true for a broken link, which must not be replaced either.
pub fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// The first of `name`, `name-2`, `name-3`… that is free.
pub fn free_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let (mut candidate, mut number) = (name.to_owned(), 1);
    while is_taken(&candidate) {
        number += 1;
        candidate = format!("{name}-{number}");
    }
    candidate
}

pub fn unwritable(folder: &Path) -> String {
    format!(
        "cannot write in {} (check its permissions and free space, then try again)",
        shown(folder)
    )
}
