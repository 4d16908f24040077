//! Reading inputs: what is accepted, and how the rest is reported.

use proptest::prelude::*;

use super::{EXAMPLES, GRAPH, GRID, QUERIES, TESTS, TREE, generated, lines, seeded, spec};
use crate::spec::{Scale, Spec, read, shrink};

#[test]
fn each_violation_is_placed_and_names_its_constraint() {
    let list =
        |constraint: &str| format!("n / a[n] / where / 1 <= n <= 9 / 1 <= a <= 9 / {constraint}");
    #[rustfmt::skip]
    let violations = [
        (GRID.into(), "1 2 / 0 2", "line 2, column 3: plots = 2, which breaks `0 <= plots <= 1` (input.spec:6)"),
        (GRID.into(), "1000 1000", "line 1, column 6: rows = 1000 and cols = 1000, which breaks `rows * cols <= 10^5`"),
        (GRID.into(), "1 2 / 1 1", "line 2, column 1: count(...) = 0, which breaks `count(plots == 0) >= 1`"),
        (GRID.into(), "2 2 / 0 / 0 0", "line 2, column 2: expected an integer for `plots`, found the end of the line"),
        (GRID.into(), "2 2 / 0 0", "line 3, column 1: expected an integer for `plots`, found the end of the input"),
        (GRID.into(), "1 1 / 0 0", "line 2, column 3: expected the end of the line, found `0`"),
        (GRID.into(), "1 1 / 0 /  / x", "line 4, column 1: expected the end of the input, found `x`"),
        (GRID.into(), "1 01 / 0", "line 1, column 3: expected a number with no leading zero"),
        (GRID.into(), "1 1.0 / 0", "line 1, column 3: expected an integer for `cols`, found `1.0`"),
        (TESTS.into(), "1 / 2 / abc / 1 2", "line 3, column 1: expected a word of 2 characters, found 3"),
        (TESTS.into(), "1 / 2 / aB / 1 2", "line 3, column 2: s = \"B\", which breaks `s in [a-z]`"),
        (QUERIES.into(), "2 1 / 5 5 / 3 1 1", "line 3, column 1: expected `1` or `2`, found `3`"),
        (QUERIES.into(), "2 1 / 5 5 / 2 2 1", "line 3, column 5: l = 2 and r = 1, which breaks `1 <= l <= r <= n`"),
        (TREE.into(), "4 / 1 2 / 2 3 / 3 1", "line 4, column 1: the edge 3 1 closes a cycle"),
        (GRAPH.into(), "2 2 / 1 2 1 / 2 1 1", "line 3, column 1: 2 and 1 are already joined"),
        (GRAPH.into(), "2 1 / 1 1 1", "line 2, column 1: the edge 1 1 is a loop"),
        (GRAPH.into(), "4 3 / 1 2 1 / 2 3 1 / 3 1 1", "vertex 4 cannot be reached from vertex 1"),
        (GRAPH.into(), "3 0", "0 edges cannot join 3 vertices"),
        (list("distinct(a)"), "3 / 1 2 1", "line 2, column 5: 1 appears twice, which breaks `distinct(a)`"),
        (list("permutation(a)"), "3 / 1 2 4", "line 2, column 5: n = 3 and a = 4, which breaks `permutation(a)`"),
        (list("permutation(a)"), "3 / 1 2 2", "line 2, column 5: 2 appears twice"),
        (list("sorted(a)"), "3 / 2 2 1", "line 2, column 5: 1 follows 2"),
        (list("increasing(a)"), "3 / 2 2 3", "line 2, column 3: 2 follows 2"),
        (list("1 ≤ a_1 < a_2 < … < a_n ≤ 8"), "3 / 2 2 3", "2 follows 2, which breaks `a_1 < a_2 < … < a_n`"),
        (list("a_1 < ... < a_n"), "3 / 2 2 3", "2 follows 2, which breaks `a_1 < ... < a_n`"),
        (list("1 ≤ a_1 ≤ \\dots ≤ a_{n} ≤ 8"), "3 / 2 2 1", "line 2, column 5: 1 follows 2"),
        (list("1 ≤ a_1 ≤ \\dots ≤ a_{n} ≤ 8"), "3 / 2 2 9", "line 2, column 5: a = 9"),
        (list("∑a_i·2 ≤ 11"), "2 / 3 3", "= 12, which breaks `∑a_i·2 ≤ 11`"),
        (list("sum(a) <= 5"), "2 / 3 3", "sum(a) = 6, which breaks `sum(a) <= 5`"),
        ("p / where / 0.00 <= p <= 1".into(), "0.125", "expected at most 2 decimal places"),
        ("p / where / 0.00 <= p <= 1".into(), "1.5", "p = 1.50, which breaks"),
        ("n / a[n] / b[n] / where / 1 <= n <= 9 / 1 <= a <= b <= 9".into(), "2 / 1 5 / 5 4", "line 3, column 3: a = 5 and b = 4"),
        ("n / a[n] / k / where / 1 <= n <= 9 / 1 <= a <= k <= 9".into(), "2 / 5 1 / 4", "line 3, column 1: a = 5 and k = 4"),
        ("g[r][c] / where / 1 <= r, c <= 9 / g in [0-9]".into(), "12 / 345", "line 2, column 1: expected a word of 2"),
        ("repeat n: s / where / 1 <= n, |s| <= 9 / s in [a-z] / distinct(s)".into(), "ab / a / ab", "line 3, column 2: this appears twice"),
        ("1 x | 2 y x / where / 1 <= x, y <= 9 / y < x".into(), "2 5 5", "x = 5 and y = 5"),
        ("n / repeat n: a[0] / where / 0 <= n <= 10^18".into(), "999999999999", "too short"),
    ];
    for (text, input, expected) in violations {
        let violation = spec(&text).validate(lines(input).as_bytes()).expect_err(input).to_string();
        assert!(violation.contains(expected), "{input}\n{violation}");
    }
}

#[test]
fn spacing_and_line_ends_do_not_matter() {
    let windows = lines(GRID).replace('\n', "\r\n");
    for spec in [spec(GRID), Spec::parse("input.spec", &windows).unwrap()] {
        for input in ["1 2\n0 1", " 1\t2 \n0  1 \n\n\n"] {
            spec.validate(input.as_bytes()).unwrap();
        }
    }
    let spec = spec("n / a[n] / k / where / 0 <= n, a, k <= 9");
    spec.validate(b"0\n\n5\n").unwrap();
    spec.validate(b"0\n5\n").unwrap();
}

#[test]
fn pasted_constraints_mean_the_same() {
    for constraints in [
        "1 <= n <= 200_000 / -1000 <= a <= 1000  # a comment",
        "1≤n≤2⋅10^5, −10³≤ai≤10³",
        "$1 \\le n \\le 2 \\cdot 10^{5}$; $|a_i| \\leq 1\\,000$.",
        "2e5 ≥ n ≥ 1 and abs(a[i]) < 1001",
        "(1≤n≤2⋅10^5, −1000≤a_1,a_2,…,a_n≤1000)",
        "(1 ≤ n ≤ 200,000) / -1 000 ≤ a_{i} ≤ 0.1 × 10^4 (1 ≤ i ≤ n)",
    ] {
        let spec = spec(&format!("n / a[n] / where / {constraints}"));
        let ranges: Vec<_> = spec
            .model
            .variables
            .iter()
            .map(|variable| (variable.range.low, variable.range.high))
            .collect();
        assert_eq!(ranges, [(1, 200_000), (-1000, 1000)], "{constraints}");
    }
}

#[test]
fn sentences_and_latex_mean_the_same_as_formulas() {
    #[rustfmt::skip]
    let pairs = [
        ("It is guaranteed that the sum of a over all test cases does not exceed 20.", "sum(a) <= 20"),
        ("\\sum_{i=1}^{n} a_i \\le 20", "a_1 + a_2 + \\dots + a_n is at most 20"),
        ("k is an integer between 2 and 5, inclusive. / All input values are integers.", "2 <= k <= 5"),
        ("n and k are integers, a_i is 1, 3, or 4, 2 <= k", "a == 1 or a == 3 or a == 4; 2 <= k"),
        ("n is a multiple of k", "n \\equiv 0 \\pmod{k}"),
        ("n ≡ 5 (mod 4)", "n mod 4 = 1"),
        ("n and k are coprime", "\\gcd(n, k) = 1"),
        ("k \\le \\left\\lceil \\frac{n}{2} \\right\\rceil", "k <= (n + 1)/2"),
        ("k \\le \\binom{n}{2}", "k <= ⌊n(n - 1)/2⌋"),
        ("k < \\frac{n}{2}", "2k < n"),
        ("a_i \\in \\{1, 2, \\ldots, n\\}", "1 <= a <= n"),
        ("(a_1, a_2, \\dots, a_n) is a permutation of (1, 2, \\dots, n)", "permutation(a)"),
        ("a is a permutation of the integers from 0 to n - 1", "distinct(a); a < n"),
        ("If i \\neq j, a_i \\neq a_j", "\\mathit{a}_i \\text{ are all distinct}"),
        ("a \\in [1, n], k in [2,4)", "a in 1..=n; 2 <= k < 4"),
        ("a in [1, n]", "1 <= a <= n"),
        ("k \\mid n", "!(n % k != 0)"),
        ("n is not divisible by 3", "n \\notin \\{3, 6, 9\\}"),
        ("n == 1 || k == 1", "n == 1 or k == 1"),
        ("a_i is a positive integer", "a is non-zero"),
        ("decreasing(a)", "a_1 > ... > a_n"),
        ("a is sorted in non-decreasing order", "sorted(a)"),
        ("a is a palindrome", "a_i = a_{n+1-i}"),
        ("nk \\le \\min\\{20, 1{,}000\\}", "n * k <= 20"),
        ("1 <= n, k, and a <= 5", "1 <= n, k, a <= 5"),
        ("n >= 2 k or k >= 2 n", "n >= 2k or k >= 2n"),
        ("The sum of a and the sum of 2a over all tests doesn't exceed 20", "sum(a) <= 10"),
        ("0 = a_1 < \\dots < a_n = k", "increasing(a); a_1 = 0; a_n = k"),
    ];
    for (first, second) in pairs {
        let specs = [first, second]
            .map(|it| spec(&format!("n k / a[n] / where / 1 <= n, k <= 9 / 0 <= a <= 9 / {it}")));
        for (seed, (from, by)) in (0..40).zip([(0, 1), (1, 0)].into_iter().cycle()) {
            let input = generated(&specs[from], seed, Scale::AnyValues(8));
            assert!(specs[by].validate(input.as_bytes()).is_ok(), "{first}\n{input}");
        }
    }
    let rows =
        "repeat 2: k a_{i,1} ... a_{i,k} / where / 1 <= k <= 9 / 1 <= a_{i,1} < ... < a_{i,k} <= 9";
    assert!(
        spec(rows).validate(b"2 1 2\n1 1").is_ok() && spec(rows).validate(b"2 2 2\n1 1").is_err()
    );
}

#[test]
fn a_class_may_mix_digits_and_punctuation() {
    for class in ["0-9.", "-0-9", "0-37-9", ",.0-9", "0-9,", "'0-9"] {
        spec(&format!("s[2] / where / s in [{class}]")).validate(b"19").unwrap();
    }
}

#[test]
fn a_class_may_hold_brackets_arrows_and_backslashes() {
    #[rustfmt::skip]
    let classes = [
        ("()[]", "()[]"), ("[](){}", "[](){}"), ("][", "[]"), ("a\\][b", "a][b"), ("^v<>", "^v<>"),
        ("^v", "^v"), ("./\\", "./\\"), ("/\\.", "./\\"), ("+-*/", "+-*/"), ("-+a-z", "-+q"),
        (".|-", ".|-"), ("!-~", "a#"),
    ];
    for (class, word) in classes {
        let spec = spec(&format!("s / where / len(s) <= 9 / s in [{class}]"));
        spec.validate(word.as_bytes()).unwrap();
    }
}

#[test]
fn positions_may_be_named_in_any_way_that_covers_the_list() {
    for text in [
        "n / repeat n - 1: u / where / 1 <= n <= 9 / 1 <= u_i <= n (1 <= i < n)",
        "n / p[i in 2..=n] / where / 1 <= n <= 9 / 1 <= p_i < i (1 < i <= n)",
        "n / a[2n] / where / 1 <= n <= 9 / 1 <= a_1, ..., a_{2n} <= 9 (1 <= i <= 2n)",
        "h w / g[h][w] / where / 1 <= h, w <= 9 / g in [.#] (1 <= i <= h)",
        "n / s / where / 1 <= n <= 9 / len(s) == n / s_i in [ab] (1 <= i <= n)",
        "n / a_0 ... a_n / where / 1 <= n <= 9 / 0 <= a_0 < ... < a_n <= 99",
        "a[n] / b[m] / where / 1 <= n, m, a, b <= 9 / sum(a_i) <= sum(b_j)",
    ] {
        generated(&spec(text), 1, Scale::AnyValues(3));
    }
    let rows = spec(
        "n / k_1 a_{1,1} ... a_{1,k_1+1} / : / k_n a_{n,1} ... a_{n,k_n+1} / where / 1 <= n, k, a <= 9",
    );
    rows.validate(b"1\n2 5 5 5\n").unwrap();
}

#[test]
fn a_pasted_format_means_the_same() {
    let constraints = "where / 2 <= N, M <= 4 / 0 <= A_i, B_{i,j} <= 9";
    for (pasted, plain) in [
        ("N M / A_1 A_2 \\ldots A_N / B_0 ... B_{M-1}", "N M / A[N] / B[M]"),
        ("N M / A_1 B_1 / A_2 B_2 / ⋮ / A_{N-1} B_{N-1}", "N M / repeat N - 1: A B"),
        (
            "N M / A_2 … A_N / B_{1,1} ... B_{1,M} / : / B_{N,1} ... B_{N,M}",
            "N M / A[i in 2..=N] / B[N][M]",
        ),
        (
            "N M / A_1 B_{1,1} ... B_{1,A_1} / \\vdots / A_N B_{N,1} ... B_{N,A_N}",
            "N M / repeat N: A B[A]",
        ),
    ] {
        let [pasted, plain] =
            [pasted, plain].map(|layout| spec(&format!("{layout} / {constraints}")));
        assert_eq!(
            generated(&pasted, 1, Scale::AnyValues(4)),
            generated(&plain, 1, Scale::AnyValues(4))
        );
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn reading_then_printing_changes_nothing(text in prop::sample::select(EXAMPLES), seed: u64) {
        let spec = spec(text);
        let input = generated(&spec, seed, Scale::AnyValues(6));
        let cells = read::cells(&spec.model, input.as_bytes()).unwrap();
        prop_assert_eq!(shrink::print(&spec.model, &cells), Some(input.into_bytes()));
    }

    #[test]
    fn a_damaged_input_is_accepted_or_placed(
        text in prop::sample::select(EXAMPLES),
        at: prop::sample::Index,
        damage in "[0-9 \n.a\u{e9}-]{0,3}|9{19,45}",
    ) {
        let spec = spec(text);
        let mut input = generated(&spec, 1, Scale::AnyValues(6));
        let at = at.index(input.len());
        input.replace_range(at..=at, &damage);
        if let Err(violation) = spec.validate(input.as_bytes()) {
            prop_assert!(violation.to_string().contains("(input.spec:"));
        }
    }
}
