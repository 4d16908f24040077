//! Has Cargo build the libraries and registry crates that solutions link to.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use cargo_metadata::{Message, Metadata, Package, PackageId, Target};
use serde::{Deserialize, Serialize};

use super::manifest::Manifest;
use super::memo::{self, Inputs};
use super::tool::{self, ToolRun, keeping_colours};
use super::{Announce, Builder};
use crate::disk::{self, Shelf, shown};
use crate::model::{Profile, Source, locked};

/// For the checked build, so that an overflow inside a library is found too.
const CHECKS: &[&str] = &[
    "--config=profile.release.opt-level=1",
    "--config=profile.release.overflow-checks=true",
    "--config=profile.release.debug-assertions=true",
];

#[derive(Default, Serialize, Deserialize)]
pub struct Crates {
    /// The crates that are folders on this machine.
    pub libraries: Vec<Library>,
    /// The crates from a registry or a repository that solutions or those libraries name, each
    /// with its file if it compiled.
    pub registry: BTreeMap<String, Option<PathBuf>>,
    pub(super) externs: Vec<(String, PathBuf)>,
    pub search_folder: Option<PathBuf>,
    /// The compiled local libraries, which change in place.
    pub(super) local_files: Vec<PathBuf>,
    /// The crates that did not compile, and why.
    pub(super) missing: Vec<String>,
    pub(super) errors: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Library {
    /// As code spells it.
    pub name: String,
    pub folder: PathBuf,
    /// Its `lib.rs`.
    pub root: PathBuf,
    pub edition: String,
    pub features: Vec<String>,
    /// The names of the crates that it uses.
    pub dependencies: Vec<String>,
}

impl Builder {
    /// The crates that a Rust source can use, built as a judge would.
    pub fn crates(&self, source: &Source, announce: Announce) -> Result<Arc<Crates>> {
        self.crates_for(source, Profile::Judge, announce)
    }

    pub(super) fn crates_for(
        &self,
        source: &Source,
        profile: Profile,
        announce: Announce,
    ) -> Result<Arc<Crates>> {
        let Some(manifest) = &source.manifest else { return Ok(Arc::default()) };
        let flags = if profile == Profile::Checked { CHECKS } else { &[] };
        let target = disk::key([manifest.as_os_str().as_bytes(), flags.concat().as_bytes()]);
        let mut known = locked(&self.crates);
        if let Some(crates) = known.get(&target) {
            return Ok(crates.clone());
        }
        let digest = Manifest::load(&self.cache, manifest)?.digest;
        let variables =
            ["RUSTUP_TOOLCHAIN", "RUSTFLAGS"].map(|name| std::env::var(name).unwrap_or_default());
        let key = disk::key([&target, &digest].into_iter().chain(&variables));
        let target_folder = self.cache.path(Shelf::Builds, &target);
        let make = |_: &Path, inputs: &mut Inputs| {
            announce(&format!("building the crates of {}", shown(manifest)));
            let crates =
                Cargo { builder: self, source, manifest, flags, target_folder }.build(inputs)?;
            Ok(if crates.missing.is_empty() { Ok(crates) } else { Err(crates) })
        };
        let (Ok(crates) | Err(crates)) = memo::recall(&self.cache, &key, Path::new("/"), make)?;
        Ok(known.entry(target).or_insert(Arc::new(crates)).clone())
    }
}

struct Cargo<'a> {
    builder: &'a Builder,
    source: &'a Source,
    manifest: &'a Path,
    flags: &'a [&'a str],
    target_folder: PathBuf,
}

impl Cargo<'_> {
    fn build(&self, inputs: &mut Inputs) -> Result<Crates> {
        let asked = self.run(&["metadata", "--format-version=1"], &[])?;
        if !asked.succeeded {
            return self.give_up(&asked);
        }
        let metadata: Metadata =
            serde_json::from_slice(&asked.stdout).context("cannot read Cargo's metadata")?;
        let wanted = wanted(&metadata);
        let local: Vec<&Package> =
            metadata.packages.iter().filter(|package| package.source.is_none()).collect();

        // Cargo goes by modification times, and would miss a file replaced by an older one.
        self.run(
            &["clean", "--release"],
            &local.iter().map(|package| &package.id).collect::<Vec<_>>(),
        )?;
        let mut compiled = HashMap::new();
        let mut errors = String::new();
        // Members first: building one builds its dependencies with the features that it asks for.
        for members in [true, false] {
            let packages: Vec<&PackageId> = match members {
                true => metadata
                    .workspace_members
                    .iter()
                    .filter(|id| library(&metadata[id]).is_some())
                    .collect(),
                false => wanted
                    .iter()
                    .map(|(_, id)| *id)
                    .filter(|id| {
                        !compiled.contains_key(*id) && !metadata.workspace_members.contains(id)
                    })
                    .collect(),
            };
            if !packages.is_empty() {
                self.compile(&packages, &mut compiled, &mut errors)?;
            }
        }

        let mut crates =
            Crates { errors: Some(keeping_colours(errors.as_bytes())), ..Crates::default() };
        let named = local.iter().flat_map(|package| dependencies(&package.id, &metadata));
        for (name, id) in named.filter(|(_, id)| metadata[id].source.is_some()) {
            crates.registry.insert(name, compiled.get(id).cloned());
        }
        for (name, id) in wanted {
            match compiled.get(id) {
                Some(file) => crates.externs.push((name, PathBuf::clone(file))),
                None => crates.missing.push(name),
            }
        }
        crates.search_folder = Some(self.target_folder.join("release/deps"));
        for package in local.iter().filter(|package| package.manifest_path != self.manifest) {
            crates.libraries.extend(describe(package, &metadata));
            crates.local_files.extend(compiled.get(&package.id).cloned());
            inputs.files.push(package.manifest_path.clone().into());
        }
        self.list_inputs(&metadata, &crates, inputs)?;
        Ok(crates)
    }

    fn compile(
        &self,
        packages: &[&PackageId],
        compiled: &mut HashMap<PackageId, PathBuf>,
        errors: &mut String,
    ) -> Result<()> {
        let format = "--message-format=json-diagnostic-rendered-ansi";
        let run = self.run(&["build", "--release", "--lib", "--keep-going", format], packages)?;
        for message in Message::parse_stream(run.stdout.as_slice()).flatten() {
            match message {
                Message::CompilerArtifact(artifact) if is_library(&artifact.target) => {
                    // Cargo also reports a copy outside `deps`, under a name that rustc cannot search by.
                    let metadata =
                        artifact.filenames.iter().find(|file| file.extension() == Some("rmeta"));
                    let file = metadata
                        .map(|file| file.with_extension("rlib"))
                        .or(artifact.filenames.first().cloned());
                    compiled.extend(file.map(|file| (artifact.package_id, file.into())));
                }
                Message::CompilerMessage(said)
                    if said.message.level == cargo_metadata::diagnostic::DiagnosticLevel::Error =>
                {
                    errors.extend(said.message.rendered);
                }
                _ => {}
            }
        }
        if !run.succeeded && errors.is_empty() { self.give_up(&run) } else { Ok(()) }
    }

    fn list_inputs(&self, metadata: &Metadata, crates: &Crates, inputs: &mut Inputs) -> Result<()> {
        let root = metadata.workspace_root.as_std_path();
        for file in &crates.local_files {
            let stem = file.file_stem().unwrap_or_default().to_string_lossy();
            let depfile =
                file.with_file_name(stem.strip_prefix("lib").unwrap_or(&stem)).with_extension("d");
            inputs.read_depfile(&depfile, root)?;
        }
        inputs.files.retain(|file| !file.starts_with(&self.target_folder));
        inputs.files.extend(root.ancestors().map(|folder| folder.join(".cargo/config.toml")));
        // Cargo itself writes the lock file, which must not look like an edit during the build.
        inputs.tools.push(root.join("Cargo.lock"));
        inputs.tools.extend(crates.externs.iter().map(|(_, file)| file.clone()));
        self.builder.add_toolchain(inputs, &tool::locate("rustc", self.source)?, &self.source.base)
    }

    fn run(&self, arguments: &[&str], packages: &[&PackageId]) -> Result<ToolRun> {
        let mut command: Vec<OsString> = vec![tool::locate("cargo", self.source)?.into()];
        command.extend(arguments.iter().map(OsString::from));
        command.extend(["--manifest-path".into(), self.manifest.into()]);
        if !packages.is_empty() {
            command.extend(["--target-dir".into(), self.target_folder.clone().into()]);
            command.extend(self.flags.iter().map(OsString::from));
            command.extend(packages.iter().map(|id| format!("--package={id}").into()));
        }
        // From where rustc will run, so that rustup picks the same toolchain for both.
        self.builder.run_tool(command, &self.source.base)
    }

    fn give_up<T>(&self, run: &ToolRun) -> Result<T> {
        bail!(
            "Cargo cannot build {}:\n{}",
            shown(self.manifest),
            keeping_colours(&run.stderr).trim_end()
        )
    }
}

/// The root package's dependencies, or with no such package every member, by their names in code.
fn wanted(metadata: &Metadata) -> Vec<(String, &PackageId)> {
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

fn dependencies<'a>(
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

fn is_library(target: &Target) -> bool {
    target.is_lib() || target.is_rlib() || target.is_proc_macro()
}

fn library(package: &Package) -> Option<&Target> {
    package.targets.iter().find(|target| is_library(target))
}

fn describe(package: &Package, metadata: &Metadata) -> Option<Library> {
    let target = library(package)?;
    let node = &metadata.resolve.as_ref()?[&package.id];
    let renamed = wanted(metadata).into_iter().find(|(_, id)| **id == package.id);
    Some(Library {
        name: renamed.map_or(target.name.clone(), |(name, _)| name),
        folder: package.manifest_path.parent()?.into(),
        root: target.src_path.clone().into(),
        edition: target.edition.as_str().into(),
        features: node.features.iter().map(ToString::to_string).collect(),
        dependencies: dependencies(&package.id, metadata).map(|(name, _)| name).collect(),
    })
}
