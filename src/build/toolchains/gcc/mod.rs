//! GCC and Clang, for C and C++.

mod crash;
mod includes;
mod isolate;
mod preamble;
mod precompiled_header;
mod warnings;

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::build::arguments::shell_words;
use crate::build::build_inputs::{BuildInputs, DEPFILE};
use crate::build::context::BuildContext;
use crate::build::environment::{Variables, is_among};
use crate::build::recipe::Recipe;
use crate::build::toolchain::{
    CompilerRun, CrashReport, ForkMethod, Isolation, JudgeMacros, Toolchain,
};
use crate::build::tracking::linker;
use crate::disk;
use crate::model::Ending;

pub use isolate::take_include_folders;

const VARIABLES: &str =
    "CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH SOURCE_DATE_EPOCH NIX_CFLAGS_COMPILE";

pub struct Gcc;

impl Toolchain for Gcc {
    fn name(&self) -> &'static str {
        "gcc"
    }

    fn has_program(&self, name: &str) -> bool {
        matches!(name, "gcc" | "g++" | "cc" | "c++" | "clang" | "clang++")
    }

    fn variables(&self) -> Variables {
        Variables::reading(|name| is_among(name, VARIABLES) || linker::reads_variable(name))
    }

    fn split_response_file(&self, text: &str) -> Option<Vec<String>> {
        shell_words(text)
    }

    fn prepare(&self, context: &BuildContext, recipe: &mut Recipe) -> Result<()> {
        precompiled_header::add(context, recipe)?;
        if cfg!(windows) {
            recipe.added.extend(windows_options(recipe).map(String::from));
        }
        for folder in recipe.header_folders {
            // MinGW does not find a folder whose name ends with a separator.
            let folder =
                PathBuf::from_iter(Path::new(".").join(recipe.relative(folder)).components());
            recipe.added.push(format!("-iquote{}", folder.display()));
        }
        Ok(())
    }

    fn compile(
        &self,
        context: &BuildContext,
        recipe: &Recipe,
        folder: &Path,
        inputs: &mut BuildInputs,
    ) -> Result<CompilerRun> {
        let (main, depfile) = (recipe.main_file(), folder.join(DEPFILE));
        let mut command = recipe.compile_command(&main, &recipe.source.companions, folder);
        // Each source would overwrite the depfile of the others.
        let lists_on_stdout = includes::has_several_sources(&command);
        let list = if lists_on_stdout { Path::new("-") } else { &depfile };
        command.extend(includes::last_arguments(list));
        let mut start =
            |command| linker::run_and_track(context, recipe, command, "", folder, inputs);
        let mut run = start(command.clone())?;
        if cfg!(windows) && !run.succeeded && precompiled_header::may_have_failed(&run.messages()) {
            run = start([command, vec![precompiled_header::IGNORE.into()]].concat())?;
        }
        if lists_on_stdout {
            disk::write(&depfile, std::mem::take(&mut run.stdout))?;
        }
        let local_file = includes::add_inputs(context, recipe, &main, &depfile, inputs)?;
        Ok(CompilerRun { run, local_file })
    }

    fn fork_method(&self, recipe: &Recipe) -> Option<ForkMethod> {
        let c_compiler = recipe.tools.last()?.to_str()?.to_owned();
        let mut coverage_flags = vec!["-fsanitize-coverage=trace-pc,trace-cmp".into()];
        // Clang would link a sanitizer's runtime, which may not be installed.
        let has_sanitizer = recipe.words().any(|word| word.starts_with("-fsanitize="));
        if c_compiler.contains("clang") && !has_sanitizer {
            coverage_flags.push("-fno-sanitize-link-runtime".into());
        }
        Some(ForkMethod::Native { c_compiler, linker_prefix: "", coverage_flags })
    }

    fn warnings(&self, messages: String) -> String {
        warnings::without_harmless(&messages)
    }

    fn lacks_standard(&self, errors: &str) -> bool {
        errors.lines().next().is_some_and(|first| first.contains("-std="))
    }

    fn isolate(&self, isolation: Isolation) {
        isolate::commands(isolation);
    }

    /// Each set of macros needs its own precompiled header, so the judge's rarer ones are defined
    /// only for a text that names them.
    fn judge_options(&self, text: &str, macros: JudgeMacros) -> Vec<String> {
        let named = macros.c.unwrap_or_default().iter().filter(|name| text.contains(**name));
        named.map(|name| format!("-D{name}")).collect()
    }

    fn read_crash(&self, ending: Ending, stderr: &str) -> Option<CrashReport> {
        crash::read(ending, stderr)
    }
}

fn windows_options(recipe: &Recipe) -> impl Iterator<Item = &'static str> + use<> {
    // The program would load the first `libstdc++-6.dll` on PATH, which is often another compiler's.
    let can_be_static = !recipe.words().any(|word| word.starts_with("-fsanitize=address"));
    // A validator that uses testlib would demand CRLF, and cases get LF.
    let has_testlib = recipe.text.contains("testlib.h");
    can_be_static.then_some("-static").into_iter().chain(has_testlib.then_some("-DFOR_LINUX"))
}
