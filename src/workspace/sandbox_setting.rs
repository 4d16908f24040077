//! Whether a `judge.toml` asks for the sandbox.
//!
//! Every one above the problem or the current folder counts, not only the workspace's own.
//! Otherwise a download could avoid the sandbox just by being a workspace itself.

use std::path::Path;

use crate::disk;

pub fn is_asked_for_around(folder: &Path) -> bool {
    let here = disk::current_folder().unwrap_or_default();
    let other_folders = here.ancestors().take_while(|above| !folder.starts_with(above));
    folder.ancestors().chain(other_folders).any(|folder| asks(&folder.join("judge.toml")))
}

fn asks(file: &Path) -> bool {
    let text =
        if file.is_file() { disk::read_text(file).unwrap_or_default() } else { return false };
    if !text.contains("sandbox") {
        return false;
    }
    // A mistake in the file is no reason to run without the sandbox.
    let Ok(table) = text.parse::<toml::Table>() else { return true };
    table.get("sandbox").is_some_and(|value| value.as_bool() != Some(false))
}
