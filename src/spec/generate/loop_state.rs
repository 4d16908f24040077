//! What one run of a loop prepares before its first repetition, and remembers between repetitions.

use std::collections::HashSet;

use super::chain::Chain;
use super::pairs::Pairs;
use super::picker::{Abort, Picker};
use super::position::ListPosition;
use super::sketch::Sketch;
use super::totals::RunningTotals;
use super::word_order::WordOrder;
use super::{plans, polygons, summaries, tied_plans};
use crate::spec::expr::Expr;
use crate::spec::model::{
    Copied, Forms, Loop, LoopId, Node, Role, RuleKind, Structure, StructureKind,
};
use crate::spec::range::Range;
use crate::spec::solver::ActiveRules;
use crate::spec::var_set::{Var, VarSet};

pub struct LoopState<'a> {
    pub list: &'a Loop,
    pub totals: RunningTotals<'a>,
    /// The rules that the values around the loop have not settled.
    active: ActiveRules<'a>,
    /// The same, without the rules that tie a total's part to its term. These are enough for a
    /// repetition in which no part was narrowed.
    pub untied: ActiveRules<'a>,
    unplanned: Vec<UnplannedDistinct<'a>>,
    kept_vars: Vec<Var>,
    chain: Option<Chain<'a>>,
    pairs: Vec<Pairs<'a>>,
    word_orders: Vec<WordOrder>,
    /// The value of each of the list's running sums.
    running_sums: Vec<i128>,
    /// Whether each repetition is a packed test, which gets patterns of its own.
    is_packed: bool,
}

/// A `distinct` that no plan ensures, so each repetition is checked against the earlier ones.
struct UnplannedDistinct<'a> {
    structure: &'a Structure,
    seen: HashSet<Vec<i128>>,
}

impl<'a> LoopState<'a> {
    pub fn new(
        picker: &mut Picker<'a>,
        id: LoopId,
        length: usize,
        sketch: Option<&Sketch>,
        outer: &ActiveRules<'a>,
        kept: &mut [Vec<i128>],
    ) -> Result<Self, Abort<'a>> {
        let model = picker.model;
        let list = &model.loops[id];
        let mut kept_vars = Vec::new();
        for var in model.directly_in(id) {
            reset_source(picker, var);
            if model.variables[var].kept {
                kept[var].clear();
                kept_vars.push(var);
            }
        }
        let (mut active, mut untied, mut unplanned) = Default::default();
        let (mut chain, mut pairs, mut word_orders) = (None, Vec::new(), Vec::new());
        if length > 0 {
            if let Some(sketch) = sketch {
                picker.follow(sketch, length);
            }
            summaries::aim(picker, list, length, outer)?;
            active = unsettled_rules(picker, id, outer);
            untied = without_ties(picker, list, &active);
            for rule in &list.pairs {
                pairs.push(Pairs::new(picker, list, rule, length, &untied, kept));
            }
            polygons::plan(picker, list, length)?;
            let mut distincts = plans::plan(picker, list, length, &untied)?;
            distincts.extend(tied_plans::give_up(picker, list, length, &untied));
            unplanned = distincts
                .into_iter()
                .map(|structure| UnplannedDistinct { structure, seen: HashSet::new() })
                .collect();
            summaries::adjust_plans(picker, list, length, &untied);
            let previous = list.recalls.iter().filter(|recall| recall.is_previous);
            let links: Vec<_> = previous.map(|it| Copied { var: it.var, of: it.of }).collect();
            if !links.is_empty() {
                chain = Some(
                    Chain::new(picker, list, links, None, length, &untied).ok_or(Abort::DeadEnd)?,
                );
            }
            let order = |summary| WordOrder::new(picker, summary, length, kept, outer);
            word_orders.extend(list.summaries.iter().filter_map(order));
        }
        let totals = RunningTotals::new(picker, list, length);
        let is_packed = picker.strategy.packs(id);
        Ok(Self {
            list,
            totals,
            active,
            untied,
            unplanned,
            kept_vars,
            chain,
            pairs,
            word_orders,
            running_sums: vec![0; list.running_sums.len()],
            is_packed,
        })
    }

    /// Whether there is work to do between repetitions, which a fast loop would leave out.
    pub fn needs_each_repetition(&self) -> bool {
        !self.unplanned.is_empty()
            || !self.kept_vars.is_empty()
            || self.is_packed
            || self.list.relates_elements()
    }

    /// Sets the paired values and the index, and narrows the parts of the totals. Returns the rules
    /// that the repetition must follow.
    #[inline]
    pub fn begin_repetition(
        &self,
        picker: &mut Picker<'a>,
        position: ListPosition,
        kept: &[Vec<i128>],
    ) -> Result<&ActiveRules<'a>, Abort<'a>> {
        if self.is_packed {
            picker.draw_patterns();
        }
        for var in self.list.paired.iter() {
            picker.require(var, Range::point(kept[var][position.at]), &self.active)?;
        }
        if let Some(index) = &self.list.index {
            let value = picker.solver.range(&index.first).low + position.at as i128;
            picker.require(index.var, Range::point(value), &self.active)?;
        }
        if self.list.relates_elements() {
            self.relate(picker, position, kept)?;
        }
        let is_tied = !self.list.totals.is_empty()
            && self.totals.narrow_parts(picker, position, &self.active)?;
        Ok(if is_tied { &self.active } else { &self.untied })
    }

    /// Narrows the repetition by the other elements that the rules mention.
    fn relate(
        &self,
        picker: &mut Picker<'a>,
        position: ListPosition,
        kept: &[Vec<i128>],
    ) -> Result<(), Abort<'a>> {
        let active = &self.active;
        for (running, &sum) in self.list.running_sums.iter().zip(&self.running_sums) {
            picker.require(running.var, Range::point(sum), active)?;
        }
        picker.recall(&self.list.recalls, kept, active)?;
        summaries::recall_chosen(picker, self.list, kept, active)?;
        let is_possible =
            self.word_orders.iter().all(|order| order.steer(picker, position.at, active))
                && self.pairs.iter().all(|pairs| pairs.steer(picker, active))
                && self.chain.as_ref().is_none_or(|chain| chain.steer(picker, position, active));
        is_possible.then_some(()).ok_or(Abort::DeadEnd)
    }

    /// Records the values that the repetition chose. Fails if they break a rule with earlier ones.
    #[inline]
    pub fn end_repetition(
        &mut self,
        picker: &mut Picker<'a>,
        position: ListPosition,
        kept: &mut [Vec<i128>],
    ) -> Result<(), Abort<'a>> {
        self.pairs.iter_mut().try_for_each(|pairs| pairs.check(picker))?;
        if position.at + 1 == position.length
            && !summaries::reach_their_gcds(picker, self.list, kept)
        {
            return Err(Abort::DeadEnd);
        }
        let model = picker.model;
        let value = |var: Var| picker.solver.value(var);
        for UnplannedDistinct { structure, seen } in &mut self.unplanned {
            if model.is_present(structure, value)
                && !seen.insert(model.distinct_key(structure, value, kept))
            {
                return Err(Abort::Unmet(&structure.origin));
            }
        }
        for structure in &self.list.structures {
            if let StructureKind::Ascending(gap) = structure.kind
                && model.is_present(structure, value)
            {
                let var = structure.vars[0];
                let gap = if self.list.is_distinct(var) { 1 } else { gap };
                picker.sources[var].floor = Some(value(var) + gap);
            }
        }
        self.totals.add_solved(&picker.solver);
        for (running, sum) in self.list.running_sums.iter().zip(&mut self.running_sums) {
            *sum = sum.saturating_add(picker.solver.range(&running.term).low);
        }
        for &var in &self.kept_vars {
            kept[var].push(value(var));
        }
        self.pairs.iter_mut().for_each(Pairs::add);
        self.word_orders.iter_mut().for_each(|order| order.advance(picker, position.at));
        Ok(())
    }
}

/// Forgets the last run of a variable's loop. An inner list sometimes gets a new pattern too.
fn reset_source(picker: &mut Picker, var: Var) {
    let (variable, source) = (&picker.model.variables[var], &mut picker.sources[var]);
    let may_vary =
        !picker.strategy.has_shape() && variable.scope.len() > 1 && variable.role != Role::Choice;
    if may_vary && picker.rng.one_in(4) {
        source.pattern = picker.strategy.random_pattern(picker.model, var, &mut picker.rng);
    }
    source.plan.clear();
    source.floor = None;
}

fn unsettled_rules<'a>(
    picker: &mut Picker<'a>,
    id: LoopId,
    outer: &ActiveRules<'a>,
) -> ActiveRules<'a> {
    let list = &picker.model.loops[id];
    let inside = list.inside | list.summaries.iter().map(|summary| summary.var).collect();
    let active =
        outer.filter(|rule| rule.vars.overlaps(inside) && rule.kind != RuleKind::Overall(id));
    for node in &list.body {
        if let Node::Line { choice: Some(choice), .. } = node {
            narrow_forms(picker, *choice, &active);
        }
    }
    active.filter(|rule| !picker.solver.is_settled(rule))
}

fn without_ties<'a>(picker: &Picker, list: &Loop, active: &ActiveRules<'a>) -> ActiveRules<'a> {
    let mut parts = VarSet::EMPTY;
    for total in &list.totals {
        if total.term != Expr::Var(total.part)
            && picker.solver.range(&total.term) == picker.solver.get(total.part)
        {
            parts.insert(total.part);
        }
    }
    active.filter(|rule| !rule.vars.overlaps(parts))
}

/// Narrows the values of a line's forms once for the whole loop, instead of once for each line.
fn narrow_forms<'a>(picker: &mut Picker<'a>, choice: Var, active: &ActiveRules<'a>) {
    let (model, solver) = (picker.model, &mut picker.solver);
    let mut reach: Vec<Option<Range>> = vec![None; model.variables.len()];
    for form in 0..=solver.get(choice).high {
        let mark = solver.mark();
        if solver.restrict(choice, Range::point(form), active) {
            let in_form = |forms: Forms| forms.choice == choice && forms.contains(form);
            for var in model.select(|variable| variable.forms.is_some_and(in_form)).iter() {
                let range = solver.get(var);
                reach[var] = Some(reach[var].map_or(range, |reach| reach.join(range)));
            }
        }
        solver.undo(mark);
    }
    for (var, range) in reach.into_iter().enumerate() {
        if let Some(range) = range {
            solver.set(var, range);
        }
    }
}
