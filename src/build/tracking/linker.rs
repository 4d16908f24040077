//! The libraries, objects and scripts that a linker read, or would read if they appeared.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::build::arguments;
use crate::build::build_inputs::{BuildInputs, path_of, words};
use crate::build::context::BuildContext;
use crate::build::environment::is_among;
use crate::build::recipe::Recipe;
use crate::build::tool::ToolRun;
use crate::disk::{self, CacheFolder};

/// GNU ld has had it since 2.35, and gold, lld and mold have it too.
const OPTION: &str = "--dependency-file";
/// The file in which the linker lists what it read.
pub const LIST: &str = "linked";

/// Read by GCC or Clang, and so by anything that links through them.
const VARIABLES: &str = "LIBRARY_PATH COMPILER_PATH GCC_EXEC_PREFIX LD_RUN_PATH LDEMULATION GNUTARGET \
    SDKROOT DEVELOPER_DIR MACOSX_DEPLOYMENT_TARGET CCC_OVERRIDE_OPTIONS NIX_LDFLAGS";

pub fn reads_variable(name: &str) -> bool {
    is_among(name, VARIABLES)
}

/// Runs a command that compiles and links into `folder`, and adds the linker's inputs. `prefix`
/// makes the compiler pass an argument to the C compiler that links for it.
pub fn run_and_track(
    context: &BuildContext,
    recipe: &Recipe,
    command: Vec<OsString>,
    prefix: &str,
    folder: &Path,
    inputs: &mut BuildInputs,
) -> Result<ToolRun> {
    let run = run_with_list(context, recipe, command, prefix, folder)?;
    add_inputs(recipe, folder, inputs);
    Ok(run)
}

/// A linker that cannot list its inputs rejects the option, and never gets it again.
fn run_with_list(
    context: &BuildContext,
    recipe: &Recipe,
    command: Vec<OsString>,
    prefix: &str,
    folder: &Path,
) -> Result<ToolRun> {
    let run = |command| context.run_compiler(recipe, command, folder);
    let key = disk::key(recipe.command.iter().map(String::as_str).chain([OPTION]));
    let unsupported = context.cache.path(CacheFolder::Builds, &key);
    if !cfg!(target_os = "linux") || unsupported.exists() {
        return run(command);
    }
    let mut option = OsString::from(format!("{prefix}{OPTION}="));
    option.push(folder.join(LIST));
    let first = run([command.clone(), vec![format!("{prefix}-Xlinker").into(), option]].concat())?;
    // rustc also prints the whole command, whatever the linker's error is.
    let rejects_option = |line: &str| line.contains(OPTION) && !line.contains("-Xlinker");
    if first.succeeded || !String::from_utf8_lossy(&first.stderr).lines().any(rejects_option) {
        return Ok(first);
    }
    let second = run(command)?;
    if second.succeeded {
        disk::write(&unsupported, "")?;
    }
    Ok(second)
}

fn add_inputs(recipe: &Recipe, folder: &Path, inputs: &mut BuildInputs) {
    let mut read = listed(&folder.join(LIST), inputs);
    // The toolchain as a whole is an input already.
    let own = recipe.sysroot.iter().map(PathBuf::as_path).chain([folder]);
    read.retain(|file| !own.clone().any(|own| file.starts_with(own)));

    // Options for the linker also come inside `-Wl,` and `-Clink-arg=`.
    let words = recipe.words().flat_map(|word| {
        let passed = word.split_once("link-arg").and_then(|(_, rest)| rest.split_once('='));
        let passed = passed.map_or(word.as_str(), |(_, passed)| passed);
        passed.split(if passed.contains("-Wl,") { &[',', ' '][..] } else { &[] })
    });
    let words: Vec<String> = words.map(String::from).collect();
    let without_kind = |value: &str| value.rsplit('=').next().unwrap_or(value).to_owned();
    let mut folders = recipe.environment.folders("LIBRARY_PATH");
    let given = arguments::values(&words, &["-L", "--library-path"]);
    let given = given.iter().filter(|folder| !folder.starts_with("dependency="));
    folders.extend(given.map(|folder| PathBuf::from(without_kind(folder))));

    let mut libraries = arguments::values(&words, &["-l", "--library"]);
    libraries.extend(
        read.iter()
            .filter_map(|file| Some(file.file_stem()?.to_str()?.strip_prefix("lib")?.to_owned())),
    );
    for name in libraries.iter().map(|library| without_kind(library)) {
        let names = file_names(&name);
        let places = folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name)));
        inputs.files.extend(places);
    }
    inputs.files.extend(read);
}

/// The files that `-lNAME` may mean.
pub fn file_names(name: &str) -> Vec<String> {
    match name.strip_prefix(':') {
        Some(exact) => vec![exact.into()],
        None if cfg!(windows) => {
            vec![format!("lib{name}.a"), format!("lib{name}.dll.a"), format!("{name}.lib")]
        }
        None => ["a", "so", "dylib"].map(|end| format!("lib{name}.{end}")).into(),
    }
}

/// The list ends with an empty rule for each file. GNU ld escapes no space there, and lld does.
/// The compiler's temporary objects are gone by now.
fn listed(list: &Path, inputs: &BuildInputs) -> BTreeSet<PathBuf> {
    let text = fs::read(list).unwrap_or_default();
    let names = text.split(|&byte| byte == b'\n').filter_map(|line| line.strip_suffix(b":"));
    let spellings = names.flat_map(|name| [path_of(name), inputs.spelled(words(name).join(&b' '))]);
    spellings.filter(|file| inputs.is_file(file)).collect()
}
