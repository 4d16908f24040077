//! Finding the sub-test that fails, and `--subtest`.

use serde_json::{Value, json};
use snapbox::{assert_data_eq, str};

use crate::fixture::{Fixture, has_tools};

/// Five lists. Only the fourth has a negative number.
const LISTS: &str = "5\n3\n1 2 3\n1\n7\n2\n4 4\n4\n5 -1 2 9\n2\n6 8\n";
const SUMS: &str = "6\n7\n8\n15\n14\n";

/// `body` runs for each list `a`.
fn for_each_list(body: &str) -> String {
    let start = "import sys\nseen = []\nfor t in range(int(input())):\n";
    let read = "input()\na = list(map(int, input().split()))";
    let lines = read.lines().chain(body.lines()).map(|line| format!("    {line}\n"));
    start.to_owned() + &lines.collect::<String>()
}

pub fn lists(body: &str) -> Fixture {
    let fixture = Fixture::new();
    fixture.write("problems/a/main.py", for_each_list(body)).case("cases/a/sample/1", LISTS, SUMS);
    fixture
}

/// The `subtest` of the first case.
fn found(fixture: &Fixture) -> Value {
    fixture.judge("test a --json --explain").exits(1).events("case")[0]["subtest"].clone()
}

fn fourth(alone: bool) -> Value {
    json!({"index": 4, "count": 5, "first_line": 8, "last_line": 9, "alone": alone})
}

#[test]
fn only_the_failing_sub_test_is_shown_with_its_own_stderr() {
    let fixture = lists("print('list', a, file=sys.stderr)\nprint(sum(map(abs, a)))");
    let report = fixture.judge("test a").exits(1).stdout;
    assert_data_eq!(
        report.split("\n\n").nth(1).unwrap(),
        str![[r#"
WA a sample/1: line 4, column 1: expected 15, got 17 (1 of 5 lines differs)
  sub-test 4 of 5 (input lines 8–9) also fails by itself
  input
    4
    5 -1 2 9
     expected    output
  1  15        ≠ 17
                 ^
  stderr
    list [5, -1, 2, 9]
  if several answers are right, add a checker: judge new a --with checker
  rerun: judge test a --case sample/1 --subtest 4
"#]]
    );
    assert_eq!(found(&fixture), fourth(true));
}

#[test]
fn json_has_it_only_with_explain() {
    let fixture = lists("print(sum(map(abs, a)))");
    fixture.judge("test a --json").has_verdicts("sample/1=WA").never_says("subtest");
    fixture.judge("test a --explain=false").exits(1).never_says("sub-test");
    fixture.write("problems/a/input.spec", "t\nrepeat t:\n  n\n  a[n]\nwhere\n1 <= t, n, a <= 9\n");
    let explained = fixture.judge("test a --json --explain");
    let explanation = &explained.events("explanation")[0];
    assert_eq!((&explanation["problem"], &explanation["case"]), (&json!("a"), &json!("sample/1")));
    assert!(explained.stdout.lines().last().unwrap().contains(r#""event":"summary""#));
}

#[test]
fn one_that_passes_by_itself_points_to_state_from_an_earlier_one() {
    let fixture = lists("seen += a\nprint(sum(a) + (len(seen) == 10))");
    assert_eq!(found(&fixture), fourth(false));
    fixture
        .judge("test a")
        .says("sub-test 4 of 5 (input lines 8–9) passes by itself")
        .says("the likely cause is state left by an earlier sub-test")
        .says("≠ 16")
        .says("rerun: judge test a --case sample/1\n");
}

#[test]
fn a_solution_may_read_everything_first_and_crash_before_it_prints() {
    if !has_tools(&["g++"]) {
        return;
    }
    let fixture = Fixture::new();
    let main = "#include <cstdio>\n#include <cstdlib>\nint all[99], sums[9], count, at = 1;\n\
        int main() { while (scanf(\"%d\", all + count) == 1) count++;\n\
        for (int t = 0; t < all[0]; t++) for (int n = all[at++]; n--; sums[t] += all[at++])\n\
        if (all[at] < 0) abort();\n\
        for (int t = 0; t < all[0]; t++) printf(\"%d\\n\", sums[t]); }";
    fixture.write("problems/a/main.cpp", main).case("cases/a/1", LISTS, SUMS);
    assert_eq!(found(&fixture), fourth(true));
    fixture.judge("test a").says("RE a 1").says("expected\n    15\n").never_says("6 8");
}

#[test]
fn sub_tests_may_print_several_lines() {
    let print_all = "print(len(a))\nfor x in a: print(abs(x))";
    let answer = "3\n1\n2\n3\n1\n7\n2\n4\n4\n4\n5\n-1\n2\n9\n2\n6\n8\n";
    let or_no = "print('NO' if len(a) == 2 else f'YES\\n{abs(min(a))}')";
    let labelled = "print(f'Case #{t + 1}:')\nprint(sum(map(abs, a)))";
    let solutions = [
        (print_all, answer),
        ("print(len(a))\nfor x in a:\n    if x > 0: print(x)", answer),
        (or_no, "YES\n1\nYES\n7\nNO\nYES\n-1\nNO\n"),
        ("print('YES')\nif min(a) > 0: print(min(a))", "YES\n1\nYES\n7\nYES\n4\nYES\n-1\nYES\n6\n"),
        (labelled, "Case #1:\n6\nCase #2:\n7\nCase #3:\n8\nCase #4:\n15\nCase #5:\n14\n"),
        (
            "for x in a:\n    if x % 2: print(abs(x))\nprint('end')",
            "1\n3\nend\n7\nend\nend\n5\n-1\n9\nend\nend\n",
        ),
    ];
    for (body, answer) in solutions {
        let fixture = lists(body);
        fixture.write("cases/a/sample/1.ans", answer);
        assert_eq!(found(&fixture), fourth(true), "{body}");
        fixture.judge("test a --subtest 5 --json").has_verdicts("sample/1=AC");
        fixture.judge("test a --subtest 4 --json").has_verdicts("sample/1=WA");
    }
}

#[test]
fn a_format_that_fits_the_answer_by_chance_is_not_trusted() {
    // It prints the list in pairs. `2 4` and `3 1` look like the counts of the lines after them.
    for last_pair in ["print(x, 0)", "pass", "print(x, y); print(0)"] {
        let each = format!("    if y == 6: {last_pair}\n    else: print(x, y)");
        let fixture = lists(&format!("for x, y in zip(a[::2], a[1::2]):\n{each}"));
        let input = "2\n4\n2 4 1 3\n10\n7 2 8 5 10 9 3 1 4 6\n";
        fixture.case("cases/a/sample/1", input, "2 4\n1 3\n7 2\n8 5\n10 9\n3 1\n4 6\n");
        assert_eq!(found(&fixture)["index"], 2, "{last_pair}");
        fixture.judge("test a --subtest 1").exits(0);
    }
}

#[test]
fn a_checker_judges_the_sub_tests() {
    let fixture = lists("print(*reversed([abs(x) for x in a]))");
    let checker = "import sys\nrows = lambda at: [sorted(row.split()) for row in open(sys.argv[at])]\n\
        sys.exit(0 if rows(2) == rows(3) else 1)";
    fixture.write("problems/a/checker.py", checker);
    fixture.write("cases/a/sample/1.ans", "1 2 3\n7\n4 4\n5 -1 2 9\n6 8\n");
    assert_eq!(found(&fixture), fourth(true));
}

#[test]
fn files_as_people_save_them_give_the_same_sub_test() {
    let fixture = lists("print(sum(map(abs, a)))");
    let with_spaces = LISTS.replace('\n', " \n") + "\n";
    for input in
        [format!("\u{feff}{}", LISTS.replace('\n', "\r\n")), with_spaces, LISTS.trim().into()]
    {
        fixture.case("cases/a/sample/1", &input, SUMS.replace('\n', "\r\n"));
        assert_eq!(found(&fixture), fourth(true), "{input:?}");
    }
}

#[test]
fn a_spec_divides_what_inference_cannot() {
    let fixture = Fixture::new();
    let main = "v = list(map(int, open(0).read().split()))\n\
        for i in range(v[0]): print(abs(v[2 + i]) * v[1])";
    fixture.write("problems/a/main.py", main).case("cases/a/1", "3 2\n4\n-5\n6\n", "8\n-10\n12\n");
    assert_eq!(found(&fixture), Value::Null);
    fixture.write(
        "problems/a/input.spec",
        "t k\nrepeat t:\n  x\nwhere\n1 <= t, k <= 9\n-9 <= x <= 9\n",
    );
    let second = json!({"index": 2, "count": 3, "first_line": 3, "last_line": 3, "alone": true});
    assert_eq!(found(&fixture), second);
}

#[test]
fn the_queries_or_points_of_one_test_are_not_sub_tests() {
    let each_line = "seen = []\nfor _ in range(int(input())):\n    x = input(); seen.append(x)\n";
    let wrong_solutions = [
        ("    print(sum(abs(int(x)) for x in seen))", "1 2 -3 4", "1 3 0 4"),
        ("print(sum(abs(int(x)) for x in seen))", "1 2 -3 4", "4"),
        ("    print(x + '2' if seen.count(x) > 1 else 'OK')", "a b a c", "OK OK a1 OK"),
        ("    print(max(int(x) % 7 for x in seen))", "3 5 8 9", "3 5 8 9"),
        (
            "    print(len(set(seen) - {'-3'}) if x != '-3' or len(seen) > 1 else 0)",
            "3 3 -3 4 5",
            "1 1 0 1 2",
        ),
    ];
    for (body, items, answer) in wrong_solutions {
        let lines = |words: &str| words.replace(' ', "\n") + "\n";
        let input = format!("{}\n{}", items.split(' ').count(), lines(items));
        let fixture = Fixture::new();
        fixture.write("problems/a/main.py", format!("{each_line}{body}"));
        fixture.case("cases/a/1", input, lines(answer));
        assert_eq!(found(&fixture), Value::Null, "{body}");
    }
}

#[test]
fn tests_of_one_line_are_named_too() {
    let each_line = "best = 0\nfor _ in range(int(input())):\n    x = int(input())\n";
    for (body, alone) in [("print(x % 8)", true), ("best = max(best, x); print(best)", false)] {
        let fixture = Fixture::new();
        fixture.write("problems/a/main.py", format!("{each_line}    {body}"));
        let (numbers, index) = ("2\n5\n9\n7\n", if alone { 3 } else { 4 });
        let found = found(fixture.case("cases/a/1", format!("4\n{numbers}"), numbers));
        assert_eq!((&found["index"], &found["alone"]), (&json!(index), &json!(alone)));
    }
}

#[test]
fn a_missing_line_end_is_not_blamed_on_the_next_sub_test() {
    let fixture = lists("print(sum(a), end='' if len(a) == 1 else '\\n')");
    fixture.judge("test a").exits(1).says("expected 7, got 78").never_says("sub-test");
}

#[test]
fn a_crash_needs_no_answer_and_a_broken_case_does_not_hide_it() {
    let fixture = lists("assert min(a) > 0\nprint(sum(a))");
    fixture.case("cases/a/typed", "2 2 1 2\n1 5\n", "3\n5\n");
    assert_eq!(found(&fixture), fourth(true));
    std::fs::remove_file(fixture.path("cases/a/sample/1.ans")).unwrap();
    assert_eq!(found(&fixture), fourth(true));
}

#[test]
fn a_right_solution_never_fails_a_sub_test() {
    let numbered = lists("print(t + 1, sum(a))");
    numbered.write("cases/a/sample/1.ans", "1 6\n2 7\n3 8\n4 15\n5 14\n");
    let outcome = numbered.judge("test a --subtest 2 --json").has_verdicts("sample/1=RAN");
    outcome.says("its answer may depend on them").never_says("no case has an answer");

    let labelled = lists("print(f'Game {t + 1}:', sum(a))");
    labelled
        .write("cases/a/sample/1.ans", "Game 1: 6\nGame 2: 7\nGame 3: 8\nGame 4: 15\nGame 5: 14\n");
    labelled.judge("test a --subtest 2 --json").has_verdicts("sample/1=AC");
}

#[test]
fn a_sub_test_on_which_anything_is_right_does_not_discredit_the_checker() {
    let checker = "import sys\ninputs, output, answer = (open(it).read().split() for it in sys.argv[1:4])\n\
        sys.exit(0 if inputs == '1 3 1 2 3'.split() or output == answer else 1)";
    for flags in ["", "--subtest 1"] {
        let mut fixture = lists("print(sum(a) + (len(a) == 1))");
        fixture.cache = fixture.path("cache");
        fixture.write("problems/a/checker.py", checker).judge(&format!("test a {flags}"));
        fixture.write("problems/a/main.py", for_each_list("print(sum(a))"));
        fixture.judge("test a --json").has_verdicts("sample/1=AC");
    }
    let fixture = lists("print(sum(a))");
    fixture.write("problems/a/checker.py", "").judge("test a --subtest 1").says("accepts junk");
}

#[test]
fn the_flag_runs_one_sub_test_as_an_input_of_its_own() {
    let fixture = lists("print(sum(map(abs, a)))");
    fixture.judge("test a --case 1 --subtest 3").exits(0).says("only sub-test 3 of 5");
    fixture.judge("test a --case 1 --subtest 4").exits(1).says("--case sample/1 --subtest 4");
    // One sub-test that passes does not clear the failure of its case.
    fixture.case("cases/a/own/2", "1\n1\n1\n", "1\n").judge("test a --case 1 --subtest 1").exits(0);
    fixture.judge("test a --failed --json").has_verdicts("sample/1=WA");
    fixture.write("problems/a/main.py", "print(open(0).read(), end='')");
    let printed = fixture.judge("run a --case 1 --subtest 4").exits(0).stdout;
    assert_eq!(printed.replace("\r\n", "\n"), "1\n4\n5 -1 2 9\n");
}

#[test]
fn a_sub_test_that_does_not_exist_is_an_error_with_the_next_step() {
    let fixture = lists("print(sum(a))");
    for command in ["test", "run", "debug"] {
        let outcome = fixture.judge(&format!("{command} a --case 1 --subtest 6")).exits(2);
        outcome.says("there is no sub-test 6: sample/1 has 5 sub-tests; use a number from 1 to 5");
    }
    fixture.judge("test a --subtest 0").exits(2).says("there is no sub-test 0");
    fixture
        .case("cases/a/sample/2", LISTS, SUMS)
        .judge("test a --subtest 1")
        .exits(2)
        .says("--case");
    fixture.write("b.py", "").case("b.1", "2 7\n", "9\n");
    fixture.judge("test b.py --subtest 1").exits(2).says("describe its format in");
}
