//! The folder in which a runner's programs work. Each run finds it empty, whatever the last did.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::disk::children;

const PRIVATE: u32 = 0o700;

pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new_in(parent: &Path) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        Ok(Self(builder.permissions(Permissions::from_mode(PRIVATE)).tempdir_in(parent)?.keep()))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// What is in it now.
    pub fn files(&self) -> Vec<PathBuf> {
        children(&self.0).collect()
    }

    /// Says whether it is as good as new. A program may have removed it, locked it, or put a link
    /// to another folder in its place.
    pub fn clear(&self) -> bool {
        let is_intact = self
            .0
            .symlink_metadata()
            .is_ok_and(|folder| folder.is_dir() && folder.permissions().mode() & 0o777 == PRIVATE);
        is_intact && self.files().iter().all(|file| remove(file).is_ok())
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        _ = remove(&self.0);
    }
}

/// Removes a file, or a folder with its read-only parts too. It follows no link.
pub fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path).or_else(|_| fs::remove_dir_all(path)).or_else(|_| {
        let mut pending = vec![path.to_owned()];
        while let Some(path) = pending.pop() {
            if path.symlink_metadata()?.is_dir() {
                fs::set_permissions(&path, Permissions::from_mode(PRIVATE))?;
                pending.extend(children(&path));
            }
        }
        fs::remove_dir_all(path)
    })
}
