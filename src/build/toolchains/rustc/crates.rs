//! The libraries and registry crates that solutions link to, as Cargo's metadata describes them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cargo_metadata::{Metadata, Package, PackageId, Target};
use serde::{Deserialize, Serialize};

use super::manifest::mentions;
use crate::build::recipe::Recipe;

#[derive(Default, Serialize, Deserialize)]
pub struct Crates {
    /// The crates that are folders on this machine.
    pub libraries: Vec<LocalCrate>,
    /// The crates from a registry or a repository that solutions or those libraries name.
    pub registry: BTreeMap<String, RegistryCrate>,
    /// The compiled file of each crate that a solution can name.
    pub(super) externs: BTreeMap<String, PathBuf>,
    pub(super) search_folder: Option<PathBuf>,
    /// Where build scripts say that the linker must look, as values for `-L`.
    pub(super) native_folders: Vec<String>,
    /// The compiled local libraries, which change in place.
    pub(super) local_files: Vec<PathBuf>,
    /// The crates that did not compile, and why.
    pub(super) missing: Vec<String>,
    pub(super) errors: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct RegistryCrate {
    pub version: String,
    /// Absent if it did not compile.
    pub(super) file: Option<PathBuf>,
}

#[derive(Serialize, Deserialize)]
pub struct LocalCrate {
    /// As code spells it.
    pub name: String,
    /// Its `lib.rs`.
    pub root: PathBuf,
    pub edition: String,
    pub features: Vec<String>,
    /// The names of the crates that it uses.
    pub dependencies: Vec<String>,
}

impl Crates {
    /// Lets the recipe's source use all of them.
    pub(super) fn add_to(&self, recipe: &mut Recipe) {
        let command = &mut recipe.command;
        command.extend(self.externs.iter().map(|(name, file)| extern_option(name, file)));
        command.extend(self.search_option());
        command.extend(self.native_folders.iter().map(|folder| format!("-L{folder}")));
        recipe.unlisted_inputs.clone_from(&self.local_files);
        if self.missing.iter().any(|name| mentions(recipe.text, name)) {
            recipe.dependency_errors.clone_from(&self.errors);
        }
    }

    /// The options that give rustc only the registry crates with these names.
    pub fn options_for(&self, names: &[String]) -> Vec<String> {
        let option = |name| Some(extern_option(name, self.registry.get(name)?.file.as_ref()?));
        let mut options: Vec<String> =
            names.iter().map(String::as_str).filter_map(option).collect();
        if !options.is_empty() {
            options.extend(self.search_option());
        }
        options
    }

    fn search_option(&self) -> Option<String> {
        self.search_folder.as_ref().map(|folder| format!("-Ldependency={}", folder.display()))
    }
}

fn extern_option(name: &str, file: &Path) -> String {
    format!("--extern={name}={}", file.display())
}

/// The root package's dependencies, or with no such package every member, by their names in code.
pub fn wanted(metadata: &Metadata) -> Vec<(String, &PackageId)> {
    let root = metadata.resolve.as_ref().and_then(|resolve| resolve.root.as_ref());
    let Some(root) = root else {
        let members = metadata.workspace_members.iter();
        return members.filter_map(|id| Some((library(&metadata[id])?.name.clone(), id))).collect();
    };
    let declared = &metadata[root].dependencies;
    let is_plain = |id: &PackageId| {
        declared.iter().any(|one| one.name == *metadata[id].name && one.target.is_none())
    };
    dependencies(root, metadata).filter(|(_, id)| is_plain(id)).collect()
}

pub fn dependencies<'a>(
    id: &PackageId,
    metadata: &'a Metadata,
) -> impl Iterator<Item = (String, &'a PackageId)> {
    let node = metadata.resolve.as_ref().map(|resolve| &resolve[id]);
    let edges = node.into_iter().flat_map(|node| &node.deps);
    let normal = edges.filter(|edge| {
        edge.dep_kinds.iter().any(|kind| kind.kind == cargo_metadata::DependencyKind::Normal)
    });
    normal.map(|edge| (edge.name.clone(), &edge.pkg))
}

pub fn is_library(target: &Target) -> bool {
    target.is_lib() || target.is_rlib() || target.is_proc_macro()
}

pub fn library(package: &Package) -> Option<&Target> {
    package.targets.iter().find(|target| is_library(target))
}

pub fn describe(package: &Package, metadata: &Metadata) -> Option<LocalCrate> {
    let target = library(package)?;
    let node = &metadata.resolve.as_ref()?[&package.id];
    let renamed = wanted(metadata).into_iter().find(|(_, id)| **id == package.id);
    Some(LocalCrate {
        name: renamed.map_or(target.name.clone(), |(name, _)| name),
        root: target.src_path.clone().into(),
        edition: target.edition.as_str().into(),
        features: node.features.iter().map(ToString::to_string).collect(),
        dependencies: dependencies(&package.id, metadata).map(|(name, _)| name).collect(),
    })
}
