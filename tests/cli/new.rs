//! `judge new`.

use std::fs;

use serde_json::json;

use crate::fixture::{Fixture, HOME, Outcome, has_tools};
use crate::init::files;
use crate::listen::{ONCE, import, task_with};
use crate::mock_judges::{MockServer, Response, aoc, kattis};
use crate::short_names::{contests, judge_in};

pub fn workspace() -> Fixture {
    let fixture = Fixture::new();
    fixture.write("judge.toml", "");
    fixture
}

fn template_runs(language: &str, file: &str) {
    let fixture = workspace();
    fixture
        .judge(&format!("new a --lang {language}"))
        .exits(0)
        .says(&format!("created problems/a/{file}"));
    fixture
        .case("cases/a/1", "7 8\n", "7\n")
        .judge("test a --json --time-limit 60s")
        .exits(0)
        .has_verdicts("1=AC");
}

#[test]
fn the_rust_template_runs_without_the_library() {
    template_runs("Rust", "main.rs");
}

#[test]
fn the_other_templates_run() {
    for (tool, language, file) in [
        ("g++", "c++", "main.cpp"),
        ("gcc", "c", "main.c"),
        ("python3", "py", "main.py"),
        ("javac", "java", "Main.java"),
    ] {
        if has_tools(&[tool]) {
            template_runs(language, file);
        }
    }
}

#[test]
fn the_workspace_chooses_the_language_and_the_template() {
    let fixture = Fixture::new();
    let ruby = "[languages.ruby]\nextensions = [\"rb\"]\nrun = \"ruby {source}\"\n";
    fixture
        .write("judge.toml", format!("default_language = \"cpp\"\n{ruby}"))
        .write("templates/main.cc", "// mine\r\n");
    fixture.judge("new problems/a/").exits(0);
    assert_eq!(fixture.read("problems/a/main.cc"), "// mine\r\n");
    fixture.judge("new b --lang ruby").exits(0).says("templates/main.rb");
    assert_eq!(fixture.read("problems/b/main.rb"), "");
    fixture.judge("new c --lang cobol").exits(2).says("no language `cobol`");
    fixture
        .write("judge.toml", "default_language = \"cobol\"")
        .judge("new c")
        .exits(2)
        .says("judge.toml: default_language");
}

#[test]
fn an_existing_solution_is_kept() {
    let fixture = workspace();
    fixture.write("problems/a/main.py", "mine").write("problems/a/problem.toml", "time_limit = 7");
    let before = files(&fixture.root);
    fixture.judge("new a").exits(0).says("kept problems/a/main.py");
    fixture.judge("new a --lang python").exits(0).says("kept problems/a/main.py");
    assert_eq!(files(&fixture.root), before);
    fixture
        .judge("new a --lang c")
        .exits(0)
        .says("created problems/a/main.c")
        .says("main.py is a solution too");
}

#[test]
fn a_bad_id_is_refused_with_its_reason() {
    Fixture::new().judge("new a").exits(2).says("judge init");
    let fixture = workspace();
    fixture
        .write("problems/round/a/main.py", "")
        .write("problems/tools/Cargo.toml", "")
        .write("problems/notes", "");
    let before = files(&fixture.root);
    for (id, reason) in [
        ("../a", "use letters, digits"),
        ("/a", "use letters, digits"),
        ("''", "use letters, digits"),
        ("'a b'", "use letters, digits"),
        ("'a\x1b[2J'", r"a\x1B[2J"),
        ("a/a/a/a/a/a/a/a/a", "at most 8 parts"),
        ("Lib", "the workspace's own"),
        ("a/problems/b", "the workspace's own"),
        ("tools/a", "problems/tools is a crate"),
        ("notes", "problems/notes is a file"),
        ("round", "a folder of problems"),
        ("round/a/b", "problems/round/a is a problem"),
        ("b.cpp", "judge new b --lang cpp"),
        ("https://codeforces.com/contest/1901", "a contest's page"),
        ("atcoder.jp/contests/abc300/tasks", "a contest's page"),
        ("ftp://judge.example/a", "not a problem's URL"),
    ] {
        fixture.judge(&format!("new {id}")).exits(2).says(reason);
    }
    assert_eq!(files(&fixture.root), before);
}

#[test]
fn the_example_list_follows_the_files() {
    let fixture = workspace();
    let head = "# mine\n[package]\nname = \"p\"   # spaced\n";
    fixture
        .write("problems/Cargo.toml", head)
        .write("problems/lib/Cargo.toml", "")
        .write("problems/lib/src/x.rs", "fn main() {}");
    fixture.judge("new gone").exits(0);
    fixture.judge("new a/b").exits(0);
    fs::remove_dir_all(fixture.path("problems/gone")).unwrap();
    fixture
        .write("problems/a/b/brute.rs", "fn main() {}")
        .write("problems/a/b/module.rs", "fn part() {}");
    fixture.judge("new a-b").exits(0);

    let entry = |name, path| format!("\n[[example]]\nname = \"{name}\"\npath = \"{path}\"\n");
    let entries = [
        entry("a-b-main", "a/b/main.rs"),
        entry("a-b-brute", "a/b/brute.rs"),
        entry("a-b-main-2", "a-b/main.rs"),
    ];
    assert_eq!(fixture.read("problems/Cargo.toml"), head.to_owned() + &entries.concat());

    fixture
        .write("problems/Cargo.toml", "[package")
        .judge("new c")
        .exits(0)
        .says("rust-analyzer will not see it");
    assert_eq!(fixture.read("problems/Cargo.toml"), "[package");
}

#[test]
fn a_judge_without_samples_gets_its_url_recorded() {
    let fixture = workspace();
    fixture.judge("new codeforces.com/contest/1850/problem/A").exits(0).says("judge listen");
    assert_eq!(
        fixture.read("problems/codeforces/1850/a/problem.toml"),
        "url = \"https://codeforces.com/contest/1850/problem/A\"\n"
    );
}

fn new_from_kattis(fixture: &Fixture, server: &MockServer) -> Outcome {
    fixture.write("home/.kattisrc", kattis::kattisrc(server));
    Outcome::of(
        fixture.command("new https://open.kattis.com/problems/sum").env(HOME, fixture.path("home")),
    )
}

#[test]
fn a_failed_fetch_starts_the_problem_and_the_next_completes_it() {
    let (fixture, blocked) = (workspace(), kattis::start(kattis::ACCEPTED));
    blocked.fail("/sum", Response::bot_check());
    new_from_kattis(&fixture, &blocked)
        .exits(2)
        .says("created problems/kattis/sum/main.rs")
        .says("bot check")
        .says("judge listen");

    new_from_kattis(&fixture, &kattis::start(kattis::ACCEPTED))
        .exits(0)
        .says("Sum & Substance   3 s, 1024 MiB, 2 samples");
    assert_eq!(fixture.read("cases/kattis/sum/sample/2.in"), "5 7\n");
    assert_eq!(fixture.read("cases/kattis/sum/sample/2.ans"), "12\n");
    let listed = fixture.judge("list --json").exits(0).events("problem");
    assert_eq!(listed[0]["time_limit_ms"], 3000.0);
    assert_eq!(listed[0]["memory_limit_kib"], 1 << 20);
}

#[test]
fn an_advent_of_code_input_is_fetched_once_and_stays_out_of_git() {
    let (fixture, server) = (workspace(), aoc::start());
    let new = |token| {
        let mut command = fixture.command("new https://adventofcode.com/2024/day/1");
        Outcome::of(command.env("JUDGE_AOC_URL", server.url()).env("JUDGE_AOC_TOKEN", token))
    };
    new("expired").exits(2).says("without its input");
    assert!(!fixture.path("cases").exists());
    new(aoc::TOKEN).exits(0);
    new(aoc::TOKEN).exits(0);
    assert_eq!(server.requests("/input").len(), 2);
    assert_eq!(fixture.read("cases/aoc/2024/1/private/input.in"), aoc::INPUT);

    if has_tools(&["git"]) {
        Outcome::of(fixture.program("git").arg("init")).exits(0);
        Outcome::of(fixture.program("git").args(["add", "--dry-run", "."]))
            .says("main.rs")
            .never_says("cases/");
    }
}

#[test]
fn one_of_several_problems_that_fails_does_not_stop_the_others() {
    let fixture = workspace();
    fixture.judge("new r/a r/b").exits(0).says("problems/r/a/main.rs").says("problems/r/b/main.rs");
    fixture
        .judge("new r/c codeforces.com/contest/1 r/d")
        .exits(2)
        .says("codeforces.com/contest/1: that is a contest's page")
        .says("created problems/r/c/main.rs")
        .says("created problems/r/d/main.rs");
    fixture.judge("new").exits(2).says("ID|URL");
}

#[test]
fn a_path_with_a_dot_starts_from_the_current_folder() {
    let fixture = contests();
    for (folder, typed, id) in [
        ("problems/cf/1999", "./f", "cf/1999/f"),
        ("problems/cf/1999/a", "../g/", "cf/1999/g"),
        ("cases/cf", "./2001/a", "cf/2001/a"),
        ("problems", "./x", "x"),
        ("", "./y", "y"),
        ("", "./problems/z", "z"),
    ] {
        judge_in(&fixture, folder, &format!("new {typed}")).exits(0).never_says("note");
        assert!(fixture.path(&format!("problems/{id}/main.rs")).is_file(), "{id}");
    }
    judge_in(&fixture, "problems/cf/1999/a", "new ./h").exits(2).says("such as `cf/1999/h`");
    judge_in(&fixture, "problems/cf", "new ./h/../../../../h").exits(2).says("use letters");
}

#[test]
fn a_plain_name_is_a_whole_id_with_a_note_where_that_may_surprise() {
    let fixture = contests();
    judge_in(&fixture, "problems/cf/1999", "new f").exits(0).says("`judge new ./f` starts one");
    judge_in(&fixture, "problems/cf/1999/a", "new g").exits(0).says("`judge new ../g` starts one");
    fixture.judge("new c1").exits(0).says("`c1` now means this problem, and not cf/1999/c1");
    for id in ["f", "g", "c1"] {
        assert!(fixture.path(&format!("problems/{id}/main.rs")).is_file(), "{id}");
    }
}

#[test]
fn a_language_that_its_extension_does_not_choose_is_written_in_the_settings() {
    let fixture = workspace();
    let settings = |id: &str| fixture.read(&format!("problems/{id}/problem.toml"));
    let pypy = "language = \"pypy\"\n";
    fixture.judge("new a --lang pypy --with brute").exits(0).never_says("note");
    assert!(settings("a").starts_with(pypy));
    fixture.judge("new b --lang python").exits(0);
    fixture.judge("new b --lang pypy").exits(0).says("to use pypy, set language = \"pypy\" in");
    assert!(!settings("b").contains("language"));

    fixture.write("problems/c/main.c", "").write("problems/c/problem.toml", "[expect]\r\n");
    fixture.judge("new c --lang go").exits(0);
    assert_eq!(settings("c"), "language = \"go\"\r\n[expect]\r\n");
    fixture.judge("new c --lang pypy").exits(0).says("to use pypy, set");

    fixture.write("judge.toml", "default_language = 'pypy'").judge("new d").exits(0);
    assert!(settings("d").starts_with(pypy));
    fixture.write("judge.toml", pypy).judge("new e --lang python").exits(0);
    assert!(settings("e").starts_with("language = \"python\"\n"));
}

#[test]
fn listen_writes_the_language_and_still_fills_in_the_limits() {
    let url = "https://codeforces.com/contest/1/problem/A";
    for is_started in [false, true] {
        let fixture = workspace();
        if is_started {
            fixture.judge(&format!("new {url} --lang pypy")).exits(0);
        }
        let task = task_with(json!({ "url": url, "timeLimit": 7000 }));
        import(fixture.command(&format!("{ONCE} --lang pypy")), &task).exits(0).never_says("note");
        let settings = fixture.read("problems/codeforces/1/a/problem.toml");
        assert!(settings.starts_with("language = \"pypy\"\n"), "{settings}");
        assert!(settings.contains("time_limit = \"7s\""), "{settings}");
    }
}
