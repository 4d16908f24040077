//! Generated inputs meet their constraints and have their shape.
//!
//! `generate` already passes each input through the reader. So these tests do not use the reader:
//! each spec has a validator in plain Rust, which a mistake in the compiled rules cannot mislead.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::{ARRAY, GRAPH, GRID, QUERIES, TESTS, TREE, generated, numbers, spec};
use crate::spec::{InputRequest, Scale};

const BILLION: i128 = 1_000_000_000;

/// The lines of an input, as numbers.
type Rows = [Vec<i128>];

/// Calls `validate` on small inputs and on the largest input of every shape, and `has_shape` on
/// each of the latter. `shapes` are the names that the spec must have, besides `random`.
fn check(text: &str, shapes: &[&str], validate: fn(&Rows), has_shape: fn(&str, &Rows) -> bool) {
    // A word becomes the codes of its letters.
    let row = |line: &str| match line.starts_with(char::is_alphabetic) {
        true => line.bytes().map(i128::from).collect(),
        false => numbers(line),
    };
    let rows = |input: &str| input.lines().map(row).collect::<Vec<_>>();
    let spec = spec(text);
    for seed in 0..Scale::CYCLE {
        validate(&rows(&generated(&spec, seed, Scale::of_seed(seed))));
    }
    let all = spec.shapes();
    assert_eq!(all[1..].iter().map(|shape| shape.name()).collect::<Vec<_>>(), shapes);
    for shape in &all {
        let scale = Scale::Largest { halvings: 0 };
        let input = spec.generate(&InputRequest { seed: 1, scale, shape: Some(shape), fixed: &[] });
        let rows = rows(str::from_utf8(&input.unwrap().text).unwrap());
        validate(&rows);
        assert!(has_shape(shape.name(), &rows), "this is not `{}`: {rows:?}", shape.name());
    }
}

fn within(values: &[i128], range: RangeInclusive<i128>) -> bool {
    values.iter().all(|value| range.contains(value))
}

fn count(values: &[i128], wanted: i128) -> usize {
    values.iter().filter(|&&value| value == wanted).count()
}

#[rustfmt::skip]
const VALUE_SHAPES: [&str; 12] = [
    "all-max", "all-min", "sorted", "reversed", "alternating", "mostly-min", "mostly-max", "two-values", "repeats", "bounds",
    "primes", "many-divisors",
];

fn is_large_prime(value: i128) -> bool {
    value > BILLION / 2 && (2..=value.isqrt()).all(|factor| value % factor != 0)
}

/// For a list of values from `low` to `high`. Any shape that is not about values leaves them
/// varied.
fn values_have_shape(shape: &str, values: &[i128], low: i128, high: i128) -> bool {
    let different = BTreeSet::from_iter(values.iter().copied());
    let is_mostly = |value| (70..90).contains(&(100 * count(values, value) / values.len()));
    let is_near = |value: i128, anchor: i128| (value - anchor).abs() <= 1;
    match shape {
        "all-max" => different == BTreeSet::from([high]),
        "all-min" => different == BTreeSet::from([low]),
        "sorted" => values.is_sorted() && different.len() > 20,
        "reversed" => values.iter().rev().is_sorted() && different.len() > 20,
        "alternating" => values.iter().zip([low, high].iter().cycle()).all(|(a, b)| a == b),
        "mostly-min" => is_mostly(low),
        "mostly-max" => is_mostly(high),
        "two-values" => different == BTreeSet::from([low.max(0), low.max(0) + 1]),
        "repeats" => (2..=8).contains(&different.len()),
        "bounds" => {
            different.is_superset(&BTreeSet::from([low, high]))
                && values
                    .iter()
                    .all(|&value| [low, 0, high].iter().any(|&anchor| is_near(value, anchor)))
        }
        "primes" => different.len() > 20 && values.iter().take(20).all(|&it| is_large_prime(it)),
        "many-divisors" => values.iter().all(|value| value % 720_720 == 0 && *value > high / 2),
        _ => different.len() > 20 && !values.is_sorted(),
    }
}

const TREE_SHAPES: [&str; 6] = ["path", "star", "caterpillar", "binary", "broom", "deep"];

/// The distance from vertex 1 to each vertex that it is connected to.
fn depths(edges: &Rows) -> BTreeMap<i128, usize> {
    let mut depths = BTreeMap::from([(1, 0)]);
    let mut neighbours: BTreeMap<i128, Vec<i128>> = BTreeMap::new();
    for edge in edges {
        neighbours.entry(edge[0]).or_default().push(edge[1]);
        neighbours.entry(edge[1]).or_default().push(edge[0]);
    }
    let mut queue = std::collections::VecDeque::from([1]);
    while let Some(vertex) = queue.pop_front() {
        let depth = depths[&vertex] + 1;
        for &next in neighbours.get(&vertex).into_iter().flatten() {
            depths.entry(next).or_insert_with(|| {
                queue.push_back(next);
                depth
            });
        }
    }
    depths
}

fn is_connected(n: i128, edges: &Rows) -> bool {
    depths(edges).into_keys().eq(1..=n)
}

fn is_tree(n: i128, edges: &Rows) -> bool {
    edges.len() as i128 == n - 1
        && edges.iter().all(|edge| edge.len() == 2)
        && is_connected(n, edges)
}

/// For a tree with an even number of vertices. Any shape that is not about trees leaves it shallow.
fn tree_has_shape(shape: &str, edges: &Rows) -> bool {
    let n = edges.len() + 1;
    let ends: Vec<_> = edges.iter().flat_map(|edge| [edge[0], edge[1]]).collect();
    let degrees: Vec<_> = (1..=n).map(|vertex| count(&ends, vertex as i128)).collect();
    let degree = degrees.iter().copied().max().unwrap();
    let leaves = degrees.iter().filter(|&&degree| degree == 1).count();
    let depth = depths(edges).into_values().max().unwrap();
    match shape {
        "path" => depth == n - 1,
        "star" => depth == 1,
        "caterpillar" => (depth, degree, leaves) == (n / 2, 3, n / 2),
        "binary" => (depth, degree) == (n.ilog2() as usize, 3),
        "broom" => (depth, degree) == (n / 2, n / 2 + 1),
        "deep" => depth > n / 4 && leaves > n / 10,
        _ => depth < n / 8 && degree < n / 8,
    }
}

#[test]
fn an_array() {
    let validate = |rows: &Rows| {
        let [n, a] = rows else { panic!("{rows:?}") };
        assert!(
            *n == [a.len() as i128] && within(n, 1..=1000) && within(a, -BILLION..=BILLION),
            "{rows:?}"
        );
    };
    check(ARRAY, &VALUE_SHAPES, validate, |shape, rows| {
        rows[0] == [1000] && values_have_shape(shape, &rows[1], -BILLION, BILLION)
    });
}

#[test]
fn a_tree() {
    let validate = |rows: &Rows| {
        assert!(within(&rows[0], 1..=1000) && is_tree(rows[0][0], &rows[1..]), "{rows:?}")
    };
    check(TREE, &TREE_SHAPES, validate, |shape, rows| {
        rows[0] == [1000] && tree_has_shape(shape, &rows[1..])
    });
}

#[test]
fn a_simple_connected_graph() {
    let validate = |rows: &Rows| {
        let (&[n, m], edges) = (&rows[0][..], &rows[1..]) else { panic!("{rows:?}") };
        assert!(
            n <= 300 && m <= 400 && edges.len() as i128 == m && is_connected(n, edges),
            "{rows:?}"
        );
        let mut pairs = BTreeSet::new();
        for edge in edges {
            let &[u, v, w] = &edge[..] else { panic!("{edge:?}") };
            assert!(
                u != v && pairs.insert((u.min(v), u.max(v))) && within(&[w], 1..=BILLION),
                "{rows:?}"
            );
        }
    };
    let shapes = [&TREE_SHAPES[..], &["dense"], &VALUE_SHAPES].concat();
    check(GRAPH, &shapes, validate, |shape, rows| {
        let weights: Vec<_> = rows[1..].iter().map(|edge| edge[2]).collect();
        // 29 vertices are the fewest that have 400 pairs.
        rows[0] == [if shape == "dense" { 29 } else { 300 }, 400]
            && (!TREE_SHAPES.contains(&shape) || tree_has_shape(shape, &rows[1..300]))
            && values_have_shape(shape, &weights, 1, BILLION)
    });
}

#[test]
fn a_grid_with_a_count() {
    let validate = |rows: &Rows| {
        let (&[height, width], grid) = (&rows[0][..], &rows[1..]) else { panic!("{rows:?}") };
        assert!(within(&[height, width], 1..=100) && height * width <= 400, "{rows:?}");
        assert!(
            grid.len() as i128 == height && grid.iter().all(|row| row.len() as i128 == width),
            "{rows:?}"
        );
        assert!(within(&grid.concat(), 0..=1) && grid.concat().contains(&0), "{rows:?}");
    };
    let sizes = ["max-rows", "min-rows", "max-cols", "min-cols"];
    let counts = ["scarce", "half-clustered", "half-spread", "plentiful"];
    let text = GRID.replace("10^4", "100").replace("10^5", "400");
    check(&text, &[&sizes, &counts, &VALUE_SHAPES[..7]].concat(), validate, |shape, rows| {
        let cells = rows[1..].concat();
        let (zeros, early_zeros) = (count(&cells, 0), count(&cells[..cells.len() / 2], 0));
        // The one cell that must be 0 can be anywhere.
        let is_nearly =
            |wanted: fn(usize) -> i128| (0..400).filter(|&at| cells[at] != wanted(at)).count() <= 1;
        match shape {
            "random" => rows[0] == [20, 20] && (160..240).contains(&zeros),
            "max-rows" => rows[0] == [100, 4],
            "min-rows" => rows[0] == [1, 100],
            "max-cols" => rows[0] == [4, 100],
            "min-cols" => rows[0] == [100, 1],
            "scarce" | "all-max" => zeros == 1,
            "half-clustered" => (zeros, early_zeros) == (200, 200),
            "half-spread" => zeros == 200 && (80..120).contains(&early_zeros),
            "plentiful" => zeros == 399,
            "all-min" => zeros == 400,
            "sorted" => is_nearly(|at| (at >= 200).into()),
            "reversed" => is_nearly(|at| (at < 200).into()),
            "alternating" => is_nearly(|at| at as i128 % 2),
            "mostly-min" => (340..380).contains(&zeros),
            "mostly-max" => (20..60).contains(&zeros),
            _ => false,
        }
    });
}

#[test]
fn queries_of_two_forms() {
    let validate = |rows: &Rows| {
        let (&[n, q], a, queries) = (&rows[0][..], &rows[1], &rows[2..]) else {
            panic!("{rows:?}")
        };
        assert!(
            within(&[n, q], 1..=300) && (a.len(), queries.len()) == (n as usize, q as usize),
            "{rows:?}"
        );
        assert!(within(a, -BILLION..=BILLION), "{a:?}");
        for query in queries {
            let is_valid = match query[..] {
                [1, i, x] => 1 <= i && i <= n && x.abs() <= BILLION,
                [2, l, r] => 1 <= l && l <= r && r <= n,
                _ => false,
            };
            assert!(is_valid, "{query:?} with n = {n}");
        }
    };
    let shapes = [&["long-ranges", "short-ranges", "form-1", "form-2"][..], &VALUE_SHAPES].concat();
    check(&QUERIES.replace("2*10^5", "300"), &shapes, validate, |shape, rows| {
        let ranges: Vec<_> = rows[2..].iter().filter(|query| query[0] == 2).collect();
        let queries_have_shape = match shape {
            "form-1" => ranges.is_empty(),
            "form-2" => ranges.len() == 300,
            "long-ranges" => {
                !ranges.is_empty() && ranges.iter().all(|query| query[1..] == [1, 300])
            }
            "short-ranges" => ranges.len() > 100 && ranges.iter().all(|it| it[2] - it[1] <= 3),
            _ => (100..200).contains(&ranges.len()),
        };
        rows[0] == [300, 300]
            && queries_have_shape
            && values_have_shape(shape, &rows[1], -BILLION, BILLION)
    });
}

#[test]
fn tests_with_a_bounded_sum() {
    const A: i128 = b'a' as i128;
    const Z: i128 = b'z' as i128;
    let validate = |rows: &Rows| {
        let (mut rest, mut sum) = (&rows[1..], 0);
        for _ in 0..rows[0][0] {
            let (n, word) = (rest[0][0], &rest[1]);
            assert!(n >= 2 && word.len() as i128 == n && within(word, A..=Z), "{rows:?}");
            let (edges, later) = rest[2..].split_at(n as usize - 1);
            assert!(is_tree(n, edges), "{rows:?}");
            (rest, sum) = (later, sum + n);
        }
        assert!(within(&rows[0], 1..=50) && sum <= 300 && rest.is_empty(), "{rows:?}");
    };
    let shapes = [&["many-small"][..], &TREE_SHAPES, &VALUE_SHAPES[..10]].concat();
    check(
        &TESTS.replace("2*10^5", "300").replace("10^4", "50"),
        &shapes,
        validate,
        |shape, rows| match shape {
            "many-small" => rows[..2] == [[50], [6]],
            _ => {
                rows[..2] == [[1], [300]]
                    && tree_has_shape(shape, &rows[3..])
                    && values_have_shape(shape, &rows[2], A, Z)
            }
        },
    );
}

#[test]
fn a_single_value() {
    let validate = |rows: &Rows| {
        assert!(matches!(rows, [row] if matches!(row[..], [1..=BILLION])), "{rows:?}")
    };
    check(
        "n / where / 1 <= n <= 10^9",
        &["all-min", "near-max", "half-max", "primes", "many-divisors"],
        validate,
        |shape, rows| match shape {
            "all-min" => rows[0] == [1],
            "near-max" => within(&rows[0], BILLION / 100 * 99..=BILLION - 1),
            "half-max" => rows[0] == [BILLION / 2],
            "primes" => rows[0] == [999_999_937],
            "many-divisors" => rows[0] == [735_134_400],
            _ => rows[0] == [BILLION],
        },
    );
}
