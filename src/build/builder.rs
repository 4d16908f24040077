//! Building a source, or finding its program in the cache.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::build_inputs::BuildInputs;
use super::compile::{Compiled, compile};
use super::context::BuildContext;
use super::environment::Environment;
use super::forking::{self, Form};
use super::judge_build::JudgeBuild;
use super::recipe::Recipe;
use super::staging::stage;
use super::toolchain::JudgeMacros;
use super::toolchains::{Compiler, Crates, Toolchains};
use crate::bundle::GraderFiles;
use crate::disk::{self, Cache, shown};
use crate::event::Events;
use crate::model::{Bytes, Profile, Program, Sandbox, Source, escaped};
use crate::process::Runners;

/// The result of building a source. A failure of the compiler itself is an error instead.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "the large one is the usual one")]
pub enum Build {
    Ready(Program),
    /// The compiler's messages. They may hold colours, and nothing else unsafe to print.
    CompileError(String),
}

/// Which program to make of a source.
#[derive(Clone, Copy)]
pub struct BuildRequest {
    pub form: Form,
    pub profile: Profile,
    pub in_sandbox: bool,
    /// On Windows this is a part of the program. Elsewhere it is a limit of each run.
    pub stack: Bytes,
}

/// Threads share it.
pub struct Builder {
    context: BuildContext,
    toolchains: Toolchains,
}

impl Builder {
    pub fn new(cache: Arc<Cache>, runners: Runners, events: Events) -> Self {
        Self {
            context: BuildContext::new(cache, runners, events),
            toolchains: Toolchains::default(),
        }
    }

    /// Builds with what the problem adds, and in the fallback language if the first one fails.
    /// It is an error if the program cannot have the form that is asked for.
    pub fn build(&self, source: &Source, request: BuildRequest) -> Result<Build> {
        let first = self.build_as_given(source, request)?;
        let Build::CompileError(errors) = &first else { return Ok(first) };
        let toolchain = self.toolchains.compiler(source, request.profile).toolchain;
        let is_about_code = !toolchain.lacks_standard(errors);
        let Some(fallback) = &source.language.fallback else {
            return Ok(if is_about_code { first } else { with_advice_on_standard(errors, source) });
        };
        let source = Source { language: fallback.clone(), ..source.clone() };
        Ok(match self.build_as_given(&source, request)? {
            Build::CompileError(_) if is_about_code => first,
            second => second,
        })
    }

    fn build_as_given(&self, source: &Source, request: BuildRequest) -> Result<Build> {
        let BuildRequest { form, profile, in_sandbox, stack } = request;
        let Self { context, toolchains } = self;
        context.memo.note(source.manifest.clone());
        let status = format!("compiling {}", shown(&source.path));
        let staged = stage(source, context)?;
        let source = &staged.source;
        let bytes = disk::read(&source.path)?;
        let text = String::from_utf8_lossy(&bytes);
        let sandbox = in_sandbox.then(|| self.sandbox(&source.base)).transpose()?;
        let Compiler { toolchain, command } = toolchains.compiler(source, profile);
        context.memo.note(command.response_files.iter().cloned());
        let environment = Environment::new(&source.language, toolchain.variables(), sandbox);
        let mut recipe = Recipe::new(&staged, &bytes, &text, profile, command, environment)?;
        let compiles = !recipe.command.is_empty();
        if compiles {
            recipe.stack =
                Some(stack).filter(|_| cfg!(windows) && !source.language.is_interpreted());
            toolchain.prepare(context, &mut recipe)?;
        }
        let forking = forking::prepare(context, toolchain, &mut recipe, form)?;
        let mut is_fresh = false;
        let make = |folder: &Path, inputs: &mut BuildInputs| {
            is_fresh = true;
            if compiles {
                context.events.status(status);
            }
            compile(context, toolchain, &recipe, folder, inputs)
        };
        match context.memo.recall_if(&recipe.key(), &source.base, Compiled::is_success, make)? {
            Compiled::Program { folder, warnings } => Ok(Build::Ready(Program {
                toolchain: toolchains.runtime(&source.language, toolchain),
                warnings: (!warnings.trim().is_empty()).then(|| staged.respelled(warnings).into()),
                working_files: staged.working_files.clone(),
                is_fresh,
                forking,
                ..recipe.program(&folder.to_path())?
            })),
            Compiled::Errors(errors) => Ok(Build::CompileError(
                staged.respelled(recipe.dependency_errors.unwrap_or(errors)),
            )),
        }
    }

    /// How a judge with these macros would build the source.
    pub fn judge_build(&self, source: &Source, macros: JudgeMacros) -> Result<JudgeBuild<'_>> {
        JudgeBuild::new(&self.context, &self.toolchains, source, macros)
    }

    /// The files that the judge adds to a source.
    pub fn grader_files(&self, source: &Source) -> Result<GraderFiles> {
        Ok(stage(source, &self.context)?.grader_files)
    }

    /// The crates that a source may use, in their release build. None unless it is Rust.
    pub fn crates(&self, source: &Source, in_sandbox: bool) -> Result<Arc<Crates>> {
        let (rustc, text) = (&self.toolchains.rustc, disk::read_text(&source.path)?);
        if !rustc.may_use_crates(&self.context, source, &text)? {
            return Ok(Arc::default());
        }
        let sandbox = in_sandbox.then(|| self.sandbox(&source.base)).transpose()?;
        rustc.crates(&self.context, source, Profile::Release, sandbox)
    }

    /// For a program whose code is in `folder`. An error if this system cannot enforce it.
    pub fn sandbox(&self, folder: &Path) -> Result<Sandbox> {
        self.context.sandbox(folder)
    }

    /// The files that the builds so far depend on, whether or not they exist. A folder among them
    /// stands for any new file in it.
    pub fn files_read(&self) -> Vec<PathBuf> {
        self.context.memo.paths()
    }

    /// Whether one of those files has changed since it was read.
    pub fn is_stale(&self) -> bool {
        self.context.memo.is_stale()
    }

    /// Computes a value once, and again only when `key` or one of `files` changes.
    pub fn remember<T: Serialize + DeserializeOwned>(
        &self,
        key: &str,
        files: Vec<PathBuf>,
        compute: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        self.context.memo.remember(key, files, compute)
    }
}

fn with_advice_on_standard(errors: &str, source: &Source) -> Build {
    Build::CompileError(format!(
        "{errors}the compiler may be too old for this standard; install a newer one, or give \
         [languages.{}] in judge.toml a `compile` command with an older `-std=`\n",
        escaped(&source.language.name)
    ))
}
