//! The files that a workspace starts with.
//!
//! A packaged crate leaves out every folder that holds a `Cargo.toml`, and so all of `problems/`.
//! The library therefore comes through links under `starter/`, which `cargo package` follows.

use std::path::Path;

use anyhow::Result;

use super::staging::{self, Lock, is_taken};
use super::{examples, template};
use crate::disk;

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

/// Writes whatever `root` lacks. Returns each path, and whether it is new.
pub fn init(root: &Path) -> Result<Vec<(String, bool)>> {
    let problems = root.join("problems");
    let lock = Lock::on(&problems)?;
    let mut written = Vec::new();
    let mut files = Vec::new();

    // A manifest of the user's own, with no `algo` in it, has no use for ours.
    let has_library = !is_taken(&problems.join("Cargo.toml")) || examples::offers_algo(&problems);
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
        written.push(("problems/lib".to_owned(), is_new));
        files.extend(PACKAGE.map(|(name, text)| (name.to_owned(), text)));
    }
    files.extend(SETTINGS.map(|(name, text)| (name.to_owned(), text)));
    files.extend(
        template::built_in(has_library)
            .map(|(name, text)| (format!("{}/{name}", template::FOLDER), text)),
    );

    for (name, text) in files {
        let is_new = disk::create(&root.join(&name), text)?;
        written.push((name, is_new));
    }
    Ok(written)
}
