//! Whole diffs as they are drawn, and what must hold for every diff.

use proptest::prelude::*;
use unicode_width::UnicodeWidthStr;

use super::*;
use crate::check;
use crate::model::{Comparison, Spacing};
use crate::report::console::plain;

fn diff_of(answer: &str, output: &str, comparison: Comparison, width: usize) -> Option<Diff> {
    let [answer, output] = [answer, output].map(|text| text.as_bytes().to_vec().into());
    let wrong = check::compare(&answer, &output, comparison, 0).unwrap()?;
    let is_whole = wrong.answer.total_lines.max(wrong.output.total_lines) <= 10;
    let difference = Difference { answer: wrong.answer, output: wrong.output, comparison };
    Some(side_by_side(&difference, is_whole, width))
}

fn drawn(answer: &str, output: &str, comparison: Comparison) -> Vec<String> {
    plain(&diff_of(answer, output, comparison, 40).unwrap().text).lines().map(Into::into).collect()
}

#[test]
fn lines_stand_side_by_side_with_a_caret_at_the_first_difference() {
    let expected = [
        "     expected    output",
        "  1  YES         YES",
        "  2  1 2 3     ≠ 1 5 3",
        "                   ^",
        "  3  NO        ≠ YES",
    ];
    assert_eq!(drawn("YES\n1 2 3\nNO\n", "YES\n1 5 3\nYES\n", Comparison::default()), expected);
}

#[test]
fn an_inserted_line_gets_a_row_of_its_own() {
    let expected = [
        "     expected       output",
        "  1  a           1  a",
        "               ≠ 2  debug",
        "                    ^",
        "  2  b           3  b",
    ];
    assert_eq!(drawn("a\nb\n", "a\ndebug\nb\n", Comparison::default()), expected);
}

#[test]
fn exact_comparison_draws_whitespace() {
    let exact = Comparison { spacing: Spacing::Exact, ..Comparison::default() };
    assert_eq!(
        drawn("1 2\n", "1 2 \n", exact)[1..],
        ["  1  1·2↵      ≠ 1·2·↵", "                    ^"]
    );
}

#[test]
fn only_tokens_that_the_comparison_rejects_are_marked() {
    let lenient =
        Comparison { ignore_case: true, absolute_tolerance: Some(0.1), ..Comparison::default() };
    let text = diff_of("1 yes 0.5 7\n", "2 YES 0.55 8\n", lenient, 80).unwrap().text;
    assert!(text.contains(&format!("{} yes 0.5 {}", paint(GOOD, 1), paint(GOOD, 7))), "{text}");
    assert!(text.contains(&format!("{} YES 0.55 {}", paint(BAD, 2), paint(BAD, 8))), "{text}");
}

#[test]
fn a_long_output_is_shown_only_around_the_difference() {
    let answer: String = (1..=100).map(|number| format!("{number}\n")).collect();
    let diff = diff_of(&answer, &answer.replace("50", "x"), Comparison::default(), 80).unwrap();
    assert_eq!((diff.shown, diff.is_partial), (48..56, true));
    let diff = diff_of("1\n2\n", "1\n3\n", Comparison::default(), 80).unwrap();
    assert_eq!((diff.shown, diff.is_partial), (1..3, false));
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn the_caret_is_under_the_wrong_token_and_no_line_is_too_wide(
        before in "([a-c日\x1b]{1,6} ){0,200}",
        after in "( [a-c日]{1,6}){0,200}",
        width in 30..200usize,
    ) {
        let [answer, output] = ['A', 'X'].map(|token| format!("{before}{token}{after}\n"));
        let text = plain(&diff_of(&answer, &output, Comparison::default(), width).unwrap().text);
        let lines: Vec<&str> = text.lines().collect();
        let column = |line: &str, wanted| line.find(wanted).map(|at| line[..at].width());
        prop_assert!(lines[1].contains('A') && lines[1].contains('X'), "{text}");
        prop_assert_eq!(column(lines[1], 'X'), column(lines[2], '^'));
        prop_assert!(lines.iter().all(|line| line.width() <= width), "{text}");
    }
}
