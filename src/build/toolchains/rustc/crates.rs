//! The libraries and registry crates that solutions link to, as Cargo's metadata describes them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cargo_metadata::{Metadata, Package, PackageId, Target};
use serde::{Deserialize, Serialize};

use super::manifest::mentions;
use crate::build::recipe::Recipe;
use crate::bundle::Library;

#[derive(Default, Serialize, Deserialize)]
pub struct Crates {
    /// Every crate that a solution or one of these may use.
    pub libraries: Vec<LocalCrate>,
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

/// A crate whose source is on this machine.
#[derive(Serialize, Deserialize)]
pub struct LocalCrate {
    pub library: Library,
    /// Absent if it did not compile.
    pub(super) file: Option<PathBuf>,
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
        let option = |LocalCrate { library, file }: &LocalCrate| {
            let is_wanted = library.package.is_some() && names.contains(&library.name);
            Some(extern_option(&library.name, file.as_ref().filter(|_| is_wanted)?))
        };
        let mut options: Vec<String> = self.libraries.iter().filter_map(option).collect();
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
