//! Plans the edges of a tree or a graph: a tree of some shape first, then other edges at random.

use std::collections::HashSet;

use super::picker::{Abort, Picker};
use super::rng::Rng;
use super::tree_shape::TreeShape;
use crate::spec::disjoint_sets::DisjointSets;
use crate::spec::model::{Graph, Loop};
use crate::spec::range::Range;
use crate::spec::solver::ActiveRules;

/// The most draws to find one more edge.
const MAX_DRAWS: usize = 200;

/// Its ends are numbered from 0.
type Edge = (usize, usize);

#[derive(Default)]
struct Edges {
    edges: Vec<Edge>,
    /// In ascending order, the positions in a sketch whose edges could not be kept.
    gaps: Vec<usize>,
}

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
    let (u, v) = (graph.u, graph.v);
    let labels = graph.vertices(|bound| picker.solver.range(bound).low);
    let vertices = usize::try_from(labels.width()).unwrap_or(usize::MAX).saturating_add(1);
    let is_shaped = picker.strategy.shape().is_some_and(|shape| shape.tree.is_some());
    let is_sketched = picker.has_plan(u) && picker.has_plan(v);
    let has_tree = list.graphs().any(|graph| graph.connected)
        || is_shaped
        || !picker.strategy.has_shape() && picker.rng.one_in(2);
    let Edges { mut edges, gaps } = if is_sketched {
        sketched_edges(picker, list, graph, labels)
    } else if has_tree {
        Edges { edges: tree_edges(picker, vertices.min(length + 1)), gaps: Vec::new() }
    } else {
        Edges::default()
    };

    let is_free = !active.vars.contains(u)
        && !active.vars.contains(v)
        && (picker.solver.get(u), picker.solver.get(v)) == (labels, labels);
    let label = |end: usize| Range::point(labels.nth(end as u128));
    let solver = &mut picker.solver;
    let mut oriented = |(a, b): Edge| {
        [(a, b), (b, a)]
            .into_iter()
            .find(|&(a, b)| is_free || solver.allows([(u, label(a)), (v, label(b))], active))
    };
    let planned = edges.len();
    edges = edges.into_iter().filter_map(&mut oriented).collect();
    if is_shaped && !is_sketched && edges.len() < planned {
        return Err(Abort::Unmet(&structure.origin));
    }
    let rng = &mut picker.rng;
    let complete = if list.graphs().any(|graph| graph.simple) {
        add_simple(&mut edges, length, vertices, rng, oriented)
    } else {
        add_any(&mut edges, length, vertices, rng, oriented)
    };
    complete.ok_or(Abort::Unmet(&structure.origin))?;
    if is_sketched {
        edges = fill_gaps(edges, &gaps);
    } else if !is_shaped && (picker.strategy.has_shape() || !picker.rng.one_in(4)) {
        picker.rng.shuffle(&mut edges);
    }
    picker.bind(u, edges.iter().map(|&(from, _)| label(from).low).collect());
    picker.bind(v, edges.iter().map(|&(_, to)| label(to).low).collect());
    Ok(())
}

/// The edges of a sketch that the graph can have, and then those that it needs to be connected.
fn sketched_edges(picker: &mut Picker, list: &Loop, graph: &Graph, labels: Range) -> Edges {
    let vertex = |label| labels.contains(label).then(|| label.abs_diff(labels.low) as usize);
    let ends = picker.sources[graph.u].plan.iter().zip(&picker.sources[graph.v].plan);
    let mut slots: Vec<Option<Edge>> = ends.map(|(&u, &v)| vertex(u).zip(vertex(v))).collect();
    if list.graphs().any(|graph| graph.simple) {
        let mut seen = HashSet::new();
        for slot in &mut slots {
            slot.take_if(|&mut (a, b)| a == b || !seen.insert((a.min(b), a.max(b))));
        }
    }
    let mut joining = Vec::new();
    if list.graphs().any(|graph| graph.connected) {
        let vertices = labels.width() as usize + 1;
        let mut components = DisjointSets::new(vertices);
        let mut in_cycles: Vec<usize> = (0..slots.len())
            .filter(|&at| slots[at].is_some_and(|(a, b)| !components.join(a, b)))
            .collect();
        // All earlier vertices are connected by then.
        let apart = (1..vertices).filter(|&vertex| components.join(0, vertex));
        joining.extend(apart.map(|vertex| (picker.rng.below(vertex), vertex)));
        let free = slots.iter().filter(|slot| slot.is_none()).count();
        picker.rng.shuffle(&mut in_cycles);
        for &at in in_cycles.iter().take(joining.len().saturating_sub(free)) {
            slots[at] = None;
        }
    }
    let gaps = (0..slots.len()).filter(|&at| slots[at].is_none()).collect();
    let mut edges: Vec<Edge> = slots.iter().flatten().copied().chain(joining).collect();
    edges.truncate(slots.len());
    Edges { edges, gaps }
}

/// Moves the last edges into the gaps, so that the others stay beside their weights.
fn fill_gaps(mut edges: Vec<Edge>, gaps: &[usize]) -> Vec<Edge> {
    let length = edges.len();
    let mut added = edges.split_off(length - gaps.len()).into_iter();
    let mut kept = edges.into_iter();
    let next = |at| if gaps.binary_search(&at).is_ok() { added.next() } else { kept.next() };
    (0..length).filter_map(next).collect()
}

/// A named shape keeps its labels in order, so that vertex 1 is the end of the path.
fn tree_edges(picker: &mut Picker, vertices: usize) -> Vec<Edge> {
    let (tree, is_shuffled) = match picker.strategy.shape().and_then(|shape| shape.tree) {
        Some(tree) => (tree, false),
        _ if picker.strategy.has_shape() => (TreeShape::Bushy, picker.strategy.attempt < 2),
        _ if picker.rng.one_in(3) => (TreeShape::Bushy, !picker.rng.one_in(3)),
        _ => {
            let (_, tree) = picker.rng.pick(&TreeShape::NAMED);
            (tree, !picker.rng.one_in(3))
        }
    };
    let mut labels: Vec<_> = (0..vertices).collect();
    if is_shuffled {
        picker.rng.shuffle(&mut labels);
    }
    let edge = |vertex| {
        let (parent, child) =
            (labels[tree.parent(vertex, vertices, &mut picker.rng)], labels[vertex]);
        if is_shuffled && picker.rng.one_in(2) { (child, parent) } else { (parent, child) }
    };
    (1..vertices).map(edge).collect()
}

/// Adds edges until there are `length`. `direct` turns an edge as the rules allow, or rejects it.
fn add_any(
    edges: &mut Vec<Edge>,
    length: usize,
    vertices: usize,
    rng: &mut Rng,
    mut direct: impl FnMut(Edge) -> Option<Edge>,
) -> Option<()> {
    while edges.len() < length {
        edges
            .push((0..MAX_DRAWS).find_map(|_| direct((rng.below(vertices), rng.below(vertices))))?);
    }
    Some(())
}

/// The same, with no loops and no pair joined twice.
fn add_simple(
    edges: &mut Vec<Edge>,
    length: usize,
    vertices: usize,
    rng: &mut Rng,
    mut direct: impl FnMut(Edge) -> Option<Edge>,
) -> Option<()> {
    let pair = |(a, b): Edge| (a.min(b), a.max(b));
    let mut seen = HashSet::with_capacity(length);
    seen.extend(edges.iter().copied().map(pair));
    let mut fresh = |edge: Edge| direct(edge).filter(|&(a, b)| a != b && seen.insert(pair((a, b))));
    if vertices.saturating_mul(vertices) > 8 * length + 64 {
        return add_any(edges, length, vertices, rng, fresh);
    }
    // Most pairs are needed, so drawing them would mostly draw repeats.
    let mut pairs: Vec<Edge> = (0..vertices).flat_map(|a| (0..a).map(move |b| (a, b))).collect();
    rng.shuffle(&mut pairs);
    let turned = pairs.into_iter().map(|(a, b)| if rng.one_in(2) { (a, b) } else { (b, a) });
    let missing = length - edges.len();
    edges.extend(turned.filter_map(&mut fresh).take(missing));
    (edges.len() == length).then_some(())
}
