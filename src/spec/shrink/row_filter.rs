//! Decides which elements a cut drops, in a list where their values matter more than their places.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::cut::Cut;
use crate::spec::disjoint_sets::DisjointSets;
use crate::spec::expr::Expr;
use crate::spec::model::{Loop, StructureKind};
use crate::spec::var_set::Var;

pub enum RowFilter {
    /// Drops the edges that merging vertices has made into loops or repeats.
    Edges { ends: [Var; 2], is_directed: bool, seen: HashSet<(i128, i128)> },
    /// Drops the edges that it has made into cycles.
    Tree { ends: [Var; 2], first: i128, forest: DisjointSets },
    /// Drops every appearance of the removed labels, where a value must appear several times.
    Labels { var: Var, removed: Range<i128> },
    /// The same for other values, which are numbered in the order of their first appearance.
    Values { var: Var, removed: Range<i128>, numbers: HashMap<i128, i128> },
}

impl RowFilter {
    /// `values` are those from before the cut, and `is_shorter` tells whether the list loses elements.
    pub fn new(list: &Loop, cut: Cut, is_shorter: bool, values: &[i128]) -> Option<Self> {
        let labels = |var: Var| cut.labels.filter(|labels| labels.vars.contains(var));
        let is_index = |var: Var| list.index.as_ref().is_some_and(|index| index.var == var);
        if let Some(graph) = list.graph().filter(|graph| !is_index(graph.u) && !is_index(graph.v)) {
            labels(graph.u)?;
            let (ends, vertices) =
                ([graph.u, graph.v], graph.vertices(|bound| bound.value(values)));
            return Some(if list.graphs().any(|graph| graph.acyclic) {
                let forest = DisjointSets::new(vertices.width() as usize + 1);
                Self::Tree { ends, first: vertices.low, forest }
            } else {
                let is_directed = list.graphs().all(|graph| graph.direction.is_some());
                Self::Edges { ends, is_directed, seen: HashSet::new() }
            });
        }
        let repeating = list.structures.iter().find(|structure| {
            matches!(&structure.kind, StructureKind::Frequency { least, .. } if *least != Expr::Const(1))
        });
        let var = repeating.filter(|_| is_shorter && list.rows.is_none())?.vars[0];
        let from = |first: i128| first + cut.after..first + cut.after + cut.by;
        Some(match labels(var) {
            Some(labels) => Self::Labels { var, removed: from(labels.first) },
            None => Self::Values { var, removed: from(0), numbers: HashMap::new() },
        })
    }

    /// Takes an element's values from before and after the cut.
    pub fn keeps(&mut self, before: &[i128], after: &[i128]) -> bool {
        match self {
            Self::Edges { ends, is_directed, seen } => {
                let [u, v] = ends.map(|end| after[end]);
                u != v && seen.insert(if *is_directed { (u, v) } else { (u.min(v), u.max(v)) })
            }
            Self::Tree { ends, first, forest } => {
                let [u, v] = ends.map(|end| (after[end] - *first).max(0) as usize);
                forest.join(u, v)
            }
            Self::Labels { var, removed } => !removed.contains(&before[*var]),
            Self::Values { var, removed, numbers } => {
                let next = numbers.len() as i128;
                !removed.contains(numbers.entry(before[*var]).or_insert(next))
            }
        }
    }
}
