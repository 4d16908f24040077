//! A kind of input: the pattern of each variable, and what its sizes and structures are like.

use super::pattern::Pattern;
use super::tree_shape::TreeShape;
use crate::spec::expr::{Expr, Order};
use crate::spec::model::{Loop, LoopKind, Model, Node, Role};
use crate::spec::range::Range;
use crate::spec::var_set::{Var, VarSet};

pub const RANDOM: &str = "random";

/// A kind of input that is some solution's worst case.
#[derive(Clone, Debug)]
pub struct Shape {
    pub(super) name: String,
    /// One for each variable.
    pub(super) patterns: Vec<Pattern>,
    pub(super) sizes: Sizes,
    pub(super) caps: Vec<Cap>,
    pub(super) tree: Option<TreeShape>,
    pub(super) count: Option<(CountAmount, Placement)>,
    /// The seeds of the edits that then rearrange its lists.
    pub(super) rearrangements: Vec<u64>,
}

/// Which of the largest sizes it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sizes {
    Balanced,
    /// This size is as large as it can be, even if that makes others smaller.
    Most(Var),
    Least(Var),
    ManyTests,
    /// The most edges, on the fewest vertices.
    Dense,
    /// The most vertices, with as many edges as a tree has.
    Sparse,
}

/// A range that a variable stays in if the rules allow it.
#[derive(Clone, Copy, Debug)]
pub struct Cap {
    pub var: Var,
    pub range: Range,
}

/// How many elements a `count` counts, within its bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CountAmount {
    Scarce,
    Half,
    Plentiful,
}

/// Where the counted elements are in their list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Placement {
    Clustered,
    Spread,
}

impl Shape {
    /// What `--shape` takes.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether any input is one of this shape.
    pub fn is_random(&self) -> bool {
        self.name == RANDOM
    }

    pub(super) fn random(model: &Model) -> Self {
        let pattern = |var: Var| match model.variables[var].role {
            Role::Choice => Pattern::UNIFORM,
            _ if is_element(model, var) => Pattern::UNIFORM,
            _ => Pattern::HIGHEST,
        };
        Self {
            name: RANDOM.into(),
            patterns: (0..model.variables.len()).map(pattern).collect(),
            sizes: Sizes::Balanced,
            caps: Vec::new(),
            tree: None,
            count: None,
            rearrangements: Vec::new(),
        }
    }
}

/// Whether a variable is an element of a list, and not a single value of the input or of a test.
pub fn is_element(model: &Model, var: Var) -> bool {
    let is_word = |list: &Loop| list.kind == LoopKind::Word && list.rows.is_none();
    let is_list = |node: &Node| matches!(node, Node::Loop(id) if !is_word(&model.loops[*id]));
    let has_list = |node: &Node| match node {
        Node::Line { forms, .. } => forms.iter().flatten().any(is_list),
        node => is_list(node),
    };
    let is_test = |body: &[Node]| body.len() > 1 && body.iter().any(has_list);
    model.variables[var].innermost().is_some_and(|id| !is_test(&model.loops[id].body))
}

/// The two sides of the `l <= r` pairs within one repetition.
#[derive(Default)]
pub struct RangeEnds {
    pub lower: VarSet,
    pub upper: VarSet,
}

pub fn range_ends(model: &Model) -> RangeEnds {
    let mut ends = RangeEnds::default();
    for rule in model.stated_rules() {
        if let Some(Order { small: &Expr::Var(left), large: &Expr::Var(right), .. }) =
            rule.holds.as_order()
            && let (low, high) = (&model.variables[left], &model.variables[right])
            && (low.role, high.role, &low.scope) == (Role::Number, Role::Number, &high.scope)
            && low.innermost().is_some_and(|id| model.loops[id].graph().is_none())
            && is_element(model, left)
        {
            ends.lower.insert(left);
            ends.upper.insert(right);
        }
    }
    ends
}

/// The values that are neither sizes nor the ends of edges.
pub fn free_values(model: &Model) -> VarSet {
    let ends = VarSet::from_iter(model.graphs().flat_map(|graph| [graph.u, graph.v]));
    model.select(|variable| matches!(variable.role, Role::Number | Role::Letter))
        - model.sizes
        - ends
}
