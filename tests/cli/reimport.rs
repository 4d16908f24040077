//! Which import is the same problem again, and what an import leaves of the user's files.

use std::fs::{self, Permissions};
#[cfg(unix)]
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::json;

use crate::fixture::{Fixture, Outcome};
use crate::listen::{ONCE, import, listed, task_with};
use crate::new::workspace;

const ONE_PAGE: &str = "https://contest.example/problem/all";

fn click(fixture: &Fixture, url: &str, name: &str, sample: &str) -> Outcome {
    let tests = json!([{ "input": sample, "output": sample }]);
    let task = task_with(json!({ "url": url, "name": name, "tests": tests }));
    import(fixture.command(ONCE), &task).exits(0)
}

/// The first sample of each problem.
fn samples(fixture: &Fixture) -> Vec<String> {
    let ids = listed(fixture, "problem");
    ids.iter().map(|id| fixture.read(&format!("cases/{id}/sample/1.in"))).collect()
}

#[test]
fn problems_that_share_a_url_stay_apart_in_any_order() {
    let fixture = workspace();
    click(&fixture, ONE_PAGE, "A. Task", "a");
    click(&fixture, ONE_PAGE, "B. Task", "b").says("has its own folder");
    assert_eq!(samples(&fixture), ["a", "b"]);
    click(&fixture, ONE_PAGE, "B. Task", "b2");
    click(&fixture, ONE_PAGE, "A. Task", "a2");
    assert_eq!(samples(&fixture), ["a2", "b2"]);
    assert_eq!(listed(&fixture, "title"), ["A. Task", "B. Task"]);
}

#[test]
fn the_title_and_the_samples_say_whether_it_is_the_same_problem() {
    let kattis = |contest| format!("https://open.kattis.com/contests/{contest}/problems/sum");
    let (first_url, other_url) = (kattis("x"), kattis("y"));
    for (first, second, url, sample, count) in [
        ("A1. Sum (easy)", "A2. Sum (hard)", &first_url, "1", 2),
        ("A: Practice", "A: Contest", &first_url, "2", 2),
        ("Easy", "Hard", &first_url, "1", 2),
        ("A. Sum", "A. Сумма", &first_url, "1", 1),
        ("Sum", "Problem A - Sum", &other_url, "2", 1),
        ("Problem C - Sum", "Problem A - Sum", &other_url, "2", 1),
    ] {
        let fixture = workspace();
        click(&fixture, &first_url, first, "1");
        click(&fixture, url, second, sample);
        assert_eq!(samples(&fixture).len(), count, "{first}, then {second}");
    }
}

#[test]
fn a_problem_is_known_after_the_user_has_changed_its_title() {
    let fixture = workspace();
    click(&fixture, ONE_PAGE, "A. Task", "a");
    fixture.write("problems/contest.example/all/problem.toml", "title = 'Mine'");
    click(&fixture, ONE_PAGE, "B. Task", "b");
    click(&fixture, ONE_PAGE, "A. Task", "a2");
    assert_eq!(samples(&fixture), ["a2", "b"]);
}

#[test]
fn a_record_without_a_title_leaves_it_to_the_settings() {
    let fixture = workspace();
    click(&fixture, ONE_PAGE, "A. Task", "a");
    let record = "cases/contest.example/all/sample/.imported";
    fixture.write(record, fixture.read(record).split_once('#').unwrap().0);
    click(&fixture, ONE_PAGE, "B. Task", "b");
    assert_eq!(samples(&fixture), ["a", "b"]);
}

#[test]
fn the_complete_problemset_of_codeforces_gives_each_problem_its_own_page() {
    let fixture = workspace();
    click(&fixture, "https://codeforces.com/contest/1/problems?locale=en", "B. Sum", "b");
    click(&fixture, "https://codeforc.es/gym/7/problems", "C2. Sum", "c");
    click(&fixture, "https://codeforces.net/contest/1/problem/B", "B. Sum", "b2");
    assert_eq!(listed(&fixture, "problem"), ["codeforces/1/b", "codeforces/7/c2"]);
    assert_eq!(listed(&fixture, "url")[0], "https://codeforces.com/contest/1/problem/B");
}

#[test]
#[cfg(unix)]
fn a_file_that_an_import_fills_in_keeps_its_link_its_permissions_and_its_bytes() {
    let fixture = workspace();
    fixture.write("linked.toml", "[package]\nname = 'p'\n").write("problems/.gitignore", "");
    fs::set_permissions(fixture.path("linked.toml"), Permissions::from_mode(0o600)).unwrap();
    symlink("../linked.toml", fixture.path("problems/Cargo.toml")).unwrap();
    fixture.judge("new a").exits(0);
    assert!(fixture.read("linked.toml").contains("a/main.rs"));
    assert_eq!(fixture.path("linked.toml").metadata().unwrap().permissions().mode() & 0o777, 0o600);

    let latin = b"# caf\xe9\n[package]\nname = 'p'\n";
    fixture.write("linked.toml", latin).judge("new b").exits(0).says("is not UTF-8");
    assert_eq!(fs::read(fixture.path("problems/Cargo.toml")).unwrap(), latin);
}

const HACKER_CUP: &str =
    "https://www.facebook.com/codingcompetitions/hacker-cup/2024/round-1/problems/A";

#[test]
#[cfg(unix)]
fn a_hacker_cup_problem_uses_the_standard_streams() {
    let fixture = Fixture::new();
    fixture.with_shell_language().write("templates/main.sh", "cat");
    let task = task_with(json!({
        "url": HACKER_CUP, "timeLimit": 360_000,
        "input": { "type": "regex", "pattern": "sum_.*input[.]txt" },
        "output": { "type": "file", "fileName": "sum_output.txt" },
    }));
    import(fixture.command(&format!("{ONCE} --lang shell")), &task).exits(0).never_says("put");
    fixture.judge("test --json").exits(0).has_verdicts("sample/1=AC");
}

#[test]
#[cfg(unix)]
fn a_stored_name_of_a_hacker_cup_upload_binds_only_a_solution_that_uses_it() {
    let fixture = Fixture::new();
    fixture.with_shell_language().case("cases/a/1", "1", "1");
    for (url, solution, verdict) in [
        (HACKER_CUP, "cat", "1=AC"),
        (HACKER_CUP, "cat > sum_output.txt", "1=AC"),
        (HACKER_CUP, "echo 2", "1=WA"),
        (ONE_PAGE, "cat", "1=WA"),
    ] {
        let settings =
            format!("url = '{url}'\ntime_limit = '360s'\noutput_file = 'sum_output.txt'");
        fixture.write("problems/a/problem.toml", settings).write("problems/a/main.sh", solution);
        fixture.judge("test --json").has_verdicts(verdict);
    }
}

#[test]
fn a_sample_completes_a_case_that_has_its_input_and_no_answer() {
    let fixture = workspace();
    let own = "cases/contest.example/all/own";
    fixture.write(&format!("{own}/1.in"), "a\n").write(&format!("{own}/2.in"), "b\n");
    fixture.case(&format!("{own}/3"), "a\n", "mine");
    click(&fixture, ONE_PAGE, "A. Task", "a").says("own/1.ans");
    assert_eq!(fixture.read(&format!("{own}/1.ans")), "a");
    assert!(!fixture.path(&format!("{own}/2.ans")).exists());
    assert_eq!(fixture.read(&format!("{own}/3.ans")), "mine");
}
