//! Which installed Rust a command starts.
//!
//! `rustc` is usually rustup's proxy, and asking it for its version on every run would cost more
//! than a whole cached run. So the files that decide the version are watched instead.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::Result;

use crate::build::build_inputs::{BuildInputs, path_of};
use crate::build::context::BuildContext;
use crate::build::environment::Environment;
use crate::build::snapshot::StoredPath;
use crate::disk;
use crate::model::locked;

/// The real compiler.
pub fn compiler_in(sysroot: &Path) -> PathBuf {
    sysroot.join("bin/rustc").with_extension(std::env::consts::EXE_EXTENSION)
}

/// Those that this run has found, by their keys in the cache.
#[derive(Default)]
pub struct Sysroots(Mutex<HashMap<String, Option<PathBuf>>>);

impl Sysroots {
    /// The folder of the Rust that `rustc` starts when it is run in `base`.
    pub fn get(
        &self,
        context: &BuildContext,
        rustc: &Path,
        base: &Path,
        environment: &Environment,
    ) -> Result<Option<PathBuf>> {
        let rustup = std::env::var_os("RUSTUP_HOME").map(PathBuf::from);
        let rustup = rustup.or_else(|| Some(std::env::home_dir()?.join(".rustup")));
        let mut version_files = Vec::from_iter(rustup.map(|home| home.join("settings.toml")));
        for folder in base.ancestors() {
            version_files
                .extend(["rust-toolchain", "rust-toolchain.toml"].map(|name| folder.join(name)));
        }
        let paths =
            [Path::new("sysroot"), rustc, base].map(|path| path.as_os_str().as_encoded_bytes());
        let key = disk::key(paths.into_iter().chain(environment.key_parts()));
        if let Some(known) = locked(&self.0).get(&key) {
            return Ok(known.clone());
        }
        let make = |_: &Path, inputs: &mut BuildInputs| {
            inputs.files = version_files;
            inputs.tools.push(rustc.into());
            let command = vec![rustc.into(), "--print=sysroot".into()];
            let asked = context.tools.run(command, base, environment)?;
            let sysroot = path_of(asked.stdout.trim_ascii());
            // The toolchain that is asked for may be installed later.
            inputs.incomplete = !asked.succeeded;
            Ok(sysroot.is_absolute().then(|| StoredPath::of(sysroot)))
        };
        let sysroot = context.memo.recall(&key, Path::new("/"), make)?;
        Ok(locked(&self.0).entry(key).or_insert(sysroot.as_ref().map(StoredPath::to_path)).clone())
    }
}
