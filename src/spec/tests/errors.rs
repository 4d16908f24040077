//! Mistakes in a spec get a place and a reason, and never a panic or a hang.

use proptest::prelude::*;

use super::statements::STATEMENTS;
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
        ("n / a1 a2 ... bn".into(), "2:7: dots must be between"),
        ("n n".into(), "1:3: `n` is already used"),
        ("a[n] n".into(), "1:3: `n` is read later"),
        ("? l r".into(), "1:1: unexpected `?`"),
        ("n / a[n] / b[a]".into(), "3:3: `a` has no single value"),
        ("repeat n: a / repeat m: b".into(), "1:8: `n` is not printed"),
        (array(""), "2:1: `a` has no bounds"),
        (array("a >= 1"), "2:1: `a` has no upper bound"),
        ("s / where / s in [a-z]".into(), "1:1: `len(s)` has no upper bound"),
        (array("a in [0, 1]"), "5:6: `[...]` lists characters"),
        (array("a in [0-9,a-z]"), "5:6: `[...]` lists characters"),
        (array("a in 5"), "5:6: expected a set"),
        (array("a in n"), "5:6: `n` must be a list"),
        (array("a in 1..n"), "5:7: this could have its end or not"),
        ("h:m".into(), "1:2: write a separator in quotes"),
        (array("1 <= a <= 5 / balanced(a)"), "6:10: `balanced` takes a word"),
        (array("1 <= a <= 5 / padded(a)"), "6:1: write `padded(h, 2)`"),
        ("s x / where / s in [a-z ]".into(), "1:1: text with spaces must end its line"),
        ("s\"a\"x / where / s in [a-z]".into(), "1:1: `s` can have the character `a`"),
        (array("a in [1..9]"), "5:6: `[...]` lists characters"),
        (array("a in [1-50]"), "5:6: `[...]` lists characters"),
        (array("a in [L,R]"), "5:6: `[...]` lists characters with no commas"),
        (array("a in ['a'-'z']"), "5:6: `[...]` lists characters with no commas or quotes"),
        (array("1 <= a <="), "5:10: expected a number or a name"),
        (array("1 <= a <= 9 / a * n <= 10^39"), "6:10: this does not fit in 128 bits"),
        (array("1 <= a <= 5 / n must be even"), "6:3: a constraint is a formula"),
        (array("1 <= a <= 5 / n is large"), "6:6: after `is`"),
        (array("1 <= a <= 5 / phi(n) == 1"), "6:1: `phi` is not one of"),
        (array("1 <= a <= 5 / n <= i"), "6:6: `i` is not in the layout; for a position"),
        (array("1 <= a <= 10^20 / a * a * n >= 1"), "6:1: this can overflow"),
        (array("1 <= a <= 5/0"), "5:13: this divides by zero"),
        (array("1 <= a_3 < ... < a_n <= 9"), "5:12: dots must cover a whole list"),
        (array("1 <= a_1 < ... <= a_n <= 9"), "5:12: dots must cover a whole list"),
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
        (lists("a_1 < ... < a_k"), "not the whole list"),
        (lists("1 <= a_1, ..., a_{n-1} <= 5"), "not the whole list"),
        (lists("a(k) <= 5"), "write an element as"),
        (lists("a <= n/2k"), "add brackets"),
        ("n m / where / 1<=n<=5,100<=m<=10^9".into(), "one number or two"),
        (lists("a in {0, 1,000}"), "no leading zero"),
        ("p / where / 0,001 <= p <= 1".into(), "decimals with a point"),
        ("p / where / 0.00 <= p <= 1/2".into(), "`/` divides integers"),
        ("n / 2n".into(), "2:2: the values of a line have spaces"),
        ("n-1".into(), "have spaces"),
        ("h\"0\"m".into(), "have spaces"),
        ("n m / where / 1 <= n, m <= 9 / nm^2 <= 9".into(), "`nm` is not in the layout"),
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
fn subscripts_and_words_with_no_clear_meaning_are_refused() {
    let lists = |constraint: &str| {
        format!("n k / a[n] / b[n] / where / 1 <= k <= n <= 9 / 0 <= a, b <= 9 / {constraint}")
    };
    let words = |constraint: &str| {
        format!("n / repeat n: s / where / 1 <= n, |s| <= 9 / s in [ab] / {constraint}")
    };
    #[rustfmt::skip]
    let mistakes = [
        (lists("a_0 == 1"), "7:1: `a` starts at 1"),
        (lists("a_i == 1 (0 <= i < k)"), "this list starts at 1"),
        (lists("a_i < a_j"), "add `(i < j)`"),
        (lists("a_i != a_i"), "compares `a_i` with itself"),
        (lists("a_i != a_{i+1} (1 <= i <= n)"), "goes past an end"),
        (lists("a_i == 1, b_i == 1 (1 <= i <= k)"), "could also be about the constraint before"),
        (lists("a <= 5 (1 <= n <= 5)"), "brackets after a constraint give its positions"),
        (lists("a_{2i} == 1"), "the subscript `2i` is not like"),
        (lists("b_{a_i} == 1"), "a subscript must be a single value, or come after"),
        (lists("n_1 == 1"), "`n` is a single value"),
        ("a[9] / where / 1 <= a <= 9 / a_i + a_j != a_k".into(), "but not three"),
        (lists("a_i + a_j != a_{j+1}"), "needs plain subscripts"),
        (lists("distinct(a) (1 <= i <= k)"), "about the whole list"),
        (lists("count(a_i == a_{i+1}) <= 1"), "write the whole list"),
        (lists("\\sum_{i=1}^{k} a_i <= 5"), "not the whole list"),
        (lists("a_i, b_i are distinct"), "several meanings"),
        (lists("n <= 5 k <= 3"), "a constraint is a formula"),
        (lists("frequency(a) == 2 or n == 1"), "a constraint of its own"),
        (lists("a in {yes, no}"), "has quotes"),
        (words("s_1 == \"a\""), "is a list of words"),
        (words("s_i > s_j (i < j)"), "can only be `distinct` or `sorted`"),
        ("repeat 2: s[3] / where / s in [ab] / s_i != s_j".into(), "words or letters"),
        ("g[2][2] / where / 0 <= g <= 1 / g_1 == 0".into(), "has two subscripts"),
        ("s[3] / where / s in {\"L\", \"R\"}".into(), "`s in [LR]`"),
        ("w / where / w in {\"yes\", \"no\"} / w != \"maybe\"".into(), "can only be no, yes"),
        ("w / where / w in {\"yes\", \"no\"} / w <= 1".into(), "is a word, where a number"),
        ("a[3] / where / 0 <= a <= 9 or a == \"no\" / sum(a) <= 9".into(), "has no sum"),
        ("x / where / 1 <= x <= 10^100 / x % 2 == 0".into(), "4:1: `x` can pass 128 bits"),
        ("x / where / -10^100 <= x <= 10^100".into(), "a constant that is not negative"),
        ("p / where / 1 <= p <= 10^30 / prime(p)".into(), "at most 64 bits"),
        ("m_1 m_2 / where / 1 <= m_i <= 9 / sum(m_i) <= 9".into(), "as in `m[3]`"),
        ("n / repeat n: n / where / 1 <= n <= 9".into(), "`n` is already used"),
        ("n / (l r) / where".into(), "as in `(l r)[m]`"),
    ];
    for (text, expected) in mistakes {
        let error = error(&text);
        assert!(error.contains(expected), "{text}\n{error}");
    }
}

#[test]
fn a_rule_between_elements_that_cannot_be_met_is_an_error() {
    for constraint in [
        "|a_i - a_j| >= 60",
        "a_i + a_{i+1} == 1",
        "a_1 == 200",
        "sum_before(a) >= 1",
        "a_1 < a_n and a_n < a_1",
        "prime(a) and 90 <= a <= 96",
        "gcd(a) == 101",
        "frequency(a) == 100001",
    ] {
        let error =
            error(&format!("n / a[n] / where / 3 <= n <= 10^5 / 1 <= a <= 100 / {constraint}"));
        assert!(error.contains("no input"), "{constraint}\n{error}");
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
    "a_i", "a_j", "a_1", "a_n", "a_{i+1}", "u_j", "s_1", "g_{j,i}", "(i < j)", "if", "max(a)", "10^40", "sum_before(a)", "not", "form", "\":\"",
    "\"yes\"",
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
        original in prop::sample::select([EXAMPLES, &STATEMENTS.map(|it| it.0)].concat()),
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
