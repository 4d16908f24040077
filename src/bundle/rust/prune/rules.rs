//! Says when each piece of a library is needed.

use std::collections::BTreeSet;
use std::ops::Range;

use syn::spanned::Spanned;
use syn::{Attribute, Ident, ImplItem, Item, ItemImpl, ItemUse, UseTree, Visibility};

use super::super::names::is_standard;
use super::facts::{Condition, Fact, Module, ROOT, RuleSet};
use super::index::{self, Index};
use super::mentions::Mentions;
use super::{impls, imports};
use crate::bundle::request::Pruning;

/// Attributes that make an item used although nothing names it.
const ALWAYS_USED: [&str; 5] = ["global_allocator", "no_mangle", "export_name", "used", "unsafe"];

/// A range of text that is kept or removed, known to [`Fact::Live`] by where it starts.
pub struct Piece<'s> {
    pub range: Range<usize>,
    /// The items of a module, or the members of an inherent impl.
    pub parts: Vec<Piece<'s>>,
    pub imports: Option<&'s UseTree>,
}

pub struct RuleBuilder<'r, 'a> {
    index: &'r Index<'a>,
    mentions: &'r Mentions<'a>,
    level: Pruning,
    missing: &'r BTreeSet<String>,
    rules: RuleSet<'a>,
    /// Whether the current module's macros stay in scope after it.
    macro_use: bool,
}

impl<'r, 'a> RuleBuilder<'r, 'a> {
    pub fn new(
        index: &'r Index<'a>,
        mentions: &'r Mentions<'a>,
        level: Pruning,
        missing: &'r BTreeSet<String>,
    ) -> Self {
        Self { index, mentions, level, missing, rules: RuleSet::default(), macro_use: false }
    }

    pub fn finish(self) -> RuleSet<'a> {
        self.rules
    }

    pub fn add_items<'s>(&mut self, items: &'s [Item], module: Module) -> Vec<Piece<'s>> {
        items.iter().map(|it| self.add_item(it, module)).collect()
    }

    fn add_item<'s>(&mut self, item: &'s Item, module: Module) -> Piece<'s> {
        let range = item.span().byte_range();
        let mut piece = Piece { range: range.clone(), parts: Vec::new(), imports: None };
        match item {
            Item::Mod(it) => piece.parts = self.add_module(it, range.start, module),
            Item::Use(it) => {
                self.add_imports(it, range.start, module);
                piece.imports = Some(&it.tree);
            }
            Item::Impl(it) if it.trait_.is_none() => {
                piece.parts = self.add_members(it, range.start, module);
            }
            _ => {
                let mut facts = self.mentions.facts(range.clone(), &self.index.ancestry(module));
                if let Item::Struct(_) | Item::Enum(_) | Item::Union(_) | Item::Trait(_) = item
                    && let Some(ident) = index::ident(item)
                {
                    facts.push(Fact::Defined(self.index.name(ident)));
                    facts.push(Fact::Live(index::offset(ident)));
                }
                let condition = self.condition(item, range.clone(), module);
                self.add(range.start, module, condition, facts);
            }
        }
        piece
    }

    /// Makes a piece live under `condition`, or with its module if modules are kept whole.
    fn add(
        &mut self,
        piece: usize,
        module: Module,
        condition: Condition<'a>,
        facts: Vec<Fact<'a>>,
    ) {
        if self.level == Pruning::Modules {
            (self.rules).add(vec![vec![Fact::Reached(module)]], vec![Fact::Live(piece)]);
        }
        self.add_exactly(piece, module, condition, facts);
    }

    fn add_exactly(
        &mut self,
        piece: usize,
        module: Module,
        condition: Condition<'a>,
        mut facts: Vec<Fact<'a>>,
    ) {
        facts.push(Fact::Occupied(module));
        self.rules.add(condition, vec![Fact::Live(piece)]);
        self.rules.add(vec![vec![Fact::Live(piece)]], facts);
    }

    fn add_module<'s>(
        &mut self,
        it: &'s syn::ItemMod,
        piece: usize,
        parent: Module,
    ) -> Vec<Piece<'s>> {
        let module = index::offset(&it.ident);
        let (reached, occupied) = (Fact::Reached(module), Fact::Occupied(module));
        let named = vec![Fact::Entered(self.index.name(&it.ident))];
        (self.rules).add(vec![vec![Fact::Reached(parent)], named], vec![reached]);
        (self.rules).add(vec![vec![occupied]], vec![reached, Fact::Occupied(parent)]);
        (self.rules).add(vec![vec![reached]], vec![Fact::Live(piece)]);

        let outer = std::mem::replace(&mut self.macro_use, has(&it.attrs, &["macro_use"]));
        let items = it.content.as_ref().map_or(&[][..], |(_, items)| items);
        let pieces = self.add_items(items, module);
        self.macro_use = outer;
        pieces
    }

    fn add_imports(&mut self, it: &ItemUse, piece: usize, module: Module) {
        let scope = scope(&it.vis, module);
        let in_use = match it.vis {
            Visibility::Inherited => Fact::Occupied(module),
            _ => Fact::Reached(module),
        };
        let ancestry = self.index.ancestry(module);
        for import in imports::flatten(&it.tree) {
            let path: Vec<&str> = import.path.iter().map(|it| self.index.name(it)).collect();
            let members = match (path.first(), path.last()) {
                (Some(root), _) if self.missing.contains(*root) => Some(&[][..]),
                (_, Some(last)) => self.index.members(last),
                _ => None,
            };
            let mut condition = vec![vec![in_use]];
            if let (Some(binding), Some(members)) = (import.binding, members) {
                condition.push([self.named(binding, scope), called(members, scope)].concat());
            }
            let mut facts = vec![Fact::Live(piece)];
            for &name in path.iter().filter(|_| !is_standard(path[0])) {
                facts.push(Fact::Entered(name));
                facts.extend(ancestry.iter().map(|&module| Fact::Named(name, module)));
            }
            // Re-exports at the root would otherwise keep every module.
            match it.vis {
                Visibility::Inherited => self.add(import.id, module, condition, facts),
                _ => self.add_exactly(import.id, module, condition, facts),
            }
        }
    }

    /// The members of an inherent impl are needed one by one, and the impl only with one of them.
    fn add_members<'s>(&mut self, it: &ItemImpl, piece: usize, module: Module) -> Vec<Piece<'s>> {
        let ancestry = self.index.ancestry(module);
        let header = piece..it.brace_token.span.open().byte_range().start;
        let facts = self.mentions.facts(header, &ancestry);
        self.rules.add(vec![vec![Fact::Live(piece)]], facts);
        let applies = impls::applies(self.index, it, module);
        let mut parts = Vec::new();
        for member in &it.items {
            let range = member.span().byte_range();
            let mut condition = applies.clone();
            if let ImplItem::Fn(syn::ImplItemFn {
                vis, sig: syn::Signature { ident, .. }, ..
            })
            | ImplItem::Const(syn::ImplItemConst { vis, ident, .. }) = member
            {
                condition.push(called(&[self.index.name(ident)], scope(vis, module)));
            }
            let mut facts = self.mentions.facts(range.clone(), &ancestry);
            facts.push(Fact::Live(piece));
            self.add(range.start, module, condition, facts);
            parts.push(Piece { range, parts: Vec::new(), imports: None });
        }
        parts
    }

    fn condition(&self, item: &Item, range: Range<usize>, module: Module) -> Condition<'a> {
        let reached = vec![Fact::Reached(module)];
        let (attributes, visibility) = match item {
            Item::Impl(it) => return impls::applies(self.index, it, module),
            Item::Macro(it) => {
                let Some(ident) = &it.ident else {
                    return vec![
                        [reached, impls::generated(self.index, self.mentions, range, module)]
                            .concat(),
                    ];
                };
                let escapes = self.macro_use || has(&it.attrs, &["macro_export"]);
                return vec![self.named(ident, if escapes { ROOT } else { module })];
            }
            Item::Trait(it) => {
                let scope = scope(&it.vis, module);
                let members = called(&self.index.trait_members(it), scope);
                return vec![reached, [self.named(&it.ident, scope), members].concat()];
            }
            Item::Const(it) => (&it.attrs, &it.vis),
            Item::Enum(it) => (&it.attrs, &it.vis),
            Item::ExternCrate(it) => (&it.attrs, &it.vis),
            Item::Fn(it) => (&it.attrs, &it.vis),
            Item::Static(it) => (&it.attrs, &it.vis),
            Item::Struct(it) => (&it.attrs, &it.vis),
            Item::Type(it) => (&it.attrs, &it.vis),
            Item::Union(it) => (&it.attrs, &it.vis),
            _ => return vec![reached],
        };
        match index::ident(item) {
            _ if has(attributes, &ALWAYS_USED) => {
                vec![vec![self.index.library_reached(module)]]
            }
            Some(ident) if ident != "_" => {
                vec![reached, self.named(ident, scope(visibility, module))]
            }
            // `const _` is a place to hide impls in.
            _ => {
                vec![[reached, impls::generated(self.index, self.mentions, range, module)].concat()]
            }
        }
    }

    fn named(&self, ident: &Ident, scope: Module) -> Vec<Fact<'a>> {
        let name = self.index.name(ident);
        vec![Fact::Named(name, scope), Fact::Expanded(name)]
    }
}

fn called<'a>(members: &[&'a str], scope: Module) -> Vec<Fact<'a>> {
    let facts = |&name| [Fact::Called(name, scope), Fact::Expanded(name)];
    let mut facts: Vec<Fact> = members.iter().flat_map(facts).collect();
    // These macros call a method by name, whether or not it belongs to a standard trait.
    if members.contains(&"write_fmt") {
        facts.extend(["write", "writeln"].map(|name| Fact::Named(name, scope)));
    }
    facts
}

/// The module whose code can name an item: a private one is not kept for the same name elsewhere.
fn scope(visibility: &Visibility, module: Module) -> Module {
    match visibility {
        Visibility::Inherited => module,
        _ => ROOT,
    }
}

fn has(attributes: &[Attribute], names: &[&str]) -> bool {
    (attributes.iter()).any(|it| names.iter().any(|name| it.path().is_ident(name)))
}
