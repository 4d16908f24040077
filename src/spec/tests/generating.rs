//! Generated inputs are varied, repeatable, and as large as they are asked to be.

use std::collections::HashSet;

use super::{ARRAY, EXAMPLES, GRID, QUERIES, TESTS, TREE, generated, lines, numbers, spec};
use crate::spec::{GeneratedInput, InputRequest, Scale, Spec};

fn largest(spec: &Spec, shape: &str, halvings: u32) -> GeneratedInput {
    let shape = spec.shape(shape).unwrap();
    let request = InputRequest {
        seed: 1,
        scale: Scale::Largest { halvings },
        shape: Some(&shape),
        fixed: &[],
    };
    spec.generate(&request).unwrap_or_else(|error| panic!("{}: {error}", shape.name()))
}

fn rows(text: &str, shape: &str) -> Vec<Vec<i128>> {
    String::from_utf8(largest(&spec(text), shape, 0).text).unwrap().lines().map(numbers).collect()
}

#[test]
fn small_inputs_are_built_and_varied() {
    for text in EXAMPLES {
        let spec = spec(text);
        let scales =
            [Scale::SmallValues(2), Scale::AnyValues(5), Scale::AnyValues(20)].into_iter().cycle();
        let inputs: HashSet<_> =
            (0..30).zip(scales).map(|(seed, scale)| generated(&spec, seed, scale)).collect();
        assert!(inputs.len() >= 12, "{text}: {inputs:?}");
    }
}

#[test]
fn every_shape_is_built_unless_the_constraints_work_against_it() {
    let mut refused = Vec::new();
    for text in EXAMPLES {
        let spec = spec(text);
        for shape in spec.shapes() {
            let scale = Scale::Largest { halvings: 0 };
            match spec.generate(&InputRequest { seed: 1, scale, shape: Some(&shape), fixed: &[] }) {
                Ok(input) => assert_eq!(input.shortfall(), None, "{text}"),
                Err(_) => {
                    refused.push(format!("{} {}", text.rsplit(" / ").next().unwrap(), shape.name()))
                }
            }
        }
    }
    // Ranges that all differ cannot mostly be at their bounds.
    let crowded = ["all-max", "alternating", "mostly-min", "mostly-max", "bounds", "many-divisors"];
    assert_eq!(refused, crowded.map(|shape| format!("sorted(l) {shape}")));
}

#[test]
fn a_seed_gives_the_same_input_everywhere() {
    assert_eq!(
        generated(&spec(QUERIES), 3, Scale::AnyValues(3)),
        lines("4 4 / 652954674 -511779264 92998033 -1000000000 / 1 1 1 / 1 3 -4 / 1 3 0 / 2 2 3")
    );
    assert_eq!(
        generated(&spec(TESTS), 4, Scale::AnyValues(3)),
        lines("2 / 4 / acba / 2 4 / 1 3 / 1 2 / 2 / bc / 1 2")
    );
}

#[test]
fn a_product_is_met_at_its_limit() {
    let header = |shape| rows(GRID, shape).swap_remove(0);
    assert_eq!(header("random"), [316, 316]);
    assert_eq!(header("max-rows"), [10_000, 10]);
    assert_eq!(header("min-rows"), [1, 10_000]);
}

#[test]
fn a_bounded_sum_is_one_large_test_or_many_small_ones() {
    let text = "t / repeat t: /   n /   a[n] / where / 1 <= t <= 100 / 1 <= n / sum(n) <= 2000 / 0 <= a <= 9";
    assert_eq!(rows(text, "random")[..2], [[1], [2000]]);
    assert_eq!(rows(text, "many-small")[..2], [[100], [20]]);
    let grids = "t / repeat t: /   n m /   g[n][m] / where / 1 <= t, n, m / sum(n * m) <= 900 / 0 <= g <= 9";
    assert_eq!(rows(grids, "random")[1], [30, 30]);
}

#[test]
fn sizes_are_chosen_before_single_values() {
    let text = "k n / a[n] / where / 1 <= n <= 50 / 1 <= a <= k <= 10^9 / distinct(a)";
    assert_eq!(rows(text, "all-min")[0], [50, 50]);
}

#[test]
fn a_shape_that_cannot_be_built_is_refused_and_not_replaced() {
    let text = "n / repeat n - 1: u v / where / 4 <= n <= 20 / 1 <= u < v <= n / v - u <= 5 / simple(u, v)";
    let spec = spec(text);
    let shape = spec.shape("star").unwrap();
    let scale = Scale::Largest { halvings: 0 };
    let refusal = spec.generate(&InputRequest { seed: 1, scale, shape: Some(&shape), fixed: &[] });
    assert!(refusal.unwrap_err().headline().contains("no input of the shape `star`"));
    assert_eq!(rows(text, "path")[19], [19, 20]);
}

#[test]
fn a_largest_input_that_had_to_be_small_says_so() {
    let words = "n / repeat n: s / where / 1 <= n <= 500 / s in [ab] / len(s) <= 2 / distinct(s)";
    assert!(largest(&spec(words), "random", 0).shortfall().is_some());
    assert_eq!(largest(&spec(ARRAY), "random", 0).shortfall(), None);
}

#[test]
fn halving_halves_the_size() {
    let grid = GRID.replace("10^5", "10^4");
    for (text, shape) in [
        (&*grid, "scarce"),
        (TREE, "path"),
        (ARRAY, "sorted"),
        ("n / where / 1 <= n <= 10^18", "random"),
    ] {
        let [whole, half, eighth] =
            [0, 1, 3].map(|halvings| largest(&spec(text), shape, halvings).size as f64);
        assert!(
            (1.9..2.1).contains(&(whole / half)) && (7.5..8.5).contains(&(whole / eighth)),
            "{text}: {whole} {half} {eighth}"
        );
    }
}

#[test]
fn fixed_values_hold_or_are_refused() {
    let spec = spec(GRID);
    let with = |texts: &[&str]| {
        let fixed =
            texts.iter().map(|text| spec.fixed_value(text)).collect::<Result<Vec<_>, _>>()?;
        let request = InputRequest {
            seed: 1,
            scale: Scale::Largest { halvings: 0 },
            shape: None,
            fixed: &fixed,
        };
        spec.generate(&request).map(|input| String::from_utf8(input.text).unwrap())
    };
    assert_eq!(with(&["rows=2", "cols = 1..3", "plots=0"]).unwrap(), "2 3\n0 0 0\n0 0 0\n");
    for (texts, expected) in [
        (&["n=2"][..], "has no `n`; it has rows, cols, plots"),
        (&["rows=2e4"], "can only be from 1 to 10000"),
        (&["rows=1.5"], "`rows` is an integer"),
        (&["rows"], "expected NAME=VALUE"),
        (&["rows=10^3", "cols=10^3"], "no input has cols=10^3"),
        (&["plots=1"], "`count(plots == 0) >= 1` cannot hold"),
    ] {
        let error = with(texts).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}
