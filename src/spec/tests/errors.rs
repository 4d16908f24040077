//! Mistakes in a spec get a place and a reason, and never a panic or a hang.

use proptest::prelude::*;

use super::{EXAMPLES, lines, seeded, smallest};
use crate::spec::{InputRequest, Scale, ShrinkOutcome, Spec};

fn error(text: &str) -> String {
    let request =
        InputRequest { seed: 0, scale: Scale::Largest { halvings: 0 }, shape: None, fixed: &[] };
    let outcome = Spec::parse("input.spec", &lines(text)).and_then(|spec| spec.generate(&request));
    outcome.expect_err(text).to_string()
}

#[test]
fn an_error_quotes_its_line() {
    let expected = "input.spec:3:5: `rwos` is not in the layout; did you mean `rows`?\n    1 ≤ rwos ≤ 5\n        ^";
    assert_eq!(error("rows / where / 1 ≤ rwos ≤ 5"), expected);
}

#[test]
fn each_mistake_is_placed_and_named() {
    let array = |constraints: &str| format!("n / a[n] / where / 1 <= n <= 9 / {constraints}");
    #[rustfmt::skip]
    let mistakes = [
        ("".into(), "1:1: a spec starts with"),
        ("n / 1 <= n <= 5".into(), "2:3: constraints go below"),
        ("n / repeat n: / x".into(), "2:10: nothing is repeated"),
        ("n /   m".into(), "2:3: this indentation"),
        ("n / repeat n x".into(), "2:10: expected `:`"),
        ("n / a1 a2 ... an".into(), "2:7: dots must be between"),
        ("n n".into(), "1:3: `n` is already used"),
        ("a[n] n".into(), "1:3: `n` is read later"),
        ("? l r".into(), "1:1: unexpected `?`"),
        ("n / a[n] / b[a]".into(), "3:3: `a` has no single value"),
        ("repeat n: a / repeat m: b".into(), "1:8: `n` is not printed"),
        (array(""), "2:1: `a` has no bounds"),
        (array("a >= 1"), "2:1: `a` has no upper bound"),
        ("s / where / s in [a-z]".into(), "1:1: `len(s)` has no upper bound"),
        (array("a in [1, 5]"), "5:6: `[...]` lists characters"),
        (array("a in [-5,5]"), "5:6: `[...]` lists characters"),
        (array("a in [1..9]"), "5:6: `[...]` lists characters"),
        (array("a in [1-50]"), "5:6: `[...]` lists characters"),
        (array("a in [L,R]"), "5:6: `[...]` lists characters with no commas"),
        (array("a in ['a'-'z']"), "5:6: `[...]` lists characters with no commas or quotes"),
        ("a[5][5] / where / 0 <= a <= 1 / a_{i,i} = 0".into(), "4:1: a constraint cannot refer to only the diagonal"),
        ("a[5] / b[5] / where / 0 <= a_i, b_j <= 9 / a_i != b_j".into(), "5:1: lists are compared only at the same"),
        (array("1 <= a <="), "5:10: expected a number or a name"),
        (array("1 <= a <= 10^39"), "5:11: this does not fit in 128 bits"),
        (array("1 <= a <= 10^20 / a * a * n >= 1"), "6:1: this can overflow"),
        (array("1 <= a <= 5/0"), "5:13: this divides by zero"),
        (array("1 <= a <= 5 / a_i != a_j"), "6:1: this compares `a` with itself"),
        (array("1 <= a <= 5 / a_1 == 1"), "6:1: a constraint cannot refer to only"),
        (array("1 <= a <= 5 / n is even"), "6:3: a constraint is a formula"),
        (array("1 <= a_3 < ... < a_n <= 9"), "5:12: dots must cover a whole list"),
        (array("1 <= a_1 < ... <= a_n <= 9"), "5:12: dots must cover a whole list"),
        (array("1 <= a <= i"), "5:11: `i` is not in the layout; an index"),
        (array("1 <= a <= 5 / gcd(a, n) == 1"), "6:1: `gcd` is not one of"),
        (array("1 <= a <= 5 / sum(n) <= 5"), "6:1: nothing in here is an array"),
        (array("1 <= a <= 5 / n <= 2.5"), "2:3: this must be an integer"),
        (array("5 <= a <= 1"), "5:1: no input satisfies this spec: `5 <= a <= 1`"),
        (array("1 <= a <= 3 / n >= 4 / distinct(a)"), "7:1: no input satisfies"),
        (array("2 <= a <= 3 / sum(a) <= 1"), "6:1: no input satisfies"),
        ("a b / where / 0 <= a, b <= 10^18 / a < b / b < a".into(), "found no input"),
        ("a b / where / 2 <= a, b <= 10^9 / a * b == 1000000007".into(), "found no input"),
        ("n / repeat n: u v / where / 1 <= n <= 9 / 1 <= u, v <= n / tree(u, v)".into(), "6:1: no input"),
        ("n / a[n] / where / 1 <= n <= 10^9 / 0 <= a <= 1".into(), "2:1: this would make an input of 1000000001 values"),
        ("t / repeat t: /   n /   a[n] / where / 1 <= t, n <= 10^5 / 0 <= a <= 1".into(), "bound a sum over all tests"),
        (format!("n / where / n <= {}1{}", "(".repeat(40), ")".repeat(40)), "may nest at most 32 deep"),
        (format!("{}x", "repeat 2: ".repeat(20)), "may nest at most 16 deep"),
        ("n ".repeat(300), "at most 200 tokens"),
        ("#".repeat(70_000), "at most 64 KiB"),
    ];
    for (text, expected) in mistakes {
        let error = error(&text);
        assert!(error.contains(expected), "{text}\n{error}");
    }
}

#[test]
fn what_would_be_read_as_something_else_is_refused() {
    let class = |class: &str| format!("s[3] / where / s in {class}");
    let lists = |constraint: &str| {
        format!("n k / a[n] / b[n] / where / 1 <= k <= n <= 9 / 0 <= a, b <= 9 / {constraint}")
    };
    #[rustfmt::skip]
    let mistakes = [
        (class("[+-][a-z]"), "3:6: one class applies to every character"),
        (class("[A-Z][a-z]"), "one class applies"),
        (class("[a-z]+[0-9]"), "one class applies"),
        (class("[^a-z]"), "does not exclude characters"),
        (class("[\\d]"), "list the characters themselves"),
        (class("[\\.\\#]"), "list the characters themselves"),
        (class("[[:alpha:]]"), "list the characters themselves"),
        (class("[a..z]"), "has a dash"),
        (class("[L|R]"), "nothing between them"),
        (class("[0/1]"), "nothing between them"),
        (class("[\"ab\"]"), "no commas or quotes"),
        (class("[+-/]"), "would be the characters `+,-./`"),
        (class("[+-0-9]"), "would be the characters"),
        (class("[A-z]"), "would be the characters"),
        (lists("a == 0 (1 <= i <= k)"), "7:19: this is not the whole list"),
        (lists("a == 0 (1 <= i < n)"), "not the whole list"),
        (lists("a_1 < ... < a_k"), "not the whole list"),
        (lists("1 <= a_1, ..., a_{n-1} <= 5"), "not the whole list"),
        (lists("a_k == 0"), "cannot refer to only"),
        ("a[n] / where / 1 <= n <= 9 / 0 <= a <= 9 / a_n == 0".into(), "cannot refer to only"),
        (lists("a_i + a_j <= 9"), "compares `a` with itself"),
        (lists("|a_i - b_j| <= 5"), "only at the same position"),
        (lists("a(k) <= 5"), "write an element as"),
        (lists("a <= n/2k"), "add brackets"),
        ("n m / where / 1<=n<=5,100<=m<=10^9".into(), "one number or two"),
        (lists("a in {0, 1,000}"), "no leading zero"),
        ("p / where / 0,001 <= p <= 1".into(), "decimals with a point"),
        ("p / where / 0.00 <= p <= 1/2".into(), "`/` divides integers"),
        ("n / 2n".into(), "2:2: the values of a line have spaces"),
        ("n-1".into(), "have spaces"),
        ("h\":\"m".into(), "have spaces"),
        ("n / a_1 a_3 ... a_n".into(), "count up by one"),
        ("n / a_1 / a_3 / ... / a_n".into(), "count up by one"),
        ("n / a_1 / ... x / a_n".into(), "alone on their line"),
    ];
    for (text, expected) in mistakes {
        let error = error(&text);
        assert!(error.contains(expected), "{text}\n{error}");
    }
}

#[test]
fn control_characters_are_not_echoed() {
    assert!(!error("n \u{1b}[2J").contains('\u{1b}'));
}

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "n", "m", "a", "u", "v", "s", "i", "0", "1", "-1", "2", "7", "0.5", "10^38", "-10^38", "<=", "<", "==", "!=", ",", "|",
    "*", "%", "^", "-", "/2", "(", ")", "[n]", "[", "/", "sum(a)", "sum(n)", "distinct(a)", "sorted(u)", "repeat n:", "or", "\"x\"", "",
];

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_text_parses_or_is_refused(text in "[na01 \n\\[\\]()<=|:,.^*_{}\"\\\\≤⁵é#-]{0,30}") {
        for text in [text.clone(), format!("n\na[n]\nwhere\n{text}")] {
            if let Err(error) = Spec::parse("input.spec", &text) {
                prop_assert!(error.to_string().starts_with("input.spec:"));
            }
        }
    }

    #[test]
    fn a_damaged_spec_still_works_or_is_refused(
        original in prop::sample::select(EXAMPLES),
        edits in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(PIECES)), 1..3),
        seed: u64,
    ) {
        let mut words: Vec<_> = original.split(' ').collect();
        for (at, piece) in edits {
            *at.get_mut(&mut words) = piece;
        }
        let request = InputRequest { seed, scale: Scale::AnyValues(4), shape: None, fixed: &[] };
        if let Ok(spec) = Spec::parse("input.spec", &lines(&words.join(" ")))
            && let Ok(input) = spec.generate(&request)
        {
            prop_assert_eq!(spec.shapes()[0].name().to_owned(), "random");
            prop_assert!(spec.validate(&smallest(&spec, &input.text, |_| ShrinkOutcome::Fails)).is_ok());
        }
    }
}
