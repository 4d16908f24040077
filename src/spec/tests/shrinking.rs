//! Shrinking keeps an input valid, and reaches the smallest one that fails.

use proptest::prelude::*;

use super::{
    ARRAY, EXAMPLES, GRAPH, GRID, QUERIES, TESTS, TREE, generated, lines, numbers, seeded,
    smallest, spec,
};
use crate::spec::{Scale, ShrinkOutcome};

/// Shrinks the first few large inputs that fail, and gives each result.
fn shrunk(text: &str, fails: impl Fn(&str) -> bool) -> Vec<String> {
    let spec = spec(text);
    let inputs = (0..2000).map(|seed| generated(&spec, seed, Scale::AnyValues(25)));
    let attempt = |input: &[u8]| {
        if fails(str::from_utf8(input).unwrap()) {
            ShrinkOutcome::Fails
        } else {
            ShrinkOutcome::Passes
        }
    };
    let failing = inputs.filter(|input| input.len() > 40 && fails(input)).take(4);
    let results: Vec<_> = failing
        .map(|input| String::from_utf8(smallest(&spec, input.as_bytes(), attempt)).unwrap())
        .collect();
    assert_eq!(results.len(), 4);
    results
}

fn assert_shrinks_to(text: &str, expected: &str, fails: impl Fn(&[Vec<i128>]) -> bool) {
    let results = shrunk(text, |input| fails(&input.lines().map(numbers).collect::<Vec<_>>()));
    assert_eq!(results, vec![lines(expected); 4]);
}

fn degrees(edges: &[Vec<i128>]) -> impl Iterator<Item = usize> {
    (1..=30).map(|vertex| edges.iter().filter(|edge| edge[..2].contains(&vertex)).count())
}

#[test]
fn elements_and_values() {
    assert_shrinks_to(ARRAY, "1 / 1234567", |rows| rows[1].iter().any(|&a| a >= 1_234_567));
    assert_shrinks_to(ARRAY, "1 / 27", |rows| rows[1].iter().any(|&a| a % 30 == 27));
    assert_shrinks_to(ARRAY, "1 / -1", |rows| rows[1].iter().all(|&a| a < 0));
    assert_shrinks_to(ARRAY, "2 / 6 6", |rows| {
        rows[1].windows(2).any(|pair| pair[0] == pair[1] && pair[0] > 5)
    });
    assert_shrinks_to(ARRAY, "3 / 147483648 1000000000 1000000000", |rows| {
        rows[1].iter().sum::<i128>() > i32::MAX.into()
    });
}

#[test]
fn rows_and_columns() {
    assert_shrinks_to(GRID, "2 1 / 1 / 0", |rows| {
        rows[1..]
            .windows(2)
            .any(|pair| pair[0].iter().zip(&pair[1]).any(|(above, below)| above > below))
    });
}

#[test]
fn lengths_that_a_rule_fixes() {
    for (text, expected) in [
        ("H W / S_1 / ... / S_H / where / 1 <= H, W <= 99 / S in [.#] / |S_i| = W", "1 1 / #"),
        ("n / s / where / 1 <= n <= 99 / s in [.#] / 2n == len(s)", "1 / .#"),
        ("s / t / where / 1 <= |s| <= 99 / |s| = |t| / s in [a-z] / t in [.#]", "a / #"),
    ] {
        assert_eq!(shrunk(text, |input| input.contains('#')), vec![lines(expected); 4]);
    }
}

#[test]
fn positions_follow_their_elements() {
    let sums_a_negative = |rows: &[Vec<i128>]| {
        rows[2..]
            .iter()
            .any(|query| query[0] == 2 && query[1] < query[2] && rows[1][query[2] as usize - 1] < 0)
    };
    assert_shrinks_to(QUERIES, "2 1 / 0 -1 / 2 1 2", sums_a_negative);
    let permutation = "n / p[n] / where / 1 <= n <= 99 / permutation(p)";
    assert_shrinks_to(permutation, "3 / 3 2 1", |rows| {
        rows[1].windows(3).any(|three| three.is_sorted_by(|a, b| a > b))
    });
}

#[test]
fn vertices_and_edges() {
    let sizes = |text, fails: fn(&[Vec<i128>]) -> bool| {
        let results = shrunk(text, |input| fails(&input.lines().map(numbers).collect::<Vec<_>>()));
        results.iter().map(|input| input.lines().next().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(sizes(TREE, |rows| degrees(&rows[1..]).any(|degree| degree >= 4)), ["5"; 4]);
    assert_eq!(
        sizes(TREE, |rows| degrees(&rows[1..]).filter(|&degree| degree >= 3).count() >= 2),
        ["6"; 4]
    );
    assert_eq!(sizes(GRAPH, |rows| rows[0][1] >= rows[0][0]), ["3 3"; 4]);
}

#[test]
fn tests_and_letters() {
    let results =
        shrunk(TESTS, |input| input.lines().filter(|line| line.contains('c')).count() >= 2);
    assert_eq!(results, vec![lines("2 / 2 / ac / 1 2 / 2 / ac / 1 2"); 4]);
}

#[test]
fn an_input_that_must_stay_large_takes_few_runs() {
    let mut runs = 0;
    let spec = spec("n / a[n] / where / 1 <= n <= 10^4 / 0 <= a <= 9");
    let result = smallest(&spec, format!("7000\n{}", "7 ".repeat(7000)).as_bytes(), |input| {
        runs += 1;
        if input.len() > 10_100 { ShrinkOutcome::Fails } else { ShrinkOutcome::Passes }
    });
    assert_eq!(result, format!("5048\n{}0\n", "0 ".repeat(5047)).as_bytes());
    assert!(runs < 100, "{runs}");
}

#[test]
fn nothing_is_tried_after_a_stop() {
    let mut answers =
        [ShrinkOutcome::Passes, ShrinkOutcome::Fails, ShrinkOutcome::Stop].into_iter();
    let is_finished = spec(ARRAY).shrink(b"4\n5 6 7 8\n", &[], |_| answers.next().unwrap());
    assert_eq!((is_finished, answers.next()), (false, None));
}

#[test]
fn shrinking_goes_to_the_edge_of_the_settings_and_no_further() {
    let spec = spec(ARRAY);
    let fixed = ["n=3..9", "a=-70..-50"].map(|text| spec.fixed_value(text).unwrap());
    let mut last = Vec::new();
    let is_finished = spec.shrink(b"6\n-70 -61 -55 -66 -52 -69\n", &fixed, |input| {
        last = numbers(str::from_utf8(input).unwrap());
        assert!(last[0] >= 3 && last[1..].iter().all(|a| (-70..=-50).contains(a)), "{last:?}");
        ShrinkOutcome::Fails
    });
    assert!(is_finished);
    assert_eq!(last, [3, -50, -50, -50]);
}

#[test]
fn a_size_that_must_stay_large_does_not_hold_up_the_others() {
    let spec = spec("n m / a[n] / b[m] / where / 1 <= n, m <= 6000 / 0 <= a, b <= 9");
    let input = format!("6000 6000\n{0}\n{0}\n", "7 ".repeat(6000));
    let mut runs = 0..5;
    let result = smallest(&spec, input.as_bytes(), |input| match runs.next() {
        None => ShrinkOutcome::Stop,
        Some(_) if input.starts_with(b"6000 ") => ShrinkOutcome::Fails,
        Some(_) => ShrinkOutcome::Passes,
    });
    assert_eq!(result, format!("6000 1\n{}0\n0\n", "0 ".repeat(5999)).as_bytes());
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn every_attempt_is_valid(text in prop::sample::select(EXAMPLES), seed: u64, odds in 1..5usize) {
        let spec = spec(text);
        let input = generated(&spec, seed, Scale::AnyValues(4));
        let mut last = input.clone().into_bytes();
        let result = smallest(&spec, input.as_bytes(), |smaller| {
            spec.validate(smaller).unwrap();
            if smaller.iter().map(|&byte| usize::from(byte)).sum::<usize>() % odds > 0 {
                return ShrinkOutcome::Passes;
            }
            last = smaller.to_vec();
            ShrinkOutcome::Fails
        });
        prop_assert_eq!(result, last);
    }
}
