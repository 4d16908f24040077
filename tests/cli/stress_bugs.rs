//! `judge stress` finds classic bugs from a spec alone, and shrinks each to its smallest input.

use crate::fixture::{Fixture, Outcome};

const CLASSIC_BUGS: &str = include_str!("programs/classic_bugs.rs");

const ARRAY: &str = "n / a[n] / where / 1 <= n <= 2*10^5 / -10^9 <= a <= 10^9";
const TESTS: &str = "t / repeat t: /   n /   a[n] / where / 1 <= t <= 10^4 / 1 <= n / sum(n) <= 2*10^5 / 1 <= a <= 10^9";
const TREE: &str = "n / repeat n - 1: u v / where / 1 <= n <= 2*10^5 / 1 <= u, v <= n / tree(u, v)";
const PARENTS: &str = "n / repeat i in 2..=n: p / where / 1 <= n <= 2*10^5 / 1 <= p < i";
const QUERIES: &str = "n q / a[n] / repeat q: 1 i x | 2 l r / where / 1 <= n, q <= 2*10^5 / 0 <= a, x <= 10^9 / 1 <= i <= n / 1 <= l <= r <= n";
const GRID: &str = "h w / g[h][w] / where / 1 <= h, w <= 1000 / 0 <= g <= 9";
const GRAPH: &str =
    "n m / repeat m: u v / where / 1 <= n <= 10^5 / 0 <= m <= 10^5 / 1 <= u, v <= n / simple(u, v)";

/// The verdict and the saved input. Here ` / ` stands for a line break.
///
/// A busy machine must not change the result. So the time limit is very high, and when shrinking
/// runs out of time, it starts again from the smallest input so far.
fn find_bug(problem: &str, spec: &str, has_brute: bool) -> (String, String) {
    let fixture = Fixture::new();
    fixture
        .with_shell_language()
        .write("problems/p/main.rs", CLASSIC_BUGS)
        .write("problems/p/input.spec", spec.replace(" / ", "\n"));
    if has_brute {
        fixture.write("problems/p/brute.rs", CLASSIC_BUGS);
    }
    let mut previous = String::new();
    loop {
        let mut stress = fixture.command("stress p --runs 500 --time-limit 90s --json");
        let outcome = Outcome::of(stress.env("PROBLEM", problem)).exits(1);
        let found = &outcome.events("counterexample")[0];
        let input = fixture.read(found["input"].as_str().unwrap());
        if !outcome.stderr.contains("shrinking ran out of time") {
            let verdict = found["verdict"].as_str().unwrap();
            return (verdict.into(), input.trim_end().replace('\n', " / "));
        }
        assert_ne!(input, previous, "shrinking ran out of time without any progress");
        fixture.write("problems/p/gen.sh", format!("printf '%s' '{input}'"));
        previous = input;
    }
}

macro_rules! smallest_inputs {
    ($($name:ident: $spec:expr => $verdict:literal, $smallest:literal;)*) => {$(
        #[test]
        fn $name() {
            let problem = stringify!($name).replace('_', "-");
            assert_eq!(find_bug(&problem, $spec, true), ($verdict.into(), $smallest.into()));
        }
    )*};
}

smallest_inputs! {
    overflow: ARRAY => "WA", "3 / -147483649 -1000000000 -1000000000";
    all_negative: ARRAY => "WA", "1 / -1";
    repeats: ARRAY => "WA", "2 / 0 0";
    single_element: ARRAY => "RE", "1 / 0";
    negative_remainder: ARRAY => "WA", "1 / -1";
    stale_state: TESTS => "WA", "2 / 1 / 1 / 1 / 2";
    star: TREE => "WA", "6 / 1 2 / 1 3 / 1 4 / 1 5 / 1 6";
    deep_path: PARENTS => "WA", "6 / 1 / 2 / 3 / 4 / 5";
    stale_prefix_sums: QUERIES => "WA", "1 2 / 0 / 1 1 1 / 2 1 1";
    swapped_sides: GRID => "WA", "1 2 / 0 1";
    disconnected: GRAPH => "WA", "4 3 / 1 2 / 1 3 / 2 3";
    greedy: "n / where / 1 <= n <= 10^6" => "WA", "6";
    overlap: "s / where / s in [a-z] / len(s) <= 10^6" => "WA", "ababa";
}

#[test]
fn a_rounded_root_is_found_just_below_a_large_square() {
    let (_, input) = find_bug("rounded-root", "n / where / 1 <= n <= 10^18", true);
    let n: u64 = input.parse().unwrap();
    assert_ne!((n as f64).sqrt() as u64, n.isqrt());
}

#[test]
fn the_debug_build_finds_overflow_with_no_reference() {
    let (verdict, input) = find_bug("overflow", ARRAY, false);
    assert_eq!((&*verdict, &input[..4]), ("RE", "3 / "));
}

#[test]
fn an_array_that_is_too_short_is_found_at_the_largest_size() {
    let (verdict, input) = find_bug("short-array", &ARRAY.replace("2*10^5", "1000"), false);
    assert_eq!((&*verdict, input), ("RE", format!("501 /{}", " 0".repeat(501))));
}
