//! Showing a path, asking when it changed, listing a folder, and finding a program.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};

use super::os;
use crate::model::escaped;

/// A path as short as the user would type it, and safe to print.
pub fn shown(path: &Path) -> String {
    escaped(relative(path).as_os_str().as_encoded_bytes())
}

/// A relative path as the name of a case or a solution: [`slashed`], and safe to print.
pub fn path_name(path: &Path) -> String {
    escaped(slashed(path).as_os_str().as_encoded_bytes())
}

/// A path from the current folder, if it lies below it. It is [`slashed`].
pub fn relative(path: &Path) -> PathBuf {
    let here = os::current_folder().unwrap_or_default();
    if path == here { ".".into() } else { relative_to(&here, path).into() }
}

/// A path from `folder`, if it lies below it. It is [`slashed`].
pub fn relative_to<'a>(folder: &Path, path: &'a Path) -> Cow<'a, Path> {
    slashed(path.strip_prefix(folder).unwrap_or(path))
}

/// With `/` between its parts, as in the names of problems and cases. Windows accepts that too, and
/// none of its shells takes it for an escape.
pub fn slashed(path: &Path) -> Cow<'_, Path> {
    match cfg!(windows) {
        true => PathBuf::from(path.to_string_lossy().replace('\\', "/")).into(),
        false => path.into(),
    }
}

/// Like [`slashed`], for what a user typed.
pub fn slashed_text(typed: &str) -> String {
    slashed(typed.as_ref()).to_string_lossy().into()
}

/// Windows also finds a file by a name in another letter case. This gives the one that it has.
pub fn in_stored_case(path: PathBuf) -> PathBuf {
    if !cfg!(windows) {
        return path;
    }
    let folded = |path: &Path| PathBuf::from(path.to_string_lossy().to_lowercase());
    os::real_path(&path).ok().filter(|real| folded(real) == folded(&path)).unwrap_or(path)
}

/// Whether its name starts with a dot.
pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// All that is directly in a folder, in no order; nothing if it cannot be listed.
pub fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

pub fn current_folder() -> Result<PathBuf> {
    os::current_folder().context("the current folder no longer exists")
}

/// The file that a command in the current folder starts.
pub fn find_program(name: impl AsRef<OsStr>) -> Option<PathBuf> {
    os::find_program_from(&os::current_folder().unwrap_or_default(), name)
}

/// None if it is missing, or if the system keeps no such time.
pub fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|metadata| metadata.modified()).ok()
}
