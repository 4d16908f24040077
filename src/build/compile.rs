//! Running a recipe's compiler, and listing all that the result depends on.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::family::Family;
use super::inputs::{Inputs, folder_of};
use super::recipe::Recipe;
use super::tool::ToolRun;
use super::{BINARY, Builder, DEPFILE};
use super::{arguments, gcc, guesses, imports, java, javac, linker, memo, rustc, sandbox};
use crate::disk::{self, CacheFolder, shown};

impl Builder {
    /// Leaves the program in `folder`, or gives the compiler's messages.
    pub(super) fn compile(
        &self,
        recipe: &Recipe,
        folder: &Path,
        inputs: &mut Inputs,
    ) -> Result<Result<(), String>> {
        add_named(recipe, inputs);
        if recipe.command.is_empty() {
            imports::add(recipe, inputs);
            return Ok(Ok(()));
        }
        let place = recipe.incremental_folder.as_deref().unwrap_or(folder);
        let lock = recipe.incremental_folder.as_deref().map(memo::lock).transpose();
        let _lock = lock.with_context(|| self.cache.unwritable())?;

        let mut run = self.run_compiler(recipe, place)?;
        let depfile = place.join(DEPFILE);
        let mut foreign = None;
        match recipe.family {
            Family::Rustc => foreign = rustc::add_inputs(recipe, &depfile, inputs),
            Family::Gcc => {
                let main = recipe.relative(&recipe.source.path);
                foreign = self.add_headers(recipe, &main, &depfile, inputs)?;
            }
            Family::Javac => javac::add_inputs(recipe, &mut run.stderr, inputs),
            Family::Python | Family::Other => guesses::add_likely(recipe, inputs),
        }
        if matches!(recipe.family, Family::Rustc | Family::Gcc) {
            linker::add_inputs(recipe, place, inputs);
        }
        // Each run checks every file that stays beside the program.
        for list in [DEPFILE, linker::LIST] {
            _ = fs::remove_file(place.join(list));
        }
        if !run.succeeded {
            let messages = run.messages();
            guesses::add_wanted(recipe, &messages, inputs);
            return Ok(Err(messages));
        }
        if let Some(file) = foreign.filter(|_| recipe.source.language.isolated) {
            return Ok(Err(format!("it reads {}, which the judge does not have\n", shown(&file))));
        }
        if place != folder {
            fs::rename(place.join(BINARY), folder.join(BINARY))
                .with_context(|| self.cache.unwritable())?;
        }
        if recipe.environment.sandbox.is_some() {
            sandbox::make_executable(&folder.join(BINARY))?;
        }
        Ok(Ok(()))
    }

    fn run_compiler(&self, recipe: &Recipe, folder: &Path) -> Result<ToolRun> {
        let main = match recipe.family {
            Family::Javac => java::file_to_compile(recipe, folder)?,
            _ => recipe.relative(&recipe.source.path),
        };
        let mut command = recipe.compile_command(&main, folder);
        let depfile = folder.join(DEPFILE);
        let lists_on_stdout = recipe.family == Family::Gcc && gcc::has_several_sources(&command);
        match recipe.family {
            Family::Rustc => command.extend(rustc::last_arguments(recipe, &depfile)),
            Family::Gcc if lists_on_stdout => command.extend(gcc::last_arguments(Path::new("-"))),
            Family::Gcc => command.extend(gcc::last_arguments(&depfile)),
            Family::Javac => command.extend(javac::last_arguments(recipe)),
            Family::Python | Family::Other => {}
        }
        let mut run = self.run_asking_the_linker(recipe, command, folder)?;
        if lists_on_stdout {
            disk::write(&depfile, std::mem::take(&mut run.stdout))?;
        }
        Ok(run)
    }

    /// A linker that cannot list its inputs refuses the option, which is then left out for good.
    fn run_asking_the_linker(
        &self,
        recipe: &Recipe,
        command: Vec<OsString>,
        folder: &Path,
    ) -> Result<ToolRun> {
        let environment = recipe.environment.writing_to(folder);
        let run = |command| self.run_tool(command, &recipe.source.base, &environment);
        let key = disk::key(recipe.command.iter().map(String::as_str).chain([linker::OPTION]));
        let refusal = self.cache.path(CacheFolder::Builds, &key);
        let question = linker::argument(recipe.family, folder);
        if question.is_empty() || !cfg!(target_os = "linux") || refusal.exists() {
            return run(command);
        }
        let asked = run([command.clone(), question].concat())?;
        let said = String::from_utf8_lossy(&asked.stderr);
        let refuses = |line: &str| {
            // rustc also prints the whole command, whatever the linker's complaint.
            line.contains(linker::OPTION) && !line.contains("-Xlinker")
        };
        if asked.succeeded || !said.lines().any(refuses) {
            return Ok(asked);
        }
        let plain = run(command)?;
        if plain.succeeded {
            disk::write(&refusal, "")?;
        }
        Ok(plain)
    }
}

/// What the commands name, whatever the compiler.
fn add_named(recipe: &Recipe, inputs: &mut Inputs) {
    let source = recipe.source;
    let main = recipe.relative(&source.path);
    if !source.companions.is_empty() {
        inputs.add_folder(folder_of(&main));
    }
    inputs.files.push(main);
    inputs.files.extend(recipe.linked.iter().cloned());
    inputs.files.extend(arguments::named_files(recipe.deciding_command(), &source.base));
    for tool in &recipe.tools {
        // A script of the user's may be saved like any other file.
        let is_own = tool.starts_with(&source.base);
        if is_own { &mut inputs.files } else { &mut inputs.tools }.push(tool.clone());
    }
}
