//! Plans the edges of a tree or a graph: a tree of some shape first, then other edges at random.

use std::collections::HashSet;

use super::rng::Rng;
use super::shape::ShapeKind;
use super::walk::{Abort, Generator, Step};
use crate::spec::model::{Graph, Loop, StructureKind};
use crate::spec::solve::{ActiveRules, Range};

/// How many draws may go into finding one more edge.
const MAX_DRAWS: usize = 200;

/// Its ends are numbered from 0.
type Edge = (usize, usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TreeShape {
    /// Each vertex hangs from any earlier one, which makes it shallow.
    Bushy,
    /// Each hangs from one of the last few.
    Deep,
    Path,
    Star,
    Caterpillar,
    Binary,
    /// A path that ends in a star.
    Broom,
}

impl TreeShape {
    pub const NAMED: [(&str, Self); 6] = [
        ("path", Self::Path),
        ("star", Self::Star),
        ("caterpillar", Self::Caterpillar),
        ("binary", Self::Binary),
        ("broom", Self::Broom),
        ("deep", Self::Deep),
    ];

    fn parent(self, vertex: usize, vertices: usize, random: &mut Rng) -> usize {
        let spine = vertices.div_ceil(2);
        match self {
            Self::Bushy => random.below(vertex),
            Self::Deep => vertex - 1 - random.below(vertex.min(4)),
            Self::Star => 0,
            Self::Binary => (vertex - 1) / 2,
            Self::Caterpillar if vertex >= spine => vertex - spine,
            Self::Broom if vertex >= spine => spine - 1,
            Self::Path | Self::Caterpillar | Self::Broom => vertex - 1,
        }
    }
}

impl<'a> Generator<'a> {
    pub fn plan_graph(
        &mut self,
        list: &'a Loop,
        length: usize,
        active: &ActiveRules<'a>,
    ) -> Step<'a> {
        let is_graph = |kind: &StructureKind| matches!(kind, StructureKind::Graph(_));
        let (Some((graph, u, v)), Some(structure)) =
            (list.graph(), list.structures.iter().find(|structure| is_graph(&structure.kind)))
        else {
            return Ok(());
        };
        let is = |property: fn(&Graph) -> bool| {
            list.structures.iter().any(|structure| matches!(&structure.kind, StructureKind::Graph(graph) if property(graph)))
        };
        let labels = graph.vertices(|bound| self.solver.range(bound).low);
        let vertices = usize::try_from(labels.width()).unwrap_or(usize::MAX).saturating_add(1);
        let is_shaped = matches!(self.kind(), ShapeKind::Tree(_));
        let has_tree = is(|graph| graph.connected)
            || is_shaped
            || self.shape.is_none() && self.random.one_in(2);
        let mut edges = if has_tree { self.tree(vertices.min(length + 1)) } else { Vec::new() };

        let is_free = active.vars & (1 << u | 1 << v) == 0
            && (self.solver.get(u), self.solver.get(v)) == (labels, labels);
        let label = |end: usize| Range::point(labels.nth(end as u128));
        let solver = &mut self.solver;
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
        let random = &mut self.random;
        let complete = if is(|graph| graph.simple) {
            add_simple(&mut edges, length, vertices, random, oriented)
        } else {
            add_any(&mut edges, length, vertices, random, oriented)
        };
        complete.ok_or(Abort::Unmet(&structure.origin))?;
        if !is_shaped && (self.shape.is_some() || !self.random.one_in(4)) {
            self.random.shuffle(&mut edges);
        }
        self.adopt(u, edges.iter().map(|edge| label(edge.0).low).collect(), true);
        self.adopt(v, edges.iter().map(|edge| label(edge.1).low).collect(), true);
        Ok(())
    }

    /// A named shape keeps its labels in order, so that vertex 1 is the end of the path.
    fn tree(&mut self, vertices: usize) -> Vec<Edge> {
        let (tree, is_shuffled) = match self.kind() {
            ShapeKind::Tree(tree) => (tree, false),
            _ if self.shape.is_some() => (TreeShape::Bushy, self.attempt < 2),
            _ if self.random.one_in(3) => (TreeShape::Bushy, !self.random.one_in(3)),
            _ => (self.random.pick(&TreeShape::NAMED).1, !self.random.one_in(3)),
        };
        let mut labels: Vec<_> = (0..vertices).collect();
        if is_shuffled {
            self.random.shuffle(&mut labels);
        }
        let edge = |vertex| {
            let (parent, child) =
                (labels[tree.parent(vertex, vertices, &mut self.random)], labels[vertex]);
            if is_shuffled && self.random.one_in(2) { (child, parent) } else { (parent, child) }
        };
        (1..vertices).map(edge).collect()
    }
}

/// Adds edges until there are `length`. `legal` turns an edge the way that the rules allow, if any.
fn add_any(
    edges: &mut Vec<Edge>,
    length: usize,
    vertices: usize,
    random: &mut Rng,
    mut legal: impl FnMut(Edge) -> Option<Edge>,
) -> Option<()> {
    while edges.len() < length {
        edges.push(
            (0..MAX_DRAWS).find_map(|_| legal((random.below(vertices), random.below(vertices))))?,
        );
    }
    Some(())
}

/// The same, with no loops and no pair joined twice.
fn add_simple(
    edges: &mut Vec<Edge>,
    length: usize,
    vertices: usize,
    random: &mut Rng,
    mut legal: impl FnMut(Edge) -> Option<Edge>,
) -> Option<()> {
    let pair = |(a, b): Edge| (a.min(b), a.max(b));
    let mut seen = HashSet::with_capacity(length);
    seen.extend(edges.iter().copied().map(pair));
    let mut fresh =
        |edge: Edge| legal(edge).filter(|&edge| edge.0 != edge.1 && seen.insert(pair(edge)));
    if vertices.saturating_mul(vertices) > 8 * length + 64 {
        return add_any(edges, length, vertices, random, fresh);
    }
    // Most pairs are needed, so drawing them would mostly draw repeats.
    let mut pairs: Vec<Edge> = (0..vertices).flat_map(|a| (0..a).map(move |b| (a, b))).collect();
    random.shuffle(&mut pairs);
    let turned = pairs.into_iter().map(|(a, b)| if random.one_in(2) { (a, b) } else { (b, a) });
    let missing = length - edges.len();
    edges.extend(turned.filter_map(&mut fresh).take(missing));
    (edges.len() == length).then_some(())
}
