//! Chooses sizes: small ones at random, or the largest that a shape allows.

use super::picker::{Abort, Picker};
use super::request::Scale;
use super::shape::{Cap, Sizes};
use crate::spec::expr::Expr;
use crate::spec::model::{Dimensions, Model, Node, Total, Variable};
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

/// The variables that count tests whose sizes have a bounded sum.
pub fn test_counts(model: &Model) -> VarSet {
    let bounds_sizes = |total: &Total| !total.is_count && total.term.vars().overlaps(model.sizes);
    let loops = model.loops.iter().filter(|list| list.totals.iter().any(bounds_sizes));
    loops.flat_map(|list| list.count.vars().iter()).collect()
}

/// If `var` counts tests whose sizes have a bounded sum, the number of largest tests that fit.
fn fewest_tests(picker: &Picker, var: Var) -> Option<i128> {
    let loops = picker.model.loops.iter().filter(|list| list.count == Expr::Var(var));
    let totals = loops
        .flat_map(|list| &list.totals)
        .filter(|total| !total.is_count && total.term.vars().overlaps(picker.model.sizes));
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

/// The largest number from 0 to `top` that passes a test which all smaller ones pass.
fn last_where(top: i128, mut passes: impl FnMut(i128) -> bool) -> i128 {
    if passes(top) {
        return top;
    }
    let (mut good, mut bad) = (0, top);
    while bad - good > 1 {
        let middle = good.midpoint(bad);
        if passes(middle) {
            good = middle;
        } else {
            bad = middle;
        }
    }
    good
}

/// About how many values a layout prints, given its sizes.
fn volume(model: &Model, nodes: &[Node], size: &dyn Fn(&Expr) -> i128) -> u128 {
    let of_node = |node: &Node| match node {
        Node::Value(_) => 1,
        Node::Literal(..) => 0,
        Node::Line { forms, .. } => {
            forms.iter().map(|form| volume(model, form, size)).max().unwrap_or(0)
        }
        Node::Loop(id) => {
            let list = &model.loops[*id];
            let Dimensions { rows, count } = list.dimensions(size);
            (rows as u128 * count as u128).saturating_mul(volume(model, &list.body, size))
        }
    };
    nodes.iter().map(of_node).fold(0, u128::saturating_add)
}

/// About how many values an input prints, given the largest value of each size.
pub fn volume_at(model: &Model, sizes: &[i128]) -> u128 {
    volume(model, &model.layout, &|size| size.value(sizes))
}

/// Bounds that shrink all sizes by one ratio, so that the input is halved so many times.
pub fn caps(model: &Model, largest: &[i128], halvings: u32) -> Vec<Cap> {
    const WHOLE: i128 = 1 << 40;
    let scaled = |ratio: i128| -> Vec<i128> {
        let sizes = largest.iter().zip(&model.variables);
        sizes
            .map(|(size, variable)| variable.range.nearest(size.saturating_mul(ratio) / WHOLE))
            .collect()
    };
    let volume_at = |ratio| volume_at(model, &scaled(ratio));
    let wanted = volume_at(WHOLE) >> halvings.min(127);
    let sizes = scaled(last_where(WHOLE, |ratio| volume_at(ratio) <= wanted));
    model.sizes.iter().map(|var| Cap { var, range: Range::at_most(sizes[var]) }).collect()
}

/// Bounds that keep an input to about this many values, given the largest that each size can be.
/// Sizes keep their proportions, but a small one, such as a number of colours, does not vanish.
pub fn reduced_caps(model: &Model, largest: &[i128], values: u64) -> Vec<Cap> {
    let top = model.sizes.iter().map(|size| largest[size]).max().unwrap_or(1).clamp(1, 1 << 60);
    let scaled = |level: i128| -> Vec<i128> {
        let size = |(&size, variable): (&i128, &Variable)| {
            let reduced = (size.saturating_mul(level) / top).max(level.isqrt());
            variable.range.nearest(reduced.min(size))
        };
        largest.iter().zip(&model.variables).map(size).collect()
    };
    let sizes = scaled(last_where(top, |level| volume_at(model, &scaled(level)) <= values.into()));
    model.sizes.iter().map(|var| Cap { var, range: Range::at_most(sizes[var]) }).collect()
}
