//! Refusing to run what another user has left in a shared folder, such as `/tmp`.
//!
//! A file that the user did not name may decide what runs only if it belongs to the user, to root,
//! or to the owner of the solution, whose code runs anyway.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::disk::{UserId, shown};
use crate::model::{Source, Syntax};

/// Files that rustup and Cargo look for in every folder above the one that they start in.
const RUSTUP_FILES: [&str; 2] = ["rust-toolchain", "rust-toolchain.toml"];
const CARGO_SETTINGS: [&str; 2] = [".cargo/config", ".cargo/config.toml"];

/// The folders in which rustup and Cargo start for a source. Most sources share them.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ToolFolders {
    rustup: Option<PathBuf>,
    cargo: Option<PathBuf>,
}

impl ToolFolders {
    pub fn of(source: &Source) -> Self {
        let is_rust = source.file_type.syntax == Syntax::Rust;
        let cargo = source.manifest.as_deref().and_then(Path::parent);
        Self { rustup: is_rust.then(|| source.base.clone()), cargo: cargo.map(PathBuf::from) }
    }
}

/// The users whose files are trusted.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Owners([UserId; 3]);

impl Owners {
    pub fn beside(solution: &Path) -> Self {
        let user = UserId::current();
        Self([
            UserId::ROOT,
            user,
            solution.metadata().map_or(user, |found| UserId::owner_of(&found)),
        ])
    }

    pub fn check_settings(&self, root: Option<&Path>) -> Result<()> {
        root.map_or(Ok(()), |root| self.check(&root.join("judge.toml")))
    }

    pub fn check_build(&self, build: &ToolFolders) -> Result<()> {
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
    pub fn check(&self, file: &Path) -> Result<()> {
        let Ok(found) = file.symlink_metadata() else { return Ok(()) };
        let behind = found.is_symlink().then(|| file.metadata().ok()).flatten();
        let mut owners = behind.iter().chain([&found]).map(UserId::owner_of);
        if let Some(UserId(owner)) = owners.find(|owner| !self.0.contains(owner)) {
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
