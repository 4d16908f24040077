//! Loads the libraries that a solution names, and those that they name in turn.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::crates::{CrateRole, LoadedLibrary};
use super::lexer::lex;
use super::tokens::{Token, TokenKind, cursors, walk};
use super::{load, macros, names, old_editions};
use crate::bundle::edits::Edits;
use crate::bundle::grader::GraderFiles;
use crate::bundle::request::{BundleRequest, Library, Obstacle};
use crate::bundle::sources::SourceReader;

#[derive(Default)]
pub struct Libraries<'a> {
    pub loaded: Vec<LoadedLibrary<'a>>,
    /// Those that cannot be bundled, by each name that code has for them. That matters only if
    /// such code is left after pruning.
    blocked: BTreeMap<&'a str, (&'a Library, Obstacle)>,
}

impl<'a> Libraries<'a> {
    pub fn load(
        solution: &str,
        request: &BundleRequest<'a>,
        sources: &mut SourceReader,
    ) -> Result<Self> {
        // The judge's crate is known only by its own name.
        let find = |alias: &str, name: &str| {
            let library = request.libraries.iter().find(|it| it.name == name)?;
            let is_provided =
                library.package.is_some() && request.judge_crates.contains(&library.name);
            (!is_provided || alias != name).then_some(library)
        };
        let tokens = lex(solution)?;
        let taken = names::declared(&tokens);
        let named = root_names(&tokens);
        let direct =
            request.libraries.iter().filter(|it| it.is_direct && named.contains(&*it.name));
        let mut wanted =
            Vec::from_iter(direct.filter_map(|it| Some((&*it.name, find(&it.name, &it.name)?))));

        let mut libraries = Self::default();
        let mut next = 0;
        while let Some(&(alias, library)) = wanted.get(next) {
            next += 1;
            if libraries.loaded.iter().any(|it| it.library.name == library.name) {
                continue;
            }
            let mut text = match read(library, sources)? {
                Ok(text) => text,
                Err(obstacle) => {
                    libraries.blocked.insert(alias, (library, obstacle));
                    continue;
                }
            };
            let named = root_names(&lex(&text)?);
            for (alias, name) in library.dependencies.iter().filter(|it| named.contains(it.0)) {
                let Some(other) = find(alias, name) else { continue };
                wanted.push((alias, other));
                if other.obstacle == Some(Obstacle::ProceduralMacro) {
                    text = spell_out_globs(&text, alias, &sources.text(&other.root)?)?;
                }
            }
            let mut module = library.name.clone();
            while taken.contains(module.as_str()) {
                module += "_lib";
            }
            let macros = macros::exported(&lex(&text)?);
            libraries.loaded.push(LoadedLibrary { library, module, macros, text });
        }
        Ok(libraries)
    }

    /// The names in code of those that cannot be bundled.
    pub fn missing(&self) -> BTreeSet<String> {
        self.blocked.keys().map(|&name| name.into()).collect()
    }

    /// With the crate's own name.
    pub fn obstacle(&self, alias: &str) -> Option<(&str, &Obstacle)> {
        self.blocked.get(alias).map(|(library, obstacle)| (library.name.as_str(), obstacle))
    }

    /// The libraries that are left in a bundle, each with the body of its module.
    pub fn modules_in<'t, 's>(
        &self,
        bundle: &'t [Token<'s>],
    ) -> Vec<(&LoadedLibrary<'a>, &'t Token<'s>)> {
        let owner = |name| self.loaded.iter().find(|it| it.module == name);
        let bodies = cursors(bundle).filter(|at| at.is_module_body());
        bodies.filter_map(|at| Some((owner(at.peek(-1))?, at.token()))).collect()
    }
}

fn root_names(tokens: &[Token]) -> BTreeSet<String> {
    names::path_roots(tokens).iter().map(|root| root.name.into()).collect()
}

/// A mistake in the user's own library is an error, whether or not the solution needs that code.
fn read(library: &Library, sources: &mut SourceReader) -> Result<Result<String, Obstacle>> {
    if let Some(obstacle) = &library.obstacle {
        return Ok(Err(obstacle.clone()));
    }
    match load::load(&library.root, CrateRole::Library(library), &GraderFiles::default(), sources) {
        // Only the whole crate shows which of its names are traits.
        Ok(text) => Ok(Ok(old_editions::modernise(&text, library.edition)?)),
        Err(error) if library.package.is_some() => Ok(Err(Obstacle::Unreadable(error.to_string()))),
        Err(error) => Err(error),
    }
}

/// Turns `name::*` into a list of the procedural macros in `definitions`, so that the import goes
/// unless one of them is used.
fn spell_out_globs(text: &str, name: &str, definitions: &str) -> Result<String> {
    let mut macros = Vec::new();
    let definitions = lex(definitions)?;
    for at in cursors(&definitions).filter(|at| at.peek(0) == "fn") {
        let derive = at.attribute(0, "proc_macro_derive").and_then(|it| it.children.get(1));
        let derived =
            derive.and_then(|it| it.children.iter().find(|it| it.kind == TokenKind::Word));
        // Such a crate can export nothing else.
        if at.peek(-1) == "pub" {
            macros.push(derived.map_or(at.peek(1), |it| it.text));
        }
    }
    let mut edits = Edits::new(text);
    walk(&lex(text)?, &mut |at| {
        if (at.peek(-2), at.peek(-1), at.peek(0)) == (name, "::", "*") {
            edits.replace(at.token().range(), format!("{{{}}}", macros.join(", ")));
        }
    });
    Ok(edits.apply())
}
