//! The headers that GCC read, and the folders in which it looks for them.

use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::build::arguments;
use crate::build::build_inputs::{BuildInputs, DEPFILE, path_of};
use crate::build::context::BuildContext;
use crate::build::recipe::Recipe;
use crate::build::snapshot::StoredPath;
use crate::build::tracking::headers;
use crate::disk;

/// What the compiler does with these flags for any source.
#[derive(Serialize, Deserialize)]
struct Defaults {
    /// The folders in which it looks for headers, whether or not they exist.
    include_path: Vec<StoredPath>,
    /// The files that it reads even for an empty source, such as the settings of Clang's sanitizers.
    always_read: Vec<StoredPath>,
}

/// Also gives a header that was read from outside the include path, if there is one.
pub fn add_inputs(
    context: &BuildContext,
    recipe: &Recipe,
    main: &Path,
    depfile: &Path,
    inputs: &mut BuildInputs,
) -> Result<Option<PathBuf>> {
    let defaults = defaults(context, recipe)?;
    let mut path = Vec::from_iter(defaults.include_path.iter().map(StoredPath::to_path));
    path.extend(recipe.header_folders.iter().map(|folder| recipe.relative(folder)));
    let mut always_read = Vec::from_iter(defaults.always_read.iter().map(StoredPath::to_path));
    always_read
        .extend(arguments::values(&recipe.added, &["-include"]).into_iter().map(PathBuf::from));
    let mut read = inputs.read_depfile(depfile);
    if read.is_empty() {
        read = headers::reachable(main, &path, inputs);
        inputs.files.extend(read.iter().cloned());
    }
    headers::add_alternatives(&read, &path, &arguments::values(&recipe.command, &["-D"]), inputs);
    // These are looked for in the compiler's own folder first.
    let forced = arguments::values(&recipe.command, &["-include", "-imacros"]);
    inputs.files.extend(forced.into_iter().map(PathBuf::from));

    path.extend(
        arguments::values(&recipe.added, &["-isystem", "-I"]).into_iter().map(PathBuf::from),
    );
    let real = |path: &Path| disk::real_path(inputs.base.join(path)).unwrap_or(path.into());
    let real_path: Vec<PathBuf> = path.iter().map(|folder| real(folder)).collect();
    let is_on_path = |file: &Path| {
        let mut names = path.iter().filter_map(|folder| file.strip_prefix(folder).ok());
        names.any(|name| name.components().all(|part| part != Component::ParentDir))
            || real_path.iter().any(|folder| real(file).starts_with(folder))
    };
    let command = recipe.compile_command(main, &recipe.source.companions, main);
    let can_tell = !path.is_empty() && !has_several_sources(&command);
    read.retain(|file| can_tell && !always_read.contains(file));
    Ok(read.into_iter().find(|file| real(file) != real(main) && !is_on_path(file)))
}

fn defaults(context: &BuildContext, recipe: &Recipe) -> Result<Defaults> {
    let flags = recipe.flags_only();
    let extension = recipe.source.path.extension().unwrap_or_default();
    let make = |folder: &Path, inputs: &mut BuildInputs| {
        let empty = folder.join("empty").with_extension(extension);
        disk::write(&empty, "")?;
        let mut command = flags.compile_command(&empty, &[], folder);
        command.extend(["-E".into(), "-v".into(), empty.into()]);
        let depfile = folder.join(DEPFILE);
        command.extend(last_arguments(&depfile));
        inputs.tools.extend(recipe.tools.iter().cloned());
        let environment = recipe.environment.writing_to(folder);
        let run = context.tools.run_untranslated(command, &recipe.source.base, &environment)?;
        let folders = search_list(run.stderr.split(|&byte| byte == b'\n'));
        let files = BuildInputs::new(&inputs.base).read_depfile(&depfile);
        Ok(Defaults {
            include_path: folders.iter().map(StoredPath::of).collect(),
            always_read: files.iter().map(StoredPath::of).collect(),
        })
    };
    let key = flags.tool_key(&format!("defaults for .{}", extension.display()));
    context.memo.recall(&key, &recipe.source.base, make)
}

/// The folders that `-v` lists, with those that it ignores because they do not exist yet.
fn search_list<'a>(lines: impl Iterator<Item = &'a [u8]>) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    let mut is_listing = false;
    for line in lines {
        let is_ignored = line.starts_with(b"ignoring ");
        let folder = match line.strip_prefix(b" ") {
            Some(folder) => Some(folder).filter(|_| is_listing),
            None => {
                is_listing = line.starts_with(b"#include ");
                line.split(|&byte| byte == b'"').nth(1).filter(|_| is_ignored)
            }
        };
        // The lists of files that were read spell `./lib` as `lib`.
        let folder = folder.map(path_of);
        folders.extend(folder.map(|it| it.strip_prefix(".").unwrap_or(&it).to_owned()));
    }
    folders.sort();
    folders.dedup();
    folders
}

pub fn last_arguments(depfile: &Path) -> [OsString; 4] {
    ["-fdiagnostics-color=always".into(), "-MD".into(), "-MF".into(), depfile.into()]
}

/// By the extensions that GCC itself compiles.
pub fn has_several_sources(command: &[OsString]) -> bool {
    let ends = ["c", "cc", "cpp", "cxx", "c++", "cp", "s", "sx"];
    let is_source = |end: &&OsStr| ends.iter().any(|one| end.eq_ignore_ascii_case(one));
    command.iter().filter_map(|word| Path::new(word).extension()).filter(is_source).count() > 1
}
