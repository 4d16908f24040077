//! What GCC needs beyond its command: to list its headers, and `bits/stdc++.h` precompiled.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::memo::{self, Inputs};
use super::recipe::Recipe;
use super::{Announce, Builder, DEPFILE};
use crate::disk;

const HEADER: &str = "bits/stdc++.h";

impl Builder {
    /// GCC takes `HEADER.gch` from the include path in place of the header where that changes
    /// nothing, and otherwise reads the header beside it, which passes on to the real one.
    pub(super) fn prepare_gcc(&self, recipe: &mut Recipe, announce: Announce) -> Result<()> {
        if !recipe.text.contains(HEADER) || recipe.command[0].contains("clang") {
            return Ok(());
        }
        let mut flags = recipe.clone();
        flags.command.retain(|word| !["{source}", "-o", "{binary}"].contains(&word.as_str()));
        let compiler = recipe.compiler.to_string_lossy();
        let key = disk::key(flags.command.iter().map(String::as_str).chain([HEADER, &compiler]));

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
            inputs.tools.push(recipe.compiler.clone());
            // A compiler with no such header is remembered too, and says so for the solution.
            let precompiled = self.run_tool(command, &recipe.source.base)?.succeeded;
            if precompiled {
                inputs.read_depfile(&depfile, &recipe.source.base)?;
                inputs.files.retain(|file| *file != header);
            }
            Ok(Ok::<_, std::convert::Infallible>(precompiled.then(|| PathBuf::from(folder))))
        };
        let Ok(folder) = memo::recall(&self.cache, &key, Path::new("/"), make)?;
        // In the key, because GCC does not list the headers inside a precompiled one.
        recipe.command.extend(folder.map(|folder| format!("-isystem{}", folder.display())));
        Ok(())
    }
}

pub fn last_arguments(depfile: &Path) -> [OsString; 4] {
    ["-fdiagnostics-color=always".into(), "-MD".into(), "-MF".into(), depfile.into()]
}

/// Each source would overwrite the others' depfile, so then their lists go to stdout instead.
pub fn has_several_sources(command: &[OsString]) -> bool {
    let is_source =
        |end: &OsStr| ["c", "cc", "cpp", "cxx"].iter().any(|one| end.eq_ignore_ascii_case(one));
    command
        .iter()
        .filter_map(|word| Path::new(word).extension())
        .filter(|end| is_source(end))
        .count()
        > 1
}

/// The headers that the source asks after, which matter even while they are absent.
pub fn optional_headers(recipe: &Recipe) -> impl Iterator<Item = PathBuf> {
    let asked = recipe.text.split("__has_include").skip(1);
    let names = asked
        .filter_map(|rest| rest.trim_start_matches([' ', '(']).get(1..)?.split(['"', '>']).next());
    names.map(|name| recipe.source.path.with_file_name(name))
}
