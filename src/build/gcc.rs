//! What GCC needs beyond its command: to list its headers and where it looks for them, and
//! `bits/stdc++.h` precompiled.

use std::convert::Infallible;
use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};

use anyhow::Result;

use super::inputs::{Inputs, path_of};
use super::recipe::Recipe;
use super::snapshot::StoredPath;
use super::{Announce, Builder, DEPFILE, arguments, headers};
use crate::disk;

const HEADER: &str = "bits/stdc++.h";

impl Builder {
    /// GCC takes `HEADER.gch` from the include path in place of the header where that changes
    /// nothing, and otherwise reads the header beside it, which passes on to the real one.
    pub(super) fn prepare_gcc(&self, recipe: &mut Recipe, announce: Announce) -> Result<()> {
        if !recipe.text.contains(HEADER) || recipe.command[0].contains("clang") {
            return Ok(());
        }
        let flags = recipe.flags_only();
        let make = |folder: &Path, inputs: &mut Inputs| {
            announce(&format!("precompiling {HEADER}, once for these flags"));
            let (header, depfile) = (folder.join(HEADER), folder.join(DEPFILE));
            disk::write(&header, format!("#include_next <{HEADER}>\n"))?;
            let mut command = flags.compile_command(&header, folder);
            command.extend(["-w", "-c", "-x", "c++-header"].map(OsString::from));
            command.extend([
                header.clone().into(),
                "-o".into(),
                header.with_added_extension("gch").into(),
            ]);
            command.extend(last_arguments(&depfile));
            inputs.tools.extend(recipe.tools.iter().cloned());
            inputs.files.extend(arguments::named_files(&flags.command, &recipe.source.base));
            let run = self.run_tool(
                command,
                &recipe.source.base,
                &recipe.environment.writing_to(folder),
            )?;
            self.add_headers(recipe, &header, &depfile, inputs)?;
            // A compiler with no such header is remembered too, and says so for the solution.
            inputs.incomplete &= run.succeeded;
            Ok(Ok::<_, Infallible>(run.succeeded.then(|| StoredPath::of(folder))))
        };
        let Ok(folder) = self.memo.recall(&flags.tool_key(HEADER), &recipe.source.base, make)?;
        // In the key, because GCC does not list the headers inside a precompiled one.
        recipe.added.extend(folder.map(|folder| format!("-isystem{}", folder.path().display())));
        Ok(())
    }

    /// Gives a header that was read from outside the include path, if there is one.
    pub(super) fn add_headers(
        &self,
        recipe: &Recipe,
        main: &Path,
        depfile: &Path,
        inputs: &mut Inputs,
    ) -> Result<Option<PathBuf>> {
        let [mut path, always_read] = self.defaults(recipe)?;
        let mut read = inputs.read_depfile(depfile);
        if read.is_empty() {
            read = headers::reachable(main, &path, inputs);
            inputs.files.extend(read.iter().cloned());
        }
        headers::add_alternatives(
            &read,
            &path,
            &arguments::values(&recipe.command, &["-D"]),
            inputs,
        );
        // These are looked for in the compiler's own folder first.
        let forced = arguments::values(&recipe.command, &["-include", "-imacros"]);
        inputs.files.extend(forced.into_iter().map(PathBuf::from));

        path.extend(arguments::values(&recipe.added, &["-isystem"]).into_iter().map(PathBuf::from));
        let real = |path: &Path| inputs.base.join(path).canonicalize().unwrap_or(path.into());
        let real_path: Vec<PathBuf> = path.iter().map(|folder| real(folder)).collect();
        let is_on_path = |file: &Path| {
            let mut names = path.iter().filter_map(|folder| file.strip_prefix(folder).ok());
            names.any(|name| name.components().all(|part| part != Component::ParentDir))
                || real_path.iter().any(|folder| real(file).starts_with(folder))
        };
        let can_tell =
            !path.is_empty() && !has_several_sources(&recipe.compile_command(main, main));
        read.retain(|file| can_tell && !always_read.contains(file));
        Ok(read.into_iter().find(|file| real(file) != real(main) && !is_on_path(file)))
    }

    /// The folders in which the compiler says that it looks for headers, existing or not; and the
    /// files that it reads even for an empty source, such as the settings of Clang's sanitizers.
    fn defaults(&self, recipe: &Recipe) -> Result<[Vec<PathBuf>; 2]> {
        let flags = recipe.flags_only();
        let extension = recipe.source.path.extension().unwrap_or_default();
        let make = |folder: &Path, inputs: &mut Inputs| {
            let empty = folder.join("empty").with_extension(extension);
            disk::write(&empty, "")?;
            let mut command = flags.compile_command(&empty, folder);
            command.extend(["-E".into(), "-v".into(), empty.into()]);
            let depfile = folder.join(DEPFILE);
            command.extend(last_arguments(&depfile));
            inputs.tools.extend(recipe.tools.iter().cloned());
            let environment = recipe.environment.writing_to(folder);
            let run = self.ask_tool(command, &recipe.source.base, &environment)?;
            let folders = search_list(run.stderr.split(|&byte| byte == b'\n'));
            let files = Inputs::new(&inputs.base).read_depfile(&depfile);
            let names = |paths: Vec<PathBuf>| Vec::from_iter(paths.iter().map(StoredPath::of));
            Ok(Ok::<_, Infallible>([folders, files].map(names)))
        };
        let key = flags.tool_key(&format!("defaults for .{}", extension.display()));
        let Ok(lists) = self.memo.recall(&key, &recipe.source.base, make)?;
        Ok(lists.map(|names| names.iter().map(StoredPath::path).collect()))
    }
}

/// The folders that `-v` lists, with those that it leaves out for now.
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

/// Each source would overwrite the others' depfile, so then their lists go to stdout instead.
pub fn has_several_sources(command: &[OsString]) -> bool {
    let ends = ["c", "cc", "cpp", "cxx", "c++", "cp", "s", "sx"];
    let is_source = |end: &&OsStr| ends.iter().any(|one| end.eq_ignore_ascii_case(one));
    command.iter().filter_map(|word| Path::new(word).extension()).filter(is_source).count() > 1
}
