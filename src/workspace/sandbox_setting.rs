//! Whether a `judge.toml` asks for the sandbox.
//!
//! Every one above the problem or the current folder is asked, not only the workspace's own. Else a
//! download could leave the sandbox just by being a workspace itself.

use std::path::Path;

use crate::disk;

pub fn is_asked_for_around(folder: &Path) -> bool {
    let here = std::env::current_dir().unwrap_or_default();
    let other_folders = here.ancestors().take_while(|above| !folder.starts_with(above));
    folder.ancestors().chain(other_folders).any(|folder| asks(&folder.join("judge.toml")))
}

fn asks(file: &Path) -> bool {
    let text = file.is_file().then(|| disk::read_text(file).ok()).flatten();
    let table =
        text.filter(|text| text.contains("sandbox")).map(|text| text.parse::<toml::Table>());
    // A mistake in the file is no reason to run without it.
    table.is_some_and(|table| {
        table.map_or(true, |table| {
            table.get("sandbox").is_some_and(|value| value.as_bool() != Some(false))
        })
    })
}
