//! Finding cases, in this tool's layout and in others'.

use std::os::unix::fs::symlink;

use crate::fixture::{Fixture, Outcome};

/// A standalone `a.sh` that prints its input, among files that all hold `1`.
pub fn standalone(files: &str) -> Fixture {
    let fixture = Fixture::new();
    fixture.with_shell_language().write("a.sh", "cat");
    files
        .split(' ')
        .filter(|file| !file.is_empty())
        .for_each(|file| _ = fixture.write(file, "1\n"));
    fixture
}

#[test]
fn every_layout_is_found_beside_a_loose_file_in_any_letter_case() {
    let table = [
        ("1.in 1.ans", "1"),
        ("1.IN 1.Out", "1"),
        ("I.1 O.1", "1"),
        ("in/x.txt out/x.txt", "x"),
        ("in/x out/x", "x"),
        ("in/b01.txt out/b01.txt b.sh", "b01"),
        ("in/x_00.in out/x_00.out", "x_00"),
        ("tests/01 tests/01.a", "01"),
        ("test/sample-1.in test/sample-1.out", "sample-1"),
        ("testcases/a/in/x.txt testcases/a/out/x.txt testcases/b/in/y.txt b.sh", "x"),
        ("tests/1.in tests/1.ans", "1"),
        ("in1.txt ans1.TXT", "1"),
        ("A.in1 A.ans1 B.in1 B.ans1 B.sh", "A_1"),
        ("a_1.in a_1.out b_1.in b_1.out b.sh", "a_1"),
        ("input/input0.txt output/output0.txt", "0"),
        ("data/secret/1.in data/secret/1.ans data/invalid_input/2.in", "secret/1"),
    ];
    for (files, case) in table {
        let outcome =
            standalone(files).judge("test a.sh --json").has_verdicts(&format!("{case}=AC"));
        assert_eq!(outcome.stderr, "", "{files}");
    }
}

#[test]
fn cases_may_be_anywhere() {
    let fixture = standalone("far/away/in/x.txt far/away/out/x.txt far/I.2 far/O.2");
    fixture.judge("test a.sh --cases far --json").has_verdicts("2=AC away/x=AC");
}

#[test]
fn cph_and_cargo_compete_bring_their_limits() {
    let fixture = standalone("");
    let cph =
        r#"{"timeLimit": 1500, "memoryLimit": 64, "tests": [{"input": "1\r\n", "output": "1"}]}"#;
    fixture.write(".cph/.a.sh_0123abcd.prob", cph);
    fixture.judge("test a.sh").exits(0).says("1.5 s, 64 MiB");

    let yaml = "type: Batch\ntimelimit: 2s 500ms\nmatch:\n  Float:\n    absolute_error: 1e-3\n\
        cases:\n  - name: sample1\n    in: |\n      1.0001\n    out: |\n      1\n";
    fixture.write("src/bin/b.sh", "cat").write("testcases/b.yml", yaml);
    fixture.judge("test src/bin/b.sh").exits(0).says("2.5 s").says("sample1");
}

#[test]
fn a_polygon_package_is_read_by_its_own_patterns() {
    let fixture = standalone("p/t/001.i p/t/001.o");
    let xml = r#"<problem><judging input-file="" output-file=""><testset name="tests">
        <time-limit>3000</time-limit><memory-limit>67108864</memory-limit><test-count>1</test-count>
        <input-path-pattern>t/%03d.i</input-path-pattern>
        <answer-path-pattern>t/%03d.o</answer-path-pattern></testset></judging>
        <assets><checker><source path="check.sh"/></checker></assets></problem>"#;
    fixture.write("p/problem.xml", xml).write("p/check.sh", "echo never >&2; exit 1");
    fixture.judge("test a.sh --cases p").exits(1).says("3 s, 64 MiB").says("checker: never");
}

#[test]
fn a_case_with_no_answer_is_never_a_pass() {
    let fixture = standalone("3.in");
    fixture.judge("test a.sh --json").exits(2).has_verdicts("3=RAN").says(r#""unchecked":1"#);
    fixture.case("1", "1", "1").judge("test a.sh").exits(0).says("1 passed, 0 failed, 1 unchecked");
}

#[test]
fn no_cases_names_the_places_searched() {
    let fixture = standalone("");
    fixture.judge("test a.sh").exits(2).says("has no cases; searched ., {test,tests,");
    fixture.write("problems/b/main.sh", "cat").judge("test b").exits(2).says("searched cases/b");
}

#[test]
fn order_is_natural_however_the_runs_finish() {
    let fixture = standalone("");
    fixture.write("a.sh", "read n; [ $n = 1 ] && sleep 0.1; echo $n");
    (1..=12).for_each(|n| _ = fixture.case(&n.to_string(), format!("{n}\n"), n.to_string()));
    let expected: Vec<String> = (1..=12).map(|n| format!("{n}=AC")).collect();
    fixture.judge("test a.sh --json -j4").has_verdicts(&expected.join(" "));
}

#[test]
fn ans_beats_out() {
    standalone("1.in 1.ans").write("1.out", "stale").judge("test a.sh --json").has_verdicts("1=AC");
}

#[test]
fn clutter_is_skipped() {
    let fixture = standalone("t/1.in t/1.ans t/1.in~ t/.2.in t/#3.in# t/.1.in.swp t/4.ans");
    symlink(".", fixture.path("t/loop")).unwrap();
    let outcome = fixture.judge("test a.sh --cases t --json").exits(0).has_verdicts("1=AC");
    assert_eq!(outcome.stderr.lines().count(), 2, "{}", outcome.stderr);
    outcome.says("t/4.ans: an answer with no input").says("t/loop: the link leads in a circle");
}

#[test]
fn an_unreadable_case_is_the_judges_error() {
    let fixture = standalone("1.ans 2.in 2.ans");
    symlink("gone", fixture.path("1.in")).unwrap();
    fixture.judge("test a.sh --json").exits(2).has_verdicts("1=JE 2=AC").says("cannot read 1.in");
}

#[test]
fn an_ambiguous_folder_names_both_files() {
    standalone("1.in 1.ans I.1 O.1")
        .judge("test a.sh")
        .exits(2)
        .says("1.in and I.1 would both be the case `1`");
}

#[test]
fn named_files_are_used_without_touching_the_users_folder() {
    let fixture = standalone("1.in 1.ans");
    let judge = |body| -> Outcome {
        fixture.write("a.sh", body).judge("test a.sh --input-file cow.in --output-file cow.out")
    };
    judge("cp cow.in cow.out; echo noise").exits(0);
    judge("cat cow.in").exits(1).says("it wrote no file named cow.out");
    assert!(!fixture.path("cow.in").exists() && !fixture.path("cow.out").exists());
}

#[test]
fn a_helpers_name_or_a_scratch_case_hides_nothing() {
    let files = "a.in a.ans gen.sh gen_1.in gen_1.ans sample.sh test/sample-1.in test/sample-1.out";
    standalone(files).judge("test a.sh --json").has_verdicts("a=AC gen_1=AC sample-1=AC");
    let files = "1.in 1.ans n_100.in n_100.ans tests/x/1.in tests/x/1.ans";
    standalone(files).judge("test a.sh --json").has_verdicts("1=AC n_100=AC x/1=AC");
}

#[test]
fn cases_left_out_on_a_guess_are_named_and_a_given_folder_is_never_narrowed() {
    let fixture = standalone("1.in 1.ans big.sh big.in big.ans");
    let warning = "left out 1 case named after another problem, such as big; `--cases .` runs all";
    fixture.judge("test a.sh --json").has_verdicts("1=AC").says(warning);
    fixture.judge("test a.sh --json --cases .").has_verdicts("1=AC big=AC");
    standalone("A.in1 A.ans1 B.in1 B.ans1")
        .judge("test a.sh --json")
        .has_verdicts("A_1=AC")
        .says("B_1");
}

#[test]
fn a_compilers_a_out_is_no_answer() {
    let fixture = standalone("a.in a.out");
    fixture.judge("test a.sh --json").has_verdicts("a=AC");
    fixture.write("a.out", b"\x7fELF\x02").judge("test a.sh --json").has_verdicts("a=RAN");
}

#[test]
fn a_listed_problem_also_gets_the_cases_beside_it() {
    let fixture =
        standalone("cases/p/1.in cases/p/1.ans problems/p/test/1.in problems/p/test/1.out");
    fixture.write("problems/p/main.sh", "cat").judge("test --json").has_verdicts("1=AC p/1=AC");
    fixture.write("problems/q/sol.sh", "cat").case("cases/q/1", "1", "1");
    fixture.judge("test").exits(0).says("problems/q has no solution to judge");
}

#[test]
fn a_checker_beside_a_loose_file_is_used_unless_it_could_be_anothers() {
    let fixture = standalone("1.in 1.ans");
    fixture.write("checker.sh", "exit 1").judge("test a.sh --json").has_verdicts("1=WA");
    let outcome = fixture.write("b.sh", "").judge("test a.sh --json").has_verdicts("1=AC");
    outcome.says("`--checker checker.sh` uses it");
}

#[test]
fn run_leaves_a_case_with_the_named_files_names_alone() {
    let fixture = standalone("cow.in cow.out");
    fixture.write("problem.toml", "input_file = \"cow.in\"\noutput_file = \"cow.out\"");
    fixture.write("a.sh", "cp cow.in cow.out");
    assert_eq!(fixture.judge_with_input("run a.sh", "typed").exits(0).stdout, "typed");
    assert_eq!(fixture.read("cow.out"), "1\n");
}

#[test]
fn a_stray_file_is_pointed_out_and_never_reaches_the_next_case() {
    let fixture = standalone("1.in 1.ans 2.in 2.ans");
    fixture.write("a.sh", "cat >> kept; cat kept").judge("test a.sh -j1").exits(0);
    fixture.write("a.sh", "cat > output.txt").judge("test a.sh").says("it wrote output.txt");
}
