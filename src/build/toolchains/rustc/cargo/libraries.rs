//! Describes each crate for the bundler, from Cargo's metadata and from what Cargo built.

use std::collections::{HashMap, VecDeque};
use std::path::PathBuf;

use cargo_metadata::{
    Artifact, BuildScript, DependencyKind, Metadata, Node, NodeDep, Package, PackageId,
};

use super::super::crates::{LocalCrate, dependencies, library, wanted};
use crate::build::build_inputs::folder_of;
use crate::bundle::{self, Library, Obstacle};

/// What Cargo reported while it built the packages.
#[derive(Default)]
pub struct Built {
    pub files: HashMap<PackageId, PathBuf>,
    /// The metadata also lists the features that only other systems or build scripts ask for.
    features: HashMap<PackageId, Vec<String>>,
    pub scripts: HashMap<PackageId, BuildScript>,
}

impl Built {
    pub fn add(&mut self, library: Artifact) {
        // A second copy that is not optimised is for a build script or a procedural macro.
        if library.profile.opt_level == "0" && self.files.contains_key(&library.package_id) {
            return;
        }
        // Cargo also reports a copy outside `deps`, under a name that rustc cannot search by.
        let metadata = library.filenames.iter().find(|file| file.extension() == Some("rmeta"));
        let file = metadata.map(|file| file.with_extension("rlib"));
        if let Some(file) = file.or(library.filenames.first().cloned()) {
            self.files.insert(library.package_id.clone(), file.into());
            self.features.insert(library.package_id, library.features);
        }
    }
}

/// The user's crates, and all that they depend on.
pub fn describe(local: &[&Package], metadata: &Metadata, built: &Built) -> Vec<LocalCrate> {
    let direct = wanted(metadata);
    let names = unique_names(&direct, local, metadata, built);
    let describe_one = |(name, id): &(String, &PackageId)| {
        let (package, node) = (&metadata[id], &metadata.resolve.as_ref()?[id]);
        let (target, script) = (library(package)?, built.scripts.get(*id));
        let resolved = || node.features.iter().map(ToString::to_string).collect();
        let name_of = |id| names.iter().find(|it| it.1 == id).map(|it| it.0.clone());
        let library = Library {
            name: name.clone(),
            is_direct: direct.iter().any(|it| it.1 == *id),
            root: target.src_path.clone().into(),
            edition: target.edition.as_str().parse().ok()?,
            features: built.features.get(*id).cloned().unwrap_or_else(resolved),
            cfgs: script.map(|script| script.cfgs.clone()).unwrap_or_default(),
            dependencies: dependencies(id, metadata)
                .filter_map(|(alias, id)| Some((alias, name_of(id)?)))
                .collect(),
            package: package.source.is_some().then(|| published(package)),
            obstacle: obstacle(package, node, built),
        };
        Some(LocalCrate { library, file: built.files.get(*id).cloned() })
    };
    names.iter().filter_map(describe_one).collect()
}

/// The crates that are nearest to a solution keep the names that code has for them.
fn unique_names<'a>(
    direct: &[(String, &'a PackageId)],
    local: &[&'a Package],
    metadata: &'a Metadata,
    built: &Built,
) -> Vec<(String, &'a PackageId)> {
    let own = local.iter().filter_map(|it| Some((library(it)?.name.clone(), &it.id)));
    let mut pending = VecDeque::from_iter(direct.iter().cloned().chain(own));
    let mut names: Vec<(String, &PackageId)> = Vec::new();
    while let Some((mut name, id)) = pending.pop_front() {
        if names.iter().any(|it| it.1 == id) {
            continue;
        }
        while names.iter().any(|it| it.0 == name) {
            name += &format!("_{}_{}", metadata[id].version.major, metadata[id].version.minor);
        }
        names.push((name, id));
        // What only other systems need was not built.
        pending.extend(dependencies(id, metadata).filter(|it| built.files.contains_key(it.1)));
    }
    names
}

fn published(package: &Package) -> bundle::Package {
    bundle::Package {
        name: package.name.to_string(),
        version: package.version.to_string(),
        licence: package.license.clone(),
        url: package.repository.clone().or(package.homepage.clone()),
        authors: package.authors.clone(),
        folders: vec![folder_of(package.manifest_path.as_std_path()).into()],
        licence_file: package.license_file().map(Into::into),
    }
}

fn obstacle(package: &Package, node: &Node, built: &Built) -> Option<Obstacle> {
    if library(package)?.is_proc_macro() {
        return Some(Obstacle::ProceduralMacro);
    }
    // The part of the user's own library that a solution needs may be plain Rust.
    package.source.as_ref()?;
    if built.scripts.get(&package.id).is_some_and(|script| !script.linked_libs.is_empty()) {
        return Some(Obstacle::NativeLibrary);
    }
    let is_for_this_system = |edge: &&NodeDep| {
        let normal = edge.dep_kinds.iter().filter(|it| it.kind == DependencyKind::Normal);
        let targets: Option<Vec<_>> = normal.map(|it| it.target.as_ref()).collect();
        targets.is_some_and(|targets| targets.iter().any(names_a_system))
            && built.files.contains_key(&edge.pkg)
    };
    node.deps.iter().find(is_for_this_system).map(|edge| Obstacle::SystemCrate(edge.name.clone()))
}

/// A condition on anything else, such as the processor, holds on the judge too.
fn names_a_system(target: &impl ToString) -> bool {
    let target = target.to_string();
    ["unix", "linux", "macos", "apple", "windows"].iter().any(|system| target.contains(system))
}
