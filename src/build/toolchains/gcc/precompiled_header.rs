//! `bits/stdc++.h`, compiled once for each set of flags.
//!
//! GCC takes `HEADER.gch` from the include path in place of the header where that changes nothing.
//! Otherwise it reads the header beside that file, which includes the real one.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;

use super::includes;
use crate::build::arguments;
use crate::build::build_inputs::{BuildInputs, DEPFILE};
use crate::build::context::BuildContext;
use crate::build::recipe::Recipe;
use crate::build::snapshot::StoredPath;
use crate::disk;
use crate::model::Profile;

const HEADER: &str = "bits/stdc++.h";

/// Puts it on the include path of a source that names it.
pub fn add(context: &BuildContext, recipe: &mut Recipe) -> Result<()> {
    // Builds for a debugger are too rare to repay a header of their own.
    let is_rare = recipe.profile == Profile::Debugger;
    if is_rare || !recipe.text.contains(HEADER) || recipe.command[0].contains("clang") {
        return Ok(());
    }
    let flags = recipe.flags_only();
    let make = |folder: &Path, inputs: &mut BuildInputs| {
        context.events.status(format!("precompiling {HEADER}, once for these flags"));
        let (header, depfile) = (folder.join(HEADER), folder.join(DEPFILE));
        disk::write(&header, format!("#include_next <{HEADER}>\n"))?;
        let mut command = flags.compile_command(&header, &[], folder);
        command.extend(["-w", "-c", "-x", "c++-header"].map(OsString::from));
        command.extend([
            header.clone().into(),
            "-o".into(),
            header.with_added_extension("gch").into(),
        ]);
        command.extend(includes::last_arguments(&depfile));
        inputs.tools.extend(recipe.tools.iter().cloned());
        inputs.files.extend(arguments::named_files(&flags.command, &recipe.source.base));
        let run = context.run_compiler(recipe, command, folder)?;
        includes::add_inputs(context, recipe, &header, &depfile, inputs)?;
        // A compiler with no such header is remembered too. It reports that for the solution.
        inputs.incomplete &= run.succeeded;
        Ok(run.succeeded.then(|| StoredPath::of(folder)))
    };
    if let Some(folder) = context.memo.recall(&flags.tool_key(HEADER), &recipe.source.base, make)? {
        // This enters the key, because GCC does not list the headers inside a precompiled one.
        recipe.added.push(format!("-isystem{}", folder.to_path().display()));
    }
    Ok(())
}
