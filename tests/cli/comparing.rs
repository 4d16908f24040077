//! When an output counts as the answer, and how a difference is shown.

use crate::fixture::{Fixture, Outcome};

fn compare(answer: impl AsRef<[u8]>, output: impl AsRef<[u8]>, flags: &str) -> Outcome {
    let fixture = Fixture::new();
    fixture.case("1", "", answer).write("output", output);
    fixture.judge(&format!("test --command 'cat output' {flags}"))
}

pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn each_near_miss_is_named_with_what_accepts_it() {
    let table = [
        (
            "7 8\n",
            "7\n8\n",
            "only the layout differs; compare = \"tokens\" accepts it (set it in problem.toml, or with --compare)",
            "--compare tokens",
        ),
        (
            "Yes\n",
            "YES\n",
            "only letter case differs; ignore_case = true accepts it (set it in problem.toml, or with --ignore-case)",
            "--ignore-case",
        ),
        ("0.5\n", "0.50002\n", "tolerance = 1e-4 accepts it", "--tolerance 1e-4"),
    ];
    for (answer, output, hint, flags) in table {
        compare(answer, output, "").exits(1).says(hint);
        compare(answer, output, flags).exits(0);
    }
    compare("a\nb\n", "b\na\n", "").exits(1).says("the same lines in another order");
    compare("1\n2\n", "1\n", "").exits(1).says("cut short");
    compare("1\n", "1\n2\n", "").exits(1).says("extra output");
}

#[test]
fn invisible_differences_count_only_under_exact_where_they_are_drawn() {
    for (output, drawn) in
        [("1 2 \n", "1·2·"), ("1 2", "the end of the output"), ("1 2\r\n", "\\r")]
    {
        compare("1 2\n", output, "").exits(0);
        compare("1 2\n", output, "--compare exact").exits(1).says(drawn);
    }
}

#[test]
fn cases_saved_on_windows_are_clean_text_to_solutions_and_checkers() {
    let fixture = Fixture::new();
    fixture.case("1", "é\r\n2\r\n", "é\r\n2\r\n").case("2", "\u{feff}é\n2\n", "\u{feff}é\n2\n");
    fixture.case("3", utf16("é\r\n2\r\n"), utf16("é\r\n2\r\n")).write("clean", "é\n2\n");
    fixture.with_shell_language().write("check.sh", "cmp $1 $2 && cmp $2 $3");
    let solution = "test --json --command 'cmp - clean && cat clean'";
    fixture.judge(solution).has_verdicts("1=AC 2=AC 3=AC");
    fixture
        .judge(&format!("{solution} --checker check.sh --cases ."))
        .has_verdicts("1=AC 2=AC 3=AC");
    fixture
        .judge("test --json --cases . --command cat --compare exact")
        .has_verdicts("1=AC 2=AC 3=AC");
    let exact = "test --json --cases . --command 'cat clean' --compare exact";
    fixture.judge(exact).has_verdicts("1=WA 2=WA 3=WA");
}

#[test]
fn a_lone_carriage_return_ends_a_line_in_the_answer_and_in_the_output() {
    let fixture = Fixture::new();
    fixture.with_shell_language().write("check.sh", "cmp $2 $3");
    let test = "test --json --cases . --command 'cat output'";
    for (number, answer) in ["1\r2\r", "1\n2\n", "1\r\n2\r"].iter().enumerate() {
        fixture.case(&number.to_string(), "", answer);
    }
    for output in ["1\r2\r", "1\n2\n", "1\r\n2\r\n"] {
        fixture.write("output", output).judge(test).has_verdicts("0=AC 1=AC 2=AC");
        fixture.judge(&format!("{test} --checker check.sh")).has_verdicts("0=AC 1=AC 2=AC");
    }
    fixture.write("output", "1\r2").judge(test).has_verdicts("0=AC 1=AC 2=AC");
    fixture.write("output", "1 2\n").judge(test).has_verdicts("0=WA 1=WA 2=WA");
    compare("1 2\n", "1\r2\n", "").exits(1).says("got the end of the line");
    compare("1\r2\r", "1\r3\r", "").exits(1).says("line 2, column 1: expected 2, got 3");
}

#[test]
fn a_tolerance_of_zero_tells_any_two_numbers_apart() {
    compare("9007199254740993", "9007199254740992", "--tolerance 0").exits(1);
    compare("9007199254740993", "9007199254740993.0", "--tolerance 0").exits(0);
}

#[test]
fn tolerance_accepts_numbers_only() {
    compare("3.0 0.0 1000000000.0", "3 -0.0 1000000500.0", "--tolerance 1e-6").exits(0);
    for output in ["nan", "inf"] {
        compare("0.5", output, "--tolerance 1e-6").exits(1);
    }
}

#[test]
fn odd_bytes_are_compared_as_bytes_and_shown_escaped() {
    compare(b"a\xff\0\n", b"a\xff\0\n", "").exits(0);
    let outcome = compare(b"a\xfe\n", b"a\xff\0\x1b[2J\n", "").exits(1);
    outcome.says(r"expected a\xFE, got a\xFF\x00\x1B[2J").never_says("\x1b");
}

#[test]
fn a_large_output_is_shown_as_a_window_that_fits() {
    let numbers = |from: u32, count, gap| {
        (from..from + count).map(|n| format!("{n}{gap}")).collect::<String>()
    };
    let all_different = compare(numbers(0, 200_000, "\n"), numbers(1, 200_000, "\n"), "").exits(1);
    let line = numbers(0, 100_000, " ");
    let one_wrong = compare(&line, line.replace(" 77777 ", " 77778 "), "").exits(1);
    for outcome in [&all_different, &one_wrong] {
        let view =
            outcome.stdout.lines().filter(|line| line.starts_with("  ") && !line.contains("full "));
        assert!(view.clone().all(|line| line.chars().count() <= 80), "{}", outcome.stdout);
        assert!(view.count() < 30);
    }
    all_different.says("line 1, column 1: expected 0, got 1").says("of 200000").says("hidden");
    let column = line.find(" 77777 ").unwrap() + 2;
    let one_wrong = one_wrong.says(&format!("line 1, column {column}: expected 77777, got 77778"));
    let kept = one_wrong.stdout.split_once("full output: ").unwrap().1.lines().next().unwrap();
    assert_eq!(std::fs::metadata(kept).unwrap().len(), line.len() as u64);
}

#[test]
fn lines_are_aligned_only_when_their_counts_differ() {
    let outcome =
        compare("YES\nNO\nYES\nNO\n", "NO\nYES\nNO\nYES\n", "").says("4 of 4 lines differ");
    assert_eq!(outcome.stdout.matches('≠').count(), 4, "{}", outcome.stdout);
    let outcome = compare("a\nb\nc\nd\n", "a\ndebug\nb\nc\nd\n", "");
    let together = |line: &&str| line.matches(" c").count() == 2 && !line.contains("column");
    assert_eq!(outcome.stdout.lines().filter(together).count(), 1, "{}", outcome.stdout);
}
