//! A constraint with subscripts accepts exactly the lists that a plain loop does.

use proptest::prelude::*;

use super::{lines, seeded, spec};

type Oracle = fn(&[i128], &[i128], usize) -> bool;

fn pairs(n: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..n).flat_map(move |i| (0..n).map(move |j| (i, j))).filter(|(i, j)| i != j)
}

fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// Each oracle gets the two lists and `k`.
#[rustfmt::skip]
const MEANINGS: [(&str, Oracle); 35] = [
    ("1 <= a_i < a_j (i < j)", |a, _, _| a[0] >= 1 && a.is_sorted_by(|x, y| x < y)),
    ("a_i <= k <= 2 (2 <= i <= n)", |a, _, k| k <= 2 && a[1..].iter().all(|&a| a <= k as i128)),
    ("a_i != i", |a, _, _| a.iter().zip(1..).all(|(&a, i)| a != i)),
    ("a_i != i for 0 <= i < n", |a, _, _| a.iter().zip(0..).all(|(&a, i)| a != i)),
    ("a_i < i (2 <= i <= n)", |a, _, _| a.iter().zip(1..).skip(1).all(|(&a, i)| a < i)),
    ("a_i == 0 (1 <= i < k)", |a, _, k| a[..k - 1].iter().all(|&a| a == 0)),
    ("a_i <= b_i if i % 2 == 0", |a, b, _| (1..a.len()).step_by(2).all(|i| a[i] <= b[i])),
    ("a_1 < b[n]", |a, b, _| a[0] < b[b.len() - 1]),
    ("a_2 != a_k", |a, _, k| a.len() < 2 || a[1] != a[k - 1]),
    ("a_i <= a_n", |a, _, _| a.iter().all(|x| *x <= a[a.len() - 1])),
    ("a_i >= a_{i+1}", |a, _, _| a.is_sorted_by(|x, y| x >= y)),
    ("a_{i-1} + a_{i+1} != a_i + i", |a, _, _| a.windows(3).zip(2..).all(|(w, i)| w[0] + w[2] != w[1] + i)),
    ("b_i <= a_{i+1} for all 1 <= i < n", |a, b, _| (1..a.len()).all(|i| b[i - 1] <= a[i])),
    ("b_{i+1} != a_i (k <= i < n)", |a, b, k| (k..a.len()).all(|i| b[i] != a[i - 1])),
    ("a_i <= a_{n-i+1} + 1", |a, _, _| a.iter().zip(a.iter().rev()).all(|(x, y)| *x <= y + 1)),
    ("a_i + a_j != 4", |a, _, _| pairs(a.len()).all(|(i, j)| a[i] + a[j] != 4)),
    ("a_i != b_j", |a, b, _| a.iter().all(|x| !b.contains(x))),
    ("a_i != b_j (i != j)", |a, b, _| pairs(a.len()).all(|(i, j)| a[i] != b[j])),
    ("b_i <= a_j (i < j)", |a, b, _| pairs(a.len()).all(|(i, j)| i > j || b[i] <= a[j])),
    ("i <= j => a_j >= b_i", |a, b, _| (0..a.len()).all(|j| b[..=j].iter().all(|b| a[j] >= *b))),
    ("(a_i, b_i) != (a_j, b_j)", |a, b, _| pairs(a.len()).all(|(i, j)| (a[i], b[i]) != (a[j], b[j]))),
    ("a_i != a_j (1 <= i < j <= k)", |a, _, k| pairs(k).all(|(i, j)| a[i] != a[j])),
    ("a_i - a_j != i - j", |a, _, _| pairs(a.len()).all(|(i, j)| a[i] - a[j] != i as i128 - j as i128)),
    ("gcd(a_i, a_j) == 1", |a, _, _| pairs(a.len()).all(|(i, j)| gcd(a[i], a[j]) == 1)),
    ("gcd(a) == 1", |a, _, _| a.iter().fold(0, |all, &x| gcd(all, x)) == 1),
    ("max(a) <= min(b) + 1", |a, b, _| a.iter().all(|x| b.iter().all(|y| *x <= y + 1))),
    ("a_i is prime or b_i is even", |a, b, _| a.iter().zip(b).all(|(a, b)| [2, 3].contains(a) || b % 2 == 0)),
    ("frequency(a) >= k", |a, _, k| a.iter().all(|x| a.iter().filter(|y| x == *y).count() >= k)),
    ("sum_before(b) <= sum_before(a) + a", |a, b, _| (0..a.len()).all(|i| b[..i].iter().sum::<i128>() <= a[..=i].iter().sum())),
    ("count_before(a == b) < k", |a, b, k| (1..a.len()).filter(|i| a[i - 1] == b[i - 1]).count() < k),
    ("(a_i, b_i) < (a_{i+1}, b_{i+1})", |a, b, _| a.iter().zip(b).is_sorted_by(|x, y| x < y)),
    ("not (a_i == a_j and b_i != b_j)", |a, b, _| pairs(a.len()).all(|(i, j)| a[i] != a[j] || b[i] == b[j])),
    ("a is non-increasing", |a, _, _| a.is_sorted_by(|x, y| x >= y)),
    ("(a, b) not in {(0, 1), (2, 2)}", |a, b, _| a.iter().zip(b).all(|it| it != (&0, &1) && it != (&2, &2))),
    ("count(a_i == i) == 1", |a, _, _| a.iter().zip(1..).filter(|&(&a, i)| a == i).count() == 1),
];

fn line(values: &[i128]) -> String {
    Vec::from_iter(values.iter().map(i128::to_string)).join(" ")
}

#[test]
fn each_constraint_means_what_its_oracle_does() {
    let layouts = ["n k / a[n] / b[n]", "n k / repeat n: a_i b_i"];
    for ((constraint, oracle), layout) in
        MEANINGS.iter().flat_map(|it| layouts.map(|own| (it, own)))
    {
        let spec =
            spec(&format!("{layout} / where / 1 <= k <= n <= 9 / 0 <= a, b <= 4 / {constraint}"));
        let (mut rng, mut valid) = (crate::spec::generate::Rng::new(1), 0);
        for _ in 0..300 {
            let n = 1 + rng.below(4);
            let k = 1 + rng.below(n);
            let [a, b] = [(); 2].map(|()| Vec::from_iter((0..n).map(|_| rng.below(5) as i128)));
            let rows = match layout.contains("repeat") {
                true => Vec::from_iter((0..n).map(|at| line(&[a[at], b[at]]))),
                false => vec![line(&a), line(&b)],
            };
            let input = lines(&format!("{n} {k} / {}", rows.join(" / ")));
            let outcome = spec.validate(input.as_bytes());
            assert_eq!(outcome.is_ok(), oracle(&a, &b, k), "{constraint}\n{input}{outcome:?}");
            valid += usize::from(outcome.is_ok());
        }
        assert!((10..295).contains(&valid), "{constraint}: {valid}");
    }
}

#[test]
fn a_condition_that_needs_every_pair_has_a_limit() {
    let spec = spec("a[n] / where / 1 <= n <= 10^5 / 1 <= a <= 10^9 / (a_i + a_j) % 2 == 0");
    let evens = |count: i128| line(&Vec::from_iter((1..=count).map(|at| 2 * at)));
    spec.validate(evens(200).as_bytes()).unwrap();
    let refusal = spec.validate(evens(100_000).as_bytes()).unwrap_err().to_string();
    assert!(refusal.contains("the limit for that is 2000 elements"), "{refusal}");
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn long_lists_are_searched_like_short_ones(points in prop::collection::vec((0..500i128, 0..500i128), 1..150)) {
        let spec = spec("repeat n: x y / where / 1 <= n <= 999 / 0 <= x, y < 500 / |x_i - x_j| + |y_i - y_j| > 4");
        let input: String = points.iter().map(|(x, y)| format!("{x} {y}\n")).collect();
        let distance = |(i, j): (usize, usize)| points[i].0.abs_diff(points[j].0) + points[i].1.abs_diff(points[j].1);
        prop_assert_eq!(spec.validate(input.as_bytes()).is_ok(), pairs(points.len()).all(|pair| distance(pair) > 4));
    }
}
