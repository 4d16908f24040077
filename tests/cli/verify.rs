//! `judge verify`, on workspaces and on ICPC packages.

use snapbox::{assert_data_eq, str};

use crate::fixture::{Fixture, Outcome, has_tools};

pub fn expectations(outcome: &Outcome) -> String {
    let each = outcome.events("expectation").into_iter();
    each.map(|event| format!("{}={} ", event["solution"].as_str().unwrap(), event["ok"])).collect()
}

#[test]
fn the_shipped_problems_are_as_they_say() {
    let outcome = Fixture::in_repository().judge("verify --json").exits(0);
    let expectations = outcome.events("expectation");
    assert!(expectations.len() >= 18 && expectations.iter().all(|event| event["ok"] == true));
}

#[test]
fn the_known_mistake_is_seen_at_a_glance() {
    let outcome =
        Fixture::in_repository().judge("test problems/standpipe/reuse_grid.rs --explain=false");
    outcome.exits(1).says("expected 1, got 3").says("0 1 2 2 1 0  ≠ 0 3 2 2 3 0");
}

fn workspace(expect: &str) -> Fixture {
    let fixture = Fixture::new();
    fixture.with_shell_language().write("problems/a/problem.toml", format!("[expect]\n{expect}"));
    fixture.write("problems/a/main.sh", "cat").write("problems/a/one.sh", "echo 1");
    fixture.case("cases/a/sample/1", "1\n", "1\n").case("cases/a/secret/2", "2\n", "2\n");
    fixture
}

#[test]
fn shows_solutions_against_groups() {
    let outcome = workspace(r#""one.sh" = ["AC", "TLE"]"#).judge("verify").exits(1);
    assert_data_eq!(
        outcome.stdout,
        str![[r#"
a   2 s, 256 MiB
        solution  sample  secret  slowest
  ok    main.sh   AC      AC [..] ms [..]%
  FAIL  one.sh    AC      WA [..] ms [..]%
  one.sh: expected AC or TLE, but got WA on secret/2: line 1, column 1: expected 2, got 1
    rerun: judge test problems/a/one.sh --case secret/2

1 as expected, 1 not as expected

"#]]
    );
}

#[test]
fn a_single_verdict_must_occur() {
    workspace(r#""one.sh" = "WA""#).judge("verify").exits(0);
    workspace(r#""main.sh" = "WA""#).judge("verify").exits(1).says("expected WA on some case");
    workspace("").judge("verify problems/a/one.sh").exits(1).never_says("main.sh");
}

#[test]
fn a_compile_error_takes_one_line() {
    let fixture = workspace(r#""old.rs" = "WA""#);
    fixture.write("problems/a/old.rs", "fn main() { one(); two(); }");
    let outcome =
        fixture.judge("verify").exits(1).says("old.rs: it does not compile: error[E0425]");
    outcome.says("rerun: judge test problems/a/old.rs\n").never_says("`two`");
}

#[test]
fn a_broken_checker_is_an_error_and_no_mismatch() {
    let fixture = workspace("");
    fixture.write("problems/a/checker.sh", "exit 3");
    fixture
        .judge("verify")
        .exits(2)
        .says("JE on sample/1")
        .says("0 as expected, 0 not as expected, 1 error");
}

#[test]
fn inputs_are_held_to_the_spec_and_the_validator() {
    let fixture = workspace("");
    fixture.write("problems/a/input.spec", "n\nwhere\n2 <= n <= 9\n");
    fixture.write(
        "problems/a/validator.sh",
        "read n; [ $n != 2 ] || { echo two is out >&2; exit 1; }",
    );
    let outcome = fixture.judge("verify").exits(1).says("sample/1 breaks the constraints");
    outcome.says("secret/2 breaks the constraints: validator.sh").says("two is out");
    assert_eq!(fixture.judge("verify --json").events("violation").len(), 2);
}

pub fn package(yaml: &str, submissions: &[(&str, &str)]) -> Fixture {
    let fixture = Fixture::new();
    fixture.with_shell_language().write("p/problem.yaml", yaml);
    fixture.case("p/data/sample/1", "1\n", "Yes 1\n").case("p/data/secret/g/2", "2\n", "Yes 2\n");
    for (name, body) in submissions {
        fixture.write(&format!("p/submissions/{name}"), body);
    }
    fixture
}

pub const RIGHT: &str = "echo YES; cat";

#[test]
fn a_legacy_package_is_judged_by_its_folders_and_a_derived_limit() {
    let fixture = package(
        "limits:\n  memory: 128\n  time_multiplier: 1\n  time_resolution: 0.2\n",
        &[
            ("accepted/a.sh", RIGHT),
            ("accepted/b.hs", ""),
            ("accepted/c.sh", "echo No"),
            ("run_time_error/d.sh", "exit 1"),
            ("time_limit_exceeded/e.sh", "while :; do :; done"),
            ("wrong_answer/f.sh", "echo yes 1"),
        ],
    );
    assert_eq!(
        expectations(&fixture.judge("verify p --json").exits(1)),
        "accepted/a.sh=true accepted/b.hs=null accepted/c.sh=false run_time_error/d.sh=true \
         time_limit_exceeded/e.sh=true wrong_answer/f.sh=true "
    );
    fixture.write("my.sh", RIGHT).judge("test my.sh --cases p").exits(0).says("200 ms, 128 MiB");
}

#[test]
fn the_default_validators_flags_apply_group_by_group() {
    let fixture = package("validator_flags: float_tolerance 0.1", &[]);
    fixture.write("my.sh", "echo yes $(cat).05");
    fixture.judge("test my.sh --cases p --json").has_verdicts("sample/1=AC secret/g/2=AC");
    fixture.judge("test my.sh --cases p/data/secret --json").has_verdicts("secret/g/2=AC");
    fixture.write("p/data/secret/testdata.yaml", "output_validator_flags: case_sensitive");
    fixture.judge("test my.sh --cases p --json").has_verdicts("sample/1=AC secret/g/2=WA");
}

pub const CURRENT: &str = "problem_format_version: 2025-09\nlimits:\n  time_limit: 3\n";

#[test]
fn a_current_package_has_its_validator_and_submissions_yaml() {
    let fixture = package(CURRENT, &[("accepted/a.sh", "echo two"), ("rejected/b.sh", "echo one")]);
    let validator = r#"[ "$(cat)" = "${4:-$(cat)}" ] || [ -z "$4" ] && exit 42; exit 43"#;
    fixture.write("p/output_validator/check.sh", validator);
    fixture.write("p/data/secret/g/test_group.yaml", "output_validator_args: [two]");
    fixture.judge("verify p").exits(0).says("3 s, 2048 MiB, checked by check.sh");
    fixture
        .write("p/submissions/submissions.yaml", "rejected/b.sh:\n  sample:\n    required: [WA]");
    fixture.judge("verify p").exits(1).says("rejected/b.sh: expected OLE or WA on some case");
}

#[test]
fn an_interactive_package() {
    let fixture =
        package("validation: custom interactive", &[("accepted/a.sh", "read n; echo $n")]);
    let validator = "echo 5; read n; [ $n = 5 ] && exit 42; exit 43";
    fixture
        .write("p/output_validators/v/v.sh", validator)
        .write("p/submissions/wrong_answer/b.sh", "echo 4");
    fixture.judge("verify p").exits(0).says("2 as expected");
}

#[test]
fn what_is_not_supported_is_not_judged() {
    let fixture = package(&format!("{CURRENT}type: submit-answer"), &[("accepted/a.sh", RIGHT)]);
    fixture.judge("verify p").exits(2).says("not judged: submit-answer problems are not supported");
    fixture.write("my.sh", RIGHT).judge("test my.sh --cases p").exits(2).says("submit-answer");
    fixture.write("p/problem.yaml", "").write("p/data/testdata.yaml", "grading: custom");
    fixture.judge("verify p").exits(2).says("not judged: a custom grader is supported only");
}

#[test]
fn a_malformed_package_names_the_cause() {
    let table = [
        ("limits: [", "p/problem.yaml"),
        ("limits:\n  memory: -1", "limits of p/problem.yaml"),
        ("validation: custom", "p/output_validators has none"),
        ("validator_flags: float_tolerance", "needs a number after it"),
        ("problem_format_version: 2099", "legacy and 2025-09"),
    ];
    for (yaml, message) in table {
        package(yaml, &[("accepted/a.sh", RIGHT)]).judge("verify p").exits(2).says(message);
    }
}

#[test]
fn python_2_is_told_by_its_code_and_not_by_its_strings() {
    if !has_tools(&["python3"]) {
        return;
    }
    let new = "\"\"\"\nprint this\n\"\"\"\nx = 'note: print x'\nprint('Yes', input())";
    let files =
        [("accepted/new.py", new), ("accepted/old.py", "print 'Yes'"), ("accepted/README.md", "")];
    let outcome = package(CURRENT, &files).judge("verify p --json");
    assert_eq!(expectations(&outcome), "accepted/new.py=true accepted/old.py=null ");
}
