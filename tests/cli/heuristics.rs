//! Problems with an objective: scorers, the history, kept outputs and comparisons.

use std::process::Stdio;

use serde_json::Value;

use crate::fixture::{Fixture, Outcome};

const HISTORY: &str = "scores/a/history.json";

/// The inputs are 10, 20 and so on. The score is the output, and the solution prints its input.
fn problem(objective: &str, cases: usize) -> Fixture {
    let fixture = Fixture::new();
    fixture.with_shell_language().write("problems/a/main.sh", "cat");
    fixture.write("problems/a/problem.toml", format!("time_limit = 20\nobjective = '{objective}'"));
    fixture.write("problems/a/checker.sh", r#"[ $# = 2 ] && echo "Score = $(cat "$2")""#);
    for number in 1..=cases {
        fixture.write(&format!("cases/a/{number}.in"), format!("{number}0\n"));
    }
    fixture
}

fn history(fixture: &Fixture) -> Value {
    serde_json::from_str(&fixture.read(HISTORY)).unwrap()
}

fn best_scores(fixture: &Fixture) -> Vec<u64> {
    let history = history(fixture);
    let mut scores = Vec::from_iter(
        history["best"].as_object().unwrap().values().map(|it| it["score"].as_u64().unwrap()),
    );
    scores.sort();
    scores
}

#[test]
fn each_score_is_shown_against_the_best_so_far() {
    let fixture = problem("min", 2);
    let outcome = fixture.judge("test --json").exits(0).has_scores("30/null");
    assert_eq!(outcome.events("case")[1]["score"], 20);
    assert_eq!(fixture.read("scores/a/outputs/main.sh/2.txt"), "20\n");

    fixture.write("problems/a/main.sh", "echo 16");
    let outcome = fixture.judge("test").exits(0).says("16   62.50%").says("16  125.00%");
    outcome.says("2/2   32    16       93.75%  1 new best score").says("1 win, 1 loss, 0 ties");
    assert_eq!(best_scores(&fixture), [10, 16]);
    assert_eq!(history(&fixture)["runs"].as_array().unwrap().len(), 2);
}

#[test]
fn a_new_input_with_an_old_name_has_no_best_score() {
    let fixture = problem("max", 1);
    fixture.judge("test").exits(0);
    fixture.write("cases/a/1.in", "10\r\n").judge("test").says("the same score on every case");
    fixture.write("cases/a/1.in", "5\n").judge("test").says("100.00%").never_says("50.00%");
    assert_eq!(best_scores(&fixture), [5, 10]);
}

#[test]
fn an_output_that_the_scorer_rejects_is_never_accepted_or_kept_as_the_best() {
    let table = [
        ("echo 'Out of range: 7'; echo 'Score = 0'", "WA", "Out of range: 7"),
        ("echo 'Score = 0' >&2", "WA", "not valid"),
        ("echo 'Score = -1'", "WA", "not valid"),
        ("echo 'Wrong answer: overlap'; echo 'Score = 5'", "WA", "overlap"),
        ("echo 'Error: out of range'; echo 'Score = 1'", "WA", "out of range"),
        ("echo 'Score = 5'; exit 1", "WA", "Score = 5"),
        ("echo 'Score = 5'; exit 101", "JE", "exit status 101"),
        ("echo 'Score = inf'", "JE", "not a number"),
        ("echo fine", "JE", "printed no line like"),
    ];
    for (scorer, verdict, message) in table {
        let fixture = problem("min", 1);
        let outcome = fixture.write("problems/a/checker.sh", scorer).judge("test --json");
        outcome.has_verdicts(&format!("1={verdict}")).says(message);
        assert!(!fixture.path(HISTORY).exists() || best_scores(&fixture).is_empty(), "{scorer}");
    }
}

#[test]
fn an_objective_needs_a_program_that_gives_scores() {
    let fixture = problem("max", 1);
    fixture
        .write("problems/a/checker.sh", "exit 0")
        .judge("test --protocol oj")
        .exits(2)
        .says("got no score");
    fixture.write("problems/a/checker.sh", "echo points -2.5 >&2; exit 7");
    fixture.judge("test --json --protocol testlib").exits(0).has_scores("-2.5/null");
    std::fs::remove_file(fixture.path("problems/a/checker.sh")).unwrap();
    fixture.judge("test").exits(2).says("add the scorer as checker.*");
}

#[test]
fn solutions_are_compared_case_by_case() {
    let fixture = problem("max", 8);
    fixture.write("problems/a/more.sh", "read -r n; echo $((n + 1))");
    fixture.write("problems/a/mixed.sh", "read -r n; echo $((n / 10 % 2 ? n + 1 : n - 1))");
    let command = "test problems/a/main.sh problems/a/more.sh problems/a/mixed.sh";
    let comparisons = fixture.judge(&format!("{command} --json")).exits(0).events("comparison");
    let facts = |it: &Value| {
        format!(
            "{} {} {} {}",
            it["solution"],
            it["wins"],
            it["losses"],
            it["p_value"].as_f64().unwrap() < 0.05
        )
    };
    assert_eq!(
        Vec::from_iter(comparisons.iter().map(facts)),
        ["\"more.sh\" 8 0 true", "\"mixed.sh\" 4 4 false"]
    );

    let outcome = fixture.judge(&format!("{command} --svg plot.svg")).exits(0);
    outcome.says("better, by more than noise").says("may be noise").says("largest loss: 2, -5%");
    let svg = fixture.read("plot.svg");
    let document = roxmltree::Document::parse(&svg).unwrap();
    assert_eq!(document.descendants().filter(|node| node.has_tag_name("circle")).count(), 3 * 9);
    fixture.judge("test a --svg problems/a/more.sh").exits(2).says("not overwritten");
}

#[test]
fn standalone_files_share_their_history_and_their_outputs_are_not_cases() {
    let fixture = Fixture::new();
    fixture.with_shell_language().write("one.sh", "cat").write("two.sh", "echo 5");
    fixture.write("in/0000.txt", "4\n").script("vis", r#"echo "Score = $(cat "$2")""#);
    for _ in 0..2 {
        let outcome = fixture.judge("test one.sh two.sh --cases . --checker vis --objective max");
        outcome.exits(0).says("two.sh against one.sh: 1 win").says("2 passed");
    }
}

#[test]
fn a_history_that_cannot_be_used_is_left_as_it_is() {
    let fixture = problem("max", 1);
    fixture.judge("test").exits(0);
    let whole = fixture.read(HISTORY);
    let table = [
        (whole[..whole.len() / 2].to_owned(), "the history is damaged"),
        (String::new(), "history.json:1:0: the history is damaged"),
        (whole.replace("\"score\": 10", "\"score\": \"ten\""), "the history is damaged"),
        (whole.replace("\"format\": 1", "\"format\": 2"), "upgrade judge"),
        (whole.replace("\"max\"", "\"min\""), "is for the objective \"min\""),
    ];
    for (text, message) in table {
        fixture
            .write(HISTORY, &text)
            .judge("test --json")
            .exits(2)
            .has_scores("10/null")
            .says(message);
        assert_eq!(fixture.read(HISTORY), text);
    }
    fixture
        .write(HISTORY, format!("\u{feff}{}", whole.replace('\n', "\r\n")))
        .judge("test")
        .exits(0);
}

#[test]
fn runs_at_the_same_time_all_reach_the_history() {
    let fixture = problem("max", 3);
    let start = |number: usize| {
        let mut command = fixture.command(&format!("test a --command 'echo {number}'"));
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };
    for child in Vec::from_iter((1..=6).map(start)) {
        Outcome::from(child.wait_with_output().unwrap()).exits(0);
    }
    assert_eq!(history(&fixture)["runs"].as_array().unwrap().len(), 6);
    assert_eq!(best_scores(&fixture), [6, 6, 6]);
}

#[test]
fn a_solution_that_uses_its_whole_time_runs_once() {
    if !crate::fixture::has_tools(&["python3"]) {
        return;
    }
    let fixture = problem("max", 2);
    let log = fixture.path("log");
    fixture.write(
        "problems/a/timed.py",
        format!("import time\nopen({log:?}, 'a').write('x')\nwhile time.process_time() < 0.8: pass\nprint(1)"),
    );
    fixture.judge("test problems/a/timed.py --time-limit 1s -j 2");
    assert_eq!(fixture.read("log"), "xx");
}

#[test]
fn a_tester_gives_the_score_and_the_output_for_the_visualiser() {
    let fixture = problem("max", 2);
    fixture.write(
        "tool.sh",
        r#"n=$("$1"); echo "drawn $n"; echo "Score = $n" >&2; exit $((n == 10 ? 0 : 42))"#,
    );
    fixture.judge("test a --json --tester 'sh tool.sh {command}'").exits(0).has_scores("30/null");
    assert_eq!(fixture.read("scores/a/outputs/main.sh/1.txt"), "drawn 10\n");
    assert_eq!(best_scores(&fixture), [10, 20]);
}

#[test]
fn a_scorers_figures_are_no_rejection() {
    let fixture = problem("max", 1);
    fixture.write("problems/a/checker.sh", "echo 'Rejected orders: 3'; echo 'Score = 950'");
    fixture.judge("test --json").exits(0).has_scores("950/null");
}

#[test]
fn no_score_of_an_interactor_hides_a_crash() {
    let fixture = problem("min", 1);
    std::fs::remove_file(fixture.path("problems/a/checker.sh")).unwrap();
    fixture.write("problems/a/interactor.sh", "read -r reply; echo points 0 >&2; exit 7");
    fixture.write("problems/a/main.sh", "echo done; cat; exit 3");
    fixture.judge("test --json --protocol testlib").has_verdicts("1=RE");
}

#[test]
fn a_scorer_reads_what_an_interactor_has_written() {
    let fixture = problem("max", 1);
    fixture.write("problems/a/interactor.sh", r#"cat "$1"; read -r n; echo "$n" > "$2""#);
    fixture.write("problems/a/main.sh", "read -r n; echo $((n + 1))");
    fixture.judge("test --json").exits(0).has_scores("11/null");
}

#[test]
fn a_standalone_files_history_goes_by_its_cases() {
    let fixture = Fixture::new();
    fixture.with_shell_language().script("vis", r#"echo "Score = $(cat "$2")""#);
    fixture
        .write("a.sh", "cat")
        .write("a/1.in", "4\n")
        .write("b.sh", "echo 1")
        .write("b/1.in", "4\n");
    fixture.judge("test a.sh --checker vis --objective max").exits(0);
    fixture
        .judge("test b.sh --checker vis --objective min")
        .exits(0)
        .says("scores/b-cases/outputs");

    fixture.write("v1/c.sh", "cat").write("v2/c.sh", "echo 5");
    let outcome = fixture.judge("test v1/c.sh v2/c.sh --cases a --checker vis --objective max");
    outcome.exits(0).says("v2/c.sh against v1/c.sh: 1 win");
}

#[test]
fn only_runs_on_the_same_inputs_are_listed_together() {
    let fixture = problem("max", 2);
    fixture.judge("test --case 1").exits(0);
    fixture.judge("test --case 2").exits(0).never_says("UTC");
    fixture.judge("test --case 2").exits(0).says("UTC");
}
