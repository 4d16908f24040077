//! The folder in which a runner's programs work. Each run finds it empty, whatever the last did.

use std::io;
use std::path::{Path, PathBuf};

use super::os;
use crate::disk::children;

pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new_in(parent: &Path) -> io::Result<Self> {
        os::create_private_folder(parent).map(Self)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// What is in it now.
    pub fn files(&self) -> Vec<PathBuf> {
        children(&self.0).collect()
    }

    /// Empties it, and says whether it can be used again. A program may have removed it, changed
    /// its permissions, or put a link to another folder in its place.
    pub fn clear(&self) -> bool {
        os::is_private_folder(&self.0)
            && self.files().iter().all(|file| os::force_remove(file).is_ok())
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        _ = os::force_remove(&self.0);
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn clearing_removes_everything_inside_and_nothing_behind_a_link() {
        let parent = tempfile::tempdir().unwrap();
        let users = Scratch::new_in(parent.path()).unwrap();
        fs::write(users.path().join("notes"), "").unwrap();

        let scratch = Scratch::new_in(parent.path()).unwrap();
        fs::create_dir_all(scratch.path().join("a/b")).unwrap();
        symlink(users.path(), scratch.path().join("link")).unwrap();
        assert!(scratch.clear() && scratch.files().is_empty());

        fs::remove_dir(scratch.path()).unwrap();
        symlink(users.path(), scratch.path()).unwrap();
        assert!(!scratch.clear());
        drop(scratch);
        assert_eq!(users.files().len(), 1);
    }
}
