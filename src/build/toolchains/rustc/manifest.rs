//! The few facts about a `Cargo.toml` that every Rust build needs. They are cached, because a
//! manifest that lists a thousand solutions for the editor is slow to parse.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use crate::build::context::BuildContext;
use crate::disk::{self, shown};
use crate::model::{Source, locked};

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    pub edition: Option<String>,
    /// Of its dependencies and members, as code spells them.
    crate_names: Vec<String>,
    /// The folders in which a pattern such as `libs/*` looks for members.
    pub member_folders: Vec<String>,
    /// Changes with anything but the lists of programs.
    pub digest: String,
}

/// Those that this run has read. Each build asks for its own several times.
#[derive(Default)]
pub struct Manifests(Mutex<HashMap<PathBuf, Arc<Manifest>>>);

impl Manifests {
    pub fn of(&self, context: &BuildContext, source: &Source) -> Result<Option<Arc<Manifest>>> {
        source.manifest.as_deref().map(|path| self.get(context, path)).transpose()
    }

    pub fn get(&self, context: &BuildContext, path: &Path) -> Result<Arc<Manifest>> {
        let mut known = locked(&self.0);
        if let Some(manifest) = known.get(path) {
            return Ok(manifest.clone());
        }
        let key = disk::key([b"manifest", path.as_os_str().as_encoded_bytes()]);
        let manifest = context.memo.remember(&key, vec![path.into()], || Manifest::parse(path))?;
        Ok(known.entry(path.into()).or_insert(Arc::new(manifest)).clone())
    }
}

impl Manifest {
    fn parse(path: &Path) -> Result<Self> {
        let mut table: Table = disk::read_text(path)?
            .parse()
            .with_context(|| format!("cannot read {}", shown(path)))?;
        table.retain(|key, _| !["example", "bin"].contains(&key));
        let at = |keys: &[&str]| {
            keys[1..].iter().try_fold(table.get(keys[0])?, |value, key| value.get(key))
        };
        let edition = [&["package", "edition"][..], &["workspace", "package", "edition"]];
        let edition = edition.into_iter().find_map(|keys| at(keys)?.as_str());

        let dependencies =
            at(&["dependencies"]).and_then(Value::as_table).into_iter().flat_map(Table::keys);
        let mut crate_names: Vec<String> =
            dependencies.map(|name| name.replace('-', "_")).collect();
        if !table.contains_key("package") {
            // Only its members know their names, so any path might be one of them.
            crate_names.push(String::new());
        }
        let members = at(&["workspace", "members"]).and_then(Value::as_array).into_iter().flatten();
        let patterns = members.filter_map(|member| member.as_str()?.split_once(['*', '?', '[']));
        let folder = |start: &str| start.rsplit_once('/').unwrap_or_default().0.to_owned();
        Ok(Self {
            member_folders: patterns.map(|(start, _)| folder(start)).collect(),
            edition: edition.map(String::from),
            crate_names,
            digest: disk::key([table.to_string()]),
        })
    }

    /// False only for code that certainly uses no crate, which then never waits for Cargo.
    pub fn may_be_used_by(&self, text: &str) -> bool {
        let has_other_files = text.contains("include!")
            || text
                .split("mod ")
                .skip(1)
                .any(|rest| rest.trim_start_matches(is_name_part).trim_start().starts_with(';'));
        !self.crate_names.is_empty()
            && (has_other_files || self.crate_names.iter().any(|name| mentions(text, name)))
    }
}

fn is_name_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Whether `text` may name the crate. A library's own name can be part of its package's
/// (`ac_library` of `ac_library_rs`), so that counts too.
pub fn mentions(text: &str, name: &str) -> bool {
    let roots =
        text.split("::").map(|before| before.trim_end().rsplit(|c| !is_name_part(c)).next());
    let imported = ["use ", "crate "].into_iter().flat_map(|word| text.split(word).skip(1));
    let imported = imported.map(|after| after.trim_start().split(|c| !is_name_part(c)).next());
    name.is_empty()
        || roots
            .chain(imported)
            .flatten()
            .any(|root| root == name || (root.len() > 2 && name.contains(root)))
}
