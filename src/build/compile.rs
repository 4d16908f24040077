//! One compilation: running the toolchain, and collecting its program and its inputs.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::build_inputs::{BuildInputs, DEPFILE, folder_of};
use super::context::BuildContext;
use super::recipe::{BINARY, Recipe};
use super::snapshot::StoredPath;
use super::toolchain::{CompilerRun, Toolchain};
use super::tracking::{guesses, imports, linker};
use super::{arguments, stack_size};
use crate::disk::{self, FolderLock, make_executable, shown};

#[derive(Serialize, Deserialize)]
pub enum Compiled {
    Program { folder: StoredPath, warnings: String },
    Errors(String),
}

impl Compiled {
    pub fn is_success(&self) -> bool {
        matches!(self, Self::Program { .. })
    }
}

/// Leaves the program in `folder`.
pub fn compile(
    context: &BuildContext,
    toolchain: &dyn Toolchain,
    recipe: &Recipe,
    folder: &Path,
    inputs: &mut BuildInputs,
) -> Result<Compiled> {
    add_named_files(recipe, inputs);
    if recipe.command.is_empty() {
        imports::add(recipe, inputs);
        return Ok(Compiled::Program { folder: StoredPath::of(folder), warnings: String::new() });
    }
    let output = recipe.incremental_folder.as_deref().unwrap_or(folder);
    let lock = recipe.incremental_folder.as_deref().map(FolderLock::acquire).transpose();
    let _lock = lock.with_context(|| context.cache.unwritable())?;

    let CompilerRun { run, local_file } = toolchain.compile(context, recipe, output, inputs)?;
    // Each run checks every file that stays beside the program.
    for list in [DEPFILE, linker::LIST] {
        _ = fs::remove_file(output.join(list));
    }
    if !run.succeeded {
        let messages = run.messages();
        guesses::add_from_errors(&messages, inputs);
        return Ok(Compiled::Errors(messages));
    }
    // The toolchain cannot tell a grader's files from the user's.
    let is_alone = recipe.source.language.isolated && recipe.source.grader.is_none();
    if let Some(file) = local_file.filter(|_| is_alone) {
        let message = format!("it reads {}, which the judge does not have\n", shown(&file));
        return Ok(Compiled::Errors(message));
    }
    let binary = folder.join(BINARY);
    if output != folder {
        disk::rename(&output.join(BINARY), &binary).with_context(|| context.cache.unwritable())?;
    }
    if let Some(size) = recipe.stack {
        stack_size::set(&binary, size).with_context(|| context.cache.unwritable())?;
    }
    // A linker in the sandbox cannot make a file executable.
    if recipe.environment.sandbox.is_some()
        && binary.symlink_metadata().is_ok_and(|file| file.is_file())
    {
        make_executable(&binary)?;
    }
    let warnings = toolchain.warnings(run.messages());
    Ok(Compiled::Program { folder: StoredPath::of(folder), warnings })
}

/// What the commands name, whatever the compiler.
fn add_named_files(recipe: &Recipe, inputs: &mut BuildInputs) {
    let source = recipe.source;
    let main = recipe.main_file();
    // A solution with a grader may be in any folder, however large.
    if !source.companions.is_empty() && source.grader.is_none() {
        inputs.add_folder(folder_of(&main));
    }
    inputs.files.extend(recipe.companions());
    inputs.files.push(main);
    inputs.files.extend(recipe.unlisted_inputs.iter().cloned());
    inputs.files.extend(arguments::named_files(recipe.main_command(), &source.base));
    for tool in &recipe.tools {
        // A script of the user's may be saved like any other file.
        if tool.starts_with(&source.base) {
            inputs.files.push(tool.clone());
        } else {
            inputs.tools.push(tool.clone());
        }
    }
}
