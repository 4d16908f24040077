//! Named kinds of input, and which of them apply to a spec.

use super::pattern::{Pattern, Spread};
use super::tree_shape::TreeShape;
use crate::spec::error::Diagnostic;
use crate::spec::expr::{Expr, Order};
use crate::spec::model::{Loop, LoopKind, Model, Node, Role};
use crate::spec::range::Range;
use crate::spec::solver::{ActiveRules, Solver};
use crate::spec::var_set::{Var, VarSet};

const RANDOM: &str = "random";

/// A kind of input that is some solution's worst case.
#[derive(Clone, Debug)]
pub struct Shape {
    name: String,
    /// For the elements of lists.
    pub(super) elements: Pattern,
    /// For single values that are not sizes.
    pub(super) singles: Pattern,
    pub(super) kind: ShapeKind,
}

/// What a shape asks for, in addition to the patterns of its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ShapeKind {
    Plain,
    /// This size is as large as it can be, even if that makes others smaller.
    Most(Var),
    Least(Var),
    ManyTests,
    /// The most edges, on the fewest vertices.
    Dense,
    Tree(TreeShape),
    Count(CountAmount, Placement),
    /// The `l` of each `l <= r` is lowest, and its `r` highest.
    LongRanges,
    Form(i128),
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

    pub(super) fn random() -> Self {
        Self {
            name: RANDOM.into(),
            elements: Pattern::UNIFORM,
            singles: Pattern::HIGHEST,
            kind: ShapeKind::Plain,
        }
    }

    pub(in crate::spec) fn named(model: &Model, name: &str) -> Result<Self, Diagnostic> {
        let all = Self::all(model);
        all.iter().find(|shape| shape.name.eq_ignore_ascii_case(name)).cloned().ok_or_else(|| {
            let names: Vec<_> = all.iter().map(Self::name).collect();
            Diagnostic::without_span(format!(
                "no shape is called `{name}`; this spec has {}",
                names.join(", ")
            ))
        })
    }

    pub(in crate::spec) fn all(model: &Model) -> Vec<Self> {
        let structured = shape_kinds(model).into_iter().map(|(name, kind)| Self {
            name,
            kind,
            ..Self::random()
        });

        [Self::random()].into_iter().chain(structured).chain(value_shapes(model)).collect()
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

fn shape_kinds(model: &Model) -> Vec<(String, ShapeKind)> {
    let mut shape_kinds = Vec::new();
    let (active, mut solver) = (ActiveRules::all(model), Solver::new(model));
    let free_sizes = || model.sizes.iter().filter(|&var| !model.variables[var].range.is_point());
    let grid_sides =
        model.loops.iter().filter(|list| list.rows.is_some()).map(|grid| grid.length().vars());
    let grid_sides: VarSet = grid_sides.filter(|sides| sides.len() > 1).collect();
    for var in free_sizes() {
        let variable = &model.variables[var];
        let highest = |var: Var| (var, Range::point(model.variables[var].range.high));
        let mut peers = free_sizes()
            .filter(|&peer| peer != var && model.variables[peer].scope == variable.scope);
        if peers.any(|peer| !solver.allows([highest(var), highest(peer)], &active)) {
            shape_kinds.push((format!("max-{}", variable.name), ShapeKind::Most(var)));
        }
        if grid_sides.contains(var) {
            shape_kinds.push((format!("min-{}", variable.name), ShapeKind::Least(var)));
        }
    }
    let mut add = |name: &str, kind| shape_kinds.push((name.to_owned(), kind));
    let totals = || model.loops.iter().flat_map(|list| &list.totals);
    if totals().any(|total| !total.is_count && total.term.vars().overlaps(model.sizes)) {
        add("many-small", ShapeKind::ManyTests);
    }

    if model.graphs().next().is_some() {
        for (name, tree) in TreeShape::NAMED {
            add(name, ShapeKind::Tree(tree));
        }
    }
    if model.graphs().any(|graph| !graph.acyclic) {
        add("dense", ShapeKind::Dense);
    }
    if totals().any(|total| total.is_count && !model.variables[total.var].range.is_point()) {
        add("scarce", ShapeKind::Count(CountAmount::Scarce, Placement::Clustered));
        add("half-clustered", ShapeKind::Count(CountAmount::Half, Placement::Clustered));
        add("half-spread", ShapeKind::Count(CountAmount::Half, Placement::Spread));
        add("plentiful", ShapeKind::Count(CountAmount::Plentiful, Placement::Spread));
    }
    if !range_ends(model).lower.is_empty() {
        add("long-ranges", ShapeKind::LongRanges);
    }
    let choices = model.variables.iter().filter(|variable| variable.role == Role::Choice);
    for form in 0..choices.map(|choice| choice.range.high + 1).max().unwrap_or(0) {
        add(&format!("form-{}", form + 1), ShapeKind::Form(form));
    }
    shape_kinds
}

/// The shapes that differ from `random` only in their values.
fn value_shapes(model: &Model) -> impl Iterator<Item = Shape> {
    let ends = VarSet::from_iter(model.graphs().flat_map(|graph| [graph.u, graph.v]));
    let free = model.select(|variable| matches!(variable.role, Role::Number | Role::Letter))
        - model.sizes
        - ends;
    let solver = Solver::new(model);
    let most_choices = |elements: bool| {
        free.iter()
            .filter(|&var| is_element(model, var) == elements)
            .map(|var| solver.choices(var))
            .max()
            .unwrap_or(0)
    };
    let (elements, singles) = (most_choices(true), most_choices(false));
    let (spread, high) = (Pattern::whole, Pattern::HIGHEST);
    let patterns = [
        ("all-max", elements > 1, high, high),
        ("all-min", elements > 1 || singles > 1, Pattern::LOWEST, Pattern::LOWEST),
        ("near-max", singles > 200, spread(Spread::NearTop), spread(Spread::NearTop)),
        ("half-max", singles > 2, Pattern::UNIFORM, spread(Spread::Middle)),
        ("sorted", elements > 1, spread(Spread::Ascending), high),
        ("reversed", elements > 1, spread(Spread::Descending), high),
        ("alternating", elements > 1, spread(Spread::Alternating), high),
        ("mostly-min", elements > 1, spread(Spread::MostlyLow), high),
        ("mostly-max", elements > 1, spread(Spread::MostlyHigh), high),
        ("two-values", elements > 2, Pattern::window(0, 1), high),
        ("repeats", elements > 16, spread(Spread::Few { count: 8, salt: 0 }), high),
        ("bounds", elements > 5, spread(Spread::Edges), high),
    ];
    patterns.into_iter().filter(|&(_, applies, ..)| applies).map(|(name, _, elements, singles)| {
        Shape { name: name.into(), elements, singles, kind: ShapeKind::Plain }
    })
}
