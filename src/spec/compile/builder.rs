//! The model while it is being compiled, with what is needed to add variables and to find them.

use std::collections::HashMap;

use super::names::Names;
use crate::spec::error::{Diagnostic, Origin, Span};
use crate::spec::expr::Expr;
use crate::spec::model::{Format, LoopId, Model, Role, Variable};
use crate::spec::range::Range;
use crate::spec::syntax::Name;
use crate::spec::var_set::{Var, VarSet};

#[derive(Default)]
pub struct ModelBuilder {
    pub model: Model,
    pub names: Names,
    /// The position at which each finished loop ends.
    pub ends: HashMap<LoopId, usize>,
    /// The position at which each loop's repetitions start.
    pub starts: HashMap<LoopId, usize>,
    /// The subscripts of the first row and the first element of each loop that has no named index.
    pub first_subscripts: HashMap<LoopId, [i128; 2]>,
    /// What the names in the current constraint stand for.
    pub context: Context,
    /// The rules that apply only to some elements, or only in some inputs.
    pub partial_rules: Vec<PartialRule>,
    /// The numbers of terms that sums with limits have, and what they add.
    pub limited_sums: Vec<(Expr, VarSet, Span)>,
    /// Counts up through the layout, to give each variable its position.
    clock: usize,
}

/// Its maps are from names as the constraint writes them.
#[derive(Clone, Default)]
pub struct Context {
    /// The use that is meant, of a name that the layout has more than once.
    pub uses: HashMap<String, Var>,
    /// The variables for elements such as `a_1` and `a_{i-1}`.
    pub elements: HashMap<String, Var>,
    /// The values of subscripts such as `i`.
    pub letters: HashMap<String, Expr>,
    /// The constraint applies only where these hold, such as where its elements exist.
    pub guards: Vec<Expr>,
}

pub struct PartialRule {
    pub holds: Expr,
    pub guards: Vec<Expr>,
    pub origin: Origin,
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
                "a spec may have at most {} names, sums, counts and chosen elements",
                VarSet::CAPACITY
            )));
        }
        let position = self.tick();
        self.model.variables.push(Variable {
            name: name.to_owned(),
            span,
            role,
            places: 0,
            format: Format::default(),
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
            is_long_number: false,
            words: None,
            copy_of: None,
            selects: Vec::new(),
            among: None,
        });
        Ok(self.model.variables.len() - 1)
    }

    /// Adds a variable that the input does not print, at a position that has passed.
    pub fn derive(
        &mut self,
        name: &str,
        span: Span,
        scope: &[LoopId],
        position: usize,
    ) -> Result<Var, Diagnostic> {
        let var = self.declare(name, span, Role::Derived)?;
        let variable = &mut self.model.variables[var];
        (variable.scope, variable.position) = (scope.to_vec(), position);
        Ok(var)
    }

    pub fn start_loop(&mut self, id: LoopId) {
        let start = self.tick();
        self.starts.insert(id, start);
        // The next position is for the earlier elements that a repetition recalls.
        self.tick();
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

    /// The latest variable of this name.
    pub fn latest(&self, name: &str) -> Option<Var> {
        self.model.variables.iter().rposition(|variable| variable.name == name)
    }

    /// Every variable that a name can stand for, whatever its subscript.
    pub fn uses(&self, written: &str, span: Span) -> Result<VarSet, Diagnostic> {
        let names = self.names.resolve(written, span)?.names;
        let uses = self.model.select(|own| own.role != Role::Derived && names.contains(&own.name));
        if uses.is_empty() {
            let name = &names[0];
            return Err(
                span.error(format!("`{name}` is read later; a size can use only earlier values"))
            );
        }
        Ok(uses)
    }

    /// The variable that a name stands for, whatever its subscript.
    pub fn list(&self, written: &str, span: Span) -> Result<Var, Diagnostic> {
        match self.context.uses.get(written) {
            Some(&var) => Ok(var),
            None => Ok(self.uses(written, span)?.iter().last().unwrap_or_default()),
        }
    }

    /// The same for several names, without those that are no variable, such as a position.
    pub fn lists(&self, names: &[Name]) -> VarSet {
        names.iter().filter_map(|name| self.list(&name.text, name.span).ok()).collect()
    }

    /// The variable for a name with its subscript.
    pub fn variable(&self, written: &str, span: Span) -> Result<Var, Diagnostic> {
        if let Some(&var) = self.context.elements.get(written) {
            return Ok(var);
        }
        if !self.names.is_generic(self.names.resolve(written, span)?.subscript) {
            return Err(span.error(
                "a particular element cannot be used here; write the name of the whole list",
            ));
        }
        self.list(written, span)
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
