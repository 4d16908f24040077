//! Running a recipe's compiler, and listing all that the result depends on.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::memo::{self, Inputs};
use super::recipe::{Family, Recipe};
use super::{BINARY, Builder, DEPFILE, gcc, java, rustc};
use crate::disk;
use crate::model::locked;

impl Builder {
    /// Leaves the program in `folder`, or gives the compiler's messages.
    pub(super) fn compile(
        &self,
        recipe: &Recipe,
        folder: &Path,
        inputs: &mut Inputs,
    ) -> Result<Result<(), String>> {
        let source = recipe.source;
        let main = match recipe.family {
            Family::Javac => java::file_to_compile(recipe, folder)?,
            _ => recipe.relative(&source.path),
        };
        let place = recipe.workbench.as_deref().unwrap_or(folder);
        let lock = recipe.workbench.as_deref().map(memo::lock).transpose();
        let _lock = lock.with_context(|| self.cache.unwritable())?;

        let mut command = recipe.compile_command(&main, place);
        let depfile = place.join(DEPFILE);
        let lists_on_stdout = recipe.family == Family::Gcc && gcc::has_several_sources(&command);
        match recipe.family {
            Family::Rustc => command.extend(rustc::last_arguments(recipe, &depfile)),
            Family::Gcc if lists_on_stdout => command.extend(gcc::last_arguments(Path::new("-"))),
            Family::Gcc => command.extend(gcc::last_arguments(&depfile)),
            Family::Javac => command.extend(java::last_arguments(recipe)),
            Family::Other => {}
        }
        let mut run = self.run_tool(command, &source.base)?;
        if lists_on_stdout {
            disk::write(&depfile, std::mem::take(&mut run.stdout))?;
        }
        if !run.succeeded {
            // Some errors come too early for a depfile.
            _ = locked(&self.read_in_vain).read_depfile(&depfile, &source.base);
            return Ok(Err(run.messages()));
        }
        for name in [BINARY, DEPFILE].iter().filter(|_| place != folder) {
            fs::rename(place.join(name), folder.join(name))
                .with_context(|| self.cache.unwritable())?;
        }
        self.list_inputs(recipe, folder, inputs).map(Ok)
    }

    fn list_inputs(&self, recipe: &Recipe, folder: &Path, inputs: &mut Inputs) -> Result<()> {
        let source = recipe.source;
        inputs.files.push(source.path.clone());
        inputs.files.extend(recipe.linked.iter().cloned());
        // Such as a build script, or an object file to link.
        let named = recipe.command[1..].iter().map(|word| source.base.join(word));
        inputs.files.extend(named.filter(|file| file.is_file()));
        inputs.tools.push(recipe.compiler.clone());
        match recipe.family {
            Family::Rustc => {
                inputs.read_depfile(&folder.join(DEPFILE), &source.base)?;
                self.add_toolchain(inputs, &recipe.compiler, &source.base)?;
            }
            Family::Gcc => {
                inputs.read_depfile(&folder.join(DEPFILE), &source.base)?;
                inputs.files.extend(gcc::optional_headers(recipe));
            }
            Family::Javac => inputs.files.extend(java::files_used(recipe, folder)),
            // It does not say what it read, so any file of the language beside it may count.
            Family::Other => inputs.files.extend(recipe.siblings()),
        }
        if !source.companions.is_empty() {
            inputs.add_folder(source.path.parent().unwrap_or(&source.base));
        }
        Ok(())
    }
}
