//! Chooses a whole list in advance, where it must be sorted or its values must differ.

use std::collections::HashSet;

use super::picker::{Abort, Picker};
use super::position::ListPosition;
use super::sketch::BLANK;
use super::{frequency, graphs};
use crate::spec::model::{Loop, LoopKind, Structure, StructureKind, SummaryKind};
use crate::spec::range::Range;
use crate::spec::solver::ActiveRules;
use crate::spec::var_set::{Var, VarSet};

/// The most draws to find one more tuple.
const MAX_DRAWS: usize = 200;

/// Plans what can be planned, and returns the `distinct`s that could not be.
pub fn plan<'a>(
    picker: &mut Picker<'a>,
    list: &'a Loop,
    length: usize,
    active: &ActiveRules<'a>,
) -> Result<Vec<&'a Structure>, Abort<'a>> {
    graphs::plan(picker, list, length, active)?;
    for structure in &list.structures {
        if let (StructureKind::Frequency { .. }, &[var]) = (&structure.kind, &structure.vars[..])
            && !(picker.has_plan(var) && picker.sources[var].is_binding)
        {
            let plan = frequency::plan(picker, list, var, length, active);
            picker.bind(var, plan.ok_or(Abort::Unmet(&structure.origin))?);
        }
    }
    let mut structures: Vec<_> = list.structures.iter().collect();
    structures.sort_by_key(|structure| (!structure.is_ascending(), structure.vars.len()));
    let mut unplanned = Vec::new();
    for structure in structures {
        let vars = &structure.vars[..];
        if let &[var] = vars {
            repair(picker, list, structure, var, length);
        }
        let is_open =
            |&var: &Var| !picker.has_plan(var) && !picker.model.variables[var].is_whole_word;
        let is_open = vars.iter().all(is_open);
        let is_everywhere = list.kind != LoopKind::Repeat
            || vars.iter().all(|&var| picker.model.variables[var].forms.is_none());
        match (&structure.kind, vars) {
            (StructureKind::Graph(_) | StructureKind::Frequency { .. }, _) => {}
            (StructureKind::Ascending(_), &[var]) if is_open => {
                let plan = ascending(picker, list, var, length);
                picker.suggest(var, plan.unwrap_or_default());
            }
            (StructureKind::Ascending(_), _) => {}
            (_, &[var]) if list.is_sorted(var) => {}
            _ if !is_open || !is_everywhere => unplanned.push(structure),
            (_, &[var]) if !is_constrained_alone(picker, var, active) => {
                let mut plan =
                    ascending(picker, list, var, length).ok_or(Abort::Unmet(&structure.origin))?;
                picker.order_as_pattern(var, &mut plan);
                picker.bind(var, plan);
            }
            _ => {
                let tuples = different_tuples(picker, vars, length, active)
                    .ok_or(Abort::Unmet(&structure.origin))?;
                for (column, &var) in vars.iter().enumerate() {
                    picker.bind(var, tuples.iter().map(|tuple| tuple[column]).collect());
                }
            }
        }
    }
    Ok(unplanned)
}

/// Makes a list sorted or a permutation, if a sketch suggests it or its pattern needs exact values.
/// A value that merely repeats is left to the check of each repetition.
fn repair(picker: &mut Picker, list: &Loop, structure: &Structure, var: Var, length: usize) {
    let source = &mut picker.sources[var];
    let (pattern, is_sketched) = (source.pattern, !source.plan.is_empty());
    let needs_repair = if is_sketched { !source.is_binding } else { pattern.spread.is_exact() };
    if !needs_repair {
        return;
    }
    let mut plan = std::mem::take(&mut source.plan);
    plan.resize(length, BLANK);
    for (at, value) in plan.iter_mut().enumerate().filter(|(_, value)| **value == BLANK) {
        *value = picker.draw(var, pattern, ListPosition { at, length });
    }
    if structure.is_permutation() {
        let mut order = Vec::from_iter(0..length);
        order.sort_by_key(|&at| plan[at]);
        order.into_iter().zip(1..).for_each(|(at, rank)| plan[at] = rank);
        // A value that does not fit its position can then only be swapped.
        return picker.bind(var, plan);
    }
    if structure.is_ascending() {
        plan.sort_unstable();
        let (gap, mut left) = (i128::from(list.is_distinct(var)), picker.solver.get(var));
        left.high = left.high.saturating_sub(gap * (length as i128 - 1));
        for value in &mut plan {
            *value = left.nearest(*value);
            left = Range::new(*value, left.high).plus(Range::point(gap));
        }
    }
    picker.suggest(var, plan);
}

/// Swaps a planned repetition that did not fit here for a later one.
pub fn swap_with_later(
    picker: &mut Picker,
    list: &Loop,
    ListPosition { at, length }: ListPosition,
) {
    let other = at + picker.rng.below(length - at);
    let vars: VarSet =
        list.structures.iter().flat_map(|structure| structure.vars.iter().copied()).collect();
    for var in vars.iter() {
        let source = &mut picker.sources[var];
        if source.is_binding && source.plan.len() == length {
            source.plan.swap(at, other);
        }
    }
}

/// Whether a rule such as `a % 2 == 0` takes values out of the middle of a variable's range.
fn is_constrained_alone(picker: &Picker, var: Var, active: &ActiveRules) -> bool {
    let is_open = |other: Var| other != var && !picker.solver.get(other).is_point();
    active.rules().iter().any(|rule| rule.vars.contains(var) && !rule.vars.iter().any(is_open))
}

/// Values in order, all different if the list needs that. `None` if there are too few to choose
/// from.
fn ascending(picker: &mut Picker, list: &Loop, var: Var, length: usize) -> Option<Vec<i128>> {
    let members = picker.solver.members(var);
    let mut range = members.map_or(within_ends(picker, list, var, length), Range::positions);
    let gap = i128::from(list.is_distinct(var));
    let steps = gap * (length as i128 - 1);
    range.high = range.high.checked_sub(steps).filter(|&high| high >= range.low)?;
    // Keeps the mean within a bounded sum. Each value then gains its steps, half of them on
    // average.
    if let Some(total) = list.totals.iter().find(|total| total.part == var && members.is_none()) {
        let mean = picker
            .solver
            .get(total.var)
            .high
            .div_euclid(length as i128)
            .saturating_sub((steps + 1) / 2);
        range.high = range.nearest(mean);
    }
    let pattern = picker.pattern(var);
    let mut plan = vec![range.low; length];
    if !range.is_point() {
        for (at, value) in plan.iter_mut().enumerate() {
            *value = pattern.draw(range, ListPosition { at, length }, &mut picker.rng);
        }
        plan.sort_unstable();
    }
    for (value, step) in plan.iter_mut().zip(0..) {
        *value += gap * step;
        if let Some(members) = members {
            *value = members[*value as usize];
        }
    }
    Some(plan)
}

/// The values of a variable, without those beyond what its first and last element may be, if it is
/// sorted.
fn within_ends(picker: &Picker, list: &Loop, var: Var, length: usize) -> Range {
    let mut range = picker.solver.get(var);
    let is_sorted = list.is_sorted(var);
    for summary in list.summaries.iter().filter(|summary| is_sorted && summary.of == var) {
        let SummaryKind::Element(position) = &summary.kind else { continue };
        let (at, end) = (picker.solver.range(position).low, picker.solver.get(summary.var));
        if at == 0 {
            range.low = range.low.max(end.low);
        }
        if at == length as i128 - 1 {
            range.high = range.high.min(end.high);
        }
    }
    range
}

fn different_tuples<'a>(
    picker: &mut Picker<'a>,
    vars: &[Var],
    length: usize,
    active: &ActiveRules<'a>,
) -> Option<Vec<Vec<i128>>> {
    let is_valid = |picker: &mut Picker<'a>, tuple: &[i128]| {
        let points = vars.iter().zip(tuple).map(|(&var, &value)| (var, Range::point(value)));
        picker.solver.allows(points, active)
    };
    let room =
        vars.iter().fold(1, |room: i128, &var| room.saturating_mul(picker.solver.choices(var)));
    if room <= 4 * length as i128 + 64 {
        // Nearly all are needed, so drawing them would mostly draw repeats.
        let mut numbers: Vec<_> = (0..room).collect();
        picker.rng.shuffle(&mut numbers);
        let valid = numbers.into_iter().filter_map(|number| {
            let tuple = numbered_tuple(picker, vars, number);
            is_valid(picker, &tuple).then_some(tuple)
        });
        return Some(valid.take(length).collect::<Vec<_>>())
            .filter(|tuples| tuples.len() == length);
    }
    let (mut seen, mut tuples) = (HashSet::with_capacity(length), Vec::with_capacity(length));
    let mut looseness = 0;
    for at in 0..length {
        let fresh = (0..MAX_DRAWS).find_map(|misses| {
            if misses % 4 == 3 {
                looseness += 1;
            }
            let position = ListPosition { at, length };
            let tuple = drawn_tuple(picker, vars, looseness + misses.min(1), position, active)?;
            seen.insert(tuple.clone()).then_some(tuple)
        });
        tuples.push(fresh?);
    }
    Some(tuples)
}

fn numbered_tuple(picker: &Picker, vars: &[Var], mut number: i128) -> Vec<i128> {
    let digit = |&var: &Var| {
        let choices = picker.solver.choices(var);
        let digit = number % choices;
        number /= choices;
        picker
            .solver
            .members(var)
            .map_or(picker.solver.get(var).low + digit, |members| members[digit as usize])
    };
    vars.iter().map(digit).collect()
}

fn drawn_tuple<'a>(
    picker: &mut Picker<'a>,
    vars: &[Var],
    misses: usize,
    position: ListPosition,
    active: &ActiveRules<'a>,
) -> Option<Vec<i128>> {
    let mark = picker.solver.mark();
    let draw = |&var: &Var| {
        let target = picker.draw(var, picker.sources[var].pattern.loosened(misses), position);
        picker.solver.assign(var, target, active)
    };
    let tuple = vars.iter().map(draw).collect();
    picker.solver.undo(mark);
    tuple
}
