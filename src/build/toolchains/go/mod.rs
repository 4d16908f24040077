//! The `go` command.

mod crash;
mod packages;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::build::build_inputs::{BuildInputs, folder_of};
use crate::build::context::BuildContext;
use crate::build::environment::{Environment, Variables, is_among, starts};
use crate::build::recipe::Recipe;
use crate::build::toolchain::{CompilerRun, CrashReport, Toolchain};
use crate::disk::{self, CacheFolder};
use crate::model::Ending;

/// Built into each program. Go's own limit is 1 GB whatever the system's is, so without this an
/// endless recursion would only run out of memory.
const STACK_LIMIT: &str = include_str!("stack_limit.go");
const STACK_LIMIT_NAME: &str = "0_judge_stack_limit.go";

pub struct Go;

impl Toolchain for Go {
    fn name(&self) -> &'static str {
        "go"
    }

    fn variables(&self) -> Variables {
        Variables::reading(|name| starts(name, "GO CGO_") || is_among(name, "CC CXX"))
    }

    fn prepare(&self, _: &BuildContext, recipe: &mut Recipe) -> Result<()> {
        // The module may be anywhere above the source.
        recipe.is_tied_to_folder = true;
        Ok(())
    }

    fn compile(
        &self,
        context: &BuildContext,
        recipe: &Recipe,
        folder: &Path,
        inputs: &mut BuildInputs,
    ) -> Result<CompilerRun> {
        let source = recipe.source;
        // Go looks for the module above the folder in which it runs.
        let module = source.path.ancestors().find(|above| above.join("go.mod").is_file());
        let start = module.unwrap_or(&source.base);
        let environment = with_build_cache(context, recipe)?.writing_to(folder);
        let run = |command| context.tools.run(command, start, &environment);

        let files: Vec<PathBuf> = source.companions.iter().chain([&source.path]).cloned().collect();
        let mut command = recipe.compile_command(&source.path, &[], folder);
        if let Some(at) = command.iter().position(|word| *word == source.path) {
            // The error about a wrong package should not name our file.
            let is_main = recipe.text.contains("package main");
            let added =
                is_main.then(|| stack_limit(folder_of(&source.path), folder)).transpose()?;
            command.splice(
                at..=at,
                added.into_iter().flatten().chain(files.iter().map(OsString::from)),
            );
        }
        let go = command[0].clone();
        let built = run(command)?;
        let listed = run(packages::command(go, &files))?;
        let local_file = packages::add_inputs(&listed, &source.path, inputs);
        Ok(CompilerRun { run: built, local_file })
    }

    fn read_crash(&self, ending: Ending, stderr: &str) -> Option<CrashReport> {
        crash::read(ending, stderr)
    }

    fn has_traceback(&self, stderr: &str) -> bool {
        stderr.contains(crash::TRACE)
    }
}

/// The arguments that add [`STACK_LIMIT`] to a package, without writing to its folder.
fn stack_limit(package: &Path, output: &Path) -> Result<Vec<OsString>> {
    let (pretended, real) = (package.join(STACK_LIMIT_NAME), output.join(STACK_LIMIT_NAME));
    let (Some(from), Some(to)) = (pretended.to_str(), real.to_str()) else { return Ok(Vec::new()) };
    let overlay = output.join("overlay.json");
    disk::write(&real, STACK_LIMIT)?;
    disk::write(&overlay, serde_json::json!({ "Replace": { from: to } }).to_string())?;
    Ok(vec!["-overlay".into(), overlay.into(), pretended.into()])
}

/// In the sandbox, Go cannot use the user's cache, and would compile its standard library each time.
fn with_build_cache(context: &BuildContext, recipe: &Recipe) -> Result<Environment> {
    if recipe.environment.sandbox.is_none() {
        return Ok(recipe.environment.clone());
    }
    let key = disk::key([b"go", recipe.source.base.as_os_str().as_encoded_bytes()]);
    let folder = context.cache.path(CacheFolder::Builds, &key);
    fs::create_dir_all(&folder).with_context(|| context.cache.unwritable())?;
    let mut environment = recipe.environment.writing_to(&folder);
    environment.added.extend(folder.to_str().map(|folder| ("GOCACHE".into(), folder.into())));
    Ok(environment)
}
