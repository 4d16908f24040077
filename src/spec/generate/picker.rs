//! Picks the value of one variable: from its plan or its pattern, within what the solver allows.

use super::pattern::Pattern;
use super::position::ListPosition;
use super::rng::Rng;
use super::sketch::{BLANK, Sketch};
use super::spread::Spread;
use super::strategy::Strategy;
use crate::spec::error::{Diagnostic, Origin};
use crate::spec::model::{Loop, Model, Recall, element_at};
use crate::spec::range::Range;
use crate::spec::solver::{ActiveRules, Solver};
use crate::spec::var_set::{Var, VarSet};

/// How many subscripts are tried, to find an element that keeps to the rules.
const MAX_SUBSCRIPTS: usize = 1000;
/// How many of them are tried before the one that was found last.
const NEAR_SUBSCRIPTS: usize = 8;

/// Why an attempt stopped.
pub enum Abort<'a> {
    /// The solver found a contradiction.
    DeadEnd,
    /// A structure could not be built.
    Unmet(&'a Origin),
    /// Every other attempt would fail in the same way.
    Fatal(Box<Diagnostic>),
}

/// Where one variable's values come from.
pub struct ValueSource {
    pub pattern: Pattern,
    /// Its values for the current run of its loop, if they were chosen in advance.
    pub plan: Vec<i128>,
    /// Whether a planned value must be used exactly. If not, a value near it may be used.
    pub is_binding: bool,
    /// The least value that keeps a sorted list sorted.
    pub floor: Option<i128>,
    /// The latest value that a search found for it, if it is a subscript.
    last_subscript: Option<i128>,
}

/// Everything that a choice depends on, during one attempt.
pub struct Picker<'a> {
    pub model: &'a Model,
    pub strategy: Strategy,
    pub rng: Rng,
    pub solver: Solver<'a>,
    pub sources: Vec<ValueSource>,
    /// How many times the current repetition has started again.
    pub retries: usize,
}

impl<'a> Picker<'a> {
    pub fn new(model: &'a Model, strategy: Strategy, mut rng: Rng) -> Self {
        let source = |pattern| ValueSource {
            pattern,
            plan: Vec::new(),
            is_binding: false,
            floor: None,
            last_subscript: None,
        };
        let sources = strategy.patterns(model, &mut rng).into_iter().map(source).collect();
        Self { model, strategy, rng, solver: Solver::new(model), sources, retries: 0 }
    }

    /// Gives a variable its value, in the solver too.
    pub fn pick(
        &mut self,
        var: Var,
        position: ListPosition,
        active: &ActiveRules<'a>,
    ) -> Result<i128, Abort<'a>> {
        if let Some(floor) = self.sources[var].floor {
            self.require(var, Range::at_least(floor), active)?;
        }
        let source = &self.sources[var];
        let target = match source.plan.get(position.at) {
            Some(&planned) if source.is_binding => {
                self.require(var, Range::point(planned), active)?;
                return Ok(planned);
            }
            Some(&planned) if self.retries == 0 && planned != BLANK => planned,
            _ => self.draw(var, self.pattern(var), position),
        };
        self.solver.assign(var, target, active).ok_or(Abort::DeadEnd)
    }

    /// Narrows a variable in the solver, or stops at a contradiction.
    #[inline]
    pub fn require(
        &mut self,
        var: Var,
        range: Range,
        active: &ActiveRules<'a>,
    ) -> Result<(), Abort<'a>> {
        if self.solver.restrict(var, range, active) { Ok(()) } else { Err(Abort::DeadEnd) }
    }

    /// Tells the solver of the earlier elements that these recalls select.
    pub fn recall(
        &mut self,
        recalls: &[Recall],
        kept: &[Vec<i128>],
        active: &ActiveRules<'a>,
    ) -> Result<(), Abort<'a>> {
        for Recall { var, of, position, .. } in recalls {
            if let Some(value) = element_at(&kept[*of], self.solver.range(position).low) {
                self.require(*var, Range::point(value), active)?;
            }
        }
        Ok(())
    }

    /// Picks a subscript such as the `k` of `a_k`, or else the next one whose element fits.
    pub fn pick_subscript(
        &mut self,
        var: Var,
        position: ListPosition,
        kept: &[Vec<i128>],
        active: &ActiveRules<'a>,
    ) -> Result<i128, Abort<'a>> {
        let (mark, range) = (self.solver.mark(), self.solver.get(var));
        let first = self.pick(var, position, active)?;
        let selects = &self.model.variables[var].selects;
        let later = (first..=range.high).chain(range.low..first).take(MAX_SUBSCRIPTS);
        // Where few elements fit, a search for each subscript would take quadratic time.
        let mut values = (later.clone().take(NEAR_SUBSCRIPTS))
            .chain(self.sources[var].last_subscript)
            .chain(later.skip(NEAR_SUBSCRIPTS));
        let fits = |&value: &i128| {
            self.solver.undo(mark);
            self.require(var, Range::point(value), active).is_ok()
                && self.recall(selects, kept, active).is_ok()
        };
        let found = values.find(fits).ok_or(Abort::DeadEnd)?;
        if found != first {
            self.sources[var].last_subscript = Some(found);
        }
        Ok(found)
    }

    /// A value from those that the solver still allows. The solver is not told.
    pub fn draw(&mut self, var: Var, pattern: Pattern, position: ListPosition) -> i128 {
        // A word would be as rare as any one number, and it is usually half of the problem.
        if let Some(words) = self.model.variables[var].words.as_ref().filter(|it| it.has_numbers)
            && !pattern.part_of(self.solver.get(var)).is_point()
            && self.rng.one_in(3)
        {
            return self.rng.within(words.codes());
        }
        match self.solver.members(var) {
            None => pattern.draw(self.solver.get(var), position, &mut self.rng),
            Some(members) => pattern.pick(members, position, &mut self.rng),
        }
    }

    /// A variable's pattern, which gets looser with each retry.
    #[inline]
    pub fn pattern(&self, var: Var) -> Pattern {
        self.sources[var].pattern.loosened(self.retries)
    }

    pub fn has_plan(&self, var: Var) -> bool {
        !self.sources[var].plan.is_empty()
    }

    /// Whether this element has a planned value.
    pub fn is_planned(&self, var: Var, position: ListPosition) -> bool {
        self.sources[var].plan.get(position.at).is_some_and(|&planned| planned != BLANK)
    }

    /// Suggests the values of the first `length` rows of a sketch.
    pub fn follow(&mut self, sketch: &Sketch, length: usize) {
        for column in &sketch.columns {
            let mut plan = column.values.clone();
            plan.resize(length, BLANK);
            self.suggest(column.var, plan);
        }
    }

    /// Gives every variable a new pattern, as for a new input.
    pub fn draw_patterns(&mut self) {
        let patterns = self.strategy.patterns(self.model, &mut self.rng);
        self.sources.iter_mut().zip(patterns).for_each(|(source, new)| source.pattern = new);
    }

    /// Puts ascending values in the order of a variable's pattern, or else in a random one.
    pub fn order_as_pattern<T>(&mut self, var: Var, values: &mut [T]) {
        match self.sources[var].pattern.spread {
            Spread::Ascending => {}
            Spread::Descending => values.reverse(),
            _ => self.rng.shuffle(values),
        }
    }

    /// Swaps two planned values of a variable, and of those that share a structure with it.
    pub fn swap_planned(&mut self, list: &Loop, var: Var, at: usize, other: usize) {
        let structures = list.structures.iter().filter(|structure| structure.vars.contains(&var));
        let vars: VarSet =
            structures.flat_map(|structure| structure.vars.iter().copied()).collect();
        for var in (vars | VarSet::of(var)).iter() {
            let plan = &mut self.sources[var].plan;
            if at.max(other) < plan.len() {
                plan.swap(at, other);
            }
        }
    }

    /// Plans values that must be used exactly.
    pub fn bind(&mut self, var: Var, plan: Vec<i128>) {
        self.sources[var].plan = plan;
        self.sources[var].is_binding = true;
    }

    /// Plans values that may be replaced by others near them.
    pub fn suggest(&mut self, var: Var, plan: Vec<i128>) {
        self.sources[var].plan = plan;
        self.sources[var].is_binding = false;
    }
}
