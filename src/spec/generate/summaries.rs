//! Meets the rules on a chosen element of a list, and on its `max`, `min` or `gcd`.

use super::picker::{Abort, Picker};
use super::position::ListPosition;
use super::sketch::BLANK;
use crate::spec::expr::{Expr, Op};
use crate::spec::model::{Loop, Summary, SummaryKind, element_at};
use crate::spec::range::Range;
use crate::spec::solver::ActiveRules;
use crate::spec::var_set::Var;

/// How many elements are drawn to estimate what a fold would be.
const SAMPLES: usize = 16;

/// Chooses a value for each fold, near the one that the pattern or the sketch would give. The rules
/// then keep the elements within it.
pub fn aim<'a>(
    picker: &mut Picker<'a>,
    list: &Loop,
    length: usize,
    outer: &ActiveRules<'a>,
) -> Result<(), Abort<'a>> {
    for &Summary { var, of, ref kind } in &list.summaries {
        let SummaryKind::Fold(op) = kind else { continue };
        let mut values = picker.sources[of].plan.clone();
        values.retain(|&value| value != BLANK);
        if values.is_empty() {
            let (length, pattern) = (length.min(SAMPLES), picker.pattern(of));
            values.extend(
                (0..length).map(|at| picker.draw(of, pattern, ListPosition { at, length })),
            );
            if *op == Op::Gcd && !picker.strategy.has_shape() && picker.rng.one_in(2) {
                values.truncate(1);
                values[0] = picker.rng.magnitude(values[0].unsigned_abs()) as i128;
            }
        }
        let target = values.iter().fold(values[0], |all, &value| op.apply(all, value));
        let value = picker.solver.assign(var, target, outer).ok_or(Abort::DeadEnd)?;
        if length == 1 {
            picker.solver.restrict(of, Range::point(value), outer);
        }
    }
    Ok(())
}

/// Changes the plans, so that they have the chosen elements and reach the `max` and the `min`.
pub fn adjust_plans<'a>(
    picker: &mut Picker<'a>,
    list: &Loop,
    length: usize,
    active: &ActiveRules<'a>,
) {
    let mut taken: Vec<(Var, usize)> = Vec::new();
    for &Summary { var, of, ref kind } in &list.summaries {
        let at = match kind {
            SummaryKind::Element(position) if picker.sources[of].is_binding => {
                usize::try_from(picker.solver.range(position).low).unwrap_or(length)
            }
            SummaryKind::Fold(op @ (Op::Max | Op::Min)) => {
                let is_sorted = list.is_sorted(of);
                let planned =
                    picker.sources[of].plan.iter().position(|&it| it == picker.solver.value(var));
                let start = planned.unwrap_or_else(|| picker.rng.below(length));
                let free = (start..length).chain(0..start).find(|&at| !taken.contains(&(of, at)));
                match op {
                    Op::Max if is_sorted => length - 1,
                    _ if is_sorted => 0,
                    _ => free.unwrap_or(start),
                }
            }
            _ => continue,
        };
        if at < length {
            place(picker, list, (var, of), ListPosition { at, length }, &taken, active);
            taken.push((of, at));
        }
    }
}

/// Plans a value that `var` allows for one position of `of`, by a swap if the plan has one.
fn place<'a>(
    picker: &mut Picker<'a>,
    list: &Loop,
    (var, of): (Var, Var),
    ListPosition { at, length }: ListPosition,
    taken: &[(Var, usize)],
    active: &ActiveRules<'a>,
) {
    if !picker.has_plan(of) {
        picker.suggest(of, vec![BLANK; length]);
    }
    let (plan, solver) = (&picker.sources[of].plan, &mut picker.solver);
    let fits = |other: &usize| {
        !taken.contains(&(of, *other)) && solver.restrict(var, Range::point(plan[*other]), active)
    };
    match (at..length).chain(0..at).find(fits) {
        Some(other) => picker.swap_planned(list, of, at, other),
        None => {
            let planned = plan[at];
            picker.sources[of].plan[at] =
                picker.solver.assign(var, planned, active).unwrap_or(planned);
        }
    }
}

/// Tells the solver of the chosen elements that have been printed.
pub fn recall_chosen<'a>(
    picker: &mut Picker<'a>,
    list: &Loop,
    kept: &[Vec<i128>],
    active: &ActiveRules<'a>,
) -> Result<(), Abort<'a>> {
    for Summary { var, of, kind } in &list.summaries {
        if let SummaryKind::Element(position) = kind
            && let Some(value) = element_at(&kept[*of], picker.solver.range(position).low)
        {
            picker.require(*var, Range::point(value), active)?;
        }
    }
    Ok(())
}

/// Whether the last element, which has just been chosen, leaves each `gcd` at its aim.
pub fn reach_their_gcds(picker: &Picker, list: &Loop, kept: &[Vec<i128>]) -> bool {
    list.summaries.iter().filter(|it| it.kind == SummaryKind::Fold(Op::Gcd)).all(|summary| {
        let earlier = summary.value(|_: &Expr| 0, kept).unwrap_or(0);
        Op::Gcd.apply(earlier, picker.solver.value(summary.of)) == picker.solver.value(summary.var)
    })
}
