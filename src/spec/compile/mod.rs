//! Turns a spec as written into a model, and refuses one that cannot mean anything.

mod coverage;
mod layout;
mod names;
mod ranges;
mod rules;
mod structures;
mod terms;

pub use ranges::contradiction;

use std::collections::HashMap;

use super::error::{Diagnostic, Span};
use super::expr::{Var, Vars};
use super::model::{LoopId, Model, Role, Variable};
use super::solve::Range;
use super::syntax::{Decimal, Syntax, Term};
use names::Names;

#[derive(Default)]
struct Compiler {
    model: Model,
    names: Names,
    /// The loops around the part of the layout at hand.
    scope: Vec<LoopId>,
    /// The choice of the line at hand, and the bit of the form at hand.
    form: Option<(Var, i128)>,
    /// Counts up through the layout, to give each variable its position.
    clock: usize,
    /// The position at which each loop ends.
    ends: HashMap<LoopId, usize>,
}

pub fn compile(syntax: &Syntax) -> Result<Model, Diagnostic> {
    let mut compiler = Compiler { names: Names::collect(syntax)?, ..Compiler::default() };
    compiler.model.layout = compiler.block(&syntax.layout)?;
    compiler.constraints(&syntax.constraints)?;
    syntax.constraints.iter().try_for_each(|constraint| compiler.check_coverage(constraint))?;
    let mut model = compiler.model;
    for id in 0..model.loops.len() {
        model.loops[id].inside = model.select(|variable| variable.scope.contains(&id));
    }
    ranges::infer(&mut model)?;
    Ok(model)
}

/// The value of an expression with no names in it.
pub fn constant(term: &Term) -> Result<Decimal, Diagnostic> {
    Compiler::default().constant(term)
}

impl Compiler {
    /// Adds a variable at the place in the layout that is at hand.
    fn declare(&mut self, name: &str, span: Span, role: Role) -> Result<Var, Diagnostic> {
        if self.model.variables.len() == Vars::BITS as usize {
            return Err(span
                .error(format!("a spec may have at most {} names, sums and counts", Vars::BITS)));
        }
        let position = self.tick();
        self.model.variables.push(Variable {
            name: name.to_owned(),
            span,
            role,
            places: 0,
            set: None,
            scope: self.scope.clone(),
            forms: self.form,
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

    fn tick(&mut self) -> usize {
        self.clock += 1;
        self.clock
    }

    fn name(&self, var: Var) -> &str {
        &self.model.variables[var].name
    }
}
