//! kotlinc, whose programs run on the Java virtual machine.

use std::env;
use std::path::Path;

use anyhow::Result;

use super::javac::Javac;
use crate::build::arguments::{self, take_option};
use crate::build::build_inputs::{BuildInputs, folder_of};
use crate::build::context::BuildContext;
use crate::build::environment::{Variables, is_among};
use crate::build::recipe::Recipe;
use crate::build::toolchain::{CompilerRun, CrashReport, Isolation, Toolchain};
use crate::disk::real_path;
use crate::model::{Ending, ONLINE_JUDGE};

const CLASS_PATH: [&str; 2] = ["-cp", "-classpath"];

pub struct Kotlinc;

impl Toolchain for Kotlinc {
    fn name(&self) -> &'static str {
        "kotlinc"
    }

    fn variables(&self) -> Variables {
        Variables::reading(|name| {
            is_among(name, "KOTLIN_HOME JAVA_HOME JAVA_OPTS JAVA_TOOL_OPTIONS")
        })
    }

    /// It reads only the files that it is given.
    fn compile(
        &self,
        context: &BuildContext,
        recipe: &Recipe,
        folder: &Path,
        inputs: &mut BuildInputs,
    ) -> Result<CompilerRun> {
        for path in arguments::values(&recipe.command, &CLASS_PATH) {
            env::split_paths(&path).for_each(|entry| inputs.add_folder(&entry));
        }
        // The command is a script, which may be the same in the next version.
        let scripts = recipe.tools.iter().flat_map(real_path);
        inputs
            .tools
            .extend(scripts.map(|it| folder_of(&it).with_file_name("lib/kotlin-compiler.jar")));
        let command =
            recipe.compile_command(&recipe.main_file(), &recipe.source.companions, folder);
        Ok(CompilerRun { run: context.run_compiler(recipe, command, folder)?, local_file: None })
    }

    /// The virtual machine also warns, about the compiler's own code.
    fn warnings(&self, messages: String) -> String {
        let lines = messages.split_inclusive('\n');
        lines.skip_while(|line| !line.contains(".kt:")).collect()
    }

    fn isolate(&self, Isolation { compile, run, macros, .. }: Isolation) {
        take_option(compile, &CLASS_PATH);
        run.retain(|word| macros.java || !word.starts_with(&format!("-D{ONLINE_JUDGE}")));
    }

    fn read_crash(&self, ending: Ending, stderr: &str) -> Option<CrashReport> {
        Javac.read_crash(ending, stderr)
    }

    fn has_traceback(&self, stderr: &str) -> bool {
        Javac.has_traceback(stderr)
    }
}
