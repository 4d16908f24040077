//! Bundles Rust: the solution, then each library that it uses as a module of the same crate.
//!
//! Every step maps text to text by editing the byte ranges of parsed tokens. The author's layout
//! and comments survive, macro bodies are covered like any other code, and no syntax is ever
//! printed that the author did not write.

mod attributes;
mod cfg;
mod crates;
mod editions;
mod grader;
mod layout;
mod lexer;
mod libraries;
mod load;
mod macros;
mod minify;
mod names;
mod obstacles;
mod old_editions;
mod paths;
mod patterns;
mod prune;
mod tokens;

use std::collections::BTreeSet;
use std::{panic, thread};

use anyhow::Result;

use super::licence;
use super::output::Bundle;
use super::request::{BundleRequest, Pruning};
use super::sources::SourceReader;
use crate::model::Bytes;
use crates::{CrateRole, LoadedLibrary};
use lexer::lex;
use libraries::Libraries;
use tokens::Token;

pub use grader::rust_files;
pub use patterns::has_rejected_patterns;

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
    let solution = load::load(request.solution, CrateRole::Solution, request.grader, &mut sources)?;
    let libraries = Libraries::load(&solution, request, &mut sources)?;

    let mut solution = paths::rewrite(&solution, None, &libraries.loaded)?.text;
    let mut library = String::new();
    let mut macro_crates = BTreeSet::new();
    for loaded in &libraries.loaded {
        let rewritten = paths::rewrite(&loaded.text, Some(loaded), &libraries.loaded)?;
        let (module, body) = (&loaded.module, rewritten.text.trim());
        let exports = macros::reexports(loaded);
        library += &format!("\n{ALLOW}\npub mod {module} {{\n{body}\n{exports}}}\n");
        macro_crates.extend(rewritten.macro_crates);
    }

    let provided = BTreeSet::from_iter(request.judge_crates.iter().cloned());
    if request.pruning != Pruning::Nothing {
        library = prune::prune(&solution, &library, request.pruning, &libraries.missing())?;
    }
    let imports = obstacles::imports(request, &solution, &library, &libraries)?;
    let tokens = lex(&library)?;
    let kept = libraries.modules_in(&tokens);
    let notices = licence::notices(kept.iter().flat_map(|it| &it.0.library.package), "//");

    let mut library = editions::adapt(&library, request.edition, &provided)?;
    solution = editions::adapt(&solution, request.edition, &provided)?;
    let mut tail = editions::extern_crates(&solution, &library, request.edition, &provided)?;
    for name in macro_crates.intersection(&provided) {
        tail += &format!("#[macro_use]\nextern crate {name} as _;\n");
    }
    if let Some(module) = &request.grader.solution_module {
        let modules = Vec::from_iter(libraries.loaded.iter().map(|it| it.module.as_str()));
        solution = grader::nest(&solution, module, &modules)?;
        library = grader::nest(&library, module, &modules)?;
    }
    solution = layout::indent_modules(&solution)?;
    if !tail.is_empty() {
        solution = format!("{}\n\n{tail}", solution.trim_end());
    }
    library = layout::tidy(&library)?;
    let (source, minified) = join(request, solution, &notices, &library)?;
    let size = |(loaded, body): (&LoadedLibrary, &Token)| {
        (loaded.library.name.clone(), Bytes(body.text.len() as u64))
    };
    let parts = libraries.modules_in(&lex(&source)?).into_iter().map(size).collect();
    Ok(Bundle { minified, imports, parts, ..Bundle::new(source, sources) })
}

/// The fixes make it longer, so its library may now have to be minified.
pub fn fix_patterns(bundle: Bundle, errors: &str, size_limit: Option<Bytes>) -> Result<Bundle> {
    let source = patterns::fix(str::from_utf8(&bundle.source)?, errors);
    let is_too_large = size_limit.is_some_and(|limit| source.len() as u64 > limit.0);
    let library = source.find(BANNER).and_then(|at| Some(at + source[at..].find(ALLOW)?));
    Ok(match library.filter(|_| is_too_large).map(|at| source.split_at(at)) {
        Some((start, library)) => {
            let source = format!("{start}{}\n", minify::minify(library)?);
            Bundle { source: source.into(), minified: true, ..bundle }
        }
        None => Bundle { source: source.into(), ..bundle },
    })
}

/// The whole file, and whether its library is minified.
fn join(
    request: &BundleRequest,
    solution: String,
    notices: &str,
    library: &str,
) -> Result<(String, bool)> {
    if library.trim().is_empty() {
        return Ok((solution, false));
    }
    let with =
        |library: &str| format!("{}\n\n{BANNER}{notices}{}\n", solution.trim_end(), library.trim());
    match with(library) {
        source if request.fits(&source) => Ok((source, false)),
        _ => Ok((with(&minify::minify(library)?), true)),
    }
}
