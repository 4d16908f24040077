//! Works out whole lists ahead, where they must be sorted or their values must differ.

use std::collections::HashSet;

use super::pattern::{ListPosition, Spread};
use super::walk::{Abort, Generator};
use crate::spec::expr::{Var, members, set_of};
use crate::spec::model::{Loop, LoopKind, Structure, StructureKind};
use crate::spec::solve::{ActiveRules, Range};

/// How many draws may go into finding one more tuple.
const MAX_DRAWS: usize = 200;

impl<'a> Generator<'a> {
    /// Plans what can be planned, and gives the `distinct`s that could not be.
    pub fn plan(
        &mut self,
        list: &'a Loop,
        length: usize,
        active: &ActiveRules<'a>,
    ) -> Result<Vec<&'a Structure>, Abort<'a>> {
        if list.graph().is_some() {
            self.plan_graph(list, length, active)?;
        }
        let mut structures: Vec<_> = list.structures.iter().collect();
        structures.sort_by_key(|structure| {
            (!matches!(structure.kind, StructureKind::Ascending(_)), structure.vars.len())
        });
        let mut unplanned = Vec::new();
        for structure in structures {
            let vars = &structure.vars[..];
            let is_open = |&var: &Var| {
                self.sources[var].plan.is_empty() && !self.model.variables[var].is_whole_word
            };
            let is_open = vars.iter().all(is_open);
            let is_everywhere = list.kind != LoopKind::Repeat
                || vars.iter().all(|&var| self.model.variables[var].forms.is_none());
            match (&structure.kind, vars) {
                (StructureKind::Graph(_), _) => {}
                (StructureKind::Ascending(_), &[var]) if is_open => {
                    let plan = self.ascending(list, var, length);
                    self.adopt(var, plan.unwrap_or_default(), false);
                }
                (StructureKind::Ascending(_), _) => {}
                (_, &[var])
                    if list.structures.iter().any(|other| {
                        matches!(other.kind, StructureKind::Ascending(_)) && other.vars == [var]
                    }) => {}
                _ if !is_open || !is_everywhere => unplanned.push(structure),
                (_, &[var]) if !self.is_constrained_alone(var, active) => {
                    let mut plan =
                        self.ascending(list, var, length).ok_or(Abort::Unmet(&structure.origin))?;
                    match self.sources[var].pattern.spread {
                        Spread::Ascending => {}
                        Spread::Descending => plan.reverse(),
                        _ => self.random.shuffle(&mut plan),
                    }
                    self.adopt(var, plan, true);
                }
                _ => {
                    let tuples = self
                        .different_tuples(vars, length, active)
                        .ok_or(Abort::Unmet(&structure.origin))?;
                    for (column, &var) in vars.iter().enumerate() {
                        self.adopt(var, tuples.iter().map(|tuple| tuple[column]).collect(), true);
                    }
                }
            }
        }
        Ok(unplanned)
    }

    pub fn adopt(&mut self, var: Var, plan: Vec<i128>, is_binding: bool) {
        (self.sources[var].plan, self.sources[var].is_binding) = (plan, is_binding);
    }

    /// Swaps a planned repetition that did not fit here for a later one.
    pub fn reorder_plans(&mut self, list: &Loop, ListPosition { at, length }: ListPosition) {
        let other = at + self.random.below(length - at);
        for var in members(set_of(
            list.structures.iter().flat_map(|structure| structure.vars.iter().copied()),
        )) {
            let source = &mut self.sources[var];
            if source.is_binding && source.plan.len() == length {
                source.plan.swap(at, other);
            }
        }
    }

    /// Whether a rule such as `a % 2 == 0` takes values out of the middle of a variable's range.
    fn is_constrained_alone(&self, var: Var, active: &ActiveRules) -> bool {
        let is_open = |other: Var| other != var && !self.solver.get(other).is_point();
        active
            .rules()
            .iter()
            .any(|rule| rule.vars >> var & 1 == 1 && !members(rule.vars).any(is_open))
    }

    /// Values in order, all different if the list needs that. `None` if there are too few to choose from.
    fn ascending(&mut self, list: &Loop, var: Var, length: usize) -> Option<Vec<i128>> {
        let members = self.solver.members(var);
        let mut range = members
            .map_or(self.solver.get(var), |members| Range::new(0, members.len() as i128 - 1));
        let gap = i128::from(list.is_distinct(var));
        let steps = gap * (length as i128 - 1);
        range.high = range.high.checked_sub(steps).filter(|&high| high >= range.low)?;
        // Keeps the mean within a bounded sum. Each value then gains its steps, half of them on average.
        if let Some(total) = list.totals.iter().find(|total| total.part == var && members.is_none())
        {
            let mean = self
                .solver
                .get(total.var)
                .high
                .div_euclid(length as i128)
                .saturating_sub((steps + 1) / 2);
            range.high = range.nearest(mean);
        }
        let pattern = self.sources[var].pattern.loosened(self.redo);
        let mut plan = vec![range.low; length];
        if !range.is_point() {
            for (at, value) in plan.iter_mut().enumerate() {
                *value = pattern.draw(range, ListPosition { at, length }, &mut self.random);
            }
            plan.sort_unstable();
        }
        for (value, step) in plan.iter_mut().zip(0..) {
            *value += gap * step;
            members.inspect(|members| *value = members[*value as usize]);
        }
        Some(plan)
    }

    fn different_tuples(
        &mut self,
        vars: &[Var],
        length: usize,
        active: &ActiveRules<'a>,
    ) -> Option<Vec<Vec<i128>>> {
        let is_legal = |generator: &mut Self, tuple: &[i128]| {
            let points = vars.iter().zip(tuple).map(|(&var, &value)| (var, Range::point(value)));
            generator.solver.allows(points, active)
        };
        let room =
            vars.iter().fold(1, |room: i128, &var| room.saturating_mul(self.solver.choices(var)));
        if room <= 4 * length as i128 + 64 {
            // Nearly all are needed, so drawing them would mostly draw repeats.
            let mut numbers: Vec<_> = (0..room).collect();
            self.random.shuffle(&mut numbers);
            let legal = numbers.into_iter().filter_map(|number| {
                let tuple = self.numbered_tuple(vars, number);
                is_legal(self, &tuple).then_some(tuple)
            });
            return Some(legal.take(length).collect::<Vec<_>>())
                .filter(|tuples| tuples.len() == length);
        }
        let (mut seen, mut tuples) = (HashSet::with_capacity(length), Vec::with_capacity(length));
        let mut looseness = 0;
        for at in 0..length {
            let fresh = (0..MAX_DRAWS).find_map(|misses| {
                looseness += usize::from(misses % 4 == 3);
                let position = ListPosition { at, length };
                let tuple = self.drawn_tuple(vars, looseness + misses.min(1), position, active)?;
                seen.insert(tuple.clone()).then_some(tuple)
            });
            tuples.push(fresh?);
        }
        Some(tuples)
    }

    fn numbered_tuple(&self, vars: &[Var], mut number: i128) -> Vec<i128> {
        let digit = |&var: &Var| {
            let choices = self.solver.choices(var);
            let digit = number % choices;
            number /= choices;
            self.solver
                .members(var)
                .map_or(self.solver.get(var).low + digit, |members| members[digit as usize])
        };
        vars.iter().map(digit).collect()
    }

    fn drawn_tuple(
        &mut self,
        vars: &[Var],
        misses: usize,
        position: ListPosition,
        active: &ActiveRules<'a>,
    ) -> Option<Vec<i128>> {
        let mark = self.solver.mark();
        let draw = |&var: &Var| {
            let target = self.draw(var, self.sources[var].pattern.loosened(misses), position);
            self.solver.assign(var, target, active)
        };
        let tuple = vars.iter().map(draw).collect();
        self.solver.undo(mark);
        tuple
    }
}
