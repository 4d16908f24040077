//! What rustc needs beyond its command: an edition, crates, and word of which toolchain it is.

use std::convert::Infallible;
use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::environment::Environment;
use super::family::Family;
use super::inputs::{Inputs, folder_of, path_of};
use super::manifest::Manifest;
use super::recipe::Recipe;
use super::snapshot::StoredPath;
use super::{Announce, Builder};
use crate::disk::{self, CacheFolder, shown};
use crate::model::{Profile, Source, locked};

/// For code with no manifest. More judges offer it than any other.
const DEFAULT_EDITION: &str = "2021";

impl Builder {
    /// The edition that a Rust source is written in.
    pub fn edition(&self, source: &Source) -> Result<String> {
        let stated = self.manifest_of(source)?.and_then(|manifest| manifest.edition.clone());
        Ok(source.edition.clone().or(stated).unwrap_or_else(|| DEFAULT_EDITION.into()))
    }

    /// False only for Rust code that certainly uses no crate, and so need not wait for Cargo.
    pub fn may_use_crates(&self, source: &Source, text: &str) -> Result<bool> {
        Ok(self.manifest_of(source)?.is_some_and(|manifest| manifest.may_be_used_by(text)))
    }

    fn manifest_of(&self, source: &Source) -> Result<Option<Arc<Manifest>>> {
        source.manifest.as_deref().map(|path| self.manifest(path)).transpose()
    }

    pub(super) fn prepare_rust(&self, recipe: &mut Recipe, announce: Announce) -> Result<()> {
        self.check_cache_path()?;
        let source = recipe.source;
        let mut supply = |flag: &str, value: &str| {
            if !recipe.command.iter().any(|word| word.starts_with(flag)) {
                recipe.command.push(format!("{flag}={value}"));
            }
        };
        supply("--edition", &self.edition(source)?);
        // A file's name need not be a valid crate name.
        supply("--crate-name", "solution");
        if let Some(rustc) = recipe.tools.last() {
            recipe.sysroot = self.sysroot(rustc, &source.base, &recipe.environment)?;
        }

        if self.may_use_crates(source, recipe.text)? {
            let crates = self.crates_for(
                source,
                recipe.profile,
                recipe.environment.sandbox.clone(),
                announce,
            )?;
            for (name, file) in &crates.externs {
                recipe.command.push(format!("--extern={name}={}", file.display()));
            }
            let search = crates.search_folder.iter();
            recipe.command.extend(search.map(|it| format!("-Ldependency={}", it.display())));
            recipe.command.extend(crates.native_folders.iter().map(|it| format!("-L{it}")));
            recipe.linked.clone_from(&crates.local_files);
            let broken =
                crates.missing.iter().any(|name| super::manifest::mentions(recipe.text, name));
            recipe.dependency_errors = crates.errors.clone().filter(|_| broken);
        }
        if recipe.profile == Profile::Incremental {
            let purpose =
                if recipe.environment.sandbox.is_some() { "confined" } else { "incremental" };
            let key = disk::key([purpose.as_bytes(), source.path.as_os_str().as_bytes()]);
            recipe.incremental_folder = Some(self.cache.path(CacheFolder::Builds, &key));
        }
        Ok(())
    }

    /// rustc takes only UTF-8 arguments, and splits that of `--emit` at each comma.
    pub(super) fn check_cache_path(&self) -> Result<()> {
        let builds = self.cache.path(CacheFolder::Builds, "");
        ensure!(
            builds.to_str().is_some_and(|path| !path.contains(',')),
            "rustc cannot build in the cache at {}, because that path has a comma or is not UTF-8; \
             set XDG_CACHE_HOME to another folder",
            shown(folder_of(&builds)),
        );
        Ok(())
    }

    /// `rustc` is usually rustup's proxy, and asking it for its version on every run would cost
    /// more than a whole cached run. So the files that decide the version are watched instead.
    pub(super) fn sysroot(
        &self,
        rustc: &Path,
        base: &Path,
        environment: &Environment,
    ) -> Result<Option<PathBuf>> {
        let rustup = std::env::var_os("RUSTUP_HOME").map(PathBuf::from);
        let rustup = rustup.or_else(|| Some(std::env::home_dir()?.join(".rustup")));
        let mut choosers = Vec::from_iter(rustup.map(|home| home.join("settings.toml")));
        for folder in base.ancestors() {
            choosers
                .extend(["rust-toolchain", "rust-toolchain.toml"].map(|name| folder.join(name)));
        }
        let paths = [Path::new("sysroot"), rustc, base].map(|path| path.as_os_str().as_bytes());
        let key = disk::key(paths.into_iter().chain(environment.read_by(Family::Rustc)));
        if let Some(known) = locked(&self.sysroots).get(&key) {
            return Ok(known.clone());
        }
        let make = |_: &Path, inputs: &mut Inputs| {
            inputs.files = choosers;
            inputs.tools.push(rustc.into());
            let command = vec![rustc.into(), "--print=sysroot".into()];
            let asked = self.run_tool(command, base, environment)?;
            let sysroot = path_of(asked.stdout.trim_ascii());
            // The toolchain that is asked for may yet be installed.
            inputs.incomplete = !asked.succeeded;
            Ok(Ok::<_, Infallible>(sysroot.is_absolute().then(|| StoredPath::of(sysroot))))
        };
        let Ok(sysroot) = self.memo.recall(&key, Path::new("/"), make)?;
        Ok(locked(&self.sysroots)
            .entry(key)
            .or_insert(sysroot.as_ref().map(StoredPath::path))
            .clone())
    }
}

/// Gives a file that was read besides the source itself, if there is one.
pub fn add_inputs(recipe: &Recipe, depfile: &Path, inputs: &mut Inputs) -> Option<PathBuf> {
    inputs.tools.extend(recipe.sysroot.iter().map(|sysroot| sysroot.join("bin/rustc")));
    // The assembler reads that file, and tells nobody.
    inputs.incomplete |= recipe.text.contains(".incbin");
    let mut read = inputs.read_depfile(depfile);
    read.retain(|file| inputs.base.join(file) != recipe.source.path);
    // A module with both of its possible files is an error.
    for file in read.iter().filter(|file| file.extension().is_some_and(|end| end == "rs")) {
        inputs.files.push(match file.ends_with("mod.rs") {
            true => folder_of(file).with_extension("rs"),
            false => file.with_extension("").join("mod.rs"),
        });
    }
    read.pop()
}

pub fn last_arguments(recipe: &Recipe, depfile: &Path) -> Vec<OsString> {
    let flag = |name: &str, path: &Path| OsString::from_iter([name.as_ref(), path.as_os_str()]);
    let mut arguments =
        vec!["--color=always".into(), "--emit=link".into(), flag("--emit=dep-info=", depfile)];
    if let Some(folder) = &recipe.incremental_folder {
        arguments.extend([flag("-Cincremental=", folder), "-Copt-level=1".into()]);
    }
    arguments
}
