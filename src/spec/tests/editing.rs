//! Edited, enlarged, mixed and packed inputs are valid, and have the structure that they are for.

use std::collections::HashSet;

use super::{ARRAY, EXAMPLES, QUERIES, TESTS, TREE, generated, lines, numbers, spec};
use crate::model::ComparedConstant;
use crate::spec::{EditRequest, Enlargement, InputRequest, Scale, Spec, mixed_name};

const LARGEST: InputRequest =
    InputRequest { seed: 1, scale: Scale::Largest { halvings: 0 }, shape: None, fixed: &[] };

fn request(seed: u64, input: &str) -> EditRequest<'_> {
    let input = input.as_bytes();
    EditRequest {
        seed,
        input,
        other: input,
        constants: &[],
        max_values: 200,
        has_small_values: false,
        fixed: &[],
    }
}

fn edited(spec: &Spec, request: &EditRequest) -> Option<String> {
    spec.edit(request).map(|input| String::from_utf8(input.text).unwrap())
}

fn rows(input: &[u8]) -> Vec<Vec<i128>> {
    str::from_utf8(input).unwrap().lines().map(numbers).collect()
}

#[test]
fn a_chain_of_edits_stays_valid_and_keeps_changing() {
    for text in EXAMPLES {
        let spec = spec(text);
        let first = generated(&spec, 1, Scale::AnyValues(6));
        let (mut input, mut different) = (first.clone(), HashSet::new());
        for seed in 0..60 {
            let request = EditRequest { other: first.as_bytes(), ..request(seed, &input) };
            input = edited(&spec, &request).unwrap_or(input);
            assert!(spec.validate(input.as_bytes()).is_ok(), "{text}: {input}");
            different.insert(input.clone());
        }
        assert!(different.len() >= 35, "{text}: {}", different.len());
    }
}

#[test]
fn many_edits_keep_most_of_the_input() {
    let values = Vec::from_iter((1..=20).map(|at| (at * 1_000_003).to_string()));
    let (spec, input) = (spec(ARRAY), format!("20\n{}\n", values.join(" ")));
    let is_near = |seed: &u64| {
        let new = edited(&spec, &request(*seed, &input)).unwrap();
        values.iter().filter(|value| new.contains(*value)).count() >= 15
    };
    assert!((0..100).filter(is_near).count() > 35);
}

#[test]
fn an_edit_reaches_a_compared_constant_through_a_sum() {
    let (spec, input) = (spec("a b / where / 1 <= a, b <= 10^9"), "500 700\n");
    let constants = &[ComparedConstant { constant: 998_244_353, closest: 1200 }];
    let sums = (0..300)
        .filter_map(|seed| edited(&spec, &EditRequest { constants, ..request(seed, input) }));
    let sums = HashSet::<i128>::from_iter(sums.map(|input| numbers(&input).iter().sum()));
    assert!(sums.contains(&998_244_353));
}

#[test]
fn an_edit_keeps_to_its_limits_and_to_fixed_values() {
    let (spec, input) = (spec(QUERIES), lines("3 1 / 1 2 3 / 2 1 2"));
    let fixed = &[spec.fixed_value("q=1").unwrap()];
    for seed in 0..300 {
        let request =
            EditRequest { fixed, max_values: 20, has_small_values: true, ..request(seed, &input) };
        let rows = rows(&spec.edit(&request).unwrap().text);
        let is_small = rows.concat().iter().all(|value| value.abs() <= 200);
        assert!(rows.len() == 3 && rows[0][0] <= 20 && is_small, "{rows:?}");
    }
}

#[test]
fn every_way_to_enlarge_gives_a_large_input_or_none() {
    let mut made = 0;
    for text in EXAMPLES {
        let spec = spec(text);
        let small = generated(&spec, 2, Scale::AnyValues(8));
        let lines = |input: &[u8]| input.iter().filter(|&&byte| byte == b'\n').count();
        let wanted = lines(&spec.generate(&LARGEST).unwrap().text);
        for way in Enlargement::ALL {
            let Some(large) = spec.enlarge(small.as_bytes(), way, &LARGEST) else { continue };
            assert!(spec.validate(&large.text).is_ok() && lines(&large.text) == wanted, "{text}");
            made += 1;
        }
    }
    assert!(made > 3 * EXAMPLES.len(), "{made}");
}

#[test]
fn an_enlarged_input_keeps_its_structure() {
    let enlarged = |text, input, way| {
        rows(&spec(text).enlarge(lines(input).as_bytes(), way, &LARGEST).unwrap().text)
    };
    let next = "n / a[n] / where / 1 <= n <= 12 / 1 <= a <= n";
    let list = |input, way| enlarged(next, input, way).remove(1);
    assert_eq!(list("4 / 2 3 4 1", Enlargement::Smooth)[..9], [2, 3, 4, 5, 6, 7, 8, 9, 10]);
    assert_eq!(list("4 / 2 1 4 3", Enlargement::Copies), [2, 1, 4, 3, 6, 5, 8, 7, 10, 9, 12, 11]);
    assert_eq!(list("2 / 2 1", Enlargement::Stretch), [7, 8, 9, 10, 11, 12, 1, 2, 3, 4, 5, 6]);
    assert_eq!(enlarged(ARRAY, "2 / 5 -5", Enlargement::Repeat)[1], [5, -5].repeat(500));
    let path = enlarged(TREE, "4 / 1 2 / 2 3 / 3 4", Enlargement::Smooth);
    assert!(path[1..].iter().zip(1..).all(|(edge, at)| *edge == [at, at + 1]));
}

#[test]
fn shapes_can_be_joined_and_mixed() {
    let spec = spec(
        "n / a[n] / repeat n - 1: u v / where / 2 <= n <= 999 / 1 <= a, u, v <= n / tree(u, v)",
    );
    let make = |name: &str, scale| {
        let shape = spec.shape(name).unwrap();
        spec.generate(&InputRequest { shape: Some(&shape), scale, ..LARGEST }).unwrap()
    };
    let both = rows(&make("Star + sorted", LARGEST.scale).text);
    assert!(both[0] == [999] && both[1].is_sorted() && both[2..].iter().all(|edge| edge[0] == 1));
    let mixes = (0..60).map(|seed| make(&mixed_name("path", seed), Scale::Reduced { values: 90 }));
    let mixes = Vec::from_iter(mixes);
    assert!(mixes.iter().all(|mix| mix.size <= 90));
    assert!(HashSet::<&[u8]>::from_iter(mixes.iter().map(|mix| &*mix.text)).len() > 30);
    assert!(spec.shape("path+mix").unwrap_err().headline().contains("no shape is called `mix`"));
}

#[test]
fn a_graph_that_can_be_complete_is_also_made_a_bare_path() {
    let spec = spec(
        "n m / repeat m: u v / where / 2 <= n <= 40 / 1 <= m <= 780 / 0 <= u, v < n / simple(u, v)",
    );
    let shape = spec.shapes().into_iter().find(|shape| shape.name() == "path+sparse");
    let rows =
        rows(&spec.generate(&InputRequest { shape: shape.as_ref(), ..LARGEST }).unwrap().text);
    let degree = |vertex| rows[1..].iter().filter(|edge| edge.contains(&vertex)).count();
    assert!(rows[0] == [40, 39] && (0..40).all(|vertex| matches!(degree(vertex), 1 | 2)));
}

#[test]
fn a_reduced_input_has_one_test_but_many_lines() {
    let header = |text| generated(&spec(text), 1, Scale::Reduced { values: 101 });
    assert!(header(TESTS).starts_with("1\n"));
    assert!(header("n / repeat n: x y / where / 1 <= n, x, y <= 999").starts_with("50\n"));
}

#[test]
fn a_packed_input_has_many_small_and_different_tests() {
    let spec = spec(TESTS);
    let input =
        generated(&spec, 1, Scale::Packed { tests: 300, length: 4, has_small_values: false });
    let bounds = spec.divide(input.as_bytes()).unwrap().bounds;
    let tests = Vec::from_iter(bounds.windows(2).map(|ends| &input[ends[0]..ends[1]]));
    assert!(tests.len() == 300 && tests.iter().all(|test| test.lines().count() <= 7));
    assert!(HashSet::<&str>::from_iter(tests).len() > 200);
}

/// Whether one of the first seeds gives an input of this kind.
fn occurs(text: &str, is_wanted: impl Fn(&str) -> bool) -> bool {
    let spec = spec(text);
    (0..1000).any(|seed| is_wanted(&generated(&spec, seed, Scale::of_seed(seed))))
}

#[test]
fn each_input_draws_its_own_mix() {
    let scalars = "a b c / where / 0 <= a, b, c <= 200000";
    assert!(occurs(scalars, |input| matches!(numbers(input)[..], [0..=2, 200_000, 0..=2])));
    assert!(occurs(scalars, |input| numbers(input).contains(&199_999)));
    let real = |input: &str| input.trim().parse::<f64>().unwrap();
    let reals = spec("p / where / 0.000000000 <= p <= 100");
    let inside = (0..100).map(|seed| real(&generated(&reals, seed, Scale::of_seed(seed))));
    assert!(inside.filter(|p| (0.01..99.99).contains(p)).count() > 40);
    let words = "n / repeat n: s / repeat n: w / where / 1 <= n <= 99 / s, w in [a-z] / 9 <= len(s), len(w) <= 20";
    assert!(occurs(words, |input| {
        let words = Vec::from_iter(input.lines().skip(1));
        let (early, late) = words.split_at(words.len() / 2);
        let is_varied = |word: &str| HashSet::<char>::from_iter(word.chars()).len() > 5;
        late.len() > 2 && late.iter().all(|word| early.contains(word) && is_varied(word))
    }));
    assert!(occurs(ARRAY, |input| {
        let a = &rows(input.as_bytes())[1];
        let changes = |period: usize| (0..a.len()).filter(|&at| a[at] != a[at % period]).count();
        let is_varied = HashSet::<&i128>::from_iter(a).len() > 2;
        a.len() > 12 && is_varied && (2..6).any(|period| changes(period) == 1)
    }));
}
