//! An index of what the libraries define, by name.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use syn::spanned::Spanned;
use syn::{Ident, Item, TraitItem};

use super::super::names::is_standard;
use super::super::tokens::Token;
use super::facts::{Fact, Module, ROOT};
use super::mentions::Mentions;
use super::templates::Template;

/// What a name means. A type or a trait is known by where its name stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Definition {
    Module(Module),
    /// A struct, an enum or a union.
    Type(usize),
    Trait(usize),
    /// A type alias or an `extern crate`.
    Alias,
    /// A function, a constant or a variant.
    Value,
    /// A part of a crate that is neither in the bundle nor on the judge.
    Missing,
    /// It is defined outside the bundle, or by a macro.
    Unknown,
}

#[derive(Clone, Copy)]
pub struct TraitMember<'a> {
    pub name: &'a str,
    /// With `self`.
    pub parameters: usize,
}

pub struct Macro<'a> {
    pub module: Module,
    pub body: Range<usize>,
    pub template: Template<'a>,
}

#[derive(Default)]
pub struct Index<'a> {
    text: &'a str,
    tokens: &'a [Token<'a>],
    parents: HashMap<Module, Module>,
    /// Where each module ends.
    ends: Vec<(Module, usize)>,
    pub definitions: HashMap<(Module, &'a str), BTreeSet<Definition>>,
    /// The methods and constants of each trait.
    members: HashMap<usize, Vec<TraitMember<'a>>>,
    /// Every name that is defined or renamed, or imported from the standard library.
    known: HashSet<&'a str>,
    macros: HashMap<&'a str, Vec<Macro<'a>>>,
    /// The names that each name is given to with `as`.
    renames: HashMap<&'a str, Vec<&'a str>>,
}

impl<'a> Index<'a> {
    pub fn new(
        text: &'a str,
        tokens: &'a [Token<'a>],
        items: &[Item],
        mentions: &Mentions<'a>,
    ) -> Self {
        let mut index = Self { text, tokens, ..Self::default() };
        index.add(items, ROOT);
        for import in &mentions.imports {
            let (Some(binding), Some(&last)) = (import.binding, import.path.last()) else {
                continue;
            };
            if binding != last {
                index.renames.entry(binding).or_default().push(last);
            }
            if binding != last || is_standard(import.path[0]) {
                index.known.insert(binding);
            }
        }
        index
    }

    fn add(&mut self, items: &[Item], module: Module) {
        for item in items {
            let Some(ident) = ident(item) else { continue };
            let (name, at) = (self.name(ident), offset(ident));
            let definition = match item {
                Item::Struct(_) | Item::Enum(_) | Item::Union(_) => Definition::Type(at),
                Item::Trait(it) => {
                    let members = it.items.iter().filter_map(|it| self.member(it)).collect();
                    self.members.insert(at, members);
                    Definition::Trait(at)
                }
                Item::Mod(it) => {
                    self.parents.insert(at, module);
                    if let Some((braces, items)) = &it.content {
                        self.ends.push((at, braces.span.close().byte_range().end));
                        self.add(items, at);
                    }
                    Definition::Module(at)
                }
                Item::Macro(it) => {
                    let body = it.mac.delimiter.span().span().byte_range();
                    let template = Template::of_body(&self.tokens_in(body.clone())[0]);
                    self.macros.entry(name).or_default().push(Macro { module, body, template });
                    continue;
                }
                Item::Type(_) | Item::ExternCrate(_) => Definition::Alias,
                _ => Definition::Value,
            };
            self.known.insert(name);
            self.definitions.entry((module, name)).or_default().insert(definition);
        }
    }

    pub fn member(&self, item: &TraitItem) -> Option<TraitMember<'a>> {
        let (ident, parameters) = match item {
            TraitItem::Fn(it) => (&it.sig.ident, it.sig.inputs.len()),
            TraitItem::Const(it) => (&it.ident, 0),
            _ => return None,
        };
        Some(TraitMember { name: self.name(ident), parameters })
    }

    pub fn name(&self, ident: &Ident) -> &'a str {
        self.text[ident.span().byte_range()].trim_start_matches("r#")
    }

    pub fn text(&self, range: Range<usize>) -> &'a str {
        &self.text[range]
    }

    /// The tokens that make up a piece of syntax.
    pub fn tokens_in(&self, range: Range<usize>) -> &'a [Token<'a>] {
        let mut tokens = self.tokens;
        loop {
            tokens = &tokens[tokens.partition_point(|it| it.end() <= range.start)..];
            match tokens.first() {
                Some(outer) if outer.start < range.start => tokens = &outer.children,
                _ => return &tokens[..tokens.partition_point(|it| it.start < range.end)],
            }
        }
    }

    pub fn parent(&self, module: Module) -> Option<Module> {
        self.parents.get(&module).copied()
    }

    /// The innermost module around an offset.
    pub fn module_at(&self, at: usize) -> Module {
        let around = self.ends.iter().rfind(|&&(start, end)| (start..end).contains(&at));
        around.map_or(ROOT, |(module, _)| *module)
    }

    /// A module and those around it, out to the root.
    pub fn ancestry(&self, module: Module) -> Vec<Module> {
        std::iter::successors(Some(module), |it| self.parent(*it)).collect()
    }

    /// The module of the library that holds a module.
    pub fn library(&self, module: Module) -> Module {
        self.ancestry(module).into_iter().rfind(|&it| it != ROOT).unwrap_or(ROOT)
    }

    /// Of the trait whose name stands at this offset.
    pub fn members(&self, definition: usize) -> &[TraitMember<'a>] {
        &self.members[&definition]
    }

    /// The facts that make an impl of one of these traits need a method. None, if they lack it.
    pub fn declared(&self, traits: &[usize], method: &str) -> Option<Vec<Fact<'a>>> {
        let members = traits.iter().flat_map(|&it| self.members(it));
        let facts = Vec::from_iter(members.filter(|it| it.name == method).flat_map(|it| it.uses()));
        Some(facts).filter(|it| !it.is_empty())
    }

    pub fn is_known(&self, name: &str) -> bool {
        self.known.contains(name)
    }

    /// Whether `name` looks like a type that only a macro call defines.
    pub fn is_generated(&self, name: &str) -> bool {
        name.starts_with(char::is_uppercase)
            && name.contains(char::is_lowercase)
            && !matches!(name, "Box" | "Option" | "Result" | "Self" | "String" | "Vec")
            && !self.known.contains(name)
    }

    /// The macros that `name` may mean in `module`. The nearest ones hide the others.
    pub fn macros(&self, name: &str, module: Module) -> Vec<&Macro<'a>> {
        let distance = |it: &Macro| match it.module {
            owner if owner == module => 0,
            owner if self.library(owner) == self.library(module) => 1,
            _ => 2,
        };
        let nearest = |name: &str| {
            let all = self.macros.get(name).into_iter().flatten();
            let least = all.clone().map(distance).min();
            all.filter(move |it| Some(distance(it)) == least)
        };
        let renamed = self.renames.get(name).into_iter().flatten().copied();
        renamed.chain([name]).flat_map(nearest).collect()
    }
}

impl<'a> TraitMember<'a> {
    pub fn uses(self) -> [Fact<'a>; 2] {
        [None, Some(self.parameters)].map(|count| Fact::Declared(self.name, count))
    }
}

impl Definition {
    /// The fact that it is live, for a type or a trait of the libraries.
    pub fn liveness<'a>(self) -> Option<Fact<'a>> {
        match self {
            Self::Type(at) | Self::Trait(at) => Some(Fact::Live(at)),
            _ => None,
        }
    }
}

/// The name that an item defines.
pub fn ident(item: &Item) -> Option<&Ident> {
    match item {
        Item::Const(it) => Some(&it.ident),
        Item::Enum(it) => Some(&it.ident),
        Item::ExternCrate(it) => Some(it.rename.as_ref().map_or(&it.ident, |(_, name)| name)),
        Item::Fn(it) => Some(&it.sig.ident),
        Item::Macro(it) => it.ident.as_ref(),
        Item::Mod(it) => Some(&it.ident),
        Item::Static(it) => Some(&it.ident),
        Item::Struct(it) => Some(&it.ident),
        Item::Trait(it) => Some(&it.ident),
        Item::Type(it) => Some(&it.ident),
        Item::Union(it) => Some(&it.ident),
        _ => None,
    }
}

pub fn offset(ident: &Ident) -> usize {
    ident.span().byte_range().start
}
