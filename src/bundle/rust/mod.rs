//! Bundles Rust: the solution, then each library that it uses as a module of the same crate.
//!
//! Every step maps text to text by editing the byte ranges of parsed tokens. The author's layout
//! and comments survive, macro bodies are covered like any other code, and no syntax is ever
//! printed that the author did not write.

mod attributes;
mod cfg;
mod crates;
mod editions;
mod edits;
mod layout;
mod lexer;
mod load;
mod macros;
mod minify;
mod names;
mod paths;
mod prune;
mod tokens;

use std::collections::BTreeSet;
use std::{panic, thread};

use anyhow::{Result, bail};

use super::output::Bundle;
use super::request::{BundleRequest, Library, Pruning};
use super::sources::SourceReader;
use crate::disk::shown;
use crate::model::{escaped, truncated};
use crates::{CrateRole, LoadedLibrary};
use lexer::lex;

/// Room for syn, which recurses once for each operator of a long expression.
const STACK_BYTES: usize = 512 << 20;

pub const BANNER: &str = "// The library code that the solution above uses.\n";

/// A library's warnings are not the solution's, and `static_mut_refs` is an error from 2024 on.
const ALLOW: &str = "#[allow(warnings, unused, static_mut_refs)]";

pub fn bundle(request: &BundleRequest) -> Result<Bundle> {
    // The thread also bounds the life of proc-macro2's copy of each text that it has lexed.
    thread::scope(|scope| {
        let worker = thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, || assemble(request))?;
        worker.join().unwrap_or_else(|it| panic::resume_unwind(it))
    })
}

fn assemble(request: &BundleRequest) -> Result<Bundle> {
    let mut sources = SourceReader::default();
    let solution = load::load(request.solution, CrateRole::Solution, &mut sources)?;
    let libraries = load_libraries(&solution, request.libraries, &mut sources)?;

    let mut solution = paths::rewrite(&solution, None, &libraries)?.text;
    let mut library = String::new();
    let mut macro_crates = BTreeSet::new();
    for loaded in &libraries {
        let rewritten = paths::rewrite(&loaded.text, Some(loaded), &libraries)?;
        let (module, body) = (&loaded.module, rewritten.text.trim());
        let exports = macros::reexports(loaded);
        library += &format!("\n{ALLOW}\npub mod {module} {{\n{body}\n{exports}}}\n");
        macro_crates.extend(rewritten.macro_crates);
    }

    let provided = BTreeSet::from_iter(request.judge_crates.iter().cloned());
    let missing = &BTreeSet::from_iter(request.registry_crates.iter().cloned()) - &provided;
    if request.pruning != Pruning::Nothing {
        library = prune::prune(&solution, &library, request.pruning, &missing)?;
    }
    let imports = imports(request, &solution, &library, &(&missing | &provided))?;

    let mut library = editions::adapt(&library, request.edition, &provided)?;
    solution = editions::adapt(&solution, request.edition, &provided)?;
    let mut tail = editions::extern_crates(&solution, &library, request.edition, &provided)?;
    for name in macro_crates.intersection(&provided) {
        tail += &format!("#[macro_use]\nextern crate {name} as _;\n");
    }
    solution = layout::indent_modules(&solution)?;
    if !tail.is_empty() {
        solution = format!("{}\n\n{tail}", solution.trim_end());
    }
    library = layout::tidy(&library)?;
    let (source, minified) = join(request, solution, &library)?;
    Ok(Bundle { minified, imports, ..Bundle::new(source, sources) })
}

/// Loads the libraries that the solution names, and those that they name in turn.
fn load_libraries<'a>(
    solution: &str,
    available: &'a [Library],
    sources: &mut SourceReader,
) -> Result<Vec<LoadedLibrary<'a>>> {
    let tokens = lex(solution)?;
    let taken = names::declared(&tokens);
    let roots = names::path_roots(&tokens);
    let mut wanted: Vec<&Library> = available.iter().collect();
    wanted.retain(|library| roots.iter().any(|root| root.name == library.name));

    let mut loaded: Vec<LoadedLibrary> = Vec::new();
    while let Some(&library) = wanted.get(loaded.len()) {
        let text = load::load(&library.root, CrateRole::Library(&library.features), sources)?;
        let tokens = lex(&text)?;
        let roots = names::path_roots(&tokens);
        for other in available {
            if library.dependencies.contains(&other.name)
                && roots.iter().any(|root| root.name == other.name)
                && wanted.iter().all(|known| known.name != other.name)
            {
                wanted.push(other);
            }
        }
        let mut module = library.name.clone();
        while taken.contains(module.as_str()) {
            module += "_lib";
        }
        let macros = macros::exported(&tokens);
        loaded.push(LoadedLibrary { library, module, macros, text });
    }
    Ok(loaded)
}

/// Which of `crates` the code needs. The judge must provide each.
fn imports(
    request: &BundleRequest,
    solution: &str,
    library: &str,
    crates: &BTreeSet<String>,
) -> Result<Vec<String>> {
    let whole = format!("{solution}\n{library}");
    let tokens = lex(&whole)?;
    let needed = names::crates_needed(&tokens, crates);
    let is_provided = |name: &str| request.judge_crates.iter().any(|known| known == name);
    let Some(root) = needed.iter().find(|root| !is_provided(root.name)) else {
        let names = BTreeSet::from_iter(needed.iter().map(|root| root.name));
        return Ok(names.into_iter().map(String::from).collect());
    };
    let user = if root.start < solution.len() { "uses" } else { "needs library code that uses" };
    let line = whole[edits::line_start(&whole, root.start)..].lines().next();
    bail!(
        "{} {user} the crate `{}`, which the judge does not provide:\n    {}\n\
         Only local libraries can be bundled. Stop using that crate or, if the judge has it, add \
         it to the judge's `crates` in judge.toml",
        shown(request.solution),
        root.name,
        truncated(&escaped(line.unwrap_or_default().trim()), 100),
    )
}

/// The whole file, and whether its library is minified.
fn join(request: &BundleRequest, solution: String, library: &str) -> Result<(String, bool)> {
    if library.trim().is_empty() {
        return Ok((solution, false));
    }
    let with = |library: &str| format!("{}\n\n{BANNER}{}\n", solution.trim_end(), library.trim());
    match with(library) {
        source if request.fits(&source) => Ok((source, false)),
        _ => Ok((with(&minify::minify(library)?), true)),
    }
}
