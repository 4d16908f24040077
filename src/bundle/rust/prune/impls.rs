//! Says when an impl is needed. Nothing names an impl, so this goes by what the impl names.

use std::ops::Range;

use syn::visit::{self, Visit};
use syn::{Ident, ItemImpl};

use super::super::names::is_standard;
use super::facts::{Condition, Fact, Module, ROOT};
use super::index::Index;
use super::mentions::Mentions;

/// An impl applies, wherever it stands, once the types and the trait that it joins are live.
pub fn applies<'a>(index: &Index<'a>, it: &ItemImpl, module: Module) -> Condition<'a> {
    let mut subjects = Subjects(Vec::new());
    subjects.visit_type(&it.self_ty);
    let generic = |name: &Ident| it.generics.type_params().any(|it| it.ident == *name);
    let generated = (subjects.0.first().filter(|name| !generic(name)))
        .map(|name| index.name(name))
        .filter(|name| index.is_generated(name))
        .map(|name| Fact::Named(name, ROOT));
    if let Some((path, _)) = &it.trait_ {
        let name = path.segments.last().map(|it| &it.ident);
        match name.filter(|it| index.is_trait(index.name(it))) {
            // The arguments of a library's trait can be inferred without ever being named.
            Some(name) if name != "Drop" => subjects.0.extend(local_name(path)),
            Some(_) => {}
            None => visit::visit_path(&mut subjects, path),
        }
    }
    let names = subjects.0.into_iter().filter(|name| !generic(name));
    let live = names.filter_map(|name| index.liveness(index.name(name), module));
    live.chain(generated).chain([index.library_reached(module)]).map(|fact| vec![fact]).collect()
}

/// The facts under which a macro call may expand to an impl that is needed. Of what it
/// mentions, that is for its own module's definitions, else for types, else for traits.
pub fn generated<'a>(
    index: &Index<'a>,
    mentions: &Mentions<'a>,
    call: Range<usize>,
    module: Module,
) -> Vec<Fact<'a>> {
    let names = index.expansion(call.clone(), module, mentions);
    let first_type = mentions.names(call).find(|it| it.starts_with(char::is_uppercase));
    let generated = first_type.filter(|name| index.is_generated(name));
    let fact = |&name: &&'a str| Some((name, index.maybe_live(name, module)?));
    let mut subjects: Vec<_> = names.iter().filter_map(fact).collect();
    subjects.extend(generated.map(|name| (name, Fact::Named(name, ROOT))));
    let rank = |(name, fact): &(&str, Fact)| match fact {
        Fact::Defined(_) => 1 + u8::from(index.is_trait(name)),
        _ => 0,
    };
    // Any other impl that is missed is a compile error; a missed `Drop` is a wrong answer.
    if !names.contains("Drop") {
        let likeliest = subjects.iter().map(rank).min();
        subjects.retain(|subject| Some(rank(subject)) == likeliest);
    }
    subjects.into_iter().map(|(_, fact)| fact).collect()
}

/// The last name of a path that does not lead into the standard library.
fn local_name(path: &syn::Path) -> Option<&Ident> {
    let foreign = is_standard(&path.segments.first()?.ident.to_string());
    path.segments.last().map(|it| &it.ident).filter(|_| !foreign)
}

/// The names of the types that make up a type.
struct Subjects<'s>(Vec<&'s Ident>);

impl<'s> Visit<'s> for Subjects<'s> {
    fn visit_type_path(&mut self, it: &'s syn::TypePath) {
        // `<A as B>::C` can be live with none of the three named.
        if it.qself.is_none() {
            self.visit_path(&it.path);
        }
    }

    fn visit_path(&mut self, path: &'s syn::Path) {
        self.0.extend(local_name(path));
        visit::visit_path(self, path);
    }
}
