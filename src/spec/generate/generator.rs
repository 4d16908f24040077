//! One attempt at an input: walks the layout, and prints a value for each variable.

use super::fast_loop::FastLoop;
use super::loop_state::LoopState;
use super::picker::{Abort, Picker};
use super::position::ListPosition;
use super::shape::{self, Cap};
use super::sketch::{BLANK, Sketch};
use super::{plans, sizes, word_order};
use crate::spec::error::Diagnostic;
use crate::spec::fixed_value::FixedValue;
use crate::spec::model::{Dimensions, Loop, LoopId, LoopKind, Model, Node, Role, RuleKind, Total};
use crate::spec::range::Range;
use crate::spec::solver::ActiveRules;
use crate::spec::var_set::{Var, VarSet};
use crate::spec::write::Writer;

/// How many times a repetition may start again before its whole loop does.
const MAX_RETRIES: usize = 24;
/// The solver steps that retries may use, in addition to an allowance for each value.
const RETRY_EFFORT: u64 = 20_000;

/// An input that has not been validated yet.
pub struct Draft {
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
        sizes::volume_at(self.model, &self.largest)
    }

    /// The error for an attempt that reached a dead end.
    pub fn contradiction(&self, what: &str) -> Diagnostic {
        self.picker.solver.contradiction(what)
    }

    pub fn finish(self) -> Draft {
        Draft { text: self.writer.text, values: self.values, largest: self.largest }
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
                Node::Value(var) => self.value(*var, position, active)?,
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

    fn value(
        &mut self,
        var: Var,
        position: ListPosition,
        active: &ActiveRules<'a>,
    ) -> Result<(), Abort<'a>> {
        let variables = &self.model.variables;
        if self.after_sizes.contains(var) {
            for size in self.model.sizes.iter() {
                if variables[size].scope == variables[var].scope && variables[size].forms.is_none()
                {
                    self.choose(size, position, active)?;
                }
            }
        }
        let value = match variables[var].selects[..] {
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

    fn list(&mut self, id: LoopId, place: Place, outer: &ActiveRules<'a>) -> Result<(), Abort<'a>> {
        let list = &self.model.loops[id];
        let dimensions = list.dimensions(|size| self.picker.solver.range(size).low);
        let length = dimensions.rows.saturating_mul(dimensions.count);
        self.reject_too_large(list, length.max(dimensions.rows))?;
        let sketch = place.sketch.and_then(|sketch| sketch.list(id, place.position.at));
        let cells = sketch.filter(|_| list.rows.is_some()).map(|grid| grid.cells(dimensions.count));
        let sketch = cells.as_ref().or(sketch).filter(|_| self.picker.retries == 0);
        self.choose_ahead(list, place.position, sketch, outer)?;
        let (mark, repeats) = (self.picker.solver.mark(), self.repeats);
        self.repeats = repeats.saturating_mul(length);
        let totals = self.repetitions(id, dimensions, sketch, outer);
        self.repeats = repeats;
        self.picker.solver.undo(mark);
        for (total, sum) in list.totals.iter().zip(totals?) {
            self.picker.require(total.var, Range::point(sum), outer)?;
        }
        for summary in &list.summaries {
            if let Some(value) = summary.value(|it| self.picker.solver.range(it).low, &self.kept) {
                self.picker.require(summary.var, Range::point(value), outer)?;
            }
        }
        Ok(())
    }

    fn reject_too_large(&self, list: &Loop, length: usize) -> Result<(), Abort<'a>> {
        // At the largest scale every test is as large as the first, so the first one decides.
        let repeats = if self.picker.strategy.scale.is_largest() { self.repeats } else { 1 };
        let so_far = self.values.max(self.writer.text.len() / 64);
        let values = length.saturating_mul(repeats).max(length.saturating_add(so_far));
        let limit = self.picker.strategy.max_values;
        if values <= limit {
            return Ok(());
        }
        let mut message =
            format!("this would make an input of {values} values, and the limit is {limit}");
        if repeats > 1 {
            message += "; does the statement bound a sum over all tests, as in `sum(n) <= 2*10^5`?";
        }
        Err(Abort::Fatal(list.span.error(message).into()))
    }

    /// Chooses the later values that bound the elements, and the totals that a range cannot
    /// describe.
    fn choose_ahead(
        &mut self,
        list: &Loop,
        position: ListPosition,
        sketch: Option<&Sketch>,
        outer: &ActiveRules<'a>,
    ) -> Result<(), Abort<'a>> {
        for var in list.later_bounds.iter() {
            if let Some(of) = self.model.variables[var].copy_of {
                self.picker.solver.restrict(var, self.picker.solver.get(of), outer);
            }
            self.choose(var, position, outer)?;
        }
        for total in &list.totals {
            let mut stated =
                outer.rules().iter().filter(|rule| matches!(rule.kind, RuleKind::Stated { .. }));
            if stated
                .any(|rule| rule.vars.contains(total.var) && !self.picker.solver.is_settled(rule))
            {
                let sketched = sketch.map(|sketch| self.sketched_total(total, sketch));
                self.picker.suggest(total.var, Vec::from_iter(sketched));
                self.choose(total.var, ListPosition::ALONE, outer)?;
            }
        }
        Ok(())
    }

    fn sketched_total(&self, total: &Total, sketch: &Sketch) -> i128 {
        let mut values: Vec<_> =
            (0..self.model.variables.len()).map(|var| self.picker.solver.value(var)).collect();
        let part = |row: usize| {
            for column in sketch.columns.iter().filter(|column| column.values[row] != BLANK) {
                values[column.var] = column.values[row];
            }
            total.term.value(&values)
        };
        (0..sketch.rows).map(part).fold(0, i128::saturating_add)
    }

    /// Prints a whole loop, and returns the values of its totals.
    fn repetitions(
        &mut self,
        id: LoopId,
        Dimensions { rows, count }: Dimensions,
        sketch: Option<&Sketch>,
        outer: &ActiveRules<'a>,
    ) -> Result<Vec<i128>, Abort<'a>> {
        let (list, length) = (&self.model.loops[id], rows * count);
        let mut state =
            LoopState::new(&mut self.picker, id, length, sketch, outer, &mut self.kept)?;
        let mut fast_loop = FastLoop::new(&self.picker, &state, length);
        for row in 0..rows {
            if list.kind == LoopKind::Word && count > 0 {
                self.writer.begin_token();
            }
            for at in row * count..(row + 1) * count {
                let position = ListPosition { at, length };
                if let Some(fast_loop) = &mut fast_loop
                    && let Some(values) = fast_loop.repetition(
                        &mut self.picker,
                        &mut state.totals,
                        position,
                        &mut self.writer,
                    )
                {
                    self.values += values;
                } else {
                    self.repetition(&mut state, Place { position, sketch })?;
                }
            }
            if list.rows.is_some() {
                self.writer.end_line();
            }
        }
        Ok(state.totals.sums())
    }

    /// Prints one repetition with the solver, and starts it again after a dead end.
    #[inline(never)]
    fn repetition(&mut self, state: &mut LoopState<'a>, place: Place) -> Result<(), Abort<'a>> {
        let (mark, retries) = (self.picker.solver.mark(), self.picker.retries);
        let (bytes, values) = (self.writer.text.len(), self.values);
        let outcome = loop {
            let outcome = self.try_repetition(state, place);
            self.picker.solver.undo(mark);
            if matches!(outcome, Ok(()) | Err(Abort::Fatal(_))) {
                break outcome;
            }
            self.wasted += 1 + self.values - values;
            self.values = values;
            self.writer.text.truncate(bytes);
            if self.picker.retries >= retries + MAX_RETRIES
                || self.effort() > RETRY_EFFORT + 100 * values as u64
            {
                break outcome;
            }
            self.picker.retries += 1;
            plans::swap_with_later(&mut self.picker, state.list, place.position);
        };
        self.picker.retries = retries;
        outcome
    }

    #[inline]
    fn try_repetition(&mut self, state: &mut LoopState<'a>, place: Place) -> Result<(), Abort<'a>> {
        let active = state.begin_repetition(&mut self.picker, place.position, &self.kept)?;
        self.nodes(&state.list.body, place, active)?;
        state.end_repetition(&mut self.picker, place.position, &mut self.kept)
    }
}
