//! How the programs of ICPC packages are built, and how their time limit is derived.

use crate::fixture::{Outcome, has_tools};
use crate::verify::{CURRENT, RIGHT, expectations, package};

const ROOMY: &str = "problem_format_version: 2025-09\nlimits:\n  time_limit: 20\n";

#[test]
fn cpp_is_built_as_cpp23_unless_only_an_older_standard_takes_it() {
    if !has_tools(&["g++"]) {
        return;
    }
    let program = |top: &str, test: &str| {
        format!(
            "#include <cstdio>\n{top}\nint main() {{ int n; scanf(\"%d\", &n); \
             if ({test}) printf(\"Yes %d\", n); }}"
        )
    };
    let new = program("#include <string>", "std::string(\"ab\").contains('a')");
    let old =
        program("#include <utility>\nusing namespace std; int unreachable = 1;", "unreachable");
    let fixture = package(ROOMY, &[("accepted/new.cpp", &new), ("accepted/old.cpp", &old)]);
    fixture.judge("verify p").exits(0).says("2 as expected");
    let own = "[languages.cpp]\ncompile = \"g++ -std=c++17 {source} -o {binary}\"";
    let outcome = fixture.write("judge.toml", own).judge("verify p --json");
    assert_eq!(expectations(&outcome), "accepted/new.cpp=false accepted/old.cpp=true ");
}

#[test]
fn python_runs_on_pypy_unless_only_cpython_can_run_it() {
    if !has_tools(&["python3", "pypy3"]) {
        return;
    }
    let needing = |name: &str| {
        format!("import sys\nassert sys.implementation.name == '{name}'\nprint('Yes', input())")
    };
    let (pypy, cpython) = (needing("pypy"), needing("cpython"));
    let importing = format!("from sys import getrefcount\n{cpython}");
    let files =
        [("accepted/a.py", &*pypy), ("accepted/b.py", &importing), ("accepted/c.py", &cpython)];
    let fixture = package(ROOMY, &files);
    let outcome = fixture.judge("verify p").exits(0).says("3 as expected");
    outcome.says("accepted/c.py is as expected only with python3").never_says("b.py is");
    fixture.judge("test p/submissions/accepted/b.py").exits(0);
}

#[test]
fn a_python_time_out_says_that_pypy_is_missing() {
    if !has_tools(&["python3"]) {
        return;
    }
    let fixture = package("limits: {time_limit: 0.2}", &[("accepted/a.py", "while True: pass")]);
    let python =
        Outcome::of(fixture.program("python3").args(["-c", "import sys; print(sys.executable)"]));
    std::fs::create_dir(fixture.path("bin")).unwrap();
    std::os::unix::fs::symlink(python.stdout.trim(), fixture.path("bin/python3")).unwrap();
    for arguments in ["verify p", "test p --explain=false"] {
        let outcome = Outcome::of(fixture.command(arguments).env("PATH", fixture.path("bin")));
        outcome.exits(1).says("TLE").says("install pypy3");
    }
}

#[test]
fn constants_are_filled_into_submissions_groups_and_the_validator() {
    let yaml = |word| format!("{CURRENT}constants:\n  word: {word}\n  eps: {{value: 0.1}}\n");
    let files = [
        ("accepted/a.sh", "echo {{word}} $(cat).05"),
        ("accepted/b/main.sh", ". \"$(dirname \"$0\")/lib/part\""),
        ("accepted/b/lib/part", "echo {{word}}; cat"),
    ];
    let fixture = package(&yaml("'Yes'"), &files);
    fixture.write("p/data/test_group.yaml", "output_validator_args: [float_tolerance, {{eps}}]");
    fixture.judge("verify p").exits(0).says("2 as expected");
    fixture.judge("test p/submissions/accepted/a.sh").exits(0);
    assert_eq!(fixture.read("p/submissions/accepted/a.sh"), files[0].1);
    fixture.write("p/problem.yaml", yaml("Maybe")).judge("verify p").says("0 as expected, 2 not");
    fixture.write("p/output_validator/v.sh", "grep -q {{word}} && exit 42; exit 43");
    fixture.judge("verify p").exits(0).says("2 as expected");
}

#[test]
fn a_submission_may_count_on_its_braces_being_left_alone() {
    let yaml = format!("{CURRENT}constants: {{word: 'Yes'}}");
    let fixture = package(&yaml, &[("wrong_answer/a.sh", "echo {{word}}; cat")]);
    fixture.judge("verify p").exits(0).says("only if its {{constants}} are left as they are");
}

#[test]
fn the_entrypoint_and_language_are_as_stated() {
    let files = [
        ("accepted/a/main.sh", "exit 1"),
        ("accepted/a/start.sh", RIGHT),
        ("accepted/b.py", RIGHT),
        (
            "submissions.yaml",
            "accepted/a: {entrypoint: start.sh}\naccepted/b.py: {language: shell}",
        ),
    ];
    let fixture = package(CURRENT, &files);
    fixture.judge("verify p").exits(0).says("2 as expected").never_says("warning");
    fixture.write("p/submissions/submissions.yaml", "accepted/a: {entrypoint: gone.sh}");
    fixture.judge("verify p").says("not judged: its entrypoint `gone.sh` is not one of its files");
}

#[test]
fn a_java_entrypoint_names_a_class() {
    if !has_tools(&["javac"]) {
        return;
    }
    let class = |name: &str, body: &str| {
        format!("class {name} {{ public static void main(String[] a) {{ {body} }} }}\n")
    };
    let right = "System.out.println(\"Yes \" + new java.util.Scanner(System.in).next());";
    let both = class("Main", "") + &class("Second", right);
    let packaged = format!("package app;\npublic {}", class("Start", right));
    let files = [
        ("accepted/Main.java", &*both),
        ("accepted/b/app/Start.java", &packaged),
        (
            "submissions.yaml",
            "accepted/*.java: {entrypoint: Second}\naccepted/b: {entrypoint: app.Start}",
        ),
    ];
    package(ROOMY, &files).judge("verify p").exits(0).says("2 as expected");
}

/// Uses this many hundredths of a second of CPU time, however fast or busy the machine is.
#[cfg(target_os = "linux")]
fn spinning(hundredths: u32, then: &str) -> String {
    format!(
        "while read -r _ _ _ _ _ _ _ _ _ _ _ _ _ user system _ < /proc/$$/stat; do \
         [ $((user + system)) -lt {hundredths} ] || break; done; {then}"
    )
}

#[cfg(target_os = "linux")]
fn derived_limit(fixture: &crate::fixture::Fixture) -> String {
    let outcome = fixture.judge("test p/submissions/accepted/a.sh --case sample/1").exits(0);
    outcome.stdout.split("   ").nth(1).unwrap().split(',').next().unwrap().to_owned()
}

#[cfg(target_os = "linux")]
const STEEP: &str = "limits: {time_multipliers: {ac_to_time_limit: 100}, time_resolution: 20}\n";

#[cfg(target_os = "linux")]
#[test]
fn the_current_format_counts_every_run_that_must_not_time_out() {
    let slow = spinning(22, "echo No");
    let files = [("accepted/a.sh", RIGHT), ("wrong_answer/b.sh", &slow), ("rejected/c.sh", &slow)];
    assert_eq!(derived_limit(&package(STEEP, &files)), "20 s");
    let fixture = package(&format!("problem_format_version: 2025-09\n{STEEP}"), &files);
    let out = "wrong_answer: {use_for_time_limit: false}\n";
    let table = [
        (String::new(), "40 s"),
        (out.into(), "20 s"),
        (format!("{out}rejected/c.sh: {{use_for_time_limit: lower}}"), "40 s"),
        (format!("{out}rejected/c.sh: {{sample: {{permitted: [WA]}}}}"), "40 s"),
    ];
    for (rules, limit) in table {
        fixture.write("p/submissions/submissions.yaml", &rules);
        assert_eq!(derived_limit(&fixture), limit, "{rules}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_limit_is_derived_again_when_a_command_changes() {
    let script = format!("[ -z \"$1\" ] || {{ {}; }}; {RIGHT}", spinning(22, ":"));
    let fixture = package(STEEP, &[("accepted/a.sh", &script)]);
    assert_eq!(derived_limit(&fixture), "20 s");
    fixture.write("judge.toml", fixture.read("judge.toml").replace("{source}", "{source} slow"));
    assert_eq!(derived_limit(&fixture), "40 s");
}

#[test]
fn the_output_limit_does_not_count_what_is_said_to_an_interactive_validator() {
    let description = format!("{ROOMY}  output: 1\ntype: interactive\n");
    let fixture = package(&description, &[("accepted/a.sh", "head -c 2000000 /dev/zero")]);
    fixture.write("p/output_validator/check.sh", "cat > /dev/null; exit 42");
    fixture.judge("verify p").exits(0).says("1 as expected");
}
