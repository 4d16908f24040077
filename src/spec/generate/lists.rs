//! Runs one loop: prepares its rules, plans and budgets, then builds it a repetition at a time.

use std::collections::HashSet;

use super::pattern::ListPosition;
use super::totals::RunningTotals;
use super::walk::{Abort, Generator, Step};
use super::{MAX_VALUES, Scale};
use crate::spec::expr::{Expr, Var, members, set_of};
use crate::spec::model::{Loop, LoopId, LoopKind, Node, Role, RuleKind, Structure, StructureKind};
use crate::spec::read::key;
use crate::spec::solve::{ActiveRules, Range};

/// How many times a repetition may start over before its whole loop does.
const REDOS: usize = 24;
/// Solver steps that may go into starting over, besides an allowance for each value.
const SPARE_EFFORT: u64 = 20_000;

/// One run of a loop.
struct LoopState<'a> {
    list: &'a Loop,
    /// The rules that the values around the loop have not already settled.
    active: ActiveRules<'a>,
    /// The same, without those that tie a total's part to its term while the part is left alone.
    untied: ActiveRules<'a>,
    budgets: RunningTotals<'a>,
    /// The `distinct`s that no plan ensures, and what each has seen.
    unplanned: Vec<(&'a Structure, HashSet<Vec<i128>>)>,
    kept: Vec<Var>,
}

impl<'a> Generator<'a> {
    pub fn list(&mut self, id: LoopId, outer: &ActiveRules<'a>) -> Step<'a> {
        let list = &self.model.loops[id];
        let (rows, count) = list.dimensions(|size| self.solver.range(size).low);
        let length = rows.saturating_mul(count);
        self.refuse_too_large(list, length.max(rows))?;
        self.choose_ahead(list, outer)?;
        let (mark, repeats) = (self.solver.mark(), self.repeats);
        self.repeats = repeats.saturating_mul(length);
        let totals = self.run_loop(id, rows, count, outer);
        self.repeats = repeats;
        self.solver.undo(mark);
        for (total, sum) in list.totals.iter().zip(totals?) {
            if !self.solver.restrict(total.var, Range::point(sum), outer) {
                return Err(Abort::DeadEnd);
            }
        }
        Ok(())
    }

    fn refuse_too_large(&self, list: &Loop, length: usize) -> Step<'a> {
        // At the largest scale every test is as large as the first, so there is no need to wait.
        let repeats = if matches!(self.scale, Scale::Largest { .. }) { self.repeats } else { 1 };
        let values = length
            .saturating_mul(repeats)
            .max(length.saturating_add(self.values.max(self.writer.text.len() / 64)));
        if values <= MAX_VALUES {
            return Ok(());
        }
        let advice = if repeats > 1 {
            "; does the statement bound a sum over all tests, as in `sum(n) <= 2*10^5`?"
        } else {
            ""
        };
        let message = format!(
            "this would make an input of {values} values, and the limit is {MAX_VALUES}{advice}"
        );
        Err(Abort::Refused(list.span.error(message).into()))
    }

    /// Fixes the later values that the elements must agree with, and totals that need more than a range.
    fn choose_ahead(&mut self, list: &Loop, outer: &ActiveRules<'a>) -> Step<'a> {
        let mut ahead = list.later_bounds;
        for total in &list.totals {
            let mut stated =
                outer.rules().iter().filter(|rule| matches!(rule.kind, RuleKind::Stated { .. }));
            if stated.any(|rule| rule.vars >> total.var & 1 == 1 && !self.solver.is_settled(rule)) {
                ahead |= 1 << total.var;
            }
        }
        members(ahead).try_for_each(|var| self.choose(var, ListPosition::ALONE, outer).map(drop))
    }

    /// Gives what the loop's totals came to.
    fn run_loop(
        &mut self,
        id: LoopId,
        rows: usize,
        count: usize,
        outer: &ActiveRules<'a>,
    ) -> Result<Vec<i128>, Abort<'a>> {
        let length = rows * count;
        let mut run = self.prepare(id, length, outer)?;
        let list = run.list;
        let is_plain = run.unplanned.is_empty() && run.kept.is_empty();
        let mut quick = self.quick(list, length, &run.untied, &run.budgets).filter(|_| is_plain);
        for row in 0..rows {
            if list.kind == LoopKind::Word && count > 0 {
                self.writer.begin_token();
            }
            for at in row * count..(row + 1) * count {
                let position = ListPosition { at, length };
                if !quick
                    .as_mut()
                    .is_some_and(|quick| self.quickly(quick, &mut run.budgets, position))
                {
                    self.repetition(&mut run, position)?;
                }
            }
            if list.rows.is_some() {
                self.writer.end_line();
            }
        }
        Ok(run.budgets.each.iter().map(|budget| budget.spent).collect())
    }

    fn prepare(
        &mut self,
        id: LoopId,
        length: usize,
        outer: &ActiveRules<'a>,
    ) -> Result<LoopState<'a>, Abort<'a>> {
        let model = self.model;
        let list = &model.loops[id];
        let mut kept = Vec::new();
        for var in model.directly_in(id) {
            let variable = &model.variables[var];
            if self.shape.is_none()
                && variable.scope.len() > 1
                && variable.role != Role::Choice
                && self.random.one_in(4)
            {
                self.sources[var].pattern = self.random_pattern();
            }
            self.sources[var].plan.clear();
            self.sources[var].floor = None;
            if variable.kept {
                self.kept[var].clear();
                kept.push(var);
            }
        }
        if length == 0 {
            let (active, untied, budgets) =
                (ActiveRules::default(), ActiveRules::default(), self.budgets(list, 0));
            return Ok(LoopState { list, active, untied, budgets, unplanned: Vec::new(), kept });
        }
        let active =
            outer.filter(|rule| rule.vars & list.inside != 0 && rule.kind != RuleKind::Overall(id));
        for node in &list.body {
            if let Node::Line { choice: Some(choice), .. } = node {
                self.narrow_forms(*choice, &active);
            }
        }
        let active = active.filter(|rule| !self.solver.is_settled(rule));
        let parts = set_of(
            list.totals
                .iter()
                .filter(|total| {
                    total.term != Expr::Var(total.part)
                        && self.solver.range(&total.term) == self.solver.get(total.part)
                })
                .map(|total| total.part),
        );
        let untied = active.filter(|rule| rule.vars & parts == 0);
        let unplanned = self
            .plan(list, length, &untied)?
            .into_iter()
            .map(|distinct| (distinct, HashSet::new()))
            .collect();
        Ok(LoopState { list, active, untied, budgets: self.budgets(list, length), unplanned, kept })
    }

    /// Narrows the values of a line's forms for the whole loop, and not again for each line.
    fn narrow_forms(&mut self, choice: Var, active: &ActiveRules<'a>) {
        let model = self.model;
        let in_line = model.select(|variable| variable.forms.is_some_and(|(own, _)| own == choice));
        let mut reach: Vec<Option<Range>> = vec![None; model.variables.len()];
        for form in 0..=self.solver.get(choice).high {
            let mark = self.solver.mark();
            if self.solver.restrict(choice, Range::point(form), active) {
                for var in members(in_line).filter(|&var| {
                    model.variables[var].forms.is_some_and(|(_, forms)| forms >> form & 1 == 1)
                }) {
                    let range = self.solver.get(var);
                    reach[var] = Some(reach[var].map_or(range, |reach| reach.join(range)));
                }
            }
            self.solver.undo(mark);
        }
        for (var, range) in reach.into_iter().enumerate() {
            range.inspect(|&range| self.solver.set(var, range));
        }
    }

    #[inline(never)]
    fn repetition(&mut self, run: &mut LoopState<'a>, position: ListPosition) -> Step<'a> {
        let (mark, bytes, values, redo) =
            (self.solver.mark(), self.writer.text.len(), self.values, self.redo);
        let outcome = loop {
            let outcome = self.try_repetition(run, position);
            self.solver.undo(mark);
            if matches!(outcome, Ok(()) | Err(Abort::Refused(_))) {
                break outcome;
            }
            self.wasted += 1 + self.values - values;
            self.values = values;
            self.writer.text.truncate(bytes);
            if self.redo >= redo + REDOS || self.effort() > SPARE_EFFORT + 100 * values as u64 {
                break outcome;
            }
            self.redo += 1;
            self.reorder_plans(run.list, position);
        };
        self.redo = redo;
        outcome
    }

    #[inline]
    fn try_repetition(&mut self, run: &mut LoopState<'a>, position: ListPosition) -> Step<'a> {
        let (model, list) = (self.model, run.list);
        let index = list
            .index
            .as_ref()
            .map(|(index, first)| (*index, self.solver.range(first).low + position.at as i128));
        for (var, value) in
            members(list.paired).map(|var| (var, self.kept[var][position.at])).chain(index)
        {
            if !self.solver.restrict(var, Range::point(value), &run.active) {
                return Err(Abort::DeadEnd);
            }
        }
        let is_tied = !list.totals.is_empty() && self.allot(&run.budgets, position, &run.active)?;
        self.nodes(&list.body, position, if is_tied { &run.active } else { &run.untied })?;

        let value = |var: Var| self.solver.get(var).low;
        let is_present = |structure: &Structure| {
            structure.vars.iter().all(|&var| model.variables[var].is_present(value))
        };
        for (distinct, seen) in &mut run.unplanned {
            if is_present(distinct) && !seen.insert(key(model, distinct, value, &self.kept)) {
                return Err(Abort::Unmet(&distinct.origin));
            }
        }
        for structure in &list.structures {
            if let StructureKind::Ascending(gap) = structure.kind
                && is_present(structure)
            {
                let var = structure.vars[0];
                let gap = if list.is_distinct(var) { 1 } else { gap };
                self.sources[var].floor = Some(value(var) + gap);
            }
        }
        for budget in &mut run.budgets.each {
            budget.spent = budget.spent.saturating_add(self.solver.range(&budget.total.term).low);
        }
        run.kept.iter().for_each(|&var| self.kept[var].push(value(var)));
        Ok(())
    }
}
