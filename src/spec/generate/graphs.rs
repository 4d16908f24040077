//! Plans the edges of a tree or a graph: a tree of some shape first, then other edges at random.

use std::collections::HashSet;

use super::edges::{Edge, Needs, Repeats, tree_edges};
use super::picker::{Abort, Picker};
use super::rng::Rng;
use super::{parents, reach};
use crate::spec::model::{Graph, Loop};
use crate::spec::range::Range;
use crate::spec::solver::{ActiveRules, Solver};

/// The most draws to find one more edge.
const MAX_DRAWS: usize = 200;

/// Does nothing if the list is not a graph.
pub fn plan<'a>(
    picker: &mut Picker<'a>,
    list: &'a Loop,
    length: usize,
    active: &ActiveRules<'a>,
) -> Result<(), Abort<'a>> {
    let Some((graph, structure)) =
        list.structures.iter().find_map(|structure| Some((structure.as_graph()?, structure)))
    else {
        return Ok(());
    };
    let (u, v, unmet) = (graph.u, graph.v, || Abort::Unmet(&structure.origin));
    let labels = graph.vertices(|bound| picker.solver.range(bound).low);
    if let Some(index) = list.index.as_ref().filter(|index| [u, v].contains(&index.var)) {
        let parent = if index.var == u { v } else { u };
        return parents::plan(picker, list, index, parent, labels, length, active)
            .ok_or_else(unmet);
    }
    let needs = Needs::of(list, graph, labels, length);
    let is_shaped = picker.strategy.shape().is_some_and(|shape| shape.tree.is_some());
    let is_sketched = picker.has_plan(u) && picker.has_plan(v);
    let is_free = !active.vars.contains(u)
        && !active.vars.contains(v)
        && (picker.solver.get(u), picker.solver.get(v)) == (labels, labels);
    let label = |end: usize| Range::point(labels.nth(end as u128));
    let allows = |solver: &mut Solver<'a>, (a, b): Edge| {
        is_free || solver.allows([(u, label(a)), (v, label(b))], active)
    };
    // A rule such as `u < v` decides the direction of the edges.
    let last = needs.vertices - 1;
    let is_one_way = (needs.reachable || needs.dag)
        && allows(&mut picker.solver, (0, last)) != allows(&mut picker.solver, (last, 0));

    let mut slots = if is_sketched {
        sketched_edges(picker, graph, labels, needs)
    } else if needs.connected || is_shaped || !picker.strategy.has_shape() && picker.rng.one_in(2) {
        let size = needs.vertices.min(length + 1);
        let tree = tree_edges(picker, size, needs.reachable || needs.dag, !is_one_way);
        tree.into_iter().map(Some).collect()
    } else {
        Vec::new()
    };
    let mut ranks = Vec::new();
    if needs.dag && !is_one_way && needs.vertices <= 4 * length + 64 {
        ranks = reach::ranks(&slots, needs.vertices, needs.reachable, &mut picker.rng);
    }
    let is_forward = |(a, b): Edge| {
        !needs.dag
            || if is_one_way {
                a != b
            } else {
                ranks.get(a).unwrap_or(&a) < ranks.get(b).unwrap_or(&b)
            }
    };
    if is_sketched {
        slots.iter_mut().for_each(|slot| _ = slot.take_if(|edge| !is_forward(*edge)));
    }
    let sketched = if is_sketched { slots.len() } else { 0 };
    if needs.reachable {
        reach::reach_all(&mut slots, needs, &ranks, &mut picker.rng);
        if slots.iter().flatten().count() > length {
            if is_shaped && !is_sketched {
                return Err(unmet());
            }
            slots = reach::cycle(needs.vertices, &mut picker.rng);
        }
    } else if needs.connected && is_sketched {
        reach::connect(&mut slots, needs, &mut picker.rng);
    }

    let mut seen =
        HashSet::with_capacity(if needs.repeats == Repeats::Allowed { 0 } else { length });
    let mut oriented = |(a, b): Edge, may_turn: bool| {
        let mut ways = [(a, b), (b, a)].into_iter().take(1 + usize::from(may_turn));
        let edge = ways.find(|&edge| is_forward(edge) && allows(&mut picker.solver, edge));
        edge.filter(|&edge| needs.admits(edge, &mut seen))
    };
    let planned = slots.iter().flatten().count();
    slots
        .iter_mut()
        .for_each(|slot| *slot = slot.and_then(|edge| oriented(edge, !needs.reachable)));
    let gaps: Vec<_> = (0..sketched.min(slots.len())).filter(|&at| slots[at].is_none()).collect();
    let mut edges: Vec<_> = slots.into_iter().flatten().take(length).collect();
    if is_shaped && !is_sketched && edges.len() < planned {
        return Err(unmet());
    }
    add_edges(&mut edges, needs, &mut picker.rng, |edge| oriented(edge, true)).ok_or_else(unmet)?;
    if is_sketched {
        edges = fill_gaps(edges, &gaps);
    } else if !is_shaped && (picker.strategy.has_shape() || !picker.rng.one_in(4)) {
        picker.rng.shuffle(&mut edges);
    }
    picker.bind(u, edges.iter().map(|&(from, _)| label(from).low).collect());
    picker.bind(v, edges.iter().map(|&(_, to)| label(to).low).collect());
    Ok(())
}

/// The edges of a sketch, with a gap for each that the graph cannot have.
fn sketched_edges(
    picker: &Picker,
    graph: &Graph,
    labels: Range,
    needs: Needs,
) -> Vec<Option<Edge>> {
    let vertex = |label| labels.contains(label).then(|| label.abs_diff(labels.low) as usize);
    let ends = picker.sources[graph.u].plan.iter().zip(&picker.sources[graph.v].plan);
    let mut seen = HashSet::new();
    ends.map(|(&u, &v)| vertex(u).zip(vertex(v)).filter(|&edge| needs.admits(edge, &mut seen)))
        .collect()
}

/// Moves the last edges into the gaps, so that the others stay beside their weights.
fn fill_gaps(mut edges: Vec<Edge>, gaps: &[usize]) -> Vec<Edge> {
    let length = edges.len();
    let mut added = edges.split_off(length - gaps.len()).into_iter();
    let mut kept = edges.into_iter();
    let next = |at| if gaps.binary_search(&at).is_ok() { added.next() } else { kept.next() };
    (0..length).filter_map(next).collect()
}

/// Adds edges until there are enough. `direct` turns an edge as the rules allow, or rejects it.
fn add_edges(
    edges: &mut Vec<Edge>,
    Needs { vertices, length, repeats, .. }: Needs,
    rng: &mut Rng,
    mut direct: impl FnMut(Edge) -> Option<Edge>,
) -> Option<()> {
    if repeats == Repeats::Allowed || vertices.saturating_mul(vertices) > 8 * length + 64 {
        while edges.len() < length {
            edges.push(
                (0..MAX_DRAWS).find_map(|_| direct((rng.below(vertices), rng.below(vertices))))?,
            );
        }
        return Some(());
    }
    // Most pairs are needed, so drawing them would mostly draw repeats.
    let is_either = repeats == Repeats::NotInEither;
    let seconds = |a: usize| (0..if is_either { a } else { vertices }).map(move |b| (a, b));
    let mut pairs: Vec<Edge> = (0..vertices).flat_map(seconds).collect();
    rng.shuffle(&mut pairs);
    let turned =
        pairs.into_iter().map(|(a, b)| if !is_either || rng.one_in(2) { (a, b) } else { (b, a) });
    let missing = length - edges.len();
    edges.extend(turned.filter_map(&mut direct).take(missing));
    (edges.len() == length).then_some(())
}
