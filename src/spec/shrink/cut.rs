//! One step of shrinking: a lower size, and the elements that go with it.

use crate::spec::expr::{Expr, Order};
use crate::spec::model::{Model, RuleKind};
use crate::spec::var_set::{Var, VarSet};

/// Lowers one size, and removes a range of elements from every list that it measures.
#[derive(Clone, Copy)]
pub struct Cut {
    /// The cell that holds the size.
    pub cell: usize,
    pub by: i128,
    /// How many elements come before that range.
    pub after: i128,
    pub labels: Option<Labels>,
}

/// Values that name positions or vertices, and so must be renumbered when some are removed.
#[derive(Clone, Copy)]
pub struct Labels {
    pub vars: VarSet,
    /// The label of the first element: 0 or 1.
    pub first: i128,
    /// The label, before the cut, that replaces the removed ones.
    pub replacement: i128,
}

impl Cut {
    pub fn renumbered(&self, labels: Labels, label: i128) -> i128 {
        let start = labels.first + self.after;
        let label =
            if (start..start + self.by).contains(&label) { labels.replacement } else { label };
        if label >= start + self.by { label - self.by } else { label }
    }
}

/// The values that a size bounds from above, directly or through others: positions and vertices.
pub fn labels_of(model: &Model, size: Var) -> VarSet {
    let mut bounded = VarSet::of(size);
    let rules = model.rules.iter().filter(|rule| !matches!(rule.kind, RuleKind::Overall(_)));
    for _ in &model.variables {
        for Order { small, large, .. } in rules.clone().filter_map(|rule| rule.holds.as_order()) {
            if let Expr::Var(var) = small
                && large.vars().overlaps(bounded)
                && !model.is_size(*var)
            {
                bounded.insert(*var);
            }
        }
    }
    let structures = model.loops.iter().flat_map(|list| &list.structures);
    let permutations = structures.filter(|structure| structure.is_permutation());
    bounded
        - VarSet::of(size)
        - VarSet::from_iter(permutations.map(|permutation| permutation.vars[0]))
}

/// Whether these labels count from 0 or from 1.
pub fn first_label(model: &Model, labels: VarSet) -> i128 {
    labels.iter().map(|var| model.variables[var].range.low).min().unwrap_or(1).clamp(0, 1)
}
