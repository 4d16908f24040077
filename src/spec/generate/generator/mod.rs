//! One attempt at an input: walks the layout, and prints a value for each variable.

mod among;
mod lists;
mod sorted_words;

use super::picker::{Abort, Picker};
use super::position::ListPosition;
use super::shape::{self, Cap};
use super::sketch::Sketch;
use super::{sizes, volume, word_order};
use crate::spec::collected::Collected;
use crate::spec::error::Diagnostic;
use crate::spec::fixed_value::FixedValue;
use crate::spec::model::{Model, Node, Role};
use crate::spec::range::Range;
use crate::spec::solver::ActiveRules;
use crate::spec::var_set::{Var, VarSet};
use crate::spec::write::Writer;
use sorted_words::WordPlaces;

/// What one attempt printed. The generator does not validate it.
pub struct PrintedInput {
    pub text: Vec<u8>,
    pub values: usize,
    /// The largest value given to each size.
    pub largest: Vec<i128>,
}

/// Where a value is: its position in the run of its loop, and the sketch of that run.
#[derive(Clone, Copy)]
struct Place<'s> {
    position: ListPosition,
    sketch: Option<&'s Sketch>,
}

pub struct Generator<'a> {
    model: &'a Model,
    picker: Picker<'a>,
    writer: Writer,
    /// All values of the variables that are kept, from the latest run of their loops.
    kept: Vec<Vec<i128>>,
    collected: Vec<Collected>,
    /// The letters of the next word, and their variable, if the word is taken from a list.
    word: Option<(Var, Vec<i128>)>,
    word_places: WordPlaces,
    largest: Vec<i128>,
    values: usize,
    /// How many values were printed and then removed by a retry.
    wasted: usize,
    /// How many times the loops around this point repeat it.
    repeats: usize,
    /// The single values that are chosen only after the sizes beside them, which they could limit.
    after_sizes: VarSet,
}

impl<'a> Generator<'a> {
    pub fn new(picker: Picker<'a>) -> Self {
        let model = picker.model;
        let count = model.variables.len();
        let singles: VarSet = (0..count).filter(|&var| !shape::is_element(model, var)).collect();
        Self {
            model,
            after_sizes: if picker.strategy.scale.is_largest() {
                singles - model.sizes
            } else {
                VarSet::EMPTY
            },
            picker,
            writer: Writer::default(),
            kept: vec![Vec::new(); count],
            collected: vec![Collected::default(); count],
            word: None,
            word_places: WordPlaces::new(model),
            largest: vec![0; count],
            values: 0,
            wasted: 0,
            repeats: 1,
        }
    }

    pub fn run(
        &mut self,
        fixed: &[FixedValue],
        caps: &[Cap],
        sketch: Option<&Sketch>,
    ) -> Result<(), Abort<'a>> {
        let (active, solver) = (ActiveRules::all(self.model), &mut self.picker.solver);
        for value in fixed {
            if !solver.restrict(value.var, value.range, &active) {
                let what = format!("no input has {}", value.text);
                return Err(Abort::Fatal(solver.contradiction(&what).into()));
            }
        }
        for cap in caps {
            let least = solver.get(cap.var).nearest(cap.range.high);
            solver.restrict(cap.var, cap.range.join(Range::point(least)), &active);
        }
        if self.picker.strategy.scale.is_largest() {
            word_order::avoid_round_bounds(&mut self.picker, &active);
        }
        let active = active.filter(|rule| !self.picker.solver.is_settled(rule));
        if let Some(sketch) = sketch {
            self.picker.follow(sketch, 1);
        }
        self.nodes(&self.model.layout, Place { position: ListPosition::ALONE, sketch }, &active)
    }

    pub fn effort(&self) -> u64 {
        self.picker.solver.steps + (self.values + self.wasted) as u64
    }

    /// About how many values an input has, with the sizes that were chosen so far.
    pub fn volume(&self) -> u128 {
        volume::volume_at(self.model, &self.largest)
    }

    /// The error for an attempt that reached a dead end.
    pub fn contradiction(&self, what: &str) -> Diagnostic {
        self.picker.solver.contradiction(what)
    }

    pub fn finish(self) -> PrintedInput {
        PrintedInput { text: self.writer.text, values: self.values, largest: self.largest }
    }

    fn nodes(
        &mut self,
        nodes: &'a [Node],
        place: Place,
        active: &ActiveRules<'a>,
    ) -> Result<(), Abort<'a>> {
        let position = place.position;
        for node in nodes {
            match node {
                Node::Value(var) => self.value(*var, place, active)?,
                Node::Literal(word, _) => self.writer.literal(word),
                Node::Loop(id) => self.list(*id, place, active)?,
                Node::Line { choice, forms, .. } => {
                    let form = match choice {
                        Some(choice) => self.choose(*choice, position, active)? as usize,
                        None => 0,
                    };
                    self.nodes(&forms[form], place, active)?;
                    self.writer.end_line();
                }
            }
        }
        Ok(())
    }

    fn value(&mut self, var: Var, place: Place, active: &ActiveRules<'a>) -> Result<(), Abort<'a>> {
        let (variables, position) = (&self.model.variables, place.position);
        if self.after_sizes.contains(var) {
            for size in self.model.sizes.iter() {
                if variables[size].scope == variables[var].scope
                    && variables[size].forms.is_none()
                    && variables[size].among.is_none()
                {
                    self.choose(size, position, active)?;
                }
            }
        }
        let value = match variables[var].selects[..] {
            _ if let Some(among) = &variables[var].among
                && among.letter != Some(var) =>
            {
                let value = self.choose_among(var, among, place, active)?;
                self.picker.recall(&variables[var].selects, &self.kept, active)?;
                value
            }
            [] => self.choose(var, position, active)?,
            _ => self.picker.pick_subscript(var, position, &self.kept, active)?,
        };
        self.writer.value(&variables[var], value);
        if !matches!(variables[var].role, Role::Unprinted(_)) {
            self.values += 1;
        }
        Ok(())
    }

    #[inline]
    fn choose(
        &mut self,
        var: Var,
        position: ListPosition,
        active: &ActiveRules<'a>,
    ) -> Result<i128, Abort<'a>> {
        if !self.model.is_size(var) || self.picker.is_planned(var, position) {
            return self.picker.pick(var, position, active);
        }
        let size = sizes::pick(&mut self.picker, var, active)?;
        self.largest[var] = self.largest[var].max(size);
        Ok(size)
    }
}
