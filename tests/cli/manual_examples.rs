//! The files that the manual shows work when they are copied.

use std::path::Path;
use std::{env, fs};

use serde_json::Value;

use crate::fixture::{Fixture, JUDGE, Outcome, REPOSITORY, has_tools};
use crate::manual::{blocks, example_files, manual};
use crate::mock_judges::{MockServer, Response};

fn page(path: &str) -> String {
    fs::read_to_string(Path::new(REPOSITORY).join(path)).unwrap()
}

/// A folder with every file that these pages show, and a time limit that no example comes near.
fn copy_from(pages: &[&str]) -> Fixture {
    let fixture = Fixture::new();
    fixture.write("judge.toml", "time_limit = '60s'\nexplain = false");
    for name in pages {
        for (path, contents) in example_files(&page(&format!("docs/{name}.md"))) {
            fixture.write(path, contents);
        }
    }
    fixture
}

/// Makes the change of a `diff` block in a file.
#[track_caller]
fn apply(fixture: &Fixture, diff: &str, path: &str) {
    let side = |sign| -> String {
        diff.split_inclusive('\n').filter_map(|line| line.strip_prefix(sign)).collect()
    };
    let text = fixture.read(path);
    assert!(text.contains(&side('-')), "{path} does not match\n{diff}");
    fixture.write(path, text.replace(&side('-'), &side('+')));
}

/// Switches a program from `checkers.md` to the ICPC protocol, with the first `changes` diffs.
fn switch_to_icpc(fixture: &Fixture, problem: &str, program: &str, changes: usize) {
    fixture.write(&format!("problems/{problem}/problem.toml"), "protocol = 'icpc'");
    for diff in &blocks(&page("docs/checkers.md"), "diff")[..changes] {
        apply(fixture, diff, &format!("problems/{problem}/{program}"));
    }
}

#[test]
#[cfg(unix)]
fn the_first_commands_of_the_readme_lead_to_an_accepted_case() {
    if !has_tools(&["g++"]) {
        return;
    }
    let readme = page("README.md");
    let (install, commands) = blocks(&readme, "sh")[0].split_once('\n').unwrap();
    assert!(install.starts_with("cargo install "));
    let fixture = Fixture::new();
    fixture.write("pasted", "5\n--- answer\n5\n");
    let folder = Path::new(JUDGE).parent().unwrap();
    let mut shell = fixture.program("sh");
    shell
        .args(["-ec", commands])
        .env("HOME", &fixture.root)
        .env("PATH", format!("{}:{}", folder.display(), env::var("PATH").unwrap()))
        .stdin(fs::File::open(fixture.path("pasted")).unwrap());
    Outcome::of(&mut shell).exits(0).says("1 passed, 0 failed");
}

#[test]
fn the_guide_finds_its_two_bugs_as_it_says() {
    if !has_tools(&["g++"]) {
        return;
    }
    let (guide, fixture) = (page("docs/guide.md"), copy_from(&["guide"]));
    let folder = "problems/codeforces/9999/a";
    fs::remove_file(fixture.path(&format!("{folder}/input.spec"))).unwrap();
    fixture.write("judge.toml", "time_limit = '60s'");
    let mut diffs = blocks(&guide, "diff").into_iter();
    for (screen, more) in blocks(&guide, "console").into_iter().zip(["", "--duration 170s"]) {
        let (command, report) = screen.strip_prefix("$ judge ").unwrap().split_once('\n').unwrap();
        fixture.judge(&format!("{command} {more}")).exits(1).says(report);
        apply(&fixture, diffs.next().unwrap(), &format!("{folder}/main.cpp"));
    }
    apply(&fixture, diffs.next().unwrap(), &format!("{folder}/main.cpp"));
    fixture.judge("test a").exits(0).says("2 passed");
}

#[test]
#[cfg(unix)]
fn the_checker_accepts_every_right_output_and_no_other_in_both_protocols() {
    if !has_tools(&["g++"]) {
        return;
    }
    let fixture = copy_from(&["checkers"]);
    fixture.case("cases/a/1", "3\n9 4 9\n", "1\n");
    let check = || {
        let printing = |output| fixture.judge(&format!("test a --json --command 'echo {output}'"));
        printing("1").has_verdicts("1=AC");
        printing("3").has_verdicts("1=AC");
        printing("2").has_verdicts("1=WA").says("the largest number is 9, not 4");
        for malformed in ["", "0", "4", "x", "1 3"] {
            printing(malformed).has_verdicts("1=WA").says("expected one position from 1 to 3");
        }
    };
    check();
    switch_to_icpc(&fixture, "a", "checker.cpp", 2);
    check();
}

#[test]
#[cfg(unix)]
fn the_interactor_accepts_a_binary_search_and_not_a_linear_one_in_both_protocols() {
    if !has_tools(&["g++"]) {
        return;
    }
    let fixture = copy_from(&["checkers"]);
    let check = || {
        let guessing = |guess: &str| {
            let search = format!(
                "low=1; read high
                 while guess=$(({guess})); echo $guess; read reply; do case $reply in
                   higher) low=$((guess + 1));; lower) high=$((guess - 1));; *) exit;;
                 esac; done"
            );
            fixture.write("search.sh", search).judge("test b --json --command 'sh search.sh'")
        };
        guessing("(low + high) / 2").has_verdicts("1=AC");
        guessing("low").has_verdicts("1=WA").says("the solution did not find 618");
    };
    check();
    switch_to_icpc(&fixture, "b", "interactor.cpp", 1);
    check();
}

#[test]
fn every_spec_generates_small_and_large_inputs() {
    let manual = manual();
    let mut specs = blocks(&manual, "text");
    specs.retain(|block| block.contains("\nwhere\n"));
    assert!(specs.len() >= 6);
    for spec in specs {
        let fixture = Fixture::new();
        fixture.write("a.spec", spec);
        let small = fixture.judge("gen --spec a.spec --seed 1").exits(0).stdout;
        let large = fixture.judge("gen --spec a.spec --seed 1 --max").exits(0).stdout;
        assert!((2..1000).contains(&small.len()) && large.len() > 100_000, "{spec}");
    }
}

#[test]
fn the_validator_accepts_what_the_generator_prints_and_rejects_a_bad_case() {
    if !has_tools(&["python3"]) {
        return;
    }
    let fixture = copy_from(&["input-spec"]);
    fixture.write("problems/a/main.py", "");
    let generate = |flags: &str| fixture.judge(&format!("gen a {flags}")).exits(0).stdout;
    assert_eq!(generate("--seed 1"), generate("--seed 1"));
    assert_ne!(generate("--seed 1"), generate("--seed 2"));
    let largest = generate("--seed 1 --max");
    assert!(largest.starts_with("200000\n"));

    fixture.case("cases/a/largest", largest, "");
    fixture.case("cases/a/negative", "2\n1 -3\n", "");
    let violations = fixture.judge("verify a --json").exits(1).events("violation");
    assert_eq!(violations.len(), 1);
    assert_eq!(violations[0]["case"], "negative");
    assert!(violations[0]["message"].as_str().unwrap().contains("a positive sum"));
}

/// The events of a report, without the figures that change from run to run.
fn without_measurements(report: &str) -> Vec<Value> {
    let mut events: Vec<Value> = report.lines().map(|line| line.parse().unwrap()).collect();
    for event in &mut events {
        for key in ["cpu_ms", "wall_ms", "memory_kib"] {
            if let Some(figure) = event.get_mut(key) {
                *figure = Value::Null;
            }
        }
    }
    events
}

#[test]
fn the_stress_example_and_the_json_report_are_what_judge_prints() {
    if !has_tools(&["python3"]) {
        return;
    }
    let fixture = copy_from(&["cases", "stress"]);
    let stress_page = page("docs/stress.md");
    // The lines above the failure have the limits and a time.
    let shown = blocks(&stress_page, "text")[1].split_once("\n\n").unwrap().1;
    fixture.judge("stress a").exits(1).says(shown);
    fixture.judge("stress a --json").exits(1).says(blocks(&stress_page, "json")[0]);

    assert_eq!(
        without_measurements(&fixture.judge("test a --json").exits(1).stdout),
        without_measurements(blocks(&page("docs/json.md"), "json")[0]),
    );
}

#[test]
fn the_package_layout_verifies() {
    if !has_tools(&["python3"]) {
        return;
    }
    let fixture = copy_from(&["cases", "stress", "verify"]);
    for path in blocks(&page("docs/verify.md"), "text")[1].lines() {
        let contents = match path.rsplit_once('/').unwrap().1 {
            "problem.yaml" => fixture.read(path),
            "negative.in" => "1\n-1\n".into(),
            "negative.ans" => "-1\n".into(),
            "all_ranges.py" => fixture.read("problems/a/brute.py"),
            "starts_at_zero.py" => fixture.read("problems/a/main.py"),
            sample => fixture.read(&format!("cases/a/sample/{sample}")),
        };
        fixture.write(path, contents);
    }
    let outcome = fixture.judge("verify subarray").exits(0).never_says("warning");
    outcome.says("2 s, 256 MiB").says("2 as expected, 0 not");
}

#[test]
fn the_template_is_copied_and_compiles() {
    if !has_tools(&["g++"]) {
        return;
    }
    let fixture = copy_from(&["importing"]);
    fixture.judge("new a --lang cpp").exits(0);
    let (template, solution) =
        (fixture.read("templates/main.cpp"), fixture.read("problems/a/main.cpp"));
    assert!(solution.starts_with("// a, 20"), "{solution}");
    assert_eq!(solution.splitn(3, '\n').last(), template.splitn(3, '\n').last());
    fixture.case("cases/a/1", "2\n", "").judge("test a --json").has_verdicts("1=AC");
}

#[test]
fn the_library_example_prints_the_total() {
    let fixture = copy_from(&["library"]);
    fixture.judge("init").exits(0);
    fixture.case("cases/a/1", "2 100\n3 4\n", "total 107\n");
    fixture.judge("test a --json").has_verdicts("1=AC");
}

#[test]
fn the_credentials_file_is_read() {
    let fixture = copy_from(&["submitting"]);
    let server = MockServer::start(|_| Response::new(200, "1 2\n"));
    let mut new = fixture.command("new https://adventofcode.com/2024/day/1");
    // The page's `~` is an ordinary folder here.
    new.env("XDG_CONFIG_HOME", fixture.path("~/.config"))
        .env("JUDGE_AOC_URL", server.url())
        .env("no_proxy", "*");
    for name in ["AOC_SESSION", "JUDGE_AOC_TOKEN", "JUDGE_AOC_CONTACT"] {
        new.env_remove(name);
    }
    Outcome::of(&mut new).exits(0);
    let request = &server.requests("/input")[0];
    assert_eq!(request.header("cookie"), "session=YOUR_SESSION_COOKIE");
    assert!(request.header("user-agent").contains("you@example.org"));
}

#[test]
fn the_subtasks_of_the_manual_give_their_points() {
    if !has_tools(&["python3"]) {
        return;
    }
    let fixture = copy_from(&["subtasks"]);
    fixture.write("problems/a/main.py", "print(input())");
    for name in ["small/1", "2-1", "3-1"] {
        fixture.case(&format!("cases/a/{name}"), "1\n", "1\n");
    }
    fixture.judge("verify").exits(0).says("100 / 100");

    let table = blocks(&page("docs/subtasks.md"), "text")[0].to_owned();
    let command = "test problems/lean-weeks/two_pointers.rs --explain=false --time-limit 60s";
    Fixture::in_repository().judge(command).exits(1).says(&table);
}

#[test]
fn the_scorer_of_the_manual_scores_and_its_history_opens() {
    if !has_tools(&["python3"]) {
        return;
    }
    let fixture = copy_from(&["heuristics"]);
    fixture.write("scores/a/history.json", blocks(&page("docs/heuristics.md"), "json")[0]);
    fixture.write("cases/a/0000.in", "3\n").write("problems/a/main.py", "print(1, 3, 2)");
    fixture.judge("test --json").exits(0).has_scores("4/null");
    fixture.write("problems/a/main.py", "print(1, 1, 2)");
    fixture.judge("test").exits(1).says("expected each number from 1 to 3 once");
}
