//! Chooses sizes: small ones at random, or the largest that a shape allows.

use super::picker::{Abort, Picker};
use super::request::Scale;
use super::shape::Sizes;
use super::volume::{last_where, volume};
use crate::spec::expr::Expr;
use crate::spec::model::{Model, Total};
use crate::spec::range::Range;
use crate::spec::solver::ActiveRules;
use crate::spec::var_set::{Var, VarSet};

/// After this many failed attempts, other sizes are tried.
pub const FULL_SIZE_RETRIES: u32 = 3;

/// Gives a size its value, in the solver too.
pub fn pick<'a>(
    picker: &mut Picker<'a>,
    var: Var,
    active: &ActiveRules<'a>,
) -> Result<i128, Abort<'a>> {
    let target = target(picker, var, active);
    picker.solver.assign(var, target, active).ok_or(Abort::DeadEnd)
}

fn target<'a>(picker: &mut Picker<'a>, var: Var, active: &ActiveRules<'a>) -> i128 {
    let range = picker.solver.get(var);
    if range.is_point() {
        return range.low;
    }
    let extra_attempts = picker.strategy.attempt.saturating_sub(FULL_SIZE_RETRIES);
    match picker.strategy.scale {
        Scale::Packed { tests, .. } if picker.strategy.counts_packed_tests(picker.model, var) => {
            tests.into()
        }
        Scale::SmallValues(length) | Scale::AnyValues(length) | Scale::Packed { length, .. } => {
            small_size(
                picker,
                var,
                u128::from(length) + u128::from(extra_attempts) + picker.retries as u128,
            )
        }
        Scale::Largest { .. } | Scale::Reduced { .. } if extra_attempts > 0 => {
            let halvings = (3 * extra_attempts - 3).min(range.width().ilog2().saturating_sub(2));
            range.nth(picker.rng.up_to(range.width() >> halvings))
        }
        Scale::Largest { .. } | Scale::Reduced { .. } => largest_size(picker, var, active),
    }
}

fn small_size(picker: &mut Picker, var: Var, length: u128) -> i128 {
    let (model, range) = (picker.model, picker.solver.get(var));
    let most = range.width().min(length);
    let holds_sizes = |inside: VarSet| inside.overlaps(model.sizes);
    let is_outer =
        model.loops.iter().any(|list| list.count == Expr::Var(var) && holds_sizes(list.inside));
    let mut extra = match picker.rng.below(4) {
        0 | 1 if is_outer => picker.rng.up_to(most.min(2)),
        0 => most,
        1 => picker.rng.magnitude(most),
        _ => picker.rng.up_to(most),
    };
    // Nested sizes multiply, so the first to be chosen leave less to the rest.
    let allowed = 4 * length + 32;
    while extra > 1 {
        let mark = picker.solver.mark();
        picker.solver.set(var, Range::point(range.nth(extra)));
        let values = volume(model, &model.layout, &|size| picker.solver.range(size).low);
        picker.solver.undo(mark);
        if values <= allowed {
            break;
        }
        extra = extra * 2 / 3;
    }
    range.nth(extra)
}

fn largest_size<'a>(picker: &mut Picker<'a>, var: Var, active: &ActiveRules<'a>) -> i128 {
    let model = picker.model;
    let variable = &model.variables[var];
    let sizes = picker.strategy.shape().map_or(Sizes::Balanced, |shape| shape.sizes);
    match (fewest_tests(picker, var), sizes) {
        // The very smallest tests can be too alike, as when words must differ.
        (Some(_), Sizes::ManyTests) if picker.strategy.attempt > 0 => {
            return picker.solver.get(var).high / 8;
        }
        (None, _) | (_, Sizes::ManyTests) => {}
        (Some(fewest), _) => return fewest,
    }
    let is_peer = |&peer: &Var| {
        model.variables[peer].scope == variable.scope && !picker.solver.get(peer).is_point()
    };
    let peers: Vec<Var> = model.sizes.iter().filter(is_peer).collect();
    match sizes {
        Sizes::Most(size) if peers.contains(&size) => maximise(picker, size, active),
        Sizes::Least(size) if peers.contains(&size) => minimise(picker, size, active),
        Sizes::Dense | Sizes::Sparse => size_graphs(picker, var, sizes, active),
        _ => {}
    }
    if peers.len() > 1 {
        balance(picker, &peers, active);
    }
    picker.solver.get(var).high
}

/// Makes each graph that `var` measures dense or sparse.
fn size_graphs<'a>(picker: &mut Picker<'a>, var: Var, sizes: Sizes, active: &ActiveRules<'a>) {
    for list in &picker.model.loops {
        let Some(graph) = list.graph() else { continue };
        let (vertices, edges) = (graph.last_vertex.vars(), list.count.vars());
        if vertices.overlaps(edges) || !(vertices | edges).contains(var) {
            continue;
        }
        if sizes == Sizes::Dense {
            edges.iter().for_each(|size| maximise(picker, size, active));
            vertices.iter().for_each(|size| minimise(picker, size, active));
        } else {
            vertices.iter().for_each(|size| maximise(picker, size, active));
            let [first, last] =
                [&graph.first_vertex, &graph.last_vertex].map(|it| picker.solver.range(it).low);
            edges.iter().for_each(|size| _ = picker.solver.assign(size, last - first, active));
        }
    }
}

fn maximise<'a>(picker: &mut Picker<'a>, var: Var, active: &ActiveRules<'a>) {
    picker.solver.assign(var, picker.solver.get(var).high, active);
}

fn minimise<'a>(picker: &mut Picker<'a>, var: Var, active: &ActiveRules<'a>) {
    picker.solver.assign(var, picker.solver.get(var).low, active);
}

fn sums_sizes(model: &Model, total: &Total) -> bool {
    !total.is_count && total.term.vars().overlaps(model.sizes)
}

/// The variables that count tests whose sizes have a bounded sum.
pub fn test_counts(model: &Model) -> VarSet {
    let loops =
        model.loops.iter().filter(|list| list.totals.iter().any(|it| sums_sizes(model, it)));
    loops.flat_map(|list| list.count.vars().iter()).collect()
}

/// If `var` counts tests whose sizes have a bounded sum, the number of largest tests that fit.
fn fewest_tests(picker: &Picker, var: Var) -> Option<i128> {
    let loops = picker.model.loops.iter().filter(|list| list.count == Expr::Var(var));
    let totals =
        loops.flat_map(|list| &list.totals).filter(|total| sums_sizes(picker.model, total));
    totals
        .map(|total| {
            (picker.solver.get(total.var).high / picker.solver.get(total.part).high.max(1)).max(1)
        })
        .min()
}

/// Raises the least of the sizes as far as it goes, which makes a grid square.
fn balance<'a>(picker: &mut Picker<'a>, sizes: &[Var], active: &ActiveRules<'a>) {
    let highs: Vec<_> = sizes.iter().map(|&size| (size, picker.solver.get(size).high)).collect();
    let floors = |level: i128| {
        highs.iter().map(move |&(size, high)| (size, Range::at_least(level.min(high))))
    };
    let top = highs.iter().map(|&(_, high)| high).max().unwrap_or(0);
    let level = last_where(top, |level| picker.solver.allows(floors(level), active));
    for (size, floor) in floors(level) {
        picker.solver.restrict(size, floor, active);
    }
}
