//! Prints a list or a `repeat`, and starts a repetition again after a dead end.

use super::{Generator, Place};
use crate::spec::collected::Collected;
use crate::spec::generate::fast_loop::FastLoop;
use crate::spec::generate::loop_state::LoopState;
use crate::spec::generate::picker::Abort;
use crate::spec::generate::plans;
use crate::spec::generate::position::ListPosition;
use crate::spec::generate::sketch::{BLANK, Sketch};
use crate::spec::model::{Dimensions, Loop, LoopId, LoopKind, RuleKind, Total};
use crate::spec::range::Range;
use crate::spec::solver::ActiveRules;

/// How many times a repetition may start again before its whole loop does.
const MAX_RETRIES: usize = 24;
/// The solver steps that retries may use, in addition to an allowance for each value.
const RETRY_EFFORT: u64 = 20_000;

impl<'a> Generator<'a> {
    pub(super) fn list(
        &mut self,
        id: LoopId,
        place: Place,
        outer: &ActiveRules<'a>,
    ) -> Result<(), Abort<'a>> {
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
        if let Some((letter, word)) = self.word.take().filter(|(it, _)| list.inside.contains(*it)) {
            self.picker.bind(letter, word);
        }
        list.collected.iter().for_each(|var| self.collected[var] = Collected::default());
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
        self.word_places.end_list(self.model, list, length, &mut self.writer.text);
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
            self.writer.truncate(bytes);
            self.word_places.truncate(bytes);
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
        state.end_repetition(&mut self.picker, place.position, &mut self.kept)?;
        for var in state.list.collected.iter() {
            self.collected[var].add(
                self.model,
                var,
                |own| self.picker.solver.value(own),
                &self.kept,
            );
        }
        Ok(())
    }
}
