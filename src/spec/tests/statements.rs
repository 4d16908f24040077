//! What statements say about elements, pairs, words and graphs is checked, generated and shrunk.

use std::collections::HashSet;

use super::{generated, lines, smallest, spec};
use crate::spec::{EditRequest, InputRequest, Scale, ShrinkOutcome};

/// A spec, a valid input, an invalid one with a part of its message, and a smallest input.
#[rustfmt::skip]
pub const STATEMENTS: [(&str, &str, &str, &str, &str); 60] = [
    ("n / repeat n: m a[m] / where / 2 <= n, m <= 12 / 1 <= a <= 99 / a_{i,1} = i / a_{i,j} <= a_{i,m}", "2 / 2 1 1 / 3 2 1 2", "2 / 2 1 1 / 3 2 3 2", "a = 3", "2 / 2 1 1 / 2 2 2"),
    ("n / a1,a2,…,an / where / 2≤n≤200 / 1≤a1<a2<…<an≤999", "2 / 1 5", "2 / 5 5", "5 follows 5", "2 / 1 2"),
    ("n / a_0, \\ldots, a_{n-1} / where / 2 \\le n \\le 200, 0 \\le a_i < n, and a_i \\not= i", "2 / 1 0", "2 / 1 1", "a = 1 and the position = 1", "2 / 1 0"),
    ("x x' / where / 1 <= x < x' <= \\frac{199}{2}", "1 99", "1 100", "x' = 100", "1 2"),
    ("m_1 m_2 m_3 / where / 1 <= m_i <= 99 / m_i < m_{i+1}", "1 2 9", "1 2 2", "m_2 = 2 and m_3 = 2", "1 2 3"),
    ("n m / repeat n - 1: u v / repeat m: u v / where / 2 <= n, m <= 99 / 1 <= u < v <= n", "2 2 / 1 2 / 1 2 / 1 2", "2 2 / 1 2 / 1 2 / 2 2", "line 4, column 3: u = 2 and v = 2", "2 2 / 1 2 / 1 2 / 1 2"),
    ("m / l_1 r_1 ... l_m r_m / where / 2 <= m <= 99 / 0 <= l_i <= r_i <= 999 / r_i < l_{i+1}", "2 / 1 1 2 5", "2 / 1 2 2 5", "l = 2 and the previous r = 2", "2 / 0 0 1 1"),
    ("n / a[n] / where / 2 <= n <= 200 / permutation(a) / a_i != i / a_n = 1", "3 / 2 3 1", "3 / 3 1 2", "a_n = 2", "2 / 2 1"),
    ("n / a[n] / where / 2 <= n <= 200 / a_1 = 0 / 1 <= a_i < i for i = 2, 3, ..., n", "3 / 0 1 2", "3 / 0 1 3", "a = 3 and the position = 3", "2 / 0 1"),
    ("n / a[n] / where / 2 <= n <= 200 / 1 <= a <= 10^9 / a_1 > a_2 > ... > a_n", "2 / 2 1", "2 / 2 2", "a = 2 and the previous a = 2", "2 / 2 1"),
    ("n / a[n] / where / 2 <= n <= 200 / 1 <= a <= 10^9 / |a_{i+1} - a_i| <= 1 / a_1 = 1 / a_n = 2", "3 / 1 1 2", "3 / 1 3 2", "a = 3 and the previous a = 1", "2 / 1 2"),
    ("n / a[n] / where / 2 <= n <= 200 / 1 <= a <= 10^9 / increasing(a) / a_1 = 5 / a_n = 1000", "2 / 5 1000", "2 / 4 1000", "a_1 = 4", "2 / 5 1000"),
    ("n / a[n] / where / 2 <= n <= 200 / 1 <= a <= 10^9 / |a_i - a_j| >= 2", "3 / 5 1 3", "3 / 5 1 4", "elements 1 and 3 have a = 4 and the earlier a = 5", "2 / 1 3"),
    ("n / a[n] / where / 2 <= n <= 200 / 1 <= a <= 10^9 / |a_i - a_j| <= n", "2 / 5 7", "2 / 5 8", "elements 1 and 2", "2 / 1 1"),
    ("n / a[n] / where / 2 <= n <= 200 / 1 <= a <= 10^9 / gcd(a_i, a_j) = 1", "2 / 4 9", "3 / 4 9 15", "elements 2 and 3", "2 / 1 1"),
    ("n / a[n] / where / 2 <= n <= 200 / 1 <= a <= 10^9 / gcd(a_1, ..., a_n) = 6", "2 / 12 18", "2 / 12 24", "gcd(a) = 12", "2 / 6 6"),
    ("n / a[n] / where / 2 <= n <= 200 / 1 <= a <= 10^9 / max(a) - min(a) = 7", "2 / 1 8", "2 / 1 9", "max(a) = 9 and min(a) = 1", "2 / 1 8"),
    ("n / a[n] / where / 2 <= n <= 200 / 1 <= a <= 10^9 / all a_i are distinct primes", "2 / 2 7", "2 / 2 9", "a = 9", "2 / 2 3"),
    ("n / a[n] / where / 2 <= n <= 200 / 1 <= a <= 10^9 / frequency(a) == 2", "2 / 7 7", "4 / 7 7 7 1", "7 appears 3 times", "2 / 1 1"),
    ("n / a[2n] / where / 2 <= n <= 99 / 1 <= a <= n / frequency(a) == 2", "2 / 1 2 2 1", "2 / 1 2 2 2", "2 appears 3 times", "2 / 1 1 2 2"),
    ("s[9] / where / s in [a-d] / 2 <= frequency(s) <= 4", "aaaabbbcc", "aaaabbbbc", "\"c\" appears once", "aaaabbbcc"),
    ("n / repeat n: l r / where / 2 <= n <= 200 / 1 <= l <= r <= 10^9 / r_i < l_j (i < j)", "2 / 1 2 / 3 3", "2 / 1 3 / 3 3", "l = 3 and the earlier r = 3", "2 / 1 1 / 2 2"),
    ("n / repeat n: l r / where / 2 <= n <= 200 / 1 <= l <= r <= 10^9 / r_i < l_j or r_j < l_i", "2 / 5 6 / 1 4", "2 / 5 6 / 1 5", "elements 1 and 2", "2 / 1 1 / 2 2"),
    ("n / repeat n: l r / where / 2 <= n <= 200 / 1 <= l <= r <= 10^9 / (l_i, r_i) \\neq (l_j, r_j) (i \\neq j)", "2 / 1 2 / 1 3", "2 / 1 2 / 1 2", "this appears twice", "2 / 1 1 / 1 2"),
    ("n m / a[n] / b[m] / where / 1 <= n, m <= 99 / 1 <= a, b <= 999 / a_i != b_j", "2 1 / 1 2 / 3", "2 1 / 1 2 / 2", "elements 2 and 1", "1 1 / 1 / 2"),
    ("n q / a[n] / repeat q: l r / where / 2 <= n, q <= 99 / 1 <= a <= 99 / 1 <= l, r <= n / a_l <= a_r", "2 2 / 5 4 / 2 1 / 1 1", "2 2 / 5 4 / 2 1 / 1 2", "a_l = 5 and a_r = 4", "2 2 / 1 1 / 1 1 / 1 1"),
    ("n / g[n][n] / where / 2 <= n <= 12 / g_{i,i} = 0 / 1 <= g_{i,j} <= 9 (i != j) / g_{i,j} = g_{j,i}", "2 / 0 3 / 3 0", "2 / 0 3 / 4 0", "line 3, column 1: g = 4", "2 / 0 1 / 1 0"),
    ("h w / g[h][w] / where / 2 <= h, w <= 12 / g in [.#] / g_{h,w} = \"#\" / g_{i,j} = \".\" or g_{i+1,j} = \".\"", "2 2 / #. / .#", "2 2 / .# / .#", "another g = \"#\"", "2 2 / .. / .#"),
    ("s / where / 2 <= |s| <= 20 / s_1 in [A-Z] / s_i in [a-z] (2 <= i <= |s|)", "Ab", "AB", "s = \"B\"", "Aa"),
    ("a b p / where / 1 <= a, b, p <= 10^18 / gcd(a, b) = 6, p is prime", "12 18 7", "12 18 9", "p = 9", "6 6 2"),
    ("n m / repeat m: u v / where / 3 <= n <= 100 / 0 <= m <= 200 / 1 <= u, v <= n / reachable(u, v)", "3 2 / 1 3 / 3 2", "3 2 / 1 3 / 2 3", "vertex 2 cannot be reached from vertex 1", "3 2 / 1 2 / 1 3"),
    ("n m / repeat m: u v / where / 3 <= n <= 100 / 0 <= m <= 200 / 1 <= u, v <= n / strongly_connected(u, v); distinct(u, v)", "3 3 / 1 3 / 3 2 / 2 1", "3 3 / 1 3 / 3 1 / 3 2", "vertex 1 cannot be reached from vertex 2", "3 3 / 1 2 / 2 3 / 3 1"),
    ("n m / repeat m: u v / where / 3 <= n <= 100 / 0 <= m <= 200 / 1 <= u, v <= n / dag(u, v); reachable(u, v); distinct(u, v)", "3 3 / 1 3 / 3 2 / 1 2", "3 3 / 1 3 / 3 2 / 2 3", "is on a cycle", "3 2 / 1 2 / 1 3"),
    ("n / p[i in 2..=n] / where / 3 <= n <= 200 / 1 <= p <= n / tree(i, p)", "3 / 3 1", "3 / 3 2", "closes a cycle", "3 / 1 1"),
    ("l r / where / 1 <= l < r <= 10^{50}", "9 100000000000000000000000000000000000000000000000000", "9 100000000000000000000000000000000000000000000000001", "r = `1000", "1 2"),
    ("n / a[n] / where / 2 <= n <= 20 / 0 <= a < 2^{130} / distinct(a)", "2 / 0 1361129467683753853853498429727072845823", "2 / 0 07", "a number has no leading zero", "2 / 0 1"),
    ("n / (w)[n] / where / 2 <= n <= 99 / w in [a-z] / len(w) <= 5 / distinct(w)", "2 / ab a", "2 / ab ab", "appears twice", "2 / a b"),
    ("n / w[n] / where / 2 <= n <= 99 / w in {\"yes\", \"no\"} / w_1 == \"yes\"", "2 / yes no", "2 / yes nope", "expected `no` or `yes` for `w`", "2 / yes no"),
    ("n / a[n] / where / 2 <= n <= 99 / 0 <= a <= 999 or a == \"mumble\"", "2 / mumble 0", "2 / mumble -1", "expected `mumble` or a number from 0", "2 / 0 0"),
    ("s t / where / s, t in [a-c] / 1 <= |s|, |t| <= 9 / s <= t and s != \"aa\"", "ab b", "aa b", "s = `aa`", "a a"),
    ("h\":\"m / where / 0 <= h < 24 / 0 <= m < 60 / padded(h, m, 2)", "07:30", "7:30", "zeros up to 2 digits for `h`", "00:00"),
    ("n / (\"(\"x\"-\"y\")\")[n] / where / 2 <= n <= 99 / -99 <= x, y <= 99", "2 / (-1--2) (0-0)", "2 / (1- 2) (0-0)", "`-` with no spaces around it", "2 / (0-0) (0-0)"),
    ("n / repeat n: s\",\"p / where / 2 <= n, p <= 99 / s in [ a-z] / |s| <= 9", "2 / a  b,5 / c,7", "2 / a b ,5 / c,7", "a text has no space at its ends", "2 / a,2 / a,2"),
    ("k s / where / s in [a-z ] / 3 <= k, |s| <= 99", "3 a b", "3  a b", "no space at its ends", "3 aaa"),
    ("m\"e\"n / where / 1.000 <= |m| <= 9.999 / |n| <= 99 / signed(m, n)", "-1.500e+0", "+1.500e0", "starts with `+` or `-` for `n`", "+1.000e+0"),
    ("n / repeat n: s x / where / 2 <= n <= 99 / s consists of lowercase English letters. / |s| <= 5 / 1 <= x <= 9 / s_i < s_{i+1}", "2 / ab 1 / b 1", "2 / b 1 / ab 1", "line 3, column 1: `ab` follows `b`", "2 / a 1 / b 1"),
    ("n / s / where / 2 <= n <= 99 / s is a string of length n consisting of `.`, 0, and A", "3 / .0A", "3 / .0", "len(s) = 2", "2 / .."),
    ("n / repeat n: s | \"!\" / where / 2 <= n <= 99 / s in [a-z] / |s| <= 5 / sorted(s) / form_1 == 1 / form_i == 1 or form_{i+1} == 1", "3 / a / ! / b", "3 / a / ! / !", "the form = 2 and the previous form = 2", "2 / a / a"),
    ("q / repeat q: 1 x | 2 / where / 2 <= q <= 200 / 1 <= x <= 99 / count(form == 2) >= 1 / count_before(form == 2) < count_before(form == 1) if form == 2", "2 / 1 5 / 2", "3 / 1 5 / 2 / 2", "line 4", "2 / 1 1 / 2"),
    ("q / repeat q: 1 x | 2 k / where / 2 <= q <= 200 / 1 <= x, k <= 9 / k <= sum_before(x) - sum_before(k)", "2 / 1 5 / 2 5", "3 / 1 5 / 2 3 / 2 3", "sum_before(k) = 3", "2 / 1 1 / 1 1"),
    ("s / where / s in [()] / 4 <= |s| <= 200 / balanced(s)", "(())()", "())(", "column 3", "(())"),
    ("h w / g[h][w] / where / 3 <= h, w <= 12 / g in [.#] / g_{1,j} = g_{i,1} = \"#\"", "3 3 / ### / #.. / #..", "3 3 / ### / ... / #..", "line 3, column 1", "3 3 / ### / #.. / #.."),
    ("n / repeat n: l r / where / 2 <= n <= 200 / 0 <= l < r <= 10^9 / distinct(l); distinct(r); l_i != r_j", "2 / 1 4 / 2 3", "2 / 1 2 / 2 3", "elements 1 and 2", "2 / 0 1 / 2 3"),
    ("n / p[n] / where / 3 <= n <= 200 / 0 <= p <= n / tree(i, p) / count(p == 0) == 1", "3 / 2 0 2", "3 / 0 0 2", "count(...) = 2", "3 / 0 1 1"),
    ("n / repeat n: x y / where / 3 <= n <= 200 / 0 <= x, y <= 99 / clockwise(x, y)", "3 / 0 0 / 0 1 / 1 0", "4 / 0 0 / 1 1 / 0 1 / 1 0", "crosses itself", "3 / 0 0 / 0 1 / 1 0"),
    ("n / repeat n: x y / where / 3 <= n <= 200 / 0 <= x, y <= 9999 / convex(x, y)", "3 / 0 0 / 0 1 / 1 0", "4 / 0 0 / 1 0 / 2 0 / 0 1", "the angle at vertex 2", "3 / 0 0 / 0 1 / 1 0"),
    ("n / a[n] / b[n] / where / 2 <= n <= 200 / 1 <= a <= 10^9 / distinct(a); distinct(b); b in a", "2 / 5 7 / 7 5", "2 / 5 7 / 7 6", "b = 6, which breaks `b in a`", "2 / 1 2 / 1 2"),
    ("n m / repeat n: s / repeat m: u v / where / 2 <= n, m <= 99 / s in [a-z] / |s| == 2 / distinct(s) / u, v in s / u != v", "2 2 / ab / cd / cd ab / ab cd", "2 2 / ab / cd / cd ab / cc ab", "line 5, column 1: u = `cc`", "2 2 / aa / ab / aa ab / aa ab"),
    ("q / repeat q: 1 x | 2 y / where / 2 <= q <= 200 / 1 <= x <= 10^9 / y in x", "2 / 1 5 / 2 5", "2 / 2 5 / 1 5", "y = 5", "2 / 1 1 / 1 1"),
    ("q / repeat q: t x / where / 1 <= q <= 99 / t in {1, 2} / if t = 1 then 1 <= x <= 5 / 10 <= x <= 20 if t = 2", "2 / 1 5 / 2 10", "1 / 2 5", "t = 2 and x = 5", "1 / 1 1"),
];

#[test]
fn inputs_are_accepted_or_refused_with_a_reason() {
    for (text, valid, invalid, expected, _) in STATEMENTS {
        let spec = spec(text);
        spec.validate(lines(valid).as_bytes()).unwrap_or_else(|error| panic!("{text}\n{error}"));
        let violation = spec.validate(lines(invalid).as_bytes()).expect_err(text).to_string();
        assert!(violation.contains(expected), "{text}\n{violation}");
    }
}

#[test]
fn small_inputs_are_varied_and_the_largest_has_its_full_size() {
    for (text, ..) in STATEMENTS {
        let spec = spec(text);
        let inputs: HashSet<_> =
            (0..30).map(|seed| generated(&spec, seed, Scale::AnyValues(8))).collect();
        assert!(inputs.len() >= 12, "{text}: {inputs:?}");
        let scale = Scale::Largest { halvings: 0 };
        let largest = spec.generate(&InputRequest { seed: 1, scale, shape: None, fixed: &[] });
        assert_eq!(largest.unwrap().shortfall(), None, "{text}");
    }
}

#[test]
fn edits_are_repaired() {
    for (text, ..) in STATEMENTS {
        let spec = spec(text);
        let mut input = generated(&spec, 1, Scale::AnyValues(8)).into_bytes();
        let mut different = HashSet::new();
        for seed in 0..40 {
            let request = EditRequest {
                seed,
                input: &input,
                other: &input,
                constants: &[],
                max_values: 200,
                has_small_values: false,
                fixed: &[],
            };
            input = spec.edit(&request).map_or(input, |edited| edited.text);
            different.insert(input.clone());
        }
        assert!(different.len() >= 15, "{text}: {}", different.len());
    }
}

#[test]
fn inputs_shrink_to_the_size_of_a_smallest_one() {
    for (text, .., least) in STATEMENTS {
        let (spec, least) = (spec(text), lines(least));
        spec.validate(least.as_bytes()).unwrap();
        for seed in 0..3 {
            let input = generated(&spec, seed, Scale::AnyValues(12));
            let shrunk = smallest(&spec, input.as_bytes(), |_| ShrinkOutcome::Fails);
            let shrunk = String::from_utf8(shrunk).unwrap();
            assert_eq!(shrunk.len(), least.len(), "{text}\n{input}\n{shrunk}");
        }
    }
}
