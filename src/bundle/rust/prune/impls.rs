//! Says when an impl is needed. Nothing names an impl, so this goes by what the impl names.

use syn::visit::{self, Visit};
use syn::{ItemImpl, Path};

use super::super::names::is_standard;
use super::facts::{Condition, Fact, Module, ROOT};
use super::index::Index;
use super::scopes::Scopes;

/// An impl applies, wherever it stands, once the types and the trait that it joins are live.
pub fn applies<'a>(
    index: &Index<'a>,
    scopes: &Scopes<'_, 'a>,
    it: &ItemImpl,
    module: Module,
) -> Condition<'a> {
    let mut subjects = Subjects(Vec::new());
    subjects.visit_type(&it.self_ty);
    let is_concrete = |path: &&Path| {
        let first = path.segments.first().map(|it| &it.ident);
        it.generics.type_params().all(|it| Some(&it.ident) != first)
    };
    let generated = (subjects.0.first().copied().filter(is_concrete))
        .and_then(|path| names(index, path).pop().filter(|_| !is_foreign(index, path)))
        .filter(|name| index.is_generated(name))
        .map(|name| vec![Fact::Mentioned(name, ROOT)]);
    if let Some((path, _)) = &it.trait_ {
        match traits(index, scopes, it, module)[..] {
            [] => subjects.visit_path(path),
            // The arguments of a library's trait can be inferred without ever being named.
            _ => subjects.0.push(path),
        }
    }
    let any_live = |path: &Path| scopes.liveness(&names(index, path), module);
    let live = subjects.0.into_iter().filter(is_concrete).filter_map(any_live);
    live.chain(generated).chain([vec![Fact::Reached(index.library(module))]]).collect()
}

/// The libraries' traits that an impl may be of. None, if it may be of any other.
pub fn traits<'a>(
    index: &Index<'a>,
    scopes: &Scopes<'_, 'a>,
    it: &ItemImpl,
    module: Module,
) -> Vec<usize> {
    it.trait_
        .iter()
        .flat_map(|(path, _)| scopes.traits_named(&names(index, path), module))
        .collect()
}

fn names<'a>(index: &Index<'a>, path: &Path) -> Vec<&'a str> {
    path.segments.iter().map(|it| index.name(&it.ident)).collect()
}

fn is_foreign(index: &Index, path: &Path) -> bool {
    path.segments.first().is_some_and(|it| is_standard(index.name(&it.ident)))
}

/// The paths of the types that make up a type.
struct Subjects<'s>(Vec<&'s Path>);

impl<'s> Visit<'s> for Subjects<'s> {
    fn visit_type_path(&mut self, it: &'s syn::TypePath) {
        // `<A as B>::C` can be live with none of the three named.
        if it.qself.is_none() {
            self.visit_path(&it.path);
        }
    }

    fn visit_path(&mut self, path: &'s Path) {
        self.0.push(path);
        visit::visit_path(self, path);
    }
}
