//! One step of shrinking: a lower size, and the elements that go with it.

use crate::spec::var_set::VarSet;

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
