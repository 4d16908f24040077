//! What can be known about a library's use, and the rules that derive one fact from others.

use std::collections::{HashMap, HashSet};

/// A module, known by where its name stands in the text.
pub type Module = usize;

/// The bundle's root, which holds the solution and each library's module.
pub const ROOT: Module = usize::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fact<'a> {
    /// A live path ends at what this module defines or imports under this name.
    Named(&'a str, Module),
    /// Likewise, but the path may go on, so it means a module or a type.
    Entered(&'a str, Module),
    /// Live code in this module, or below it, holds this name in a path.
    Mentioned(&'a str, Module),
    /// Likewise, where it may mean a method or an associated constant.
    Called(&'a str, Module),
    /// Live code may call or implement a trait's method of this name, with this many parameters if
    /// that is known. The `merge(a, b)` of a union-find is not the `merge(other)` of an iterator.
    Declared(&'a str, Option<usize>),
    /// Live code in this module may call a macro of this name.
    Expanded(&'a str, Module),
    /// A live path may lead into this module.
    Reached(Module),
    /// This module, or one below it, holds live code.
    Occupied(Module),
    /// The piece that starts at this offset stays.
    Live(usize),
}

/// Holds when each inner list has a fact that holds.
pub type Condition<'a> = Vec<Vec<Fact<'a>>>;

#[derive(Default)]
pub struct RuleSet<'a> {
    rules: Vec<Rule<'a>>,
    /// For each fact, the rules that wait for it, each with the list that it would satisfy.
    waiting: HashMap<Fact<'a>, Vec<(usize, usize)>>,
}

struct Rule<'a> {
    unmet: HashSet<usize>,
    consequences: Vec<Fact<'a>>,
}

impl<'a> RuleSet<'a> {
    pub fn add(&mut self, condition: Condition<'a>, consequences: Vec<Fact<'a>>) {
        let rule = self.rules.len();
        self.rules.push(Rule { unmet: (0..condition.len()).collect(), consequences });
        for (list, facts) in condition.into_iter().enumerate() {
            for fact in facts {
                self.waiting.entry(fact).or_default().push((rule, list));
            }
        }
    }

    /// Everything that follows from `given`, in time linear in the size of the rules.
    pub fn solve(mut self, mut given: Vec<Fact<'a>>) -> HashSet<Fact<'a>> {
        let mut known = HashSet::new();
        while let Some(fact) = given.pop() {
            known.insert(fact);
            for (rule, list) in self.waiting.remove(&fact).unwrap_or_default() {
                let rule = &mut self.rules[rule];
                rule.unmet.remove(&list);
                if rule.unmet.is_empty() {
                    given.append(&mut rule.consequences);
                }
            }
        }
        known
    }
}
