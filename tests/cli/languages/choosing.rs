//! Which files are programs, which language runs them, and how much time that language gets.

use crate::fixture::{Fixture, has_tools};

/// Two languages for `.sh` files. Each gives its name to the script, which prints it.
const SHELLS: &str = "[languages]\n\
    first = { extensions = ['sh'], run = 'sh {source} first' }\n\
    second = { extensions = ['sh'], run = 'sh {source} second', time_factor = 3 }\n";

fn with_shells() -> Fixture {
    let fixture = Fixture::new();
    fixture.write("judge.toml", SHELLS).write("problems/a/main.sh", "echo $1");
    fixture.case("cases/a/1", "", "second");
    fixture
}

#[test]
fn the_flag_overrides_the_problem_which_overrides_the_workspace() {
    let fixture = with_shells();
    fixture.judge("test a").exits(1);
    fixture.write("judge.toml", format!("language = 'second'\n{SHELLS}")).judge("test a").exits(0);
    fixture.write("problems/a/problem.toml", "language = 'First'").judge("verify a").exits(1);
    fixture.judge("run a --lang second").says("second");
    fixture.judge("verify a --lang second").exits(0);
    fixture.judge("verify problems/a/main.sh --lang second").exits(0);
    fixture.judge("test a --lang first").exits(1).says("--lang first");
}

#[test]
fn a_language_that_cannot_be_used_is_reported() {
    let fixture = with_shells();
    fixture.judge("test a --lang zig").exits(2).says("--lang: there is no language `zig`");
    fixture.judge("test a --lang pypy").says("no effect, because problems/a/main.sh is not a pypy");
    fixture.write("problems/a/problem.toml", "language = 'zig'");
    fixture.judge("test a").exits(2).says("`language` in the problem.toml");
    fixture.write("problems/a/problem.toml", "language = 'pypy'");
    fixture.judge("test a").never_says("warning");
}

#[test]
fn the_two_time_factors_multiply_and_the_result_is_shown() {
    let fixture = with_shells();
    fixture.judge("test a --lang second").says("a   6 s,");
    fixture.write("problems/a/problem.toml", "time_factor = 1.5");
    fixture.judge("test a").says("a   3 s,");
    fixture.judge("list").says(" 3 s");
    fixture.judge("test a --lang second --time-limit 1s").says("a   4.5 s,");
    fixture.judge("test a --time-factor 0").exits(2).says("from 0.01 to 100");
    fixture.write("problems/a/main.sh", "while :; do :; done");
    for command in ["test", "verify"] {
        let outcome = fixture.judge(&format!("{command} a --lang second --time-factor 0.02"));
        outcome.exits(1).says("over the limit of 120 ms");
    }
    fixture.write("problems/a/problem.toml", "time_factor = 'slow'");
    fixture.judge("test a").exits(2).says("problem.toml:1:15: `slow` is not a time factor");
}

#[test]
fn a_derived_time_limit_is_multiplied_too() {
    let fixture = with_shells();
    fixture.write("p/problem.yaml", "limits: { time_resolution: 30 }");
    fixture.write("p/submissions/accepted/a.sh", "echo 1").case("p/data/secret/1", "", "1");
    fixture.judge("test p --time-factor 1.5").exits(0).says("45 s,");
}

#[test]
fn shards_must_agree_on_the_language_and_the_time_factor() {
    let fixture = with_shells();
    let digest = |flags: &str| {
        let report = fixture.judge(&format!("test --shard 1/1 --json {flags}"));
        report.events("summary")[0]["shard"]["sources"].as_str().unwrap().to_owned()
    };
    assert_eq!(digest(""), digest(""));
    assert_ne!(digest(""), digest("--lang second"));
    assert_ne!(digest(""), digest("--time-factor 2"));
}

#[test]
fn a_whole_table_inherits_nothing_from_a_secondary_language() {
    for (name, extension) in [("go", "go"), ("golang", "go"), ("kotlin", "kt"), ("csharp", "cs")] {
        let fixture = Fixture::new();
        let table = format!("extensions = ['{extension}']\nrun = 'sh {{source}}'");
        fixture.write("judge.toml", format!("[languages.{name}]\n{table}"));
        fixture.write(
            &format!("problems/a/main.{extension}"),
            "echo 1; env | grep 'DOTNET_GC\\|_MIB'; :",
        );
        fixture
            .case("cases/a/1", "", "1")
            .judge(&format!("test --debug --lang {extension}"))
            .exits(0);
    }
}

#[test]
fn a_change_to_pypy_does_not_make_it_the_default() {
    if !has_tools(&["python3"]) {
        return;
    }
    let fixture = Fixture::new();
    fixture.write("judge.toml", "languages.pypy.run = 'false'").write("a.py", "print(1)");
    fixture.case("1", "", "1").judge("test a.py").exits(0);
}

#[test]
fn a_visualisers_files_are_not_programs_of_the_problem() {
    let fixture = with_shells();
    for file in ["a/main.js", "a/checker.js", "a/validator.go", "a/brute.cs", "viewer/main.js"] {
        fixture.write(&format!("problems/{file}"), "no code");
    }
    fixture.write("problems/round/main.js", "").write("problems/round/b/main.sh", "");
    fixture.case("cases/round/b/1", "", "");
    let outcome = fixture.judge("test --lang second --json").exits(0).has_verdicts("1=AC 1=AC");
    outcome.says("checker.js is not used").says("[languages.javascript]");
    fixture.judge("verify --lang second").exits(0).never_says("brute");
    fixture.write("problems/a/gen.js", "no code");
    fixture.write("problems/a/input.spec", "n\nwhere\n5 <= n <= 5").judge("gen a").exits(0);

    fixture.write("alone/a.sh", "echo 2").write("alone/viewer.js", "").case("alone/1", "", "1");
    fixture.write("alone/checker.sh", "grep -q 2 $3").judge("test alone/a.sh").exits(0);
}

#[test]
fn a_secondary_language_counts_alone_or_when_it_is_asked_for() {
    if !has_tools(&["node"]) {
        return;
    }
    let fixture = with_shells();
    let test = |flags: &str| fixture.judge(&format!("test --json --time-limit 60s {flags}"));
    fixture.write("problems/a/main.js", "console.log('second')");
    test("").has_verdicts("1=WA").says("main.js is not used");
    test("--lang javascript").has_verdicts("1=AC");
    fixture.write("judge.toml", format!("{SHELLS}[languages.javascript]"));
    test("").has_verdicts("1=AC 1=WA");

    // Without the table for `.sh`, it is the only solution.
    fixture.write("judge.toml", "");
    test("").has_verdicts("1=AC");
    fixture.write("problems/a/checker.js", "null.x");
    test("").has_verdicts("1=JE");
}
