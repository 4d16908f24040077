//! Showing a path, asking when it changed, listing a folder, and finding the current one.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};

use crate::model::escaped;

/// A path as short as the user would type it, and safe to print.
pub fn shown(path: &Path) -> String {
    escaped(relative(path).as_os_str().as_encoded_bytes())
}

/// A path from the current folder, if it lies below it.
pub fn relative(path: &Path) -> PathBuf {
    let here = std::env::current_dir().unwrap_or_default();
    match path.strip_prefix(here) {
        Ok(rest) if rest.as_os_str().is_empty() => ".".into(),
        Ok(rest) => rest.into(),
        Err(_) => path.into(),
    }
}

/// All that is directly in a folder, in no order; nothing if it cannot be listed.
pub fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

pub fn current_folder() -> Result<PathBuf> {
    std::env::current_dir().context("the current folder no longer exists")
}

/// None if it is missing, or if the system keeps no such time.
pub fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|metadata| metadata.modified()).ok()
}
