//! Giving a program a fork server, and the hooks that record its coverage.
//!
//! `server.c` and `server.py` are the servers, and `coverage.c` has the hooks.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::build_inputs::BuildInputs;
use super::context::BuildContext;
use super::recipe::Recipe;
use super::snapshot::StoredPath;
use super::tool;
use super::toolchain::{ForkMethod, Toolchain};
use crate::disk;
use crate::model::Forking;

const SERVER: (&str, &str) = ("server.c", include_str!("server.c"));
const COVERAGE: (&str, &str) = ("coverage.c", include_str!("coverage.c"));
const PYTHON_SERVER: &str = include_str!("server.py");
/// `std::random_device::_M_getval`, which asks the processor and not the C library.
const RANDOM_DEVICE: &str = "_ZNSt13random_device9_M_getvalEv";

/// Which form of a program to build.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Ordinary,
    Forked,
    /// Forked, with coverage where the language has it.
    Instrumented,
}

/// Adds what `form` needs to a recipe that is otherwise complete, so that it shares the ordinary
/// build's precompiled header and crates. An error says why the program cannot have that form.
pub fn prepare(
    context: &BuildContext,
    toolchain: &dyn Toolchain,
    recipe: &mut Recipe,
    form: Form,
) -> Result<Option<Forking>> {
    if form == Form::Ordinary {
        return Ok(None);
    }
    ensure!(cfg!(target_os = "linux"), "programs can be forked only on Linux");
    let run = &recipe.source.language.run;
    match toolchain.fork_method(recipe) {
        Some(ForkMethod::Native { c_compiler, linker_prefix, coverage_flags }) => {
            ensure!(
                run.first().is_some_and(|word| word == "{binary}"),
                "another program starts it"
            );
            let Ok(compiler) = tool::locate(&c_compiler, recipe.source) else {
                bail!("`{c_compiler}` is not installed");
            };
            let has_coverage = form == Form::Instrumented;
            // Without this, every copy would look up the same functions of its libraries again.
            let mut environment = vec![("LD_BIND_NOW".into(), "1".into())];
            if !has_coverage && can_preload(context, recipe) {
                let library = compile(context, recipe, &compiler, SERVER, "-shared")?;
                let others = std::env::var("LD_PRELOAD").unwrap_or_default();
                environment.push(("LD_PRELOAD".into(), format!("{library} {others}")));
            } else {
                let mut linked = vec![compile(context, recipe, &compiler, SERVER, "-c")?];
                if has_coverage {
                    linked.push(compile(context, recipe, &compiler, COVERAGE, "-c")?);
                    linked.push(format!("--wrap={RANDOM_DEVICE}"));
                    recipe.added.extend(coverage_flags);
                }
                let words = linked.iter().flat_map(|word| ["-Xlinker", word]);
                recipe.added.extend(words.map(|word| format!("{linker_prefix}{word}")));
            }
            Ok(Some(Forking { first_argument: 0, script: None, environment, has_coverage }))
        }
        Some(ForkMethod::Python { source_at }) => {
            let write = |folder: &Path, _: &mut BuildInputs| {
                disk::write(&folder.join("server.py"), PYTHON_SERVER)?;
                Ok(StoredPath::of(folder.join("server.py")))
            };
            let script = context.memo.recall(&disk::key([PYTHON_SERVER]), Path::new("/"), write)?;
            Ok(Some(Forking {
                first_argument: source_at,
                script: Some(script.to_path().into()),
                environment: vec![("PYTHONHASHSEED".into(), "0".into())],
                has_coverage: false,
            }))
        }
        None => bail!("only C, C++, Rust and Python with their usual commands can be forked"),
    }
}

/// Loading the server into the ordinary build saves a compilation. A static program loads nothing,
/// a sanitizer must be loaded first, and the loader splits its list at spaces and colons.
fn can_preload(context: &BuildContext, recipe: &Recipe) -> bool {
    let cache = context.cache.path(disk::CacheFolder::Builds, "");
    !recipe.words().any(|word| word.contains("static") || word.contains("sanitize"))
        && !cache.to_string_lossy().contains([' ', ':'])
}

/// Gives the path of the object or library that `kind` asks for.
fn compile(
    context: &BuildContext,
    recipe: &Recipe,
    compiler: &Path,
    (name, text): (&str, &str),
    kind: &str,
) -> Result<String> {
    let make = |folder: &Path, inputs: &mut BuildInputs| {
        let (source, output) = (folder.join(name), folder.join("runtime"));
        disk::write(&source, text)?;
        inputs.tools.push(compiler.into());
        let mut command = vec![OsString::from(compiler)];
        command.extend(["-std=gnu11", "-O2", "-fPIC", "-w", kind, "-xc"].map(OsString::from));
        command.extend([source.into(), "-o".into(), output.clone().into()]);
        let run = context.run_compiler(recipe, command, folder)?;
        ensure!(run.succeeded, "`{}` cannot compile the code that forks it", compiler.display());
        Ok(StoredPath::of(output))
    };
    let parts = [text.as_bytes(), kind.as_bytes(), compiler.as_os_str().as_encoded_bytes()];
    let key = disk::key(parts.into_iter().chain(recipe.environment.key_parts()));
    let path = context.memo.recall(&key, Path::new("/"), make)?.to_path();
    Ok(path.to_string_lossy().into_owned())
}
