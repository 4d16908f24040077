//! What live code needs: the facts that follow from its mentions.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::super::names::is_standard;
use super::facts::{Fact, Module, RuleSet};
use super::index::{Definition, Index, Macro};
use super::members::Member;
use super::mentions::{Mention, Mentions, Role};
use super::scopes::Scopes;
use super::templates::ImplTemplate;

pub struct Needs<'r, 'a> {
    pub index: &'r Index<'a>,
    pub scopes: &'r Scopes<'r, 'a>,
    /// Those of the libraries.
    pub mentions: &'r Mentions<'a>,
    /// For a module and a use of a method, that module's names of the traits that have the method.
    traits: HashMap<(Module, Fact<'a>), Vec<&'a str>>,
    /// The macros that each module may call.
    expansions: Vec<(&'a str, Module)>,
}

impl<'r, 'a> Needs<'r, 'a> {
    pub fn new(
        index: &'r Index<'a>,
        scopes: &'r Scopes<'r, 'a>,
        mentions: &'r Mentions<'a>,
    ) -> Self {
        let mut traits: HashMap<_, Vec<_>> = HashMap::new();
        for (module, name, definition) in scopes.traits() {
            for member in index.members(definition).iter().flat_map(|it| it.uses()) {
                traits.entry((module, member)).or_default().push(name);
            }
        }
        Self { index, scopes, mentions, traits, expansions: Vec::new() }
    }

    /// Of a range of the libraries. If that is a function, its own name asks for nothing.
    pub fn of(
        &mut self,
        range: Range<usize>,
        module: Module,
        function: Option<&str>,
    ) -> Vec<Fact<'a>> {
        let mut mentions = self.mentions.distinct(range);
        mentions.retain(|it| it.role != Role::Function || Some(it.path[0]) != function);
        self.of_mentions(mentions, module)
    }

    pub fn of_mentions(&mut self, mentions: Vec<&Mention<'a>>, module: Module) -> Vec<Fact<'a>> {
        mentions.into_iter().flat_map(|it| self.of_path(&it.path, it.role, module)).collect()
    }

    pub fn of_path(&mut self, path: &[&'a str], role: Role, module: Module) -> Vec<Fact<'a>> {
        match role {
            Role::Function => return vec![Fact::Declared(path[0], None)],
            Role::Method(arguments) => return self.of_member(path[0], arguments, module),
            _ => {}
        }
        let mut facts = Vec::new();
        let mut may_be_member = role == Role::Argument && path.len() == 1;
        for (number, step) in (1..).zip(self.scopes.follow(path, module)) {
            let (name, is_last) = (step.name, number == path.len());
            for &owner in &step.owners {
                if is_last {
                    facts.push(Fact::Named(name, owner));
                }
                if !is_last || matches!(role, Role::Import | Role::Argument) {
                    facts.push(Fact::Entered(name, owner));
                }
            }
            if may_be_member {
                facts.extend(self.of_member(name, None, module));
            }
            let is_module = |it: &Definition| matches!(it, Definition::Module(_));
            may_be_member = match step.meanings.is_empty() {
                true => !is_standard(path[0]) || name.starts_with(char::is_uppercase),
                false => !step.meanings.iter().all(is_module),
            };
            facts.extend(self.index.ancestry(module).iter().map(|&it| Fact::Mentioned(name, it)));
            if is_last && role != Role::Item && !self.index.macros(name, module).is_empty() {
                facts.push(Fact::Expanded(name, module));
                self.expansions.push((name, module));
            }
        }
        facts
    }

    /// A call needs the method, and each trait in scope that it may come from.
    fn of_member(&self, name: &'a str, arguments: Option<usize>, module: Module) -> Vec<Fact<'a>> {
        let declared = Fact::Declared(name, arguments.map(|count| count + 1));
        let traits = self.scopes.visible(module).flat_map(|owner| {
            let names = self.traits.get(&(owner, declared)).into_iter().flatten();
            names.map(move |&it| Fact::Named(it, owner))
        });
        let called = self.index.ancestry(module).into_iter().map(|it| Fact::Called(name, it));
        called.chain(traits).chain([declared]).collect()
    }

    /// The libraries' traits that an impl in a macro may be of.
    pub fn traits_of(&self, it: &ImplTemplate, module: Module) -> Vec<usize> {
        let text = self.index.text(it.trait_.clone()).trim_start();
        let is_variable = text.starts_with('$') && !text.starts_with("$crate");
        let path = self.mentions.first(it.trait_.clone()).filter(|_| !is_variable);
        path.map(|it| self.scopes.traits_named(&it.path, module)).unwrap_or_default()
    }

    /// The methods in a macro's impls of the libraries' traits. Each is a piece of its own.
    pub fn methods_in(&self, definition: &Macro<'a>) -> Vec<Member<'a>> {
        let mut methods = Vec::new();
        for it in &definition.template.impls {
            let traits = self.traits_of(it, definition.module);
            methods.extend(it.functions.iter().filter_map(|(name, range)| {
                let condition = vec![self.index.declared(&traits, name)?];
                Some(Member { range: range.clone(), function: Some(name), condition })
            }));
        }
        methods
    }

    /// The names in a macro's body are looked up in each module that calls it.
    pub fn add_expansions(&mut self, rules: &mut RuleSet<'a>) {
        let mut done = HashSet::new();
        while let Some((name, module)) = self.expansions.pop() {
            if !done.insert((name, module)) {
                continue;
            }
            let expanded = vec![Fact::Expanded(name, module)];
            for definition in self.index.macros(name, module) {
                let (mut facts, mut start) = (Vec::new(), definition.body.start);
                for Member { range, function, .. } in self.methods_in(definition) {
                    facts.extend(self.of(start..range.start, module, None));
                    start = range.end;
                    let condition = vec![expanded.clone(), vec![Fact::Live(range.start)]];
                    rules.add(condition, self.of(range, module, function));
                }
                facts.extend(self.of(start..definition.body.end, module, None));
                rules.add(vec![expanded.clone()], facts);
            }
        }
    }
}
