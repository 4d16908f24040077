//! The constraints of a draft: the bounds of each value, and the trees, permutations and orders that
//! all the cases have.

use std::collections::HashSet;

use super::bounds::{self, ENOUGH_FOR_ORDER, ENOUGH_FOR_PATTERN};
use super::values::{Form, Value};
use crate::spec::DisjointSets;

type Runs = [Vec<i128>];

/// Without `finds_structure`, there are only bounds.
pub fn rules(values: &[Value], finds_structure: bool) -> Vec<String> {
    let mut rules = Vec::new();
    let mut rest = values;
    while let [value, after @ ..] = rest {
        let earlier = &values[..values.len() - rest.len()];
        let is_in_scope =
            |size: &&Value| matches!(size.form, Form::Single) && size.integers().is_some();
        let sizes = Vec::from_iter(earlier.iter().filter(is_in_scope).filter(|_| finds_structure));
        let pair =
            after.first().filter(|_| finds_structure).and_then(|next| of_pair(value, next, &sizes));
        rest = if pair.is_some() { &after[1..] } else { after };
        rules.extend(pair.unwrap_or_else(|| of_one(value, values, &sizes, finds_structure)));
        rules.extend(bounds::of_unstated_size(value));
    }
    rules
}

fn of_one(value: &Value, all: &[Value], sizes: &[&Value], finds_structure: bool) -> Vec<String> {
    let name = &value.name;
    let Some(runs) = value.integers() else { return bounds::of_other(value) };
    let is_list = finds_structure && !matches!(value.form, Form::Single) && !value.is_size;
    if matches!(value.form, Form::Parents) {
        return vec![format!("1 <= {name} < i")];
    } else if is_list && matches!(value.form, Form::List) && are_permutations(&runs) {
        return vec![format!("permutation({name})")];
    }
    let seen = runs.concat();
    let [mut low, high] = bounds::of_integer(value, &seen, sizes);
    // Statements with `n - 1` edges or elements seldom allow none.
    if all.iter().any(|other| other.one_less_than == Some(value.field))
        && seen.iter().all(|&it| it > 1)
    {
        low = "2".into();
    }
    let order = order_of(&runs).filter(|_| is_list).map(|order| format!("{order}({name})"));
    [format!("{low} <= {name} <= {high}")].into_iter().chain(order).collect()
}

/// A sample is often `1 2 3` for no reason, so at least one must be mixed.
fn are_permutations(runs: &Runs) -> bool {
    let is_permutation = |run: &Vec<i128>| {
        let mut sorted = run.clone();
        sorted.sort_unstable();
        sorted.into_iter().eq(1..=run.len() as i128)
    };
    runs.iter().all(is_permutation) && runs.iter().any(|run| run.len() >= 3 && !run.is_sorted())
}

fn order_of(runs: &Runs) -> Option<&'static str> {
    let steps = || runs.iter().flat_map(|run| run.windows(2));
    let rising = steps().filter(|step| step[0] < step[1]).count();
    if runs.len() < 2 || rising < 2 * ENOUGH_FOR_PATTERN || steps().any(|step| step[0] > step[1]) {
        return None;
    }
    Some(if rising == steps().count() { "increasing" } else { "sorted" })
}

/// For two neighbours on a line: the ends of an edge, or of a range.
fn of_pair(first: &Value, second: &Value, sizes: &[&Value]) -> Option<Vec<String>> {
    let is_single = match (first.form, second.form) {
        (Form::Single, Form::Single) => true,
        (Form::Column(line), Form::Column(other)) if line == other => false,
        _ => return None,
    };
    if first.field.row != second.field.row || first.is_size || second.is_size {
        return None;
    }
    let (left, right) = (first.integers()?, second.integers()?);
    let pairs: Vec<Vec<(i128, i128)>> = left
        .iter()
        .zip(&right)
        .map(|(a, b)| a.iter().copied().zip(b.iter().copied()).collect())
        .collect();
    let (u, v) = (&first.name, &second.name);
    let seen = [left.concat(), right.concat()].concat();
    let low = *seen.iter().min()?.min(&1);
    let is_bound = |size: &&&Value| {
        [first, second].iter().all(|end| end.compares_with(size, |own, size| own < size + low))
    };
    let vertices = sizes.iter().find(is_bound).filter(|_| low >= 0);
    let graph = vertices.filter(|_| !is_single).map(|size| Graph::of(&pairs, first, size, low));
    let all = || pairs.iter().flatten();
    // Most ranges may be a single element, even if no sample shows one.
    let order = if all().count() >= 3 * ENOUGH_FOR_PATTERN && all().all(|(a, b)| a < b) {
        "<"
    } else {
        "<="
    };
    // The kind of a query is below most of its arguments too.
    let is_kind = first.field.column == 0
        && first.tokens().all(|token| token.place.line.width > 2)
        && all().all(|&(kind, _)| kind <= 2);
    let is_range = all().count() >= if vertices.is_some() { 2 } else { ENOUGH_FOR_ORDER }
        && all().all(|(a, b)| a <= b)
        && left != right
        && !is_kind;
    let edges = |joint: &str, rules: &[&str]| {
        let last = format!("{}{}", vertices?.name, if low == 0 { " - 1" } else { "" });
        let rules = rules.iter().map(|rule| format!("{rule}({u}, {v})"));
        Some([format!("{low} <= {u}{joint} {v} <= {last}")].into_iter().chain(rules).collect())
    };
    match graph {
        Some(Graph { is_tree: true, .. }) if first.one_less_than == Some(vertices?.field) => {
            edges(",", &["tree"])
        }
        Some(Graph { is_simple: true, is_connected, .. })
            if first.field.column == 0
                && all().count() >= 3
                && !(is_range && vertices?.is_size) =>
        {
            let joint = if is_range { " <" } else { "," };
            edges(joint, &["simple", "connected"][..1 + usize::from(is_connected)])
        }
        _ if is_range => {
            let [low, high] = bounds::of_integer(second, &seen, sizes);
            Some(vec![format!("{low} <= {u} {order} {v} <= {high}")])
        }
        _ => None,
    }
}

/// What holds for the edges of every run.
struct Graph {
    is_simple: bool,
    is_connected: bool,
    is_tree: bool,
}

impl Graph {
    fn of(runs: &[Vec<(i128, i128)>], end: &Value, vertices: &Value, first_vertex: i128) -> Self {
        let (mut is_simple, mut is_connected) = (true, true);
        let mut has_cycle = false;
        for (edges, tokens) in runs.iter().zip(&end.runs).filter(|(edges, _)| !edges.is_empty()) {
            let different: HashSet<_> = edges.iter().map(|&(u, v)| (u.min(v), u.max(v))).collect();
            is_simple &= different.len() == edges.len() && edges.iter().all(|(u, v)| u != v);
            let count = tokens[0].place.get(vertices.field).unwrap_or(0) as usize;
            if count > edges.len() + 1 {
                is_connected = false;
                continue;
            }
            let mut sets = DisjointSets::new(count);
            let index = |vertex| (vertex - first_vertex) as usize;
            edges.iter().for_each(|&(u, v)| has_cycle |= !sets.join(index(u), index(v)));
            is_connected &= sets.first_unreached().is_none();
        }
        Self { is_simple, is_connected, is_tree: is_connected && !has_cycle }
    }
}
