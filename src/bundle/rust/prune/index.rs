//! An index of what the libraries define, by name.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use syn::spanned::Spanned;
use syn::{Ident, Item, TraitItem};

use super::super::names::is_standard;
use super::facts::{Fact, Module, ROOT};
use super::imports;
use super::mentions::Mentions;

pub struct Index<'a> {
    text: &'a str,
    parents: HashMap<Module, Module>,
    /// Where each struct, enum, union and trait starts, by its module and name.
    definitions: HashMap<(Module, &'a str), usize>,
    types: HashSet<&'a str>,
    /// The methods and constants of the traits of each name.
    traits: HashMap<&'a str, Vec<&'a str>>,
    /// Names that somewhere stand for something else: aliases, renames and foreign imports.
    aliases: HashSet<&'a str>,
    /// Everything else that has a name and is certainly no trait.
    others: HashSet<&'a str>,
    macro_bodies: HashMap<&'a str, Vec<(Module, Range<usize>)>>,
}

impl<'a> Index<'a> {
    pub fn new(text: &'a str, items: &[Item]) -> Self {
        let mut index = Self {
            text,
            parents: HashMap::new(),
            definitions: HashMap::new(),
            types: HashSet::new(),
            traits: HashMap::new(),
            aliases: HashSet::new(),
            others: HashSet::new(),
            macro_bodies: HashMap::new(),
        };
        index.add(items, ROOT);
        index
    }

    fn add(&mut self, items: &[Item], module: Module) {
        for item in items {
            if let Item::Use(it) = item {
                for import in imports::flatten(&it.tree) {
                    let foreign = import.path.first().is_some_and(|it| is_standard(self.name(it)));
                    if foreign || import.binding != import.path.last().copied() {
                        self.aliases.extend(import.binding.map(|it| self.name(it)));
                    }
                }
            }
            let Some(ident) = ident(item) else { continue };
            let name = self.name(ident);
            match item {
                Item::Struct(_) | Item::Enum(_) | Item::Union(_) => {
                    self.types.insert(name);
                    self.definitions.insert((module, name), offset(ident));
                }
                Item::Trait(it) => {
                    let members = self.trait_members(it);
                    self.traits.entry(name).or_default().extend(members);
                    self.definitions.insert((module, name), offset(ident));
                }
                Item::Mod(it) => {
                    self.parents.insert(offset(ident), module);
                    let items = it.content.as_ref().map_or(&[][..], |(_, items)| items);
                    self.add(items, offset(ident));
                }
                Item::Macro(it) => {
                    let body = it.mac.delimiter.span().span().byte_range();
                    self.macro_bodies.entry(name).or_default().push((module, body));
                }
                _ => {
                    self.others.insert(name);
                    if matches!(item, Item::Type(_)) {
                        self.aliases.insert(name);
                    }
                }
            }
        }
    }

    pub fn name(&self, ident: &Ident) -> &'a str {
        self.text[ident.span().byte_range()].trim_start_matches("r#")
    }

    /// A module and those around it, out to the root.
    pub fn ancestry(&self, module: Module) -> Vec<Module> {
        std::iter::successors(Some(module), |it| self.parents.get(it).copied()).collect()
    }

    /// The fact that the library which holds a module is used at all.
    pub fn library_reached(&self, module: Module) -> Fact<'a> {
        let ancestry = self.ancestry(module);
        Fact::Reached(*ancestry.iter().rfind(|&&it| it != ROOT).unwrap_or(&ROOT))
    }

    pub fn trait_members(&self, definition: &syn::ItemTrait) -> Vec<&'a str> {
        let name = |member: &TraitItem| match member {
            TraitItem::Fn(it) => Some(self.name(&it.sig.ident)),
            TraitItem::Const(it) => Some(self.name(&it.ident)),
            _ => None,
        };
        definition.items.iter().filter_map(name).collect()
    }

    /// The names whose use could need an import of `name` without spelling it out; `None` if it
    /// may be a trait that is defined elsewhere.
    pub fn members(&self, name: &str) -> Option<&[&'a str]> {
        let known = self.types.contains(name) || self.others.contains(name);
        match self.traits.get(name) {
            _ if !name.starts_with(char::is_uppercase) => Some(&[]),
            _ if self.aliases.contains(name) && !self.others.contains(name) => None,
            Some(members) => Some(members),
            None => known.then_some(&[]),
        }
    }

    pub fn is_trait(&self, name: &str) -> bool {
        self.traits.contains_key(name)
    }

    /// Whether `name` looks like a type that only a macro call defines.
    pub fn is_generated(&self, name: &str) -> bool {
        let indexed = [&self.types, &self.aliases, &self.others];
        name.starts_with(char::is_uppercase)
            && name.contains(char::is_lowercase)
            && !matches!(name, "Box" | "Option" | "Result" | "Self" | "String" | "Vec")
            && !self.is_trait(name)
            && !indexed.iter().any(|names| names.contains(name))
    }

    /// The fact that the libraries' type or trait called `name` in `module` is live, if they
    /// have one of that name.
    pub fn maybe_live(&self, name: &'a str, module: Module) -> Option<Fact<'a>> {
        match self.definitions.get(&(module, name)) {
            Some(&at) => Some(Fact::Live(at)),
            None => {
                (self.types.contains(name) || self.is_trait(name)).then_some(Fact::Defined(name))
            }
        }
    }

    /// The same, but only if `name` cannot mean anything else there.
    pub fn liveness(&self, name: &'a str, module: Module) -> Option<Fact<'a>> {
        let sure = |fact: &Fact| matches!(fact, Fact::Live(_)) || !self.aliases.contains(name);
        self.maybe_live(name, module).filter(sure)
    }

    /// The names in a macro call in `module`, and in the bodies of the macros that it leads to.
    pub fn expansion(
        &self,
        call: Range<usize>,
        module: Module,
        mentions: &Mentions<'a>,
    ) -> HashSet<&'a str> {
        let mut names = HashSet::new();
        let mut pending = vec![call];
        while let Some(range) = pending.pop() {
            for name in mentions.names(range).filter(|name| names.insert(*name)) {
                let bodies = self.macro_bodies.get(name).map_or(&[][..], Vec::as_slice);
                let nearby = bodies.iter().any(|(owner, _)| *owner == module);
                let meant = bodies.iter().filter(|(owner, _)| !nearby || *owner == module);
                pending.extend(meant.map(|(_, body)| body.clone()));
            }
        }
        names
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
