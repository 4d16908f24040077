//! `judge init`: the files that a workspace starts with.
//!
//! A packaged crate leaves out every folder that holds a `Cargo.toml`, and so all of `problems/`.
//! The library under `starter/` is therefore a copy, because a Windows checkout has no links.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::built_in_templates::built_in_templates;
use super::staging::{self, LockedFolder, is_taken};
use super::{cargo_examples, template};
use crate::disk;
use crate::event::{Event, Events, ImportEvent, StarterFile};
use crate::model::escaped;
use crate::workspace::Workspace;

const LIBRARY: [(&str, &str); 7] = [
    ("Cargo.toml", include_str!("starter/lib/manifest.toml")),
    ("src/lib.rs", include_str!("starter/lib/src/lib.rs")),
    ("src/grid.rs", include_str!("starter/lib/src/grid.rs")),
    ("src/search.rs", include_str!("starter/lib/src/search.rs")),
    ("src/io/mod.rs", include_str!("starter/lib/src/io/mod.rs")),
    ("src/io/input.rs", include_str!("starter/lib/src/io/input.rs")),
    ("src/io/output.rs", include_str!("starter/lib/src/io/output.rs")),
];

/// The manifest comes last, since it names the others.
const PACKAGE: [(&str, &str); 2] = [
    ("problems/dependencies.rs", include_str!("starter/dependencies.rs")),
    ("problems/Cargo.toml", include_str!("starter/manifest.toml")),
];

const SETTINGS: [(&str, &str); 3] = [
    ("judge.toml", include_str!("starter/defaults.toml")),
    ("problems/.gitignore", "/target\n__pycache__\n"),
    (
        ".vscode/settings.json",
        "{\n  \"rust-analyzer.linkedProjects\": [\"problems/Cargo.toml\"]\n}\n",
    ),
];

pub fn init(root: &Path, events: &Events) -> Result<()> {
    let outer = workspace_above(root)?;
    let files = write_missing_files(root)?;
    events.send(Event::Import(ImportEvent::WorkspaceCreated { root: root.into(), files, outer }))
}

/// The workspace that a new one at `root` would be inside. Among its problems, that is an error:
/// they would lose their cases.
fn workspace_above(root: &Path) -> Result<Option<PathBuf>> {
    let root = disk::current_folder()?.join(root);
    let Some(nearest) = root.ancestors().find_map(|folder| disk::real_path(folder).ok()) else {
        return Ok(None);
    };
    // The commands that use its settings report what is wrong with them.
    let Ok(workspace) = Workspace::around(&nearest) else { return Ok(None) };
    let is_new = |outer: &PathBuf| *outer != nearest || !root.exists();
    let Some(outer) = workspace.root.clone().filter(is_new) else { return Ok(None) };
    ensure!(
        !(outer.join("judge.toml").is_file() && nearest.starts_with(outer.join("problems"))),
        "that is among the problems of the workspace {}; start one there with `judge new ID`, or give `judge init` a folder elsewhere",
        escaped(outer.as_os_str().as_encoded_bytes()),
    );
    Ok(Some(outer))
}

fn write_missing_files(root: &Path) -> Result<Vec<StarterFile>> {
    let problems = root.join("problems");
    let lock = LockedFolder::open(&problems)?;
    let mut written = Vec::new();
    let mut files = Vec::new();

    // A manifest of the user's own, with no `algo` in it, does not need our library.
    let has_library =
        !is_taken(&problems.join("Cargo.toml")) || cargo_examples::has_algo(&problems);
    if has_library {
        let library = problems.join("lib");
        let is_new = !is_taken(&library);
        if is_new {
            let stage = lock.stage()?;
            for (name, text) in LIBRARY {
                stage.write(Path::new("lib").join(name), text.as_bytes())?;
            }
            staging::rename(&stage.path("lib"), &library)?;
        }
        written.push(StarterFile { path: library, is_new });
        files.extend(PACKAGE.map(|(name, text)| (name.to_owned(), text)));
    }
    files.extend(SETTINGS.map(|(name, text)| (name.to_owned(), text)));
    files.extend(
        built_in_templates(has_library)
            .map(|(name, text)| (format!("{}/{name}", template::FOLDER), text)),
    );

    for (name, text) in files {
        let path = root.join(name);
        let is_new = disk::create(&path, text)?;
        written.push(StarterFile { path, is_new });
    }
    Ok(written)
}
