//! Plans a tree that is given by the parent of each vertex but the root, as in `tree(i, p)`.

use super::edges::{Edge, tree_edges};
use super::picker::Picker;
use crate::spec::disjoint_sets::DisjointSets;
use crate::spec::model::{Index, Loop};
use crate::spec::range::Range;
use crate::spec::solver::ActiveRules;
use crate::spec::var_set::Var;

/// `None` unless the positions are all the vertices except the first or the last.
pub fn plan<'a>(
    picker: &mut Picker<'a>,
    list: &Loop,
    index: &Index,
    parent: Var,
    labels: Range,
    length: usize,
    active: &ActiveRules<'a>,
) -> Option<()> {
    let first = picker.solver.range(&index.first).low;
    if labels.width() != length as u128 || !(labels.low..=labels.low + 1).contains(&first) {
        return None;
    }
    // Vertices are numbered from the root.
    let (root, step) = if first == labels.low { (labels.high, -1) } else { (labels.low, 1) };
    let label = |vertex: usize| root + step * vertex as i128;
    let position = |vertex: usize| (label(vertex) - first) as usize;
    let mut plan = std::mem::take(&mut picker.sources[parent].plan);
    if plan.is_empty() {
        plan.resize(length, root);
        // With `count(p == 0) == 1`, vertex 0 only marks the true root, which is its one child.
        let has_one_child = list.totals.iter().any(|total| {
            total.is_count
                && picker.solver.get(total.var).high == 1
                && total.term.vars().contains(parent)
        });
        for may_shuffle in [true, false] {
            let is_allowed = edges(picker, length, has_one_child, may_shuffle).into_iter().fold(
                true,
                |all, (above, below)| {
                    plan[position(below)] = label(above);
                    let ends = [(index.var, below), (parent, above)]
                        .map(|(var, end)| (var, Range::point(label(end))));
                    all && picker.solver.allows(ends, active)
                },
            );
            if is_allowed {
                break;
            }
        }
    } else {
        // A vertex with no parent yet is the top of its component, so the root is never in that.
        let mut components = DisjointSets::new(length + 1);
        for vertex in 1..=length {
            let above = &mut plan[position(vertex)];
            if !labels.contains(*above) || !components.join(vertex, above.abs_diff(root) as usize) {
                *above = root;
                components.join(vertex, 0);
            }
        }
    }
    picker.bind(parent, plan);
    Some(())
}

/// They lead away from vertex 0, to the vertices from 1 to `length`.
fn edges(picker: &mut Picker, length: usize, has_one_child: bool, may_shuffle: bool) -> Vec<Edge> {
    if !has_one_child {
        return tree_edges(picker, length + 1, true, may_shuffle);
    }
    let is_free = may_shuffle && !picker.strategy.has_shape();
    let shift = if is_free { picker.rng.below(length) } else { 0 };
    let moved = |vertex: usize| (vertex + shift) % length + 1;
    let below = tree_edges(picker, length, true, may_shuffle).into_iter();
    below.map(|(above, below)| (moved(above), moved(below))).chain([(0, moved(0))]).collect()
}
