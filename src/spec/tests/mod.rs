//! Tests of the language as a whole, on specs written with ` / ` between their lines.

mod editing;
mod errors;
mod generating;
mod reading;
mod shapes;
mod shrinking;
mod statements;
mod subscripts;

use super::{InputRequest, Scale, ShrinkOutcome, Spec};

const GRID: &str = "rows cols / plots[rows][cols] / where / 1 <= rows, cols <= 10^4 / rows * cols <= 10^5 / 0 <= plots <= 1 / count(plots == 0) >= 1";
const TESTS: &str = "t / repeat t: /   n /   s[n] /   repeat n - 1: u v / where / 1 <= t <= 10^4 / 2 <= n <= 2*10^5 / sum(n) <= 2*10^5 / s in [a-z] / 1 <= u, v <= n / tree(u, v)";
const QUERIES: &str = "n q / a[n] / repeat q: 1 i x | 2 l r / where / 1 <= n, q <= 2*10^5 / -10^9 <= a, x <= 10^9 / 1 <= i <= n / 1 <= l <= r <= n";
const ARRAY: &str = "n / a[n] / where / 1 <= n <= 1000 / -10^9 <= a <= 10^9";
const TREE: &str = "n / repeat n - 1: u v / where / 1 <= n <= 1000 / 1 <= u, v <= n / tree(u, v)";
const GRAPH: &str = "n m / repeat m: u v w / where / 1 <= n <= 300 / 0 <= m <= 400 / 1 <= u, v <= n / 1 <= w <= 10^9 / simple(u, v) / connected(u, v)";

/// Every part of the language, with bounds small enough to build the largest inputs quickly.
const EXAMPLES: &[&str] = &[
    ARRAY,
    TREE,
    GRAPH,
    "rows cols / g[rows][cols] / where / 1 <= rows, cols <= 100 / rows * cols <= 400 / 0 <= g <= 1 / count(g == 0) >= 1",
    "t / repeat t: /   n /   s[n] /   repeat n - 1: u v / where / 1 <= t <= 50 / 2 <= n <= 300 / sum(n) <= 300 / s in [a-z] / 1 <= u, v <= n / tree(u, v)",
    "n q / a[n] / repeat q: 1 l r x | 2 l r | 3 / where / 1 <= n, q <= 100 / |a|, |x| <= 10^9 / 1 <= l < r <= n",
    "height[rows][cols] / where / 1 <= rows, cols <= 20 / height in [0-9]",
    "h w / g[h][w] / where / 1 <= h, w / 2 <= h * w <= 300 / g in [.#SG] / count(g == \"S\") == 1 / count(g == \"G\") == 1",
    "n k / a[n] / where / 4 <= n <= 100 / n % 4 == 0 / 0 <= k <= 10 / 1 <= a <= 10^4 / a % 2 == 1",
    "n / p[n] / where / 1 <= n <= 200 / permutation(p)",
    "n / p[i in 1..=n] / where / 2 <= n <= 200 / permutation(p) / p != i",
    "n / repeat i in 2..=n: p / where / 1 <= n <= 200 / 1 <= p < i",
    "n m / x[n] / where / 1 <= n, m <= 200 / 1 <= x <= m / increasing(x)",
    "n / a[n] / where / 0 <= n <= 200 / -5 <= a <= 10^18 / sorted(a)",
    "n / a[n] / where / 1 <= n <= 200 / 1 <= a <= 10^4 / distinct(a) / sum(a) <= 10^4",
    "n / a[n] / where / 1 <= n <= 200 / 1 <= a <= 10^4 / distinct(a) / a % 2 == 0",
    "h w n / repeat n: x y / where / 1 <= h, w <= 15 / 1 <= n <= 300 / 1 <= x <= h / 1 <= y <= w / distinct(x, y)",
    "n / repeat n: l r / where / 1 <= n <= 100 / 1 <= l < r <= 10^9 / distinct(l, r) / sorted(l)",
    "n s / a[n] / where / 1 <= n <= 100 / 1 <= s <= 10^4 / 1 <= a <= 500 / sum(a) == s",
    "t / repeat t: /   n /   a[n] / where / 1 <= t <= 30 / 1 <= n <= 20 / 1 <= a <= 9 / sum(a) % 2 == 0",
    "t / repeat t: /   n m /   g[n][m] / where / 1 <= t <= 50 / 1 <= n, m <= 50 / sum(n * m) <= 400 / g in [01]",
    "n / a[n] / b[n] / where / 1 <= n <= 100 / 1 <= a < b <= 50",
    "n / a[n] / b[n] / where / 1 <= n <= 100 / 1 <= a, b <= 50 / sum(a) == sum(b)",
    "n / a[n] / k / where / 1 <= n <= 100 / 1 <= a <= k <= 100",
    "n / repeat n: s / where / 1 <= n <= 60 / s in [a-z] / len(s) <= 10 / distinct(s)",
    "n / repeat n: s / where / 1 <= n <= 100 / s in [ab] / sum(len(s)) <= 300",
    "q / repeat q: \"add\" s x | \"del\" s | \"+\" x / where / 1 <= q <= 100 / s in [a-c] / |s| <= 3 / 1 <= x <= 1000 / distinct(x)",
    "n / repeat n: p x / where / 1 <= n <= 50 / 0.000 <= p <= 1.000 / -2.5 <= x <= 10 / sum(p) <= 1",
    "x[i in 1..=digits] / where / 1 <= digits <= 100 / x in [0-9] / i > 1 or x != \"0\"",
    "k / a[2^k] / where / 0 <= k <= 8 / a in {-1, 1}",
    "n / repeat i in 1..=n: a[i] / where / 1 <= n <= 20 / 0 <= a <= 99",
    "n m / repeat m: u v / where / 1 <= n <= 30 / 0 <= m <= min(300, n(n-1)/2) / 0 <= u < v < n / simple(u, v)",
    "n m / repeat m: u v / where / 1 <= n <= 30 / 0 <= m <= 100 / 1 <= u, v <= n / u != v",
    "n / repeat n: k a[k] / where / 1 <= n <= 20 / 0 <= k <= n / 1 <= a <= n / distinct(a)",
    "repeat t: /   n /   a[n] / 0 / where / 1 <= t <= 10 / 1 <= n <= 10 / 0 <= a <= 9",
    "a[n] x / where / 1 <= n <= 50 / 0 <= a, x <= 10^30",
    "x y r / where / 1 <= r <= 10^9 / x*x + y*y <= r*r",
    "a b c / where / 1 <= a < b < c <= 10^18 / a + b > c or a == 1",
    "n / s[n] / where / 1 <= n <= 100 / s in [()] / 2 * count(s == \"(\") == n",
];

fn lines(text: &str) -> String {
    text.replace(" / ", "\n") + "\n"
}

fn spec(text: &str) -> Spec {
    Spec::parse("input.spec", &lines(text)).unwrap_or_else(|error| panic!("{error}"))
}

fn generated(spec: &Spec, seed: u64, scale: Scale) -> String {
    let request = InputRequest { seed, scale, shape: None, fixed: &[] };
    let input = spec.generate(&request).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
    String::from_utf8(input.text).unwrap()
}

/// The last input on which `attempt` fails, or else `input`.
fn smallest(spec: &Spec, input: &[u8], mut attempt: impl FnMut(&[u8]) -> ShrinkOutcome) -> Vec<u8> {
    let mut last = input.to_vec();
    spec.shrink(input, &[], |smaller| {
        let outcome = attempt(smaller);
        if outcome == ShrinkOutcome::Fails {
            last = smaller.to_vec();
        }
        outcome
    });
    last
}

fn numbers(line: &str) -> Vec<i128> {
    line.split_whitespace().map(|token| token.parse().unwrap()).collect()
}

fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config { cases, ..crate::seeded() }
}
