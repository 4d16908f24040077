//! The edges that a graph may have, and those of a tree of some shape.

use std::collections::HashSet;

use super::picker::Picker;
use super::tree_shape::TreeShape;
use crate::spec::model::{Direction, Graph, Loop};
use crate::spec::range::Range;

/// Its ends are numbered from 0.
pub type Edge = (usize, usize);

/// What the structures of a list ask of its graph.
#[derive(Clone, Copy)]
pub struct Needs {
    pub vertices: usize,
    pub length: usize,
    pub connected: bool,
    /// Every vertex can be reached from the first.
    pub reachable: bool,
    /// The first vertex can be reached from every other.
    pub returning: bool,
    pub dag: bool,
    pub repeats: Repeats,
}

/// Which edges count as the same.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Repeats {
    Allowed,
    NotInOneDirection,
    /// Nor may an edge be a loop.
    NotInEither,
}

impl Needs {
    pub fn of(list: &Loop, graph: &Graph, labels: Range, length: usize) -> Self {
        let has = |direction| list.graphs().any(|graph| graph.direction == Some(direction));
        let is_distinct =
            list.has_distinct(&[graph.u, graph.v]) || list.has_distinct(&[graph.v, graph.u]);
        Self {
            vertices: usize::try_from(labels.width()).unwrap_or(usize::MAX).saturating_add(1),
            length,
            connected: list.graphs().any(|graph| graph.connected),
            reachable: has(Direction::Reachable) || has(Direction::StronglyConnected),
            returning: has(Direction::StronglyConnected),
            dag: has(Direction::Acyclic),
            repeats: match list.graphs().any(|graph| graph.simple) {
                true => Repeats::NotInEither,
                false if is_distinct => Repeats::NotInOneDirection,
                false => Repeats::Allowed,
            },
        }
    }

    /// Records an edge in `seen`, and says whether the graph can have it.
    pub fn admits(self, (a, b): Edge, seen: &mut HashSet<Edge>) -> bool {
        match self.repeats {
            Repeats::Allowed => true,
            Repeats::NotInOneDirection => seen.insert((a, b)),
            Repeats::NotInEither => a != b && seen.insert((a.min(b), a.max(b))),
        }
    }
}

/// A named shape keeps its labels in order, so that vertex 1 is the end of the path. If
/// `is_rooted`, the edges lead away from vertex 0.
pub fn tree_edges(
    picker: &mut Picker,
    vertices: usize,
    is_rooted: bool,
    may_shuffle: bool,
) -> Vec<Edge> {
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
    if is_shuffled && may_shuffle {
        picker.rng.shuffle(&mut labels[usize::from(is_rooted)..]);
    }
    let edge = |vertex| {
        let (parent, child) =
            (labels[tree.parent(vertex, vertices, &mut picker.rng)], labels[vertex]);
        let is_turned = is_shuffled && !is_rooted && picker.rng.one_in(2);
        if is_turned { (child, parent) } else { (parent, child) }
    };
    (1..vertices).map(edge).collect()
}
