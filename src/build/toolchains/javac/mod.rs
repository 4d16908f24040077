//! javac and the Java virtual machine.

mod class_path;
mod crash;

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::build::arguments::{shell_words, take_option, take_option_if};
use crate::build::build_inputs::BuildInputs;
use crate::build::context::BuildContext;
use crate::build::environment::{Variables, is_among};
use crate::build::java_class::Classes;
use crate::build::recipe::Recipe;
use crate::build::toolchain::{CompilerRun, CrashReport, Isolation, Toolchain};
use crate::build::tracking::imports;
use crate::disk;
use crate::model::{Ending, ONLINE_JUDGE, program_name};
use class_path::{CLASS_PATH, SEPARATOR, SOURCE_PATH};

const VARIABLES: &str = "CLASSPATH JDK_JAVAC_OPTIONS JAVA_TOOL_OPTIONS _JAVA_OPTIONS JAVA_HOME";

/// The folder for copies of the other files. None may replace that of the main file, and no package
/// can have this name.
const COMPANIONS: &str = "other-sources";

pub struct Javac;

impl Toolchain for Javac {
    fn name(&self) -> &'static str {
        "javac"
    }

    fn has_program(&self, name: &str) -> bool {
        name == "javac"
    }

    fn variables(&self) -> Variables {
        Variables::reading(|name| is_among(name, VARIABLES))
    }

    fn split_response_file(&self, text: &str) -> Option<Vec<String>> {
        shell_words(text)
    }

    fn compile(
        &self,
        context: &BuildContext,
        recipe: &Recipe,
        folder: &Path,
        inputs: &mut BuildInputs,
    ) -> Result<CompilerRun> {
        let main = file_to_compile(recipe.main_file(), recipe.bytes, folder)?;
        let companion = |path: PathBuf| {
            let bytes = disk::read(&recipe.source.base.join(&path))?;
            file_to_compile(path, &bytes, &folder.join(COMPANIONS))
        };
        let companions = recipe.companions().map(companion).collect::<Result<Vec<_>>>()?;
        let mut command = recipe.compile_command(&main, &companions, folder);
        command.extend(class_path::last_arguments(recipe));
        let mut run = context.run_compiler(recipe, command, folder)?;
        class_path::add_inputs(recipe, &mut run.stderr, inputs);
        if !run.succeeded {
            imports::add(recipe, inputs);
        }
        Ok(CompilerRun { run, local_file: None })
    }

    fn isolate(&self, Isolation { compile, run, macros, .. }: Isolation) {
        take_option(compile, &SOURCE_PATH);
        take_option(compile, &CLASS_PATH);
        compile.extend(["-cp".into(), "{folder}".into()]);
        compile.retain(|word| !word.ends_with(".java"));

        let Some(java) = run.iter().position(|word| program_name(word) == "java") else {
            return;
        };
        let mut options = run.split_off(java + 1);
        if let Some(path) = take_option(&mut options, &CLASS_PATH).pop() {
            let own: Vec<&str> = path.split(SEPARATOR).filter(|part| part.contains('{')).collect();
            run.extend(["-cp".into(), own.join(SEPARATOR)]);
        }
        // The names of Java's own properties have dots.
        take_option_if(&mut options, &["-D"], |property| {
            !property.split('=').next().unwrap_or_default().contains('.')
        });
        if macros.java {
            run.push(format!("-D{ONLINE_JUDGE}=true"));
        }
        run.extend(options);
    }

    fn read_crash(&self, ending: Ending, stderr: &str) -> Option<CrashReport> {
        crash::read(ending, stderr)
    }

    fn has_traceback(&self, stderr: &str) -> bool {
        stderr.contains(crash::EXCEPTION)
    }
}

/// The source itself, or a copy named after its public class as javac demands.
fn file_to_compile(path: PathBuf, bytes: &[u8], folder: &Path) -> Result<PathBuf> {
    let stem = || path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let public = Classes::of(&String::from_utf8_lossy(bytes)).public.unwrap_or_else(stem);
    let name = format!("{public}.java");
    let without_bom = bytes.strip_prefix("\u{feff}".as_bytes());
    if path.ends_with(&name) && without_bom.is_none() {
        return Ok(path);
    }
    disk::write(&folder.join(&name), without_bom.unwrap_or(bytes))?;
    Ok(folder.join(name))
}
