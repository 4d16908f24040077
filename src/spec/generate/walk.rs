//! One attempt at an input: walks the layout, choosing and printing each value.

use super::pattern::{ListPosition, Pattern, Spread};
use super::rng::Rng;
use super::shape::{self, ShapeKind};
use super::{BuiltInput, FixedValue, InputRequest, Scale, Shape};
use crate::spec::compile::contradiction;
use crate::spec::error::Diagnostic;
use crate::spec::expr::{Var, Vars, set_of};
use crate::spec::model::{Model, Node, Origin, Role};
use crate::spec::solve::{ActiveRules, Range, Solver};
use crate::spec::write::Writer;

/// Why an attempt stopped.
pub enum Abort<'a> {
    /// The solver found a contradiction.
    DeadEnd,
    /// A structure could not be built.
    Unmet(&'a Origin),
    /// No other attempt would do better.
    Refused(Box<Diagnostic>),
}

pub type Step<'a> = Result<(), Abort<'a>>;

/// Where one variable's values come from.
#[derive(Clone)]
pub struct ValueSource {
    pub pattern: Pattern,
    /// Its values for the current run of its loop, if they were worked out ahead.
    pub plan: Vec<i128>,
    /// Whether a planned value must be used as it is. If not, it is an aim.
    pub is_binding: bool,
    /// The least value that keeps a sorted list sorted.
    pub floor: Option<i128>,
}

pub struct Generator<'a> {
    pub model: &'a Model,
    pub scale: Scale,
    /// With none, patterns and structures are picked at random.
    pub shape: Option<Shape>,
    /// How many attempts failed before this one.
    pub attempt: u32,
    /// How many times the repetition at hand has started over.
    pub redo: usize,
    pub random: Rng,
    pub solver: Solver<'a>,
    pub sources: Vec<ValueSource>,
    pub kept: Vec<Vec<i128>>,
    pub largest: Vec<i128>,
    pub writer: Writer,
    pub values: usize,
    /// The values that were printed and then taken back.
    pub wasted: usize,
    /// How many times the loops around this point repeat it.
    pub repeats: usize,
    /// The single values that give way to sizes.
    yielding: Vars,
}

impl<'a> Generator<'a> {
    pub fn new(model: &'a Model, request: &InputRequest, random: Rng, attempt: u32) -> Self {
        let is_largest = matches!(request.scale, Scale::Largest { .. });
        let is_single = |&var: &Var| !shape::is_element(model, var);
        let shape = match request.shape {
            Some(shape) if attempt < 2 || !shape.is_random() => Some(shape.clone()),
            _ if is_largest && attempt < 8 => Some(Shape::random()),
            _ => None,
        };
        let count = model.variables.len();
        let mut generator = Self {
            model,
            scale: request.scale,
            shape,
            attempt,
            redo: 0,
            random,
            solver: Solver::new(model),
            sources: Vec::new(),
            kept: vec![Vec::new(); count],
            largest: vec![0; count],
            writer: Writer::default(),
            values: 0,
            wasted: 0,
            repeats: 1,
            yielding: if is_largest {
                set_of((0..count).filter(is_single)) & !model.sizes
            } else {
                0
            },
        };
        let source =
            |pattern| ValueSource { pattern, plan: Vec::new(), is_binding: false, floor: None };
        generator.sources = generator.patterns().into_iter().map(source).collect();
        generator
    }

    fn patterns(&mut self) -> Vec<Pattern> {
        let model = self.model;
        let vars = 0..model.variables.len();
        let is_choice = |var: Var| model.variables[var].role == Role::Choice;
        let Some(shape) = &self.shape else {
            // Values that share a pattern meet: a query hits an element, and two lists agree.
            let (shared, sharing) = (self.random_pattern(), self.random.below(3));
            let pattern = |var| match self.random.below(2) < sharing {
                _ if is_choice(var) => Pattern::whole(self.random.pick(&[
                    Spread::Uniform,
                    Spread::Uniform,
                    Spread::Uniform,
                    Spread::Ascending,
                    Spread::Descending,
                ])),
                true => shared,
                false => self.random_pattern(),
            };
            return vars.map(pattern).collect();
        };
        let (lower_ends, upper_ends) = shape::range_ends(model);
        let pattern = |var: Var| match shape.kind {
            ShapeKind::Form(form) if is_choice(var) => Pattern::window(form, 0),
            _ if is_choice(var) => Pattern::UNIFORM,
            ShapeKind::LongRanges if upper_ends >> var & 1 == 1 => Pattern::HIGHEST,
            ShapeKind::LongRanges if lower_ends >> var & 1 == 1 => Pattern::LOWEST,
            _ if shape::is_element(model, var) => shape.elements,
            _ => shape.singles,
        };
        vars.map(pattern).collect()
    }

    pub fn random_pattern(&mut self) -> Pattern {
        match self.scale {
            Scale::SmallValues(length) => {
                Pattern::random(&mut self.random, length, self.attempt < 4)
            }
            Scale::AnyValues(length) => Pattern::random(&mut self.random, length, false),
            Scale::Largest { .. } => Pattern::random(&mut self.random, 100, false),
        }
    }

    pub fn kind(&self) -> ShapeKind {
        self.shape.as_ref().map_or(ShapeKind::None, |shape| shape.kind)
    }

    /// A setting must hold. A cap holds if it can.
    pub fn run(&mut self, fixed: &[FixedValue], caps: &[(Var, Range)]) -> Step<'a> {
        let active = ActiveRules::all(self.model);
        for fixed_value in fixed {
            if !self.solver.restrict(fixed_value.var, fixed_value.range, &active) {
                let what = format!("no input has {}", fixed_value.text);
                return Err(Abort::Refused(contradiction(self.solver.conflict, &what).into()));
            }
        }
        for &(var, cap) in caps {
            let least = self.solver.get(var).nearest(cap.high);
            self.solver.restrict(var, cap.join(Range::point(least)), &active);
        }
        let active = active.filter(|rule| !self.solver.is_settled(rule));
        self.nodes(&self.model.layout, ListPosition::ALONE, &active)
    }

    pub fn effort(&self) -> u64 {
        self.solver.steps + (self.values + self.wasted) as u64
    }

    pub fn finish(self) -> BuiltInput {
        BuiltInput {
            text: self.writer.text,
            values: self.values,
            largest: self.largest,
            shortfall: 1.0,
        }
    }

    pub fn nodes(
        &mut self,
        nodes: &'a [Node],
        position: ListPosition,
        active: &ActiveRules<'a>,
    ) -> Step<'a> {
        for node in nodes {
            match node {
                Node::Value(var) => self.value(*var, position, active)?,
                Node::Literal(word, _) => self.writer.literal(word),
                Node::Loop(id) => self.list(*id, active)?,
                Node::Line { choice, forms, .. } => {
                    let form = match choice {
                        Some(choice) => self.choose(*choice, position, active)? as usize,
                        None => 0,
                    };
                    self.nodes(&forms[form], position, active)?;
                    self.writer.end_line();
                }
            }
        }
        Ok(())
    }

    fn value(&mut self, var: Var, position: ListPosition, active: &ActiveRules<'a>) -> Step<'a> {
        if self.yielding >> var & 1 == 1 {
            self.choose_sizes_beside(var, active)?;
        }
        let value = self.choose(var, position, active)?;
        let variable = &self.model.variables[var];
        self.writer.value(variable, value);
        self.values += usize::from(!matches!(variable.role, Role::Unprinted(_)));
        Ok(())
    }

    /// Gives a variable its value, in the solver too.
    pub fn choose(
        &mut self,
        var: Var,
        position: ListPosition,
        active: &ActiveRules<'a>,
    ) -> Result<i128, Abort<'a>> {
        if self.model.is_size(var) && self.sources[var].plan.is_empty() {
            let target = self.size(var, active);
            let size = self.solver.assign(var, target, active).ok_or(Abort::DeadEnd)?;
            self.largest[var] = self.largest[var].max(size);
            return Ok(size);
        }
        let source = &self.sources[var];
        if source
            .floor
            .is_some_and(|floor| !self.solver.restrict(var, Range::at_least(floor), active))
        {
            return Err(Abort::DeadEnd);
        }
        let target = match source.plan.get(position.at) {
            Some(&planned) if source.is_binding => {
                return self
                    .solver
                    .restrict(var, Range::point(planned), active)
                    .then_some(planned)
                    .ok_or(Abort::DeadEnd);
            }
            Some(&planned) if self.redo == 0 => planned,
            _ => self.draw(var, source.pattern.loosened(self.redo), position),
        };
        self.solver.assign(var, target, active).ok_or(Abort::DeadEnd)
    }

    /// A value from what the solver leaves to a variable.
    pub fn draw(&mut self, var: Var, pattern: Pattern, position: ListPosition) -> i128 {
        match self.solver.members(var) {
            None => pattern.draw(self.solver.get(var), position, &mut self.random),
            Some(members) => {
                members[pattern.draw(
                    Range::new(0, members.len() as i128 - 1),
                    position,
                    &mut self.random,
                ) as usize]
            }
        }
    }
}
