//! `judge test`: its flags, its reports and its exit statuses.

use std::process::Stdio;

use serde_json::json;
use snapbox::{assert_data_eq, str};

use crate::fixture::{Fixture, Outcome};

/// Problem `a`, whose solution prints its input. It fails `sample/2` and `big/10`.
pub fn echoing() -> Fixture {
    let fixture = Fixture::new();
    fixture.with_shell_language().write("problems/a/main.sh", "cat");
    fixture.case("cases/a/big/2", "2\n", "2\n").case("cases/a/big/10", "10\n", "11\n");
    fixture.case("cases/a/sample/1", "1\n", "1\n");
    fixture.case("cases/a/sample/2", "3 2 1\n2 2 0\n", "3 2 1\n2 1 0\n");
    fixture
}

#[test]
fn shows_each_case_each_group_and_a_failure_in_full() {
    let outcome = echoing().judge("test a --case sample --case big/2").exits(1);
    assert_data_eq!(
        outcome.stdout,
        str![[r#"
a   2 s, 256 MiB
  AC   big/2 [..] ms [..] MiB [..]%
  AC   sample/1 [..]
  WA   sample/2 [..]%  line 2, column 3: expected 1, got 2[..]
by group
  AC   big/     1 of 1
  WA   sample/  1 of 2

WA a sample/2: line 2, column 3: expected 1, got 2 (1 of 2 lines differs)
  input
    3 2 1
    2 2 0
     expected    output
  1  3 2 1       3 2 1
  2  2 1 0     ≠ 2 2 0
                   ^
  if several answers are right, add a checker: judge new a --with checker
  rerun: judge test a --case sample/2

2 passed, 1 failed; slowest [..]% of the time limit

"#]]
    );
}

#[test]
fn a_small_failure_is_shown_rather_than_a_large_one() {
    let fixture = echoing();
    fixture.case("cases/a/big/1", "7 ".repeat(500), "8");
    fixture
        .judge("test")
        .says("WA a big/10:")
        .never_says("WA a big/1:")
        .never_says("WA a sample/2:");
}

#[test]
fn the_rerun_command_repeats_the_failure() {
    let rerun = |fixture: &Fixture, command: &str| {
        let outcome = fixture.judge(command).exits(1);
        let again = outcome.stdout.split_once("rerun: judge ").unwrap().1.lines().next().unwrap();
        fixture.judge(&format!("{again} --json"))
    };
    let fixture = echoing();
    fixture.case("cases/a/it's [odd]", "1 \n", "1\n");
    rerun(&fixture, "test a --compare exact --case 'it*'").has_verdicts("it's [odd]=WA");
    rerun(Fixture::new().case("-1", "", "1"), "test --command 'echo 3'").has_verdicts("-1=WA");
}

#[test]
fn json_has_the_promised_shapes_in_natural_order() {
    let outcome = echoing().judge("test --json").exits(1);
    let build =
        json!({"event": "build", "problem": "a", "solution": "main.sh", "ok": true, "message": ""});
    assert_eq!(outcome.events("build"), [build]);
    let case = &outcome.events("case")[3];
    assert_eq!(case["mismatch"], json!({"line": 2, "column": 3, "expected": "1", "actual": "2"}));
    assert!(["cpu_ms", "wall_ms", "memory_kib"].iter().all(|key| case[key].as_f64() > Some(0.0)));
    let summary = r#"{"event":"summary","format":1,"passed":2,"failed":2,"unchecked":0}"#;
    assert_eq!(outcome.stdout.lines().last(), Some(summary));
    outcome.has_verdicts("big/2=AC big/10=WA sample/1=AC sample/2=WA");
}

#[test]
fn junit_is_well_formed_whatever_a_solution_prints() {
    let fixture = echoing();
    fixture.case("cases/a/<&>", b"]]>\x1b\0\xff\"\n", "x\n").write("cases/a/open.in", "");
    fixture.judge("test --junit problems/a/main.sh").exits(2).says("such as report.xml");
    fixture.judge("test --junit out/report.xml").exits(1);
    let xml = fixture.read("out/report.xml");
    let report = roxmltree::Document::parse(&xml).unwrap();
    let count = |tag| report.descendants().filter(|node| node.has_tag_name(tag)).count();
    assert_eq!(["testcase", "failure", "skipped"].map(count), [6, 3, 1]);
    for node in [report.root_element(), report.root_element().first_element_child().unwrap()] {
        let totals = ["tests", "failures", "skipped", "errors"].map(|name| node.attribute(name));
        assert_eq!(totals, ["6", "3", "1", "0"].map(Some));
    }
    assert!(report.descendants().any(|node| node.attribute("name") == Some("<&>")));
}

#[test]
fn fail_fast_stops_at_the_first_failure_in_order() {
    let fixture = echoing();
    fixture.write("problems/a/main.sh", "read n; [ $n = 1 ] && sleep 1000; echo $n");
    let outcome = fixture.judge("test --json --fail-fast -j4 --time-limit 10min").exits(1);
    outcome.has_verdicts("big/2=AC big/10=WA");
    fixture.judge("test --fail-fast").says("1 passed, 1 failed, 2 cases not run");
}

#[test]
fn failed_runs_what_failed_until_it_passes() {
    let fixture = echoing();
    fixture.judge("test").exits(1);
    fixture.write("cases/a/big/10.ans", "10\n");
    fixture.judge("test --failed --json").has_verdicts("big/10=AC sample/2=WA");
    fixture.judge("test --failed --json").has_verdicts("sample/2=WA");
}

#[test]
fn many_problems_take_a_line_each_and_a_broken_one_blocks_no_other() {
    let fixture = Fixture::new();
    fixture.with_shell_language();
    for id in ["round/2", "round/10", "solo"] {
        fixture.write(&format!("problems/{id}/main.sh"), "cat").case(
            &format!("cases/{id}/1"),
            "1",
            "1",
        );
    }
    assert_data_eq!(
        fixture.judge("test round").exits(0).stdout,
        str![[r#"
AC   round/2       1/1 [..]
AC   round/10      1/1 [..]

2 passed, 0 failed; slowest [..]

"#]]
    );
    fixture.write("problems/solo/problem.toml", "time_limit = fast");
    fixture.judge("test").exits(2).says("2 passed").says("problems/solo/problem.toml:1:");
    let inside = Outcome::of(fixture.command("test").current_dir(fixture.path("cases/round/2")));
    inside.exits(0).says("1 passed");
}

#[test]
fn mistakes_in_the_command_get_a_suggestion() {
    let fixture = echoing();
    fixture.write("problems/standpipe/main.sh", "cat");
    fixture.judge("test standpip").exits(2).says("did you mean `standpipe`?");
    fixture.judge("test a --case sampel/1").exits(2).says("did you mean `sample/1`?");
    fixture
        .judge("test a --command no-such-program")
        .exits(2)
        .says("`no-such-program` is not a program");
    fixture.judge("test a --cases nowhere").exits(2).says("--cases nowhere");
    fixture.judge("test a --time-limit 2000").exits(2).says("needs a unit");
    Fixture::new().judge("test").exits(2).says("judge init");
}

#[test]
fn a_closed_pipe_keeps_the_exit_status() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let fixture = echoing();
    let outcome =
        Outcome::of(fixture.command("test").stdout(writer).stderr(Stdio::piped())).exits(1);
    assert_eq!(outcome.stderr, "");
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_gets_colour_unless_it_is_refused() {
    use crate::fixture::{JUDGE, has_tools};

    if !has_tools(&["script"]) {
        return;
    }
    let fixture = echoing();
    let on_terminal = |setting: &str| {
        let line = format!("TERM=xterm {setting} '{JUDGE}' test");
        Outcome::of(fixture.program("script").args(["-qec", &line, "/dev/null"])).exits(1)
    };
    on_terminal("").says("\x1b[31mWA");
    on_terminal("NO_COLOR=1").never_says("\x1b[31m").says("WA a big/10");
    fixture.judge("test").never_says("\x1b");
}

#[test]
fn list_shows_limits_and_cases() {
    let fixture = echoing();
    fixture.write("problems/a/problem.toml", "title = \"Echo\\u001b\"\ntime_limit = 1.5");
    assert_data_eq!(
        fixture.judge("list").exits(0).stdout.replace('\\', "|"),
        str![[r#"
problem  time   memory   cases  kind   title
a        1.5 s  256 MiB  4      batch  Echo|x1B

"#]]
    );
    assert_eq!(fixture.judge("list --json").events("problem")[0]["time_limit_ms"], 1500.0);
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish"] {
        Fixture::new().judge(&format!("completions {shell}")).exits(0).says("fail-fast");
    }
}
