//! Plans a list in which each value appears an allowed number of times.
//!
//! The list is first drawn freely, or taken from a sketch. Its most common values are kept, and
//! their counts are then corrected.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::picker::Picker;
use super::position::ListPosition;
use super::sketch::BLANK;
use crate::spec::model::{Loop, StructureKind};
use crate::spec::range::Range;
use crate::spec::solver::ActiveRules;
use crate::spec::var_set::Var;

/// `None` if the list cannot be divided among the values that there are.
pub fn plan<'a>(
    picker: &mut Picker<'a>,
    list: &Loop,
    var: Var,
    length: usize,
    active: &ActiveRules<'a>,
) -> Option<Vec<i128>> {
    let mut allowed = Range::new(1, if list.is_distinct(var) { 1 } else { length as i128 });
    for structure in list.structures.iter().filter(|structure| structure.vars == [var]) {
        if let StructureKind::Frequency { least, most } = &structure.kind {
            allowed = allowed.intersect(Range::new(
                picker.solver.range(least).low,
                picker.solver.range(most).low,
            ));
        }
    }
    let (least, most) =
        (!allowed.is_empty()).then_some((allowed.low as usize, allowed.high as usize))?;
    let mut plan = std::mem::take(&mut picker.sources[var].plan);
    plan.resize(length, BLANK);
    let mut counts = BTreeMap::new();
    for (at, value) in plan.iter_mut().enumerate() {
        if *value == BLANK {
            *value = picker.draw(var, picker.pattern(var), ListPosition { at, length });
        }
        *counts.entry(*value).or_insert(0) += 1;
    }
    let mut quotas = Vec::from_iter(counts.iter().map(|(&value, &count)| (value, count)));
    quotas.retain(|&(value, _)| picker.solver.allows([(var, Range::point(value))], active));
    picker.rng.shuffle(&mut quotas);
    quotas.sort_by_key(|&(_, count)| Reverse(count));
    quotas.truncate(length / least);
    let missing = length.div_ceil(most).saturating_sub(quotas.len());
    let others = neighbours(picker, var, plan[0], length + missing);
    let mut others = others.filter(|value| !counts.contains_key(value));
    for _ in 0..missing {
        quotas
            .push((others.find(|&it| picker.solver.allows([(var, Range::point(it))], active))?, 0));
    }

    // Each value gets the least, then what it had, and then more, while positions are left.
    let mut spare = length.checked_sub(quotas.len() * least)?;
    let mut left: BTreeMap<i128, usize> = quotas.iter().map(|&(value, _)| (value, least)).collect();
    for (value, wanted) in
        quotas.iter().copied().chain(quotas.iter().map(|&(value, _)| (value, most)))
    {
        let quota = left.get_mut(&value)?;
        let extra = wanted.min(most).saturating_sub(*quota).min(spare);
        (*quota, spare) = (*quota + extra, spare - extra);
    }
    for value in &mut plan {
        match left.get_mut(value) {
            Some(quota @ 1..) => *quota -= 1,
            _ => *value = BLANK,
        }
    }
    let mut rest =
        Vec::from_iter(left.iter().flat_map(|(&value, &quota)| std::iter::repeat_n(value, quota)));
    picker.order_as_pattern(var, &mut rest);
    plan.iter_mut()
        .filter(|value| **value == BLANK)
        .zip(rest)
        .for_each(|(blank, value)| *blank = value);
    if list.is_sorted(var) {
        plan.sort_unstable();
    }
    Some(plan)
}

/// The values of a variable above `start`, and then those below it, for about `count` to be found.
fn neighbours<'a>(
    picker: &Picker<'a>,
    var: Var,
    start: i128,
    count: usize,
) -> Box<dyn Iterator<Item = i128> + 'a> {
    let range = picker.solver.get(var);
    let start = range.nearest(start);
    match picker.solver.members(var) {
        Some(members) => Box::new(members.iter().copied()),
        None => Box::new(
            (start..=range.high).take(8 * count).chain((range.low..start).rev().take(8 * count)),
        ),
    }
}
