//! The files and folders that a program is given.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

pub fn empty_file() -> io::Result<File> {
    File::open("NUL")
}

pub fn anonymous_file() -> io::Result<File> {
    tempfile::tempfile()
}

/// A folder with a new name. It is as private as `parent`, whose permissions it inherits.
pub fn create_private_folder(parent: &Path) -> io::Result<PathBuf> {
    Ok(tempfile::tempdir_in(parent)?.keep())
}

/// False for a link to one.
pub fn is_private_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|folder| folder.is_dir())
}

/// Removes a file, or a folder with its read-only parts too. It follows no link.
pub fn force_remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path).or_else(|_| fs::remove_dir_all(path))
}
