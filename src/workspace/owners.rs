//! Refusing to run what another user has left in a shared folder, such as `/tmp`.
//!
//! A file that the user did not name may decide what runs only if it belongs to the user, to root,
//! or to the owner of the solution, whose code runs anyway.

use std::collections::{BTreeSet, HashSet};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::target::Kind;
use super::{LoadedTarget, Overrides, Target, Workspace};
use crate::disk::shown;
use crate::model::Source;

/// Files that rustup and Cargo look for in every folder above the one that they start in.
const RUSTUP_FILES: [&str; 2] = ["rust-toolchain", "rust-toolchain.toml"];
const CARGO_SETTINGS: [&str; 2] = [".cargo/config", ".cargo/config.toml"];

/// For work that has no solution, so that the owner of `folder` stands in.
pub fn check_settings(workspace: &Workspace, folder: &Path) -> Result<()> {
    Owners::beside(folder).check_settings(workspace)
}

pub fn check(target: &Target, subject: &LoadedTarget, overrides: &Overrides) -> Result<()> {
    let LoadedTarget { problem, solutions } = subject;
    let sources = solutions.iter().filter_map(|(solution, _)| solution.source());
    let mut all: Vec<_> =
        sources.map(|source| (Owners::beside(&source.path), Some(source))).collect();
    if all.is_empty() {
        all.push((Owners::beside(&target.folder), None));
    }
    let mut jury = vec![&problem.brute, &problem.generator, &problem.validator];
    jury.extend(overrides.checker.is_none().then_some(&problem.checker));
    jury.extend(overrides.interactor.is_none().then_some(&problem.interactor));
    // Elsewhere, only the folder's owner or their group can have put a file beside the solution.
    let is_open = target.folder.metadata().is_ok_and(|folder| folder.mode() & 0o002 != 0);
    let mut builds = HashSet::new();
    let mut check_build = |owners: Owners, source: &Source| {
        let build = Build::of(source);
        if builds.insert((owners, build.clone())) { owners.check_build(&build) } else { Ok(()) }
    };
    for (owners, source) in all {
        owners.check_settings(&target.workspace)?;
        source.map(|source| check_build(owners, source)).transpose()?;
        for program in jury.iter().copied().flatten() {
            if is_open && program.path.starts_with(&target.folder) {
                owners.check(&program.path)?;
            }
            check_build(Owners::beside(&program.path), program)?;
        }
        if target.kind == Kind::Package && target.file.is_some() {
            owners.check(&target.folder.join("problem.yaml"))?;
            owners.check(&target.folder.join("domjudge-problem.ini"))?;
        }
    }
    Ok(())
}

/// The folders in which rustup and Cargo start for a source. Most sources share them.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Build {
    rustup: Option<PathBuf>,
    cargo: Option<PathBuf>,
}

impl Build {
    fn of(source: &Source) -> Self {
        let is_rust = source.path.extension().is_some_and(|extension| extension == "rs");
        let cargo = source.manifest.as_deref().and_then(Path::parent);
        Self { rustup: is_rust.then(|| source.base.clone()), cargo: cargo.map(PathBuf::from) }
    }
}

/// The users whose files are trusted.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Owners([u32; 3]);

impl Owners {
    fn beside(solution: &Path) -> Self {
        let user = rustix::process::geteuid().as_raw();
        Self([0, user, solution.metadata().map_or(user, |found| found.uid())])
    }

    fn check_settings(&self, workspace: &Workspace) -> Result<()> {
        workspace.root.iter().try_for_each(|root| self.check(&root.join("judge.toml")))
    }

    fn check_build(&self, build: &Build) -> Result<()> {
        for folder in build.cargo.iter().flat_map(|folder| folder.ancestors()) {
            self.check(&folder.join("Cargo.toml"))?;
            if folder.join(".cargo").exists() {
                CARGO_SETTINGS.iter().try_for_each(|name| self.check(&folder.join(name)))?;
            }
        }
        let starts = build.rustup.iter().chain(&build.cargo);
        for folder in BTreeSet::from_iter(starts.flat_map(|folder| folder.ancestors())) {
            RUSTUP_FILES.iter().try_for_each(|name| self.check(&folder.join(name)))?;
        }
        Ok(())
    }

    /// A link and the file behind it both count.
    fn check(&self, file: &Path) -> Result<()> {
        let Ok(found) = file.symlink_metadata() else { return Ok(()) };
        let behind = found.is_symlink().then(|| file.metadata().ok()).flatten();
        let mut owners = behind.iter().chain([&found]).map(MetadataExt::uid);
        if let Some(owner) = owners.find(|owner| !self.0.contains(owner)) {
            bail!(
                "{} belongs to another user (ID {owner}) and could run their commands as you, so \
                 judge does not use it; work in a folder away from it, or if you trust it, \
                 make it yours with chown",
                shown(file)
            );
        }
        Ok(())
    }
}
