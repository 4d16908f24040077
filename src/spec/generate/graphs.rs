//! Plans the edges of a tree or a graph: a tree of some shape first, then other edges at random.

use std::collections::HashSet;

use super::picker::{Abort, Picker};
use super::rng::Rng;
use super::shape::ShapeKind;
use super::tree_shape::TreeShape;
use crate::spec::model::Loop;
use crate::spec::range::Range;
use crate::spec::solver::ActiveRules;

/// The most draws to find one more edge.
const MAX_DRAWS: usize = 200;

/// Its ends are numbered from 0.
type Edge = (usize, usize);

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
    let is_shaped = matches!(picker.strategy.shape_kind(), ShapeKind::Tree(_));
    let has_tree = list.graphs().any(|graph| graph.connected)
        || is_shaped
        || !picker.strategy.has_shape() && picker.rng.one_in(2);
    let mut edges =
        if has_tree { tree_edges(picker, vertices.min(length + 1)) } else { Vec::new() };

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
    if is_shaped && edges.len() < planned {
        return Err(Abort::Unmet(&structure.origin));
    }
    let rng = &mut picker.rng;
    let complete = if list.graphs().any(|graph| graph.simple) {
        add_simple(&mut edges, length, vertices, rng, oriented)
    } else {
        add_any(&mut edges, length, vertices, rng, oriented)
    };
    complete.ok_or(Abort::Unmet(&structure.origin))?;
    if !is_shaped && (picker.strategy.has_shape() || !picker.rng.one_in(4)) {
        picker.rng.shuffle(&mut edges);
    }
    picker.bind(u, edges.iter().map(|&(from, _)| label(from).low).collect());
    picker.bind(v, edges.iter().map(|&(_, to)| label(to).low).collect());
    Ok(())
}

/// A named shape keeps its labels in order, so that vertex 1 is the end of the path.
fn tree_edges(picker: &mut Picker, vertices: usize) -> Vec<Edge> {
    let (tree, is_shuffled) = match picker.strategy.shape_kind() {
        ShapeKind::Tree(tree) => (tree, false),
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
