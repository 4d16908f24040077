//! The libraries and registry crates that solutions link to.

use std::collections::BTreeMap;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use cargo_metadata::{Metadata, Package, PackageId, Target};
use serde::{Deserialize, Serialize};

use super::cargo::Cargo;
use super::environment::Environment;
use super::family::Family;
use super::inputs::{Inputs, folder_of};
use super::manifest::Manifest;
use super::{Announce, Builder, tool};
use crate::disk::{self, CacheFolder, shown};
use crate::model::{Profile, Sandbox, Source, locked};

/// For the checked build, so that an overflow inside a library is found too.
const DEBUG_FLAGS: &[&str] = &[
    "--config=profile.release.opt-level=1",
    "--config=profile.release.overflow-checks=true",
    "--config=profile.release.debug-assertions=true",
];

#[derive(Default, Serialize, Deserialize)]
pub struct Crates {
    /// The crates that are folders on this machine.
    pub libraries: Vec<LocalCrate>,
    /// The crates from a registry or a repository that solutions or those libraries name.
    pub registry: BTreeMap<String, RegistryCrate>,
    pub(super) externs: Vec<(String, PathBuf)>,
    pub search_folder: Option<PathBuf>,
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
    pub file: Option<PathBuf>,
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

impl Builder {
    /// The crates that a Rust source can use, built as a judge would.
    pub fn crates(
        &self,
        source: &Source,
        in_sandbox: bool,
        announce: Announce,
    ) -> Result<Arc<Crates>> {
        let sandbox = in_sandbox.then(|| self.sandbox(&source.base)).transpose()?;
        self.crates_for(source, Profile::Release, sandbox, announce)
    }

    pub(super) fn crates_for(
        &self,
        source: &Source,
        profile: Profile,
        sandbox: Option<Sandbox>,
        announce: Announce,
    ) -> Result<Arc<Crates>> {
        let Some(manifest) = &source.manifest else { return Ok(Arc::default()) };
        self.check_cache_path()?;
        let flags = if profile == Profile::Debug { DEBUG_FLAGS } else { &[] };
        let variant = flags.concat() + if sandbox.is_some() { "sandbox" } else { "" };
        let target = disk::key([manifest.as_os_str().as_bytes(), variant.as_bytes()]);
        let mut known = locked(&self.crates);
        if let Some(crates) = known.get(&target) {
            return Ok(crates.clone());
        }
        let Manifest { digest, member_folders, .. } = &*self.manifest(manifest)?;
        let environment = &Environment::new(&source.language, Family::Rustc, sandbox);
        let sysroot = self.sysroot(&tool::locate("rustc", source)?, &source.base, environment)?;
        let rustc = sysroot.unwrap_or_default().join("bin/rustc");
        let parts = [target.as_bytes(), digest.as_bytes(), rustc.as_os_str().as_bytes()];
        let key = disk::key(parts.into_iter().chain(environment.read_by_cargo()));
        let target_folder = self.cache.path(CacheFolder::Builds, &target);
        let make = |_: &Path, inputs: &mut Inputs| {
            announce(&format!("building the crates of {}", shown(manifest)));
            inputs.tools.push(rustc);
            let folders = member_folders.iter().map(|folder| folder_of(manifest).join(folder));
            inputs.listings.extend(folders.map(|folder| (folder, None)));
            let cargo =
                Cargo { builder: self, source, manifest, flags, environment, target_folder };
            let crates = cargo.build(inputs)?;
            Ok(if crates.missing.is_empty() { Ok(crates) } else { Err(crates) })
        };
        let (Ok(crates) | Err(crates)) = self.memo.recall(&key, Path::new("/"), make)?;
        Ok(known.entry(target).or_insert(Arc::new(crates)).clone())
    }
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
