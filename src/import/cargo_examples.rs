//! The `[[example]]` list in `problems/Cargo.toml`, through which rust-analyzer sees solutions.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result};
use toml_edit::{DocumentMut, Table, array, value};
use walkdir::WalkDir;

use super::id::plain_name;
use super::staging::{self, free_name};
use crate::disk::{self, shown};
use crate::workspace::belongs_to_cargo;

/// Whether the solutions under `problems` can use the library.
pub fn has_algo(problems: &Path) -> bool {
    let manifest = read(&problems.join("Cargo.toml"));
    manifest.is_ok_and(|manifest| {
        manifest.get("dependencies").and_then(|crates| crates.get("algo")).is_some()
    })
}

/// Lists every Rust program under `problems`, and drops the entries whose file is gone, since one
/// of those stops `cargo check`. The rest of the manifest keeps its text.
pub fn refresh(problems: &Path) -> Result<()> {
    let path = problems.join("Cargo.toml");
    if !path.exists() {
        return Ok(());
    }
    let mut manifest = read(&path)?;
    if !manifest.contains_key("package") {
        return Ok(());
    }
    let before = manifest.to_string();
    let examples = manifest.entry("example").or_insert(array()).as_array_of_tables_mut();
    let examples = examples
        .with_context(|| format!("{}: write each example as an [[example]] table", shown(&path)))?;

    let text = |entry: &Table, key| entry.get(key)?.as_str().map(String::from);
    examples.retain(|entry| text(entry, "path").is_none_or(|file| problems.join(file).exists()));
    let listed: HashSet<_> =
        examples.iter().filter_map(|entry| Some(problems.join(text(entry, "path")?))).collect();
    // Cargo reads `-` as `_`, so names that differ only in that would clash.
    let crate_name = |name: &str| name.replace('-', "_");
    let mut names: HashSet<_> =
        examples.iter().filter_map(|entry| Some(crate_name(&text(entry, "name")?))).collect();

    for file in rust_files(problems) {
        let source = problems.join(&file);
        if listed.contains(&source)
            || !disk::read_text(&source).is_ok_and(|code| code.contains("fn main("))
        {
            continue;
        }
        let name = free_name(&plain_name(file.trim_end_matches(".rs")), |name| {
            names.contains(&crate_name(name))
        });
        names.insert(crate_name(&name));
        examples.push(Table::from_iter([("name", value(name)), ("path", value(file))]));
    }
    let after = manifest.to_string();
    if after == before { Ok(()) } else { staging::edit(&path, &before, &after) }
}

fn read(path: &Path) -> Result<DocumentMut> {
    disk::read_text(path)?.parse().with_context(|| format!("cannot read {}", shown(path)))
}

/// Relative to `problems`, and outside crates and Cargo's own output.
fn rust_files(problems: &Path) -> impl Iterator<Item = String> {
    let walk = WalkDir::new(problems).min_depth(1).sort_by_file_name().into_iter().filter_entry(
        move |entry| {
            !(disk::is_hidden(entry.path())
                || entry.file_type().is_dir() && belongs_to_cargo(entry.path()))
        },
    );
    walk.flatten()
        .filter(|entry| entry.depth() > 1)
        .filter_map(move |entry| {
            Some(disk::slashed(entry.path().strip_prefix(problems).ok()?).to_str()?.to_owned())
        })
        .filter(|file| file.ends_with(".rs"))
}
