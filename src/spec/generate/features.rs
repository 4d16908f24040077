//! The named ways in which a shape differs from `random`, and which of them apply to a spec.

use super::collisions::HashTable;
use super::pattern::Pattern;
use super::shape::{CountAmount, Placement, Shape, Sizes, free_values, is_element, range_ends};
use super::sizes::test_counts;
use super::special::Special;
use super::spread::Spread;
use super::tree_shape::TreeShape;
use super::volume::volume_at;
use crate::spec::model::{Loop, Model, Role};
use crate::spec::range::{INFINITY, Range};
use crate::spec::solver::{ActiveRules, Solver};
use crate::spec::var_set::{Var, VarSet};

pub const SPARSE: &str = "sparse";

#[derive(Clone, Copy)]
pub enum Feature {
    Sizes(Sizes),
    Tree(TreeShape),
    Count(CountAmount, Placement),
    /// For the two sides of each `l <= r`.
    Ranges {
        lower: Pattern,
        upper: Pattern,
    },
    Form(i128),
    /// For the elements of lists, and for single values that are not sizes.
    Values {
        elements: Option<Pattern>,
        singles: Option<Pattern>,
    },
}

impl Feature {
    pub fn add_to(self, shape: &mut Shape, model: &Model) {
        let choices = model.select(|variable| variable.role == Role::Choice);
        let mut set =
            |vars: VarSet, pattern| vars.iter().for_each(|var| shape.patterns[var] = pattern);
        match self {
            Self::Ranges { lower, upper } => {
                let ends = range_ends(model);
                set(ends.lower, lower);
                set(ends.upper, upper);
            }
            Self::Form(form) => set(choices, Pattern::window(form, 0)),
            Self::Values { elements, singles } => {
                for var in (0..model.variables.len()).filter(|&var| !choices.contains(var)) {
                    if let Some(pattern) = if is_element(model, var) { elements } else { singles } {
                        set(VarSet::of(var), pattern);
                    }
                }
            }
            Self::Sizes(sizes) => shape.sizes = sizes,
            Self::Tree(tree) => shape.tree = Some(tree),
            Self::Count(amount, placement) => shape.count = Some((amount, placement)),
        }
    }
}

/// Those that mean something for this spec, each with its name.
pub fn features(model: &Model) -> Vec<(String, Feature)> {
    let mut features = structure_features(model);
    features.extend(value_features(model));
    features
}

fn structure_features(model: &Model) -> Vec<(String, Feature)> {
    let mut features = Vec::new();
    let (active, mut solver) = (ActiveRules::all(model), Solver::new(model));
    let free_sizes = model.free_sizes();
    let grid_sides =
        model.loops.iter().filter(|list| list.rows.is_some()).map(|grid| grid.length().vars());
    let grid_sides: VarSet = grid_sides.filter(|sides| sides.len() > 1).collect();
    for var in free_sizes.iter() {
        let variable = &model.variables[var];
        let highest = |var: Var| (var, Range::point(model.variables[var].range.high));
        let mut peers = free_sizes
            .iter()
            .filter(|&peer| peer != var && model.variables[peer].scope == variable.scope);
        if peers.any(|peer| !solver.allows([highest(var), highest(peer)], &active)) {
            features.push((format!("max-{}", variable.name), Feature::Sizes(Sizes::Most(var))));
        }
        if grid_sides.contains(var) {
            features.push((format!("min-{}", variable.name), Feature::Sizes(Sizes::Least(var))));
        }
    }
    let mut add = |name: &str, feature| features.push((name.to_owned(), feature));
    let totals = || model.loops.iter().flat_map(|list| &list.totals);
    if !test_counts(model).is_empty() {
        add("many-small", Feature::Sizes(Sizes::ManyTests));
    }

    if model.graphs().next().is_some() {
        for (name, tree) in TreeShape::NAMED {
            add(name, Feature::Tree(tree));
        }
    }
    if model.graphs().any(|graph| !graph.acyclic) {
        add("dense", Feature::Sizes(Sizes::Dense));
    }
    let has_many_edges = |list: &Loop| {
        let most = |size| solver.range(size).high;
        list.graph().is_some_and(|graph| most(&list.count) / 2 > most(&graph.last_vertex))
    };
    if model.loops.iter().any(has_many_edges) {
        add(SPARSE, Feature::Sizes(Sizes::Sparse));
    }
    if totals().any(|total| total.is_count && !model.variables[total.var].range.is_point()) {
        add("scarce", Feature::Count(CountAmount::Scarce, Placement::Clustered));
        add("half-clustered", Feature::Count(CountAmount::Half, Placement::Clustered));
        add("half-spread", Feature::Count(CountAmount::Half, Placement::Spread));
        add("plentiful", Feature::Count(CountAmount::Plentiful, Placement::Spread));
    }
    if !range_ends(model).lower.is_empty() {
        add("long-ranges", Feature::Ranges { lower: Pattern::LOWEST, upper: Pattern::HIGHEST });
        let upper = Pattern::window(-INFINITY, 3);
        add("short-ranges", Feature::Ranges { lower: Pattern::UNIFORM, upper });
    }
    let choices = model.variables.iter().filter(|variable| variable.role == Role::Choice);
    for form in 0..choices.map(|choice| choice.range.high + 1).max().unwrap_or(0) {
        add(&format!("form-{}", form + 1), Feature::Form(form));
    }
    features
}

fn value_features(model: &Model) -> impl Iterator<Item = (String, Feature)> {
    let (free, solver) = (free_values(model), Solver::new(model));
    let most_choices = |vars: VarSet, elements: bool| {
        let vars = vars.iter().filter(|&var| is_element(model, var) == elements);
        vars.map(|var| solver.choices(var)).max().unwrap_or(0)
    };
    let (elements, singles) = (most_choices(free, true), most_choices(free, false));
    let integers = free & model.select(|variable| variable.places == 0);
    let most_integers = most_choices(integers, true).max(most_choices(integers, false));
    let highest = Vec::from_iter(model.variables.iter().map(|variable| variable.range.high));
    let keys = if volume_at(model, &highest) >= 5000 { most_choices(integers, true) } else { 0 };

    let spread = |spread| Some(Pattern::whole(spread));
    let special = |kind| spread(Spread::Special { kind, is_near_top: true });
    let (low, prime) = (Some(Pattern::LOWEST), special(Special::Prime));
    let composite = special(Special::Composite);
    let patterns = [
        ("all-max", elements > 1, Some(Pattern::HIGHEST), None),
        ("all-min", elements > 1 || singles > 1, low, low),
        ("near-max", singles > 200, spread(Spread::NearTop), spread(Spread::NearTop)),
        ("half-max", singles > 2, None, spread(Spread::Middle)),
        ("sorted", elements > 1, spread(Spread::Ascending), None),
        ("reversed", elements > 1, spread(Spread::Descending), None),
        ("alternating", elements > 1, spread(Spread::Alternating), None),
        ("mostly-min", elements > 1, spread(Spread::MOSTLY_LOW), None),
        ("mostly-max", elements > 1, spread(Spread::MOSTLY_HIGH), None),
        ("two-values", elements > 2, Some(Pattern::window(0, 1)), None),
        ("repeats", elements > 16, spread(Spread::Few { count: 8, salt: 0 }), None),
        ("bounds", elements > 5, spread(Spread::Edges), None),
        ("primes", most_integers >= 1_000_000, prime, prime),
        ("many-divisors", most_integers >= 1_000_000, composite, composite),
        ("cpp-hash", keys >= 1_000_000, spread(Spread::Colliding(HashTable::Cpp)), None),
        ("python-hash", keys >= 5000, spread(Spread::Colliding(HashTable::Python)), None),
    ];
    let applying = patterns.into_iter().filter(|&(_, applies, ..)| applies);
    applying
        .map(|(name, _, elements, singles)| (name.into(), Feature::Values { elements, singles }))
}
