//! The crates of each manifest: built by Cargo once, and then found in the cache.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::Result;

use super::cargo::Cargo;
use super::crates::Crates;
use super::manifest::{Manifest, Manifests};
use super::sysroot::{Sysroots, compiler_in};
use super::variables::{OF_RUSTC, is_read_by_cargo};
use crate::build::build_inputs::{BuildInputs, Listing, folder_of};
use crate::build::context::BuildContext;
use crate::build::environment::Environment;
use crate::build::tool;
use crate::disk::{self, CacheFolder, shown};
use crate::model::{Profile, Sandbox, Source, locked};

/// For the debug build, so that an overflow inside a library is found too.
const DEBUG_FLAGS: &[&str] = &[
    "--config=profile.release.opt-level=1",
    "--config=profile.release.overflow-checks=true",
    "--config=profile.release.debug-assertions=true",
];

#[derive(Default)]
pub struct CrateCache {
    pub manifests: Manifests,
    pub sysroots: Sysroots,
    /// By manifest and flags. Cargo is asked once per run, even if it fails.
    built: Mutex<HashMap<String, Arc<Crates>>>,
}

impl CrateCache {
    pub fn crates(
        &self,
        context: &BuildContext,
        source: &Source,
        profile: Profile,
        sandbox: Option<Sandbox>,
    ) -> Result<Arc<Crates>> {
        let Some(manifest) = &source.manifest else { return Ok(Arc::default()) };
        let flags = if profile.has_checks() { DEBUG_FLAGS } else { &[] };
        let variant = flags.concat() + if sandbox.is_some() { "sandbox" } else { "" };
        let target = disk::key([manifest.as_os_str().as_encoded_bytes(), variant.as_bytes()]);
        let mut known = locked(&self.built);
        if let Some(crates) = known.get(&target) {
            return Ok(crates.clone());
        }
        let Manifest { digest, member_folders, .. } = &*self.manifests.get(context, manifest)?;
        let environment = &Environment::new(&source.language, OF_RUSTC, sandbox);
        let proxy = tool::locate("rustc", source)?;
        let sysroot = self.sysroots.get(context, &proxy, &source.base, environment)?;
        let rustc = compiler_in(&sysroot.unwrap_or_default());
        let parts = [target.as_bytes(), digest.as_bytes(), rustc.as_os_str().as_encoded_bytes()];
        let key = disk::key(parts.into_iter().chain(environment.key_parts_of(is_read_by_cargo)));
        let target_folder = context.cache.path(CacheFolder::Builds, &target);
        let make = |_: &Path, inputs: &mut BuildInputs| {
            context.events.status(format!("building the crates of {}", shown(manifest)));
            inputs.tools.push(rustc);
            let folders = member_folders.iter().map(|folder| folder_of(manifest).join(folder));
            inputs.listings.extend(folders.map(|folder| Listing { folder, extension: None }));
            Cargo { context, source, manifest, flags, environment, target_folder }.build(inputs)
        };
        let is_success = |crates: &Crates| crates.missing.is_empty();
        let crates = context.memo.recall_if(&key, Path::new("/"), is_success, make)?;
        Ok(known.entry(target).or_insert(Arc::new(crates)).clone())
    }
}
