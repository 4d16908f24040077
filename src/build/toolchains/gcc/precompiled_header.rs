//! `bits/stdc++.h`, compiled once for each set of flags and each preamble.
//!
//! GCC takes `NAME.gch` in place of the header `NAME` where that changes nothing. Otherwise it
//! reads the header itself, so each of ours is written to be right in that case too.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::includes;
use super::preamble::{HEADER, Preamble};
use crate::build::arguments;
use crate::build::build_inputs::{BuildInputs, DEPFILE, folder_of};
use crate::build::context::BuildContext;
use crate::build::recipe::Recipe;
use crate::build::snapshot::StoredPath;
use crate::disk;
use crate::model::Profile;

/// Each takes about 120 MB, and an archive of other people's solutions has hundreds of preambles.
const MAX_PREAMBLES: usize = 6;
/// `#pragma GCC optimize` leaves these changed in a precompiled header, but not in a source.
const OPTIMISATION_MACROS: &str = "__OPTIMIZE__ __OPTIMIZE_SIZE__ __NO_INLINE__ __FAST_MATH__ \
    __FINITE_MATH_ONLY__ __NO_MATH_ERRNO__ __ASSOCIATIVE_MATH__ __NO_SIGNED_ZEROS__ \
    __RECIPROCAL_MATH__ __NO_TRAPPING_MATH__ __ROUNDING_MATH__ __SUPPORT_SNAN__";

/// Defined while the library has been loaded and the source has not yet asked for it.
const MARK: &str = "__JUDGE_PRECOMPILED";

/// With the preprocessor as a step of its own, GCC uses no precompiled header.
pub const IGNORE: &str = "-no-integrated-cpp";

/// Whether a failed build's messages may be about the header. Some builds of MinGW make one, and then
/// cannot load it, or crash without a word.
pub fn may_have_failed(messages: &str) -> bool {
    let signs = ["gt_pch_", "PCH", "internal compiler error"];
    messages.trim().is_empty() || signs.iter().any(|sign| messages.contains(sign))
}

/// The options that it adds enter the key, because GCC does not list the headers inside a
/// precompiled one.
pub fn add(context: &BuildContext, recipe: &mut Recipe) -> Result<()> {
    // Builds for a debugger are too rare to repay a header of their own.
    let is_rare = recipe.profile == Profile::Debugger;
    if is_rare || !recipe.text.contains(HEADER) || recipe.command[0].contains("clang") {
        return Ok(());
    }
    let options = match Preamble::of(recipe.text).filter(|it| can_come_first(it, recipe)) {
        Some(preamble) => with_preamble(context, recipe, &preamble)?,
        None => on_include_path(context, recipe)?,
    };
    recipe.added.extend(options);
    Ok(())
}

fn on_include_path(context: &BuildContext, recipe: &Recipe) -> Result<Vec<String>> {
    let text = format!("#include_next <{HEADER}>\n");
    let header = Header { name: HEADER, precompiled: &text, otherwise: &text };
    let folder = header.folder(context, recipe, &recipe.flags_only().tool_key(HEADER))?;
    Ok(Vec::from_iter(folder.map(|folder| format!("-isystem{}", folder.display()))))
}

/// Whether a header that is put before the source reads the same library as the source would.
fn can_come_first(preamble: &Preamble, recipe: &Recipe) -> bool {
    let source = recipe.source;
    let command = recipe.compile_command(&source.path, &source.companions, &source.base);
    let is_in_command = |name: &String| {
        let defined = arguments::values(&recipe.command, &["-D"]);
        defined.iter().any(|definition| definition.split('=').next() == Some(name))
    };
    let given =
        arguments::values(&recipe.command, &["-I"]).into_iter().map(|it| source.base.join(it));
    let mut searched_first = given.chain([folder_of(&source.path).into()]);
    arguments::values(&recipe.command, &["-include", "-imacros", "-iquote"]).is_empty()
        && source.grader.is_none()
        && !includes::has_several_sources(&command)
        && !searched_first.any(|folder| folder.join(HEADER).exists())
        && !preamble.macros.iter().any(is_in_command)
}

/// The source is compiled as it is, after two headers: the precompiled one, and one that takes
/// back what that did to the macros. Its own `#include` finds a third, which skips the library.
fn with_preamble(
    context: &BuildContext,
    recipe: &Recipe,
    preamble: &Preamble,
) -> Result<Vec<String>> {
    let for_each_macro = |pragma: &str| -> String {
        let names = OPTIMISATION_MACROS.split_ascii_whitespace();
        names.map(|name| format!("#pragma {pragma}(\"{name}\")\n")).collect()
    };
    let text = format!(
        "{}#pragma GCC push_options\n{}\n#include <{HEADER}>\n#pragma GCC pop_options\n#define {MARK}\n",
        for_each_macro("push_macro"),
        preamble.directives.join("\n"),
    );
    let flags = recipe.flags_only();
    let Some(key) = context.memo.rationed("preamble", &flags.tool_key(&text), MAX_PREAMBLES) else {
        return Ok(Vec::new());
    };
    let header = Header { name: "preamble.h", precompiled: &text, otherwise: "" };
    let Some(folder) = header.folder(context, recipe, &key)? else { return Ok(Vec::new()) };

    // GCC refuses a precompiled header that mentions a macro of the command line.
    let mut options: Vec<String> = preamble.macros.iter().map(|name| format!("-D{name}")).collect();
    let mut reset = for_each_macro("pop_macro");
    reset.extend(preamble.macros.iter().map(|name| format!("#undef {name}\n")));
    let once = format!("#ifdef {MARK}\n#undef {MARK}\n#else\n#include_next <{HEADER}>\n#endif\n");
    let write = |folder: &Path, _: &mut BuildInputs| {
        disk::write(&folder.join("reset.h"), &reset)?;
        disk::write(&folder.join(HEADER), &once)?;
        Ok(StoredPath::of(folder))
    };
    let small = context.memo.recall(&disk::key([&reset, &once]), Path::new("/"), write)?.to_path();
    let forced = [folder.join(header.name), small.join("reset.h")];
    options.extend(forced.map(|file| format!("-include{}", file.display())));
    options.push(format!("-I{}", small.display()));
    Ok(options)
}

struct Header<'a> {
    name: &'a str,
    precompiled: &'a str,
    /// What GCC reads if it refuses the precompiled form.
    otherwise: &'a str,
}

impl Header<'_> {
    /// None if it does not compile. The compiler then reports that for the solution.
    fn folder(
        &self,
        context: &BuildContext,
        recipe: &Recipe,
        key: &str,
    ) -> Result<Option<PathBuf>> {
        let make = |folder: &Path, inputs: &mut BuildInputs| {
            context.events.status(format!("precompiling {HEADER}, once for these flags"));
            let (header, depfile) = (folder.join(self.name), folder.join(DEPFILE));
            disk::write(&header, self.precompiled)?;
            let flags = recipe.flags_only();
            let mut command = flags.compile_command(&header, &[], folder);
            command.extend(["-w", "-c", "-x", "c++-header"].map(OsString::from));
            let output = header.with_added_extension("gch");
            command.extend([header.clone().into(), "-o".into(), output.into()]);
            command.extend(includes::last_arguments(&depfile));
            inputs.tools.extend(recipe.tools.iter().cloned());
            inputs.files.extend(arguments::named_files(&flags.command, &recipe.source.base));
            let run = context.run_compiler(recipe, command, folder)?;
            includes::add_inputs(context, recipe, &header, &depfile, inputs)?;
            disk::write(&header, self.otherwise)?;
            // A failure is remembered too.
            inputs.incomplete &= run.succeeded;
            Ok(run.succeeded.then(|| StoredPath::of(folder)))
        };
        let folder = context.memo.recall(key, &recipe.source.base, make)?;
        Ok(folder.as_ref().map(StoredPath::to_path))
    }
}
