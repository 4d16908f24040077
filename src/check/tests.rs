//! The comparison against tables of known results, and against a plain model of its rules.

use proptest::prelude::*;

use super::*;
use crate::model::Spacing::{self, Exact, Lines, Tokens};
use crate::model::{Comparison, Data, Mismatch};

fn spaced(spacing: Spacing) -> Comparison {
    Comparison { spacing, ..Comparison::default() }
}

fn within(tolerance: f64) -> Comparison {
    Comparison {
        absolute_tolerance: Some(tolerance),
        relative_tolerance: Some(tolerance),
        ..spaced(Lines)
    }
}

fn wrong(answer: &str, output: &str, comparison: Comparison) -> Option<WrongAnswer> {
    let identical = answer.bytes().zip(output.bytes()).take_while(|(a, b)| a == b).count();
    let [answer, output] = [answer, output].map(|text| Data::from(text.as_bytes().to_vec()));
    compare(&answer, &output, comparison, identical as u64).unwrap()
}

#[test]
fn says_where_and_why() {
    #[rustfmt::skip]
    let table = [
        ("1 2\n3 4\n", "1 2\n3 5\n", Lines, "line 2, column 3: expected 4, got 5 (1 of 2 lines differs)"),
        ("é 1\n", "é 2\n", Lines, "line 1, column 3: expected 1, got 2"),
        ("7 8\n", "7\n8\n", Lines, "line 1, column 2: expected 8, got the end of the line (2 lines instead of 1); only the layout differs; compare = \"tokens\" accepts it (set it in problem.toml, or with --compare)"),
        ("1\n2\n", "1\n", Lines, "line 2, column 1: expected 2, got the end of the output (1 line instead of 2); the output is cut short, but it is right up to there"),
        ("1\n2\n", "1", Lines, "line 1, column 2: expected 2, got the end of the output (1 line instead of 2); the output is cut short, but it is right up to there"),
        ("1\n", "", Lines, "no output: expected 1"),
        ("1\n", "1\n\nx\n", Lines, "line 3, column 1: expected the end of the output, got x (3 lines instead of 1); extra output follows the whole answer; did you leave a debug print in the code?"),
        ("Yes\n", "YES\n", Tokens, "line 1, column 1: expected Yes, got YES; only letter case differs; ignore_case = true accepts it (set it in problem.toml, or with --ignore-case)"),
        ("0.5 1.0\n", "0.50002 1\n", Lines, "line 1, column 1: expected 0.5, got 0.50002; only a float error, of 2.0e-5 at most; tolerance = 1e-4 accepts it (set it in problem.toml, or with --tolerance)"),
        ("1000000\n", "1000001\n", Lines, "line 1, column 1: expected 1000000, got 1000001"),
        ("a\nb\n", "b\na\n", Lines, "line 1, column 1: expected a, got b (2 of 2 lines differ); the same lines in another order; if any order is right, add a checker"),
        ("1\n", "1 \n", Exact, "line 1, column 2: expected the end of the line, got a space; only invisible whitespace differs; compare = \"lines\" accepts it (set it in problem.toml, or with --compare)"),
    ];
    for (answer, output, spacing, expected) in table {
        let WrongAnswer { message, hint, .. } = wrong(answer, output, spaced(spacing)).unwrap();
        assert_eq!(message + &hint.map(|hint| format!("; {hint}")).unwrap_or_default(), expected);
    }
}

#[test]
fn tolerance_is_absolute_or_relative_and_only_for_numbers() {
    for (answer, output) in [
        ("3.0", "3"),
        ("0.0", "-0.0"),
        ("1000000000.0", "1000000500.0"),
        ("0.5", "0.500001"),
        ("nan", "nan"),
    ] {
        assert!(wrong(answer, output, within(1e-6)).is_none(), "{answer} {output}");
    }
    for (answer, output) in
        [("0.5", "nan"), ("0.5", "inf"), ("0.5", "0.500002"), ("inf", "1e999"), ("16", "0x10")]
    {
        assert!(wrong(answer, output, within(1e-6)).is_some(), "{answer} {output}");
    }
}

#[test]
fn a_tolerance_is_met_or_missed_exactly() {
    let huge = "9".repeat(400);
    let table = [
        ("9007199254740993", "9007199254740992", 0.0, false),
        ("9007199254740993", "9007199254740993.000", 0.0, true),
        ("1000000000000000000", "1000000000000000001", 1e-18, true),
        ("1000000000000000000", "1000000000000000002", 1e-18, false),
        ("0.1", "0.10000000000000000000001", 0.0, false),
        ("0.1", "+.1E0", 0.0, true),
        ("0", "-0e99", 0.0, true),
        ("0", "1e-400", 0.0, false),
        ("0.5", "0.500001", 1e-6, true),
        ("0.5", "0.50000100000000000000001", 1e-6, false),
        ("-3000000", "-3000003", 1e-6, true),
        ("-3000000", "-3000003.00000000000001", 1e-6, false),
        ("1e308", "-1e308", 1e-6, false),
        (&huge, "1e400", 1e-6, true),
        (&huge, "1e400", 0.0, false),
        ("1", "1e999999999", 1e-6, false),
        ("1e999999999", "1", 1e-6, false),
        ("1e999999999", "10.00001e999999998", 1e-6, true),
        ("1e999999999", "2e999999999", 1e-6, false),
        ("0.000001", "1e-999999999", 1e-6, true),
        ("0.000001", "-1e-999999999", 1e-6, false),
        ("1", "1e99999999999999999999999", 1e-6, false),
    ];
    for (answer, output, tolerance, is_right) in table {
        let found = wrong(answer, output, within(tolerance));
        assert_eq!(found.is_none(), is_right, "{answer} {output} {tolerance}");
    }
}

#[test]
fn a_hint_does_not_take_close_numbers_for_equal_ones() {
    let hint = |answer, output| wrong(answer, output, spaced(Lines)).unwrap().hint.unwrap();
    let accepted_by = |tolerance| {
        format!(
            "; tolerance = {tolerance} accepts it (set it in problem.toml, or with --tolerance)"
        )
    };
    assert!(hint("9007199254740993.0", "9007199254740992.0").ends_with(&accepted_by("1e-15")));
    assert!(hint("0.5", "0.5000010000001").ends_with(&accepted_by("1e-5")));
    assert!(hint("0.5", "0.50").ends_with(&accepted_by("1e-9")));
    assert!(hint("0.5", "0.500001").ends_with(&accepted_by("1e-6")));
    assert!(hint("0.5", "0.50").starts_with("the same numbers"));
}

#[test]
fn a_token_longer_than_the_buffer_is_compared_whole() {
    for length in [scanner::PIECE, 3 * scanner::PIECE, 200_001] {
        let long = "1".repeat(length);
        assert!(wrong(&format!(" {long}\n"), &long, spaced(Lines)).is_none());
        assert!(wrong(&format!(" {long}2"), &format!("{long} 2"), spaced(Tokens)).is_some());
        assert!(wrong(&format!(" {long}1.0"), &format!("{long}1"), within(0.1)).is_some());
        let found = wrong(&format!("{long}23"), &format!("{long}24"), spaced(Lines)).unwrap();
        let Mismatch { expected, actual, .. } = found.mismatch;
        assert!(expected.ends_with('3') && actual.ends_with('4'), "{expected} {actual}");
    }
}

fn model(text: &str, spacing: Spacing) -> Vec<Vec<&str>> {
    match spacing {
        Exact => vec![vec![text]],
        Tokens => vec![text.split_whitespace().collect()],
        Lines => {
            text.trim_end().split('\n').map(|line| line.split_whitespace().collect()).collect()
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn agrees_with_the_plain_definition(
        prefix in "[ab \n]{0,40}", repeats in prop::sample::select(vec![1, 1, 1, 1, 1, 1, 1, 2000]),
        answer in "[ab \n\r]{0,5}", output in "[ab \n\r]{0,5}",
        spacing in prop::sample::select(vec![Lines, Tokens, Exact]),
    ) {
        let [answer, output] = [answer, output].map(|end| prefix.repeat(repeats) + &end);
        let found = wrong(&answer, &output, spaced(spacing));
        prop_assert_eq!(found.is_none(), model(&answer, spacing) == model(&output, spacing));
        if let Some(WrongAnswer { mismatch, .. }) = found.filter(|found| found.mismatch.actual.chars().all(char::is_alphabetic)) {
            let line = output.split('\n').nth(mismatch.line as usize - 1).unwrap();
            prop_assert!(line[mismatch.column as usize - 1..].starts_with(&mismatch.actual));
        }
    }

    #[test]
    fn the_edge_of_a_tolerance_is_where_integers_put_it(
        units in -10i128.pow(18)..10i128.pow(18), dropped in 0..18u32, places in 0..18u32,
        factor in 0..1000i128, tolerance_places in 3..15u32, is_relative: bool,
        beyond in -1..=1i128, side in prop::sample::select(vec![-1, 1]),
    ) {
        // Everything is a whole number of the last place of the answer times the tolerance.
        let units = units / 10i128.pow(dropped);
        let allowed = factor * if is_relative { units.abs() } else { 10i128.pow(places) };
        let output = units * 10i128.pow(tolerance_places) + side * (allowed + beyond);
        let tolerance = format!("{factor}e-{tolerance_places}").parse().ok();
        let comparison = Comparison {
            absolute_tolerance: tolerance.filter(|_| !is_relative),
            relative_tolerance: tolerance.filter(|_| is_relative),
            ..spaced(Lines)
        };
        let answer = format!("{units}e-{places}");
        let output = format!("{output}e-{}", places + tolerance_places);
        prop_assert_eq!(wrong(&answer, &output, comparison).is_none(), (allowed + beyond).abs() <= allowed);
    }

    #[test]
    fn the_suggested_tolerance_accepts(value in -1e9..1e9_f64, error in -0.01..0.01_f64) {
        let [answer, output] = [value, value + error].map(|number| format!("{number:.7}"));
        if let Some(found) = wrong(&answer, &output, spaced(Lines)) {
            let hint = found.hint.unwrap();
            let tolerance = hint.split_once("tolerance = ").unwrap().1.split(' ').next().unwrap();
            prop_assert!(wrong(&answer, &output, within(tolerance.parse().unwrap())).is_none());
        }
    }
}
