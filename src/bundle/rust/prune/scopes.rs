//! Follows a path through modules, imports and globs to all that it may mean.
//!
//! It may find too much, and that only keeps more code: privacy and shadowing are ignored, and a
//! `use` inside a function counts for its whole module. The solution is one module, the root.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::facts::{Fact, Module, ROOT};
use super::index::{Definition, Index};
use super::mentions::{Mentions, UseLeaf};

pub struct Scopes<'r, 'a> {
    index: &'r Index<'a>,
    /// What each name that a module defines or imports may mean.
    names: HashMap<(Module, &'a str), BTreeSet<Definition>>,
    /// The modules whose names each module has through globs, directly or not.
    globs: HashMap<Module, BTreeSet<Module>>,
    /// Modules in the solution, in functions and in macros. Their names count for the one outside.
    inner_modules: HashSet<&'a str>,
    /// The modules that hold one of those.
    outer_modules: HashSet<Module>,
    /// The crates that cannot be bundled, and that the judge lacks.
    missing: &'r BTreeSet<String>,
}

/// One name of a path.
pub struct Step<'a> {
    pub name: &'a str,
    /// The modules in which it was found.
    pub owners: Vec<Module>,
    pub meanings: BTreeSet<Definition>,
}

impl<'r, 'a> Scopes<'r, 'a> {
    pub fn new(
        index: &'r Index<'a>,
        library: &Mentions<'a>,
        solution: &Mentions<'a>,
        missing: &'r BTreeSet<String>,
    ) -> Self {
        let inner = library.modules.iter().filter(|(_, at)| index.parent(*at).is_none());
        let mut scopes = Self {
            index,
            names: index.definitions.clone(),
            globs: HashMap::new(),
            outer_modules: inner.clone().map(|it| index.module_at(it.1)).chain([ROOT]).collect(),
            inner_modules: inner.chain(&solution.modules).map(|(name, _)| *name).collect(),
            missing,
        };

        let mut imports = Vec::from_iter(solution.imports.iter().map(|it| (ROOT, it)));
        for import in &library.imports {
            imports.push((index.module_at(import.at), import));
            if import.in_macro_body && import.path[0] == "crate" {
                imports.push((ROOT, import));
            }
        }
        while scopes.add_imports(&imports, None) {}
        while scopes.add_imports(&imports, Some(Definition::Unknown)) {}
        scopes
    }

    /// Returns whether anything was learned. An import that leads nowhere means `otherwise`.
    fn add_imports(
        &mut self,
        imports: &[(Module, &UseLeaf<'a>)],
        otherwise: Option<Definition>,
    ) -> bool {
        let mut has_grown = false;
        for &(module, import) in imports {
            let mut meanings = self.meanings(&import.path, module);
            if meanings.is_empty() {
                meanings.extend(otherwise);
            }
            if let Some(binding) = import.binding {
                let known = self.names.entry((module, binding)).or_default();
                meanings.into_iter().for_each(|it| has_grown |= known.insert(it));
            } else {
                let seen = Vec::from_iter(modules(&meanings).flat_map(|it| self.visible(it)));
                let known = self.globs.entry(module).or_default();
                seen.into_iter().for_each(|it| has_grown |= known.insert(it));
            }
        }
        has_grown
    }

    /// A module, and those that its globs lead to.
    pub fn visible(&self, module: Module) -> impl Iterator<Item = Module> {
        self.globs.get(&module).into_iter().flatten().copied().chain([module])
    }

    /// Each module's name for each trait that it defines or imports.
    pub fn traits(&self) -> impl Iterator<Item = (Module, &'a str, usize)> {
        self.names.iter().flat_map(|(&(module, name), meanings)| {
            meanings.iter().filter_map(move |it| match it {
                Definition::Trait(at) => Some((module, name, *at)),
                _ => None,
            })
        })
    }

    pub fn meanings(&self, path: &[&'a str], module: Module) -> BTreeSet<Definition> {
        self.follow(path, module).pop().map(|last| last.meanings).unwrap_or_default()
    }

    /// The facts of which one holds if a type or a trait is live. None, if it may not be a library's.
    pub fn liveness(&self, path: &[&'a str], module: Module) -> Option<Vec<Fact<'a>>> {
        let meanings = self.meanings(path, module).into_iter();
        meanings.map(Definition::liveness).collect::<Option<Vec<_>>>().filter(|it| !it.is_empty())
    }

    /// The libraries' traits that a path may mean. None, if it may mean anything else.
    pub fn traits_named(&self, path: &[&'a str], module: Module) -> Vec<usize> {
        let own = |meaning| match meaning {
            Definition::Trait(at) => Some(at),
            _ => None,
        };
        self.meanings(path, module).into_iter().map(own).collect::<Option<_>>().unwrap_or_default()
    }

    /// One step for each name of a path that stands in `module`.
    pub fn follow(&self, path: &[&'a str], module: Module) -> Vec<Step<'a>> {
        let mut steps: Vec<Step> = Vec::new();
        let mut inside = BTreeSet::from([Definition::Module(module)]);
        for &name in path {
            let mut step = Step { name, owners: Vec::new(), meanings: BTreeSet::new() };
            for outer in &inside {
                match outer {
                    Definition::Module(outer) => self.look_up(*outer, &mut step),
                    Definition::Missing => _ = step.meanings.insert(Definition::Missing),
                    Definition::Type(_) => _ = step.meanings.insert(Definition::Value),
                    _ => {}
                }
            }
            if steps.is_empty() && step.owners.is_empty() && self.missing.contains(name) {
                step.meanings.insert(Definition::Missing);
            }
            inside.clone_from(&step.meanings);
            steps.push(step);
        }
        steps
    }

    fn look_up(&self, module: Module, step: &mut Step<'a>) {
        let stays = self.inner_modules.contains(step.name)
            || step.name == "self"
            || step.name == "super" && self.outer_modules.contains(&module);
        if stays {
            step.meanings.insert(Definition::Module(module));
        }
        match step.name {
            "crate" => _ = step.meanings.insert(Definition::Module(ROOT)),
            "super" => step.meanings.extend(self.index.parent(module).map(Definition::Module)),
            name => {
                for owner in self.visible(module) {
                    if let Some(meanings) = self.names.get(&(owner, name)) {
                        step.owners.push(owner);
                        step.meanings.extend(meanings);
                    }
                }
            }
        }
    }
}

fn modules(meanings: &BTreeSet<Definition>) -> impl Iterator<Item = Module> {
    meanings.iter().filter_map(|it| match it {
        Definition::Module(module) => Some(*module),
        _ => None,
    })
}
