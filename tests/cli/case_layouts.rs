//! The names and files in which other tools and contests keep their cases.

use crate::finding_cases::standalone;
use crate::fixture::Fixture;

#[test]
fn names_that_differ_in_a_word_are_paired_beside_a_file_and_when_added() {
    let table = [
        ("in_1.txt out_1.txt", "1"),
        ("task.in.1a task.out.1a", "task.1a"),
        ("task.dummy.in.1 task.dummy.out.1", "task.dummy.1"),
        ("grader.in.1 grader.expect.1", "grader.1"),
        ("001.dat 001.ans", "001"),
        ("inputs/x.txt expected/x.txt", "x"),
        ("TS1_Input.txt ts1_output.TXT", "TS1"),
    ];
    for (files, case) in table {
        let outcome =
            standalone(files).judge("test a.sh --json").has_verdicts(&format!("{case}=AC"));
        assert_eq!(outcome.stderr, "", "{files}");
        let fixture = standalone(&format!("far/{}", files.replace(' ', " far/")));
        fixture.judge("add a.sh far").exits(0);
        fixture.judge("test a.sh --json").has_verdicts(&format!("far/{case}=AC"));
    }
}

#[test]
fn competitests_problems_share_a_folder() {
    let fixture = standalone(
        "A.Two-Sums_input0.txt A.Two-Sums_output0.txt A.Two-Sums_input1.txt \
         B.Towers.sh B.Towers_input0.txt B.Towers_output0.txt",
    );
    fixture.write("A.Two-Sums.sh", "cat");
    let test = || {
        fixture.judge("test A.Two-Sums.sh --json").has_verdicts("A.Two-Sums_0=AC A.Two-Sums_1=RAN")
    };
    assert_eq!(test().stderr, "");
    fixture.write("C.Next_input0.txt", "");
    test().says("left out 1 case named after another problem, such as C.Next_0");
}

#[test]
fn a_given_input_folder_is_run_and_the_outputs_beside_it_are_no_answers() {
    let fixture = standalone("tools/in/0000.txt tools/in/0001.txt tools/out/0000.txt");
    fixture.judge("test a.sh --cases tools/in --json").has_verdicts("0000=RAN 0001=RAN");
}

#[test]
fn a_stray_input_is_a_case_only_in_a_given_folder_with_no_other() {
    let fixture = standalone("tests/1.in tests/1.ans in1 big_input_1.txt far/in_1.txt");
    fixture.judge("test a.sh --json").has_verdicts("1=AC");
    fixture.judge("test a.sh --cases far --json").has_verdicts("1=RAN");
}

#[test]
fn a_solutions_own_output_is_never_its_answer() {
    let fixture = standalone("A.in1 A.out1 input.txt output.txt");
    fixture.judge("test a.sh --json").has_verdicts("A_1=RAN").says("A.out1: cpbooster keeps");
}

#[test]
fn finding_no_cases_names_the_files_passed_over() {
    let fixture = standalone("t/q1.text t/r1.text");
    let message = "ignored t/q1.text, t/r1.text";
    fixture.judge("test a.sh --cases t").exits(2).says(message);
    fixture.judge("add a.sh t").exits(2).says(message);
    standalone("q.1 q.2 q.3 q.4 q.5")
        .judge("test a.sh")
        .says("ignored q.1, q.2, q.3, q.4 and 1 more");
}

#[test]
fn another_attempt_gets_the_cases_of_the_first_wherever_they_are() {
    let stores = [
        (".cph/.a.sh_01.prob", r#"{"tests": [{"input": "1", "output": "1"}]}"#),
        ("testcases/a.yml", "cases: [{in: '1', out: '1'}]"),
        ("a.sh:tests", r#"[{"test": "1", "correct_answers": ["1"]}]"#),
        ("a.sh__tests", r#"[{"test": "1", "correct_answers": ["1"]}]"#),
    ];
    let folder = standalone("a/1.in a/1.ans");
    let all = stores.map(|(name, text)| {
        let fixture = standalone("");
        fixture.write(name, text);
        fixture
    });
    for fixture in all.into_iter().chain([folder]) {
        fixture.write("a_brute.sh", "cat").write("ab.sh", "cat");
        fixture.judge("test a.sh --json").has_verdicts("1=AC");
        fixture.judge("test a_brute.sh --json").has_verdicts("1=AC");
        fixture.judge("test ab.sh").exits(2).says("has no cases");
        fixture
            .case("a_brute_2", "2", "2")
            .judge("test a_brute.sh --json")
            .has_verdicts("a_brute_2=AC");
    }
}

#[test]
fn an_empty_expected_output_is_an_answer_and_an_absent_one_is_none() {
    let stores = [
        (
            ".cph/.a.sh_01.prob",
            r#"{"tests": [{"input": "junk", "output": ""}, {"input": "", "output": ""}, {"input": "x"}]}"#,
        ),
        (
            "testcases/a.yml",
            "cases: [{in: junk, out: \"\\n\"}, {in: '', out: ''}, {in: x, out: ~}]",
        ),
    ];
    for (name, text) in stores {
        standalone("").write(name, text).judge("test a.sh --json").has_verdicts("1=WA 2=AC 3=RAN");
    }
}

fn compete(head: &str, cases: &str) -> Fixture {
    let fixture = standalone("");
    fixture.write("testcases/a.yml", format!("type: Batch\n{head}\ncases: [{cases}]"));
    fixture
}

#[test]
fn cargo_competes_two_errors_stay_apart() {
    let cases = "{in: '1000000.5', out: '1000000.0'}, {in: '0.0000005', out: '0'}";
    let table = [
        ("absolute_error: 1e-6", "1=WA 2=AC"),
        ("relative_error: 1e-6, absolute_error: ~", "1=AC 2=WA"),
        ("relative_error: 1e-6, absolute_error: 1e-9", "1=AC 2=WA"),
    ];
    for (errors, verdicts) in table {
        let fixture = compete(&format!("match: {{Float: {{{errors}}}}}"), cases);
        fixture.judge("test a.sh --json").has_verdicts(verdicts);
        fixture.judge("test a.sh --json --tolerance 1e-6").has_verdicts("1=AC 2=AC");
    }
    let cases = "{in: '1.01', out: '1'}, {in: '1.01', out: '1', match: Lines}";
    let fixture = compete("match: {Float: {absolute_error: 0.1}}", cases);
    fixture.judge("test a.sh --json").has_verdicts("1=AC 2=WA");
}

#[test]
fn cargo_competes_time_limit_may_come_in_parts() {
    compete("timelimit: 1m 30s", "{in: '1', out: '1'}").judge("test a.sh").exits(0).says("90 s");
}

#[test]
fn a_polygon_problem_that_runs_twice_is_refused() {
    let fixture = standalone("p/01 p/01.a");
    let xml = |runs: u8| {
        format!(
            r#"<problem><judging run-count="{runs}"><testset><test-count>1</test-count>
            <input-path-pattern>%02d</input-path-pattern>
            <answer-path-pattern>%02d.a</answer-path-pattern></testset></judging></problem>"#
        )
    };
    fixture.write("p/problem.xml", xml(1)).judge("test a.sh --cases p").exits(0);
    fixture.write("p/problem.xml", xml(2)).judge("test a.sh --cases p").exits(2).says("run-count");
}
