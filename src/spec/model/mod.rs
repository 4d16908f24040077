//! A compiled spec: a layout of variables and loops, and the rules between them.

mod elements;
mod format;
mod layout;
mod rule;
mod variable;

pub use elements::{
    Among, Copied, PairRule, Recall, RunningSum, SortedWords, Summary, SummaryKind, Word,
    compare_words, element_at,
};
pub use format::{Format, Literal};
pub use layout::{
    Dimensions, Direction, Graph, Index, Loop, LoopId, LoopKind, Node, PolygonKind, Structure,
    StructureKind, Total,
};
pub use rule::{Rule, RuleKind};
pub use variable::{Forms, Measure, Role, ValueSet, Variable, Words};

use super::expr::{Expr, Op};
use super::var_set::{Var, VarSet};

#[derive(Debug, Default)]
pub struct Model {
    pub layout: Vec<Node>,
    pub variables: Vec<Variable>,
    pub loops: Vec<Loop>,
    pub rules: Vec<Rule>,
    /// The variables that decide how large an input is: lengths, and counts of vertices.
    pub sizes: VarSet,
}

impl Model {
    pub fn named(&self, name: &str) -> Option<Var> {
        self.variables.iter().position(|variable| variable.name == name)
    }

    /// The variable that says how to read and print the values of this one.
    pub fn original(&self, var: Var) -> &Variable {
        &self.variables[self.variables[var].copy_of.unwrap_or(var)]
    }

    /// Whether it is a letter of a word whose length the layout does not give.
    pub fn is_bare_word(&self, var: Var) -> bool {
        let count = self.variables[var].innermost().map(|id| &self.loops[id].count);
        self.variables[var].role == Role::Letter
            && matches!(count, Some(&Expr::Var(length)) if self.variables[length].name.starts_with("len("))
    }

    /// How the word that a loop holds is written.
    pub fn format_of(&self, word: &Loop) -> Format {
        match word.body[..] {
            [Node::Value(letter)] => self.variables[letter].format,
            _ => Format::default(),
        }
    }

    /// Whether a variable appears in the form that its line took.
    #[inline]
    pub fn appears(&self, var: Var, value: impl Fn(Var) -> i128) -> bool {
        self.variables[var].forms.is_none_or(|forms| forms.contains(value(forms.choice)))
    }

    /// The variables that pass `test`.
    pub fn select(&self, test: impl Fn(&Variable) -> bool) -> VarSet {
        (0..self.variables.len()).filter(|&var| test(&self.variables[var])).collect()
    }

    pub fn is_size(&self, var: Var) -> bool {
        self.sizes.contains(var)
    }

    /// The sizes that are not the same in every input.
    pub fn free_sizes(&self) -> VarSet {
        self.sizes & self.select(|variable| !variable.range.is_point())
    }

    /// The variables that have one value in each repetition of a loop.
    pub fn directly_in(&self, id: LoopId) -> impl Iterator<Item = Var> {
        self.loops[id].inside.iter().filter(move |&var| self.variables[var].innermost() == Some(id))
    }

    pub fn graphs(&self) -> impl Iterator<Item = &Graph> {
        self.loops.iter().filter_map(Loop::graph)
    }

    pub fn stated_rules(&self) -> impl Iterator<Item = &Rule> {
        self.rules.iter().filter(|rule| matches!(rule.kind, RuleKind::Stated { .. }))
    }

    /// The conditions under which all of `vars` appear on their lines.
    pub fn form_guards(&self, vars: VarSet) -> Vec<Expr> {
        let mut lines: Vec<Forms> = Vec::new();
        for forms in vars.iter().filter_map(|var| self.variables[var].forms) {
            match lines.iter_mut().find(|line| line.choice == forms.choice) {
                Some(line) => *line = line.intersection(forms),
                None => lines.push(forms),
            }
        }
        lines.into_iter().map(Forms::guard).collect()
    }

    /// The conditions under which all of `vars` appear in an input.
    pub fn guards(&self, vars: VarSet) -> Vec<Expr> {
        let mut guards = self.form_guards(vars);
        for &id in vars.iter().flat_map(|var| &self.variables[var].scope) {
            for length in self.loops[id].sizes() {
                let runs = Expr::Const(1).with(Op::AtMost, length.clone());
                if runs != Expr::Const(1) && !guards.contains(&runs) {
                    guards.push(runs);
                }
            }
        }
        guards
    }

    /// Whether all the variables of a structure appear in the forms that their lines took.
    #[inline]
    pub fn is_present(&self, structure: &Structure, value: impl Fn(Var) -> i128) -> bool {
        structure.vars.iter().all(|&var| self.appears(var, &value))
    }

    /// The values that must differ between any two elements of a `distinct`. `kept` holds the
    /// letters of the latest words.
    pub fn distinct_key(
        &self,
        distinct: &Structure,
        value: impl Fn(Var) -> i128,
        kept: &[Vec<i128>],
    ) -> Vec<i128> {
        let mut key = Vec::new();
        for &var in &distinct.vars {
            if self.variables[var].is_whole_word {
                key.extend(&kept[var]);
                key.push(0);
            } else {
                key.push(value(var));
            }
        }
        key
    }
}
