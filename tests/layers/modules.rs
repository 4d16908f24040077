//! The modules of a crate: what each defines and names, and which file a path leads to.
//!
//! Types are not inferred, so a method call counts as no import.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Attribute, Item, ItemMod, Meta, UseTree, Visibility};

/// The segments of a path such as `super::a::B`.
type Segments = Vec<String>;

/// Gives the text of a file below `src`.
type ReadFile<'a> = &'a dyn Fn(&Path) -> Option<String>;

pub struct Crate {
    /// One path has several modules if each is for another platform.
    modules: BTreeMap<Segments, Vec<Module>>,
}

#[derive(Default)]
pub struct Module {
    /// From the crate's root.
    pub path: Segments,
    pub file: PathBuf,
    pub is_test: bool,
    /// The paths in its code and in its private `use` items.
    pub uses: BTreeSet<Segments>,
    pub re_exports: BTreeSet<Segments>,
    defined: BTreeSet<String>,
    /// The name that each `use` brings in, or `*`, and the path that it stands for.
    imports: Vec<(String, Segments)>,
}

pub struct Definition<'a> {
    pub file: &'a Path,
    pub name: &'a str,
}

impl Crate {
    /// Follows the `mod` items from `main.rs`, but not into files that hold only tests.
    pub fn parse(read: ReadFile) -> Self {
        let mut code = Self { modules: BTreeMap::new() };
        code.add_file(Segments::new(), "main.rs".into(), read);
        code
    }

    fn add_file(&mut self, path: Segments, file: PathBuf, read: ReadFile) {
        let text = read(&file).unwrap_or_else(|| panic!("cannot read {}", file.display()));
        let items = syn::parse_file(&text).unwrap().items;
        self.add(Module { path, file, ..Module::default() }, &items, read);
    }

    fn add(&mut self, mut module: Module, items: &[Item], read: ReadFile) {
        for item in items {
            let Item::Mod(child) = item else {
                module.add_item(item);
                continue;
            };
            let path = [module.path.clone(), vec![child.ident.to_string()]].concat();
            let is_test = module.is_test || is_for_tests(&child.attrs);
            if let Some((_, items)) = &child.content {
                let file = module.file.clone();
                self.add(Module { path, file, is_test, ..Module::default() }, items, read);
            } else if !is_test {
                self.add_file(path, file_of(child, &module.file, read), read);
            }
        }
        self.modules.entry(module.path.clone()).or_default().push(module);
    }

    pub fn modules(&self) -> impl Iterator<Item = &Module> {
        self.modules.values().flatten()
    }

    /// Where the item that `path` names in `from` is defined: nowhere if it is a module or in
    /// another crate, and in several files if it depends on the platform.
    pub fn definitions(&self, from: &Module, path: &[String]) -> Vec<Definition<'_>> {
        let mut found = Vec::new();
        let is_keyword = |last: &String| ["self", "super", "crate"].contains(&last.as_str());
        if path.last().is_none_or(is_keyword) {
            return found;
        }
        let mut seen = BTreeSet::new();
        let mut pending = vec![absolute(&from.path, path)];
        while let Some(path) = pending.pop() {
            // A function may have the name of a module, so the last segment is never a module.
            let is_module = |&end: &usize| self.modules.contains_key(&path[..end]);
            let Some(end) = (0..path.len()).take_while(is_module).last() else { continue };
            let (name, rest) = (&path[end], &path[end + 1..]);
            // Globs can import each other.
            if !seen.insert((path[..=end].to_vec(), rest.last().cloned())) {
                continue;
            }
            let is_other_platform = |it: &Module| it.path == from.path && it.file != from.file;
            for module in self.modules[&path[..end]].iter().filter(|it| !is_other_platform(it)) {
                match module.defined.get(name) {
                    Some(name) => found.push(Definition { file: &module.file, name }),
                    None => {
                        let targets = module.imported_as(name);
                        pending.extend(targets.iter().map(|target| [target, rest].concat()));
                    }
                }
            }
        }
        found
    }
}

/// `path`, as it is written in the module `from`, from the crate's root.
pub fn absolute(from: &[String], path: &[String]) -> Segments {
    let mut absolute = from.to_vec();
    for segment in path {
        match segment.as_str() {
            "crate" => absolute.clear(),
            "super" => drop(absolute.pop()),
            "self" => {}
            _ => absolute.push(segment.clone()),
        }
    }
    absolute
}

fn file_of(child: &ItemMod, parent: &Path, read: ReadFile) -> PathBuf {
    if let Some(attribute) = child.attrs.iter().find(|attribute| attribute.path().is_ident("path"))
        && let syn::Expr::Lit(value) = &attribute.meta.require_name_value().unwrap().value
        && let syn::Lit::Str(name) = &value.lit
    {
        return parent.with_file_name(name.value());
    }
    let place = if parent.ends_with("mod.rs") || parent == "main.rs" {
        parent.with_file_name(child.ident.to_string())
    } else {
        parent.with_extension("").join(child.ident.to_string())
    };
    let file = place.with_extension("rs");
    if read(&file).is_some() { file } else { place.join("mod.rs") }
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| match &attribute.meta {
        Meta::List(list) if list.path.is_ident("cfg") => {
            let condition = list.tokens.to_string().replace(' ', "");
            condition == "test" || condition.starts_with("all(test,")
        }
        _ => false,
    })
}

impl Module {
    fn add_item(&mut self, item: &Item) {
        let (name, attributes) = match item {
            Item::Const(item) => (Some(&item.ident), &item.attrs),
            Item::Enum(item) => (Some(&item.ident), &item.attrs),
            Item::Fn(item) => (Some(&item.sig.ident), &item.attrs),
            Item::Macro(item) => (item.ident.as_ref(), &item.attrs),
            Item::Static(item) => (Some(&item.ident), &item.attrs),
            Item::Struct(item) => (Some(&item.ident), &item.attrs),
            Item::Trait(item) => (Some(&item.ident), &item.attrs),
            Item::Type(item) => (Some(&item.ident), &item.attrs),
            Item::Impl(item) => (None, &item.attrs),
            Item::Use(item) => (None, &item.attrs),
            _ => (None, &Vec::new()),
        };
        if !is_for_tests(attributes) {
            self.defined.extend(name.map(ToString::to_string));
            self.visit_item(item);
        }
    }

    fn add_use(&mut self, mut path: Segments, tree: &UseTree, is_public: bool) {
        let (last, name) = match tree {
            UseTree::Path(tree) => {
                path.push(tree.ident.to_string());
                return self.add_use(path, &tree.tree, is_public);
            }
            UseTree::Group(group) => {
                for tree in &group.items {
                    self.add_use(path.clone(), tree, is_public);
                }
                return;
            }
            UseTree::Name(tree) if tree.ident == "self" => (None, path.last().unwrap().clone()),
            UseTree::Name(tree) => (Some(&tree.ident), tree.ident.to_string()),
            UseTree::Rename(tree) => (Some(&tree.ident), tree.rename.to_string()),
            UseTree::Glob(_) => (None, "*".into()),
        };
        path.extend(last.map(ToString::to_string));
        self.imports.push((name, path.clone()));
        if is_public {
            self.re_exports.insert(path);
        } else {
            self.uses.insert(path);
        }
    }

    /// The arguments of a macro are not parsed, so this looks for words joined by `::`.
    fn add_tokens(&mut self, tokens: TokenStream) {
        let mut path = Segments::new();
        let mut punctuation = String::new();
        for token in tokens {
            if let TokenTree::Punct(mark) = &token {
                punctuation.push(mark.as_char());
                continue;
            }
            if punctuation != "::" {
                self.uses.insert(std::mem::take(&mut path));
            }
            match token {
                TokenTree::Ident(word) if punctuation != "." => path.push(word.to_string()),
                TokenTree::Group(group) => self.add_tokens(group.stream()),
                _ => {}
            }
            punctuation.clear();
        }
        self.uses.insert(path);
    }

    /// The paths from the crate's root that `name` may stand for here.
    fn imported_as(&self, name: &str) -> Vec<Segments> {
        let named = |wanted: &str| -> Vec<Segments> {
            let imports = self.imports.iter().filter(|(name, _)| name == wanted);
            imports.map(|(_, path)| absolute(&self.path, path)).collect()
        };
        let explicit = named(name);
        if !explicit.is_empty() {
            return explicit;
        }
        named("*").into_iter().map(|path| [path, vec![name.to_owned()]].concat()).collect()
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_use(Segments::new(), &item.tree, !matches!(item.vis, Visibility::Inherited));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.uses.insert(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.visit_path(&call.path);
        self.add_tokens(call.tokens.clone());
    }
}
