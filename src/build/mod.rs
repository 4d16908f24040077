//! Turning sources into programs, through a cache that is never stale.
//!
//! A language is only its commands. What is known here is about *compilers*: how rustc, GCC and
//! javac report the files that they read, and what else they need to be told.

mod compile;
mod crates;
mod gcc;
mod java;
mod manifest;
mod memo;
mod recipe;
mod rustc;
mod tool;

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::disk::{self, Cache, Shelf, shown};
use crate::model::{Profile, Program, Source, locked};
use crate::process::Runners;
use memo::Inputs;
use recipe::{Family, Recipe};

pub use crates::{Crates, Library};
pub use java::java_class;
pub use tool::MissingTool;

const BINARY: &str = "program";
/// Where a compiler lists the files that it read.
const DEPFILE: &str = "depfile";

/// A program, or the compiler's messages. They may hold colours, and nothing else unsafe to print.
pub type Built = Result<Program, String>;

/// Tells the user about a step that takes a while.
pub type Announce<'a> = &'a (dyn Fn(&str) + Sync);

pub struct Builder {
    cache: Arc<Cache>,
    runners: Arc<Runners>,
    /// By manifest and flags. Cargo is asked once a run, even if it fails.
    crates: Mutex<HashMap<String, Arc<Crates>>>,
    /// Each source that was asked for, with the folder of what it was built into.
    asked: Mutex<Vec<(Source, Option<PathBuf>)>>,
    /// What the builds that failed had read.
    read_in_vain: Mutex<Inputs>,
}

#[derive(Serialize, Deserialize)]
struct Product {
    folder: PathBuf,
}

impl Builder {
    pub fn new(cache: Arc<Cache>, runners: Arc<Runners>) -> Self {
        Self {
            cache,
            runners,
            crates: Mutex::default(),
            asked: Mutex::default(),
            read_in_vain: Mutex::default(),
        }
    }

    pub fn build(&self, source: &Source, profile: Profile, announce: Announce) -> Result<Built> {
        let bytes = fs::read(&source.path)
            .with_context(|| format!("cannot read {}", shown(&source.path)))?;
        let text = String::from_utf8_lossy(&bytes);
        let mut recipe = Recipe::new(source, &text, profile)?;
        let mut made = Ok(Product { folder: PathBuf::new() });
        if !recipe.command.is_empty() {
            match recipe.family {
                Family::Rustc => self.prepare_rust(&mut recipe, announce)?,
                Family::Gcc => self.prepare_gcc(&mut recipe, announce)?,
                Family::Javac | Family::Other => {}
            }
            let make = |folder: &Path, inputs: &mut Inputs| {
                announce(&format!("compiling {}", shown(&source.path)));
                let compiled = self.compile(&recipe, folder, inputs)?;
                Ok(compiled.map(|()| Product { folder: folder.into() }))
            };
            made = memo::recall(&self.cache, &recipe.key(), &source.base, make)?;
        }
        let folder = made.as_ref().ok().map(|product| product.folder.clone());
        locked(&self.asked).push((source.clone(), folder));
        match made {
            Ok(product) => {
                let mut program = recipe.program(&product.folder)?;
                // Each compilation gets a new folder, which so stands for all that it read.
                let made_from = [&bytes, product.folder.as_os_str().as_encoded_bytes()];
                let words = program.command.iter().map(|word| word.as_encoded_bytes());
                program.build = disk::key(made_from.into_iter().chain(words));
                Ok(Ok(program))
            }
            Err(errors) => Ok(Err(recipe.excuse.unwrap_or(errors))),
        }
    }

    /// The user's files that the builds so far depend on.
    pub fn files_read(&self) -> Vec<PathBuf> {
        let mut inputs = std::mem::take(&mut *locked(&self.read_in_vain));
        for (source, folder) in locked(&self.asked).iter() {
            inputs.files.extend(source.manifest.iter().chain([&source.path]).cloned());
            if let Some(folder) = folder {
                // Only some compilers write one.
                _ = inputs.read_depfile(&folder.join(DEPFILE), &source.base);
            }
        }
        let crates = locked(&self.crates);
        for library in crates.values().flat_map(|crates| &crates.libraries) {
            inputs.files.push(library.folder.join("Cargo.toml"));
            let code = memo::files_below(library.root.parent().unwrap_or(&library.folder));
            inputs
                .files
                .extend(code.filter(|file| file.extension().is_some_and(|end| end == "rs")));
        }
        let builds = self.cache.path(Shelf::Builds, "");
        inputs.files.retain(|file| !file.starts_with("/usr") && !file.starts_with(&builds));
        inputs.files
    }

    /// Computes a value once, and again only when `key` or one of `files` changes.
    pub fn remember<T: Serialize + for<'a> Deserialize<'a>>(
        &self,
        key: &str,
        files: Vec<PathBuf>,
        compute: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let make = |_: &Path, inputs: &mut Inputs| {
            inputs.files = files;
            compute().map(Ok::<T, std::convert::Infallible>)
        };
        let Ok(value) = memo::recall(&self.cache, key, Path::new("/"), make)?;
        Ok(value)
    }
}
