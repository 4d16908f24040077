//! Says when each piece of a library is needed.

use std::ops::Range;

use syn::spanned::Spanned;
use syn::{Attribute, Item, ItemUse, UseTree, Visibility};

use super::facts::{Condition, Fact, Module, ROOT, RuleSet};
use super::index::{self, Definition, Index};
use super::members::Member;
use super::mentions::Role;
use super::needs::Needs;
use super::{impls, imports, macro_calls, members};
use crate::bundle::request::Pruning;

/// Attributes that make an item used although nothing names it.
const ALWAYS_USED: [&str; 5] = ["global_allocator", "no_mangle", "export_name", "used", "unsafe"];

/// A condition that cannot hold.
const NEVER: [Vec<Fact>; 1] = [Vec::new()];

/// A range of text that is kept or removed, known to [`Fact::Live`] by where it starts.
pub struct Piece<'s> {
    pub range: Range<usize>,
    /// The items of a module, or the members of a trait, an impl or a macro.
    pub parts: Vec<Piece<'s>>,
    pub imports: Option<&'s UseTree>,
}

pub struct RuleBuilder<'r, 'a> {
    index: &'r Index<'a>,
    needs: Needs<'r, 'a>,
    level: Pruning,
    rules: RuleSet<'a>,
    /// Whether the current module's macros stay in scope after it.
    macro_use: bool,
}

impl<'r, 'a> RuleBuilder<'r, 'a> {
    pub fn new(needs: Needs<'r, 'a>, level: Pruning) -> Self {
        Self { index: needs.index, needs, level, rules: RuleSet::default(), macro_use: false }
    }

    pub fn finish(mut self) -> RuleSet<'a> {
        self.needs.add_expansions(&mut self.rules);
        self.rules
    }

    pub fn add_items<'s>(&mut self, items: &'s [Item], module: Module) -> Vec<Piece<'s>> {
        items.iter().map(|it| self.add_item(it, module)).collect()
    }

    fn add_item<'s>(&mut self, item: &'s Item, module: Module) -> Piece<'s> {
        let range = item.span().byte_range();
        let mut piece = Piece { range: range.clone(), parts: Vec::new(), imports: None };
        let (mut own, mut function) = (range.clone(), None);
        let members = match item {
            Item::Mod(it) => {
                piece.parts = self.add_module(it, range.start, module);
                return piece;
            }
            Item::Use(it) => {
                self.add_imports(it, range.start, module);
                piece.imports = Some(&it.tree);
                return piece;
            }
            Item::Macro(it @ syn::ItemMacro { ident: Some(name), .. }) => {
                piece.parts = self.add_macro(it, self.index.name(name), &range, module);
                return piece;
            }
            Item::Impl(it) => {
                own.end = it.brace_token.span.open().byte_range().start;
                members::of_impl(self.index, self.needs.scopes, it, range.start, module)
            }
            Item::Trait(it) => {
                own.end = it.brace_token.span.open().byte_range().start;
                it.items.iter().map(|it| members::of_trait(self.index, it, range.start)).collect()
            }
            Item::Fn(it) => {
                function = Some(self.index.name(&it.sig.ident));
                Vec::new()
            }
            _ => Vec::new(),
        };
        let mut facts = self.needs.of(own, module, function);
        if let Item::Struct(_) | Item::Enum(_) | Item::Union(_) | Item::Trait(_) = item
            && let Some(ident) = index::ident(item)
        {
            facts.push(Fact::Live(index::offset(ident)));
        }
        let condition = self.condition(item, module).unwrap_or_else(|| {
            for condition in macro_calls::conditions(&self.needs, range.clone(), module) {
                self.rules.add(condition, vec![Fact::Live(range.start)]);
            }
            NEVER.into()
        });
        self.add(range.start, module, condition, facts);

        for Member { range, function, condition } in members {
            let mut facts = self.needs.of(range.clone(), module, function);
            facts.push(Fact::Live(piece.range.start));
            self.add(range.start, module, condition, facts);
            piece.parts.push(Piece { range, parts: Vec::new(), imports: None });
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
        let entered = Fact::Entered(self.index.name(&it.ident), parent);
        (self.rules).add(vec![vec![entered, occupied]], vec![reached]);
        (self.rules).add(vec![vec![occupied]], vec![Fact::Occupied(parent)]);
        (self.rules).add(vec![vec![reached]], vec![Fact::Live(piece), Fact::Reached(parent)]);

        let outer = std::mem::replace(&mut self.macro_use, has(&it.attrs, &["macro_use"]));
        let items = it.content.as_ref().map_or(&[][..], |(_, items)| items);
        let pieces = self.add_items(items, module);
        self.macro_use = outer;
        pieces
    }

    fn add_macro<'s>(
        &mut self,
        it: &syn::ItemMacro,
        name: &'a str,
        range: &Range<usize>,
        module: Module,
    ) -> Vec<Piece<'s>> {
        let scope = match self.macro_use {
            _ if has(&it.attrs, &["macro_export"]) => ROOT,
            true => self.index.library(module),
            false => module,
        };
        // Its body is also looked up here, in case a call is not seen as one.
        let facts = self.needs.of_path(&[name], Role::Macro, module);
        self.add(range.start, module, vec![vec![Fact::Mentioned(name, scope)]], facts);

        let mut parts = Vec::new();
        let namesakes = self.index.macros(name, module);
        let own = namesakes.into_iter().find(|it| range.contains(&it.body.start));
        for mut method in own.map(|it| self.needs.methods_in(it)).unwrap_or_default() {
            method.condition.push(vec![Fact::Live(range.start)]);
            self.add(method.range.start, module, method.condition, Vec::new());
            parts.push(Piece { range: method.range, parts: Vec::new(), imports: None });
        }
        parts
    }

    fn add_imports(&mut self, it: &ItemUse, piece: usize, module: Module) {
        let in_use = match it.vis {
            Visibility::Inherited => Fact::Occupied(module),
            _ => Fact::Reached(module),
        };
        for import in imports::flatten(&it.tree) {
            let path: Vec<&str> = import.path.iter().map(|it| self.index.name(it)).collect();
            let meanings = self.needs.scopes.meanings(&path, module);
            let only = |meaning| !meanings.is_empty() && meanings.iter().all(|it| *it == meaning);
            // The methods of a trait that is not in the index could be called anywhere.
            let may_be_trait = path.last().is_some_and(|it| it.starts_with(char::is_uppercase))
                && (meanings.is_empty() || meanings.contains(&Definition::Unknown));
            let any = match import.binding.map(|it| self.index.name(it)) {
                None => vec![in_use],
                Some(name) if only(Definition::Value) => vec![Fact::Named(name, module)],
                Some(name) if may_be_trait => [named(name, module), vec![in_use]].concat(),
                Some(name) => named(name, module),
            };
            let mut facts = self.needs.of_path(&path, Role::Import, module);
            facts.push(Fact::Live(piece));
            // Re-exports at the root would otherwise keep every module.
            match it.vis {
                Visibility::Inherited => self.add(import.id, module, vec![any], facts),
                _ => self.add_exactly(import.id, module, vec![any], facts),
            }
        }
    }

    /// None for a macro call, and for anything else without a name.
    fn condition(&self, item: &Item, module: Module) -> Option<Condition<'a>> {
        let value_attributes = match item {
            // Only its members make it live.
            Item::Impl(it) if it.trait_.is_none() => return Some(NEVER.into()),
            Item::Impl(it) => {
                return Some(impls::applies(self.index, self.needs.scopes, it, module));
            }
            Item::Const(it) => Some(&it.attrs),
            Item::Fn(it) => Some(&it.attrs),
            Item::Static(it) => Some(&it.attrs),
            _ => None,
        };
        let name = index::ident(item).map(|it| self.index.name(it)).filter(|&name| name != "_");
        Some(vec![match value_attributes {
            Some(it) if has(it, &ALWAYS_USED) => vec![Fact::Reached(self.index.library(module))],
            Some(_) => vec![Fact::Named(name?, module)],
            None => named(name?, module),
        }])
    }
}

fn named(name: &str, module: Module) -> Vec<Fact<'_>> {
    vec![Fact::Named(name, module), Fact::Entered(name, module)]
}

fn has(attributes: &[Attribute], names: &[&str]) -> bool {
    (attributes.iter()).any(|it| names.iter().any(|name| it.path().is_ident(name)))
}
