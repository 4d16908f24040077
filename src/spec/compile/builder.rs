//! The model while it is being compiled, with what is needed to add variables and to find them.

use std::collections::HashMap;

use super::names::Names;
use crate::spec::error::{Diagnostic, Span};
use crate::spec::model::{LoopId, Model, Role, Variable};
use crate::spec::range::Range;
use crate::spec::var_set::{Var, VarSet};

#[derive(Default)]
pub struct ModelBuilder {
    pub model: Model,
    pub names: Names,
    /// The position at which each finished loop ends.
    pub ends: HashMap<LoopId, usize>,
    /// Counts up through the layout, to give each variable its position.
    clock: usize,
}

/// When the variables of a rule are all known.
pub struct Link {
    /// The last of them to be read.
    pub last: Var,
    /// The lists that have ended by then. Each of their elements is compared with `last`.
    pub each: VarSet,
}

impl ModelBuilder {
    pub fn new(names: Names) -> Self {
        Self { names, ..Self::default() }
    }

    /// Adds a variable at the next position, outside every loop and form.
    pub fn declare(&mut self, name: &str, span: Span, role: Role) -> Result<Var, Diagnostic> {
        if self.model.variables.len() == VarSet::CAPACITY {
            return Err(span.error(format!(
                "a spec may have at most {} names, sums and counts",
                VarSet::CAPACITY
            )));
        }
        let position = self.tick();
        self.model.variables.push(Variable {
            name: name.to_owned(),
            span,
            role,
            places: 0,
            set: None,
            scope: Vec::new(),
            forms: None,
            position,
            range: Range::ALL,
            simplest: 0,
            bounds: Range::ALL,
            checks: Vec::new(),
            kept: false,
            is_whole_word: false,
        });
        Ok(self.model.variables.len() - 1)
    }

    pub fn end_loop(&mut self, id: LoopId) {
        let end = self.tick();
        self.ends.insert(id, end);
    }

    fn tick(&mut self) -> usize {
        self.clock += 1;
        self.clock
    }

    pub fn name(&self, var: Var) -> &str {
        &self.model.variables[var].name
    }

    pub fn variable(&self, written: &str, span: Span) -> Result<Var, Diagnostic> {
        let name = self.names.resolve(written, span)?;
        let var = self.model.named(name);
        var.ok_or_else(|| {
            span.error(format!("`{name}` is read later; a size can use only earlier values"))
        })
    }

    /// Arranges for the values of `vars` to be known at the same time.
    pub fn link(&mut self, vars: VarSet, span: Span) -> Result<Link, Diagnostic> {
        let variables = &self.model.variables;
        let last = vars
            .iter()
            .max_by_key(|&var| (variables[var].position, variables[var].scope.len()))
            .unwrap_or_default();
        let scope = variables[last].scope.clone();
        let mut each = VarSet::EMPTY;
        for var in vars.iter() {
            let (variables, loops) = (&self.model.variables, &mut self.model.loops);
            let variable = &variables[var];
            let Some((&own, outer)) =
                variable.scope.split_last().filter(|_| !scope.starts_with(&variable.scope))
            else {
                continue;
            };
            let is_beside = scope.starts_with(outer) && variable.forms.is_none();
            match scope.get(outer.len()) {
                Some(&other)
                    if is_beside
                        && (&loops[own].rows, &loops[own].count)
                            == (&loops[other].rows, &loops[other].count) =>
                {
                    loops[other].paired.insert(var);
                }
                None if is_beside
                    && each.iter().all(|list| variables[list].innermost() == Some(own)) =>
                {
                    each.insert(var);
                    let end = self.ends[&own];
                    loops[own].later_bounds |= VarSet::from_iter(
                        vars.iter().filter(|&later| variables[later].position >= end),
                    );
                }
                _ => {
                    let (first, second) = (self.name(var), self.name(last));
                    return Err(span.error(format!(
                        "`{first}` and `{second}` are in lists of different sizes, so their \
                        elements cannot be compared one by one; check this in a `validator.*`"
                    )));
                }
            }
            self.model.variables[var].kept = true;
        }
        Ok(Link { last, each })
    }
}
