//! Turning sources into programs, through a cache that is never stale.
//!
//! A language is only its commands. What is known here is about *compilers*: how rustc, GCC and
//! javac report the files that they read, and what else they need to be told.

mod arguments;
mod build_script;
mod cargo;
mod compile;
mod crash;
mod crates;
mod environment;
mod family;
mod filled;
mod gcc;
mod guesses;
mod headers;
mod imports;
mod inputs;
mod java;
mod javac;
mod judge_like;
mod linker;
mod manifest;
mod memo;
mod messages;
mod recipe;
mod rustc;
mod sandbox;
mod snapshot;
mod tool;

use std::collections::HashMap;
use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::disk::{self, Cache, shown};
use crate::model::{Profile, Program, Source};
use crate::process::Runners;
use family::Family;
use inputs::Inputs;
use manifest::Manifest;
use memo::Memo;
use recipe::Recipe;
use snapshot::StoredPath;

pub use arguments::take_option;
pub use crash::read_crash;
pub use crates::{Crates, LocalCrate};
pub use java::{java_class, java_main_class};
pub use judge_like::{JudgeLike, Macros};
pub use tool::MissingTool;

const BINARY: &str = "program";
/// Where a compiler lists the files that it read.
const DEPFILE: &str = "depfile";

/// What came of a source. A failure of the compiler itself is an error instead.
#[derive(Clone, Debug)]
pub enum Build {
    Ready(Program),
    /// The compiler's messages. They may hold colours, and nothing else unsafe to print.
    CompileError(String),
}

impl Build {
    pub fn program(self) -> Option<Program> {
        match self {
            Self::Ready(program) => Some(program),
            Self::CompileError(_) => None,
        }
    }

    pub fn errors(&self) -> Option<&str> {
        match self {
            Self::Ready(_) => None,
            Self::CompileError(errors) => Some(errors),
        }
    }
}

/// Tells the user about a step that takes a while.
pub type Announce<'a> = &'a (dyn Fn(&str) + Sync);

pub struct Builder {
    cache: Arc<Cache>,
    runners: Arc<Runners>,
    /// By manifest and flags. Cargo is asked once a run, even if it fails.
    crates: Mutex<HashMap<String, Arc<Crates>>>,
    /// By path, and by key. Each build asks for both several times.
    manifests: Mutex<HashMap<PathBuf, Arc<Manifest>>>,
    sysroots: Mutex<HashMap<String, Option<PathBuf>>>,
    memo: Memo,
}

impl Builder {
    pub fn new(cache: Arc<Cache>, runners: Arc<Runners>) -> Self {
        Self {
            memo: Memo::new(cache.clone()),
            cache,
            runners,
            crates: Mutex::default(),
            manifests: Mutex::default(),
            sysroots: Mutex::default(),
        }
    }

    /// Builds with the constants filled in, and in the fallback language if the first one fails.
    pub fn build(
        &self,
        source: &Source,
        profile: Profile,
        in_sandbox: bool,
        announce: Announce,
    ) -> Result<Build> {
        let copy = filled::copy(source, &self.cache)?;
        let source = copy.as_ref().unwrap_or(source);
        let first = self.build_as_given(source, profile, in_sandbox, announce)?;
        let (Some(errors), Some(fallback)) = (first.errors(), &source.language.fallback) else {
            return Ok(first);
        };
        // A first line about the standard itself comes from a compiler that does not know it.
        let is_about_code = !errors.lines().next().unwrap_or_default().contains("-std=");
        let source = Source { language: fallback.clone(), ..source.clone() };
        Ok(match self.build_as_given(&source, profile, in_sandbox, announce)? {
            Build::CompileError(_) if is_about_code => first,
            second => second,
        })
    }

    fn build_as_given(
        &self,
        source: &Source,
        profile: Profile,
        in_sandbox: bool,
        announce: Announce,
    ) -> Result<Build> {
        self.memo.note(source.manifest.iter().chain([&source.path]).cloned());
        let bytes = disk::read(&source.path)?;
        let text = String::from_utf8_lossy(&bytes);
        let sandbox = in_sandbox.then(|| self.sandbox(&source.base)).transpose()?;
        let mut recipe = Recipe::new(source, &bytes, &text, profile, sandbox)?;
        self.memo.note(recipe.response_files.iter().cloned());
        let compiles = !recipe.command.is_empty();
        match recipe.family {
            Family::Rustc if compiles => self.prepare_rust(&mut recipe, announce)?,
            Family::Gcc if compiles => self.prepare_gcc(&mut recipe, announce)?,
            _ => {}
        }
        let make = |folder: &Path, inputs: &mut Inputs| {
            if compiles {
                announce(&format!("compiling {}", shown(&source.path)));
            }
            Ok(self.compile(&recipe, folder, inputs)?.map(|()| StoredPath::of(folder)))
        };
        let folder = match self.memo.recall(&recipe.key(), &source.base, make)? {
            Ok(folder) => folder.path(),
            Err(errors) => {
                return Ok(Build::CompileError(recipe.dependency_errors.unwrap_or(errors)));
            }
        };
        let mut program = recipe.program(&folder)?;
        // Each build gets a new folder, which so stands for all that went into it.
        let words = program.command.iter().map(|word| word.as_encoded_bytes());
        program.build = disk::key(words.chain([folder.as_os_str().as_encoded_bytes()]));
        Ok(Build::Ready(program))
    }

    /// The files that the builds so far depend on, whether or not they exist. A folder among them
    /// stands for any new file in it.
    pub fn files_read(&self) -> Vec<PathBuf> {
        self.memo.paths()
    }

    /// Whether one of those files has changed since it was read.
    pub fn is_stale(&self) -> bool {
        self.memo.is_stale()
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
            compute().map(Ok::<T, Infallible>)
        };
        let Ok(value) = self.memo.recall(key, Path::new("/"), make)?;
        Ok(value)
    }
}
