//! `judge new --with`, and the placeholders of templates.

use std::fs;

use serde_json::json;

use crate::fixture::{Fixture, Outcome, has_tools};
use crate::init::files;
use crate::listen::{ONCE, import, task_with};
use crate::new::workspace;
use crate::short_names::{contests, judge_in};

/// Each language with built-in skeletons: its name, its tool and its extension.
const LANGUAGES: [(&str, &str, &str); 3] =
    [("rust", "rustc", "rs"), ("cpp", "g++", "cpp"), ("python", "python3", "py")];

fn with_settings(settings: &str) -> Fixture {
    let fixture = Fixture::new();
    fixture.write("judge.toml", format!("time_limit = '60s'\nexplain = false\n{settings}"));
    fixture
}

/// Calls `check` for a new problem with this skeleton, in each language and protocol.
fn in_every_variant(skeleton: &str, check: impl Fn(&Fixture)) {
    for (language, _, extension) in LANGUAGES.iter().filter(|(_, tool, _)| has_tools(&[tool])) {
        for settings in ["", "protocol = 'icpc'"] {
            let fixture = with_settings(settings);
            fixture
                .judge(&format!("new a --lang {language} --with {skeleton}"))
                .exits(0)
                .says(&format!("created problems/a/{skeleton}.{extension}"));
            check(&fixture);
        }
    }
}

#[test]
#[cfg(unix)]
fn a_checker_accepts_the_answer_and_rejects_junk() {
    in_every_variant("checker", |fixture| {
        fixture.case("cases/a/1", "any input\n", "1 two\n");
        let printing =
            |text| fixture.judge(&format!("test a --json --command \"printf '{text}'\""));
        printing(r"1\ntwo").exits(0).has_verdicts("1=AC");
        printing("1 three").has_verdicts("1=WA").says("word 2: expected two, got three");
        for junk in ["", "1", "1 two 3", r"\377 \376"] {
            printing(junk).has_verdicts("1=WA");
        }
    });
}

const SEARCH: &str = r#"read high; low=1
while [ $low -lt $high ]; do
    middle=$(((low + high + 1) / 2)); echo "? $middle"; read reply
    if [ "$reply" = "<" ]; then high=$((middle - 1)); else low=$middle; fi
done
echo "! $low""#;

#[test]
#[cfg(unix)]
fn an_interactor_plays_its_example() {
    in_every_variant("interactor", |fixture| {
        fixture.write("cases/a/1.in", "618\n");
        let playing =
            |script| fixture.write("play.sh", script).judge("test a --json --command 'sh play.sh'");
        playing(SEARCH).exits(0).has_verdicts("1=AC");
        playing("echo '! 617'").has_verdicts("1=WA").says("the secret is 618");
        playing("while read _; do echo '? 1'; done").has_verdicts("1=WA").says("too many queries");
        for junk in ["", "echo '! x'", "echo '# 618'"] {
            playing(junk).has_verdicts("1=WA").says("expected");
        }
        fixture.write("cases/a/1.in", "word\n");
        playing(SEARCH).has_verdicts("1=JE").says("must start with a number");
    });
}

#[test]
#[cfg(unix)]
fn a_checker_gets_what_the_interactor_wrote() {
    if has_tools(&["python3"]) {
        let fixture = with_settings("");
        fixture.judge("new a --lang python --with interactor,checker").exits(0);
        fixture.case("cases/a/1", "5", "5").case("cases/a/2", "5", "6").write("play.sh", SEARCH);
        fixture.judge("test a --json --command 'sh play.sh'").has_verdicts("1=AC 2=WA");
    }
}

#[test]
fn the_brute_force_the_generator_and_the_spec_work_together() {
    for (language, _, extension) in LANGUAGES.iter().filter(|(_, tool, _)| has_tools(&[tool])) {
        let fixture = with_settings("");
        fixture.judge(&format!("new a --lang {language} --with spec")).exits(0);
        fixture.judge("gen a").exits(0);
        fixture.judge("new a --with brute --with gen").exits(0).says(&format!("gen.{extension}"));
        let input = |flags| fixture.judge(&format!("gen a {flags}")).exits(0).stdout;
        assert_eq!(input("--seed 1"), input("--seed 1"));
        assert_ne!(input("--seed 1"), input("--seed 2"));
        assert!(input("--max").starts_with("200000\n"));
        fixture.judge("stress a --runs 3").exits(0).says(&format!("against brute.{extension}"));
    }
}

#[test]
fn an_existing_problem_gets_only_what_it_lacks() {
    let fixture = workspace();
    fixture.write("problems/a/main.cpp", "mine").write("problems/a/Checker.py", "mine");
    fixture
        .write("problems/a/input.spec", "mine")
        .write("problems/a/problem.toml", "protocol='icpc'");
    let before = files(&fixture.root);
    fixture
        .judge("new a --with checker,spec,interactor")
        .exits(0)
        .says("kept problems/a/Checker.py")
        .says("kept problems/a/input.spec");
    assert!(fixture.read("problems/a/interactor.cpp").contains("ACCEPT = 42"));
    fixture.judge("new a --with brute --lang python").exits(0).says("kept problems/a/main.cpp");
    let mut after = files(&fixture.root);
    after.remove("problems/a/interactor.cpp").unwrap();
    after.remove("problems/a/brute.py").unwrap();
    assert_eq!(after, before);
}

#[test]
fn the_workspaces_templates_override_the_built_in_skeletons() {
    let fixture = workspace();
    for name in ["checker.cpp", "checker.py", "gen.py", "input.spec"] {
        fixture.write(&format!("templates/{name}"), format!("{name} of @judge:id@"));
    }
    fixture.write("problems/a/main.cpp", "").judge("new a --with checker,gen,spec").exits(0);
    for name in ["checker.cpp", "gen.py", "input.spec"] {
        assert_eq!(fixture.read(&format!("problems/a/{name}")), format!("{name} of a"));
    }
    fixture.judge("new b --lang rust --with gen").exits(0).says("created problems/b/gen.rs");
}

#[test]
fn another_language_gets_its_own_brute_force_and_the_rest_in_python() {
    if has_tools(&["javac", "python3"]) {
        let fixture = with_settings("");
        fixture
            .judge("new a --lang java --with brute,gen")
            .exits(0)
            .says("gen.py is in Python, because there is no skeleton in java");
        fixture.judge("stress a --runs 1").exits(0).says("against brute.java");
    }
}

#[test]
fn an_existing_problem_is_named_as_for_any_other_command() {
    let fixture = contests();
    fixture.judge("new c1 --with spec").exits(0).says("problems/cf/1999/c1/input.spec");
    judge_in(&fixture, "problems/cf/2000", "new b --with spec").exits(0).says("cf/2000/b\n");
    judge_in(&fixture, "problems/cf/2000/a", "new --with spec").exits(0).says("cf/2000/a\n");
    fixture.judge("new a --with spec").exits(2).says("could be cf/1999/a or cf/2000/a");
    fixture.judge("new problems/a --with spec").exits(0).says("created problems/a/input.spec");
}

#[test]
fn mistakes_are_named_and_add_nothing() {
    let fixture = workspace();
    fixture.write("problems/p/problem.yaml", "");
    fixture.write("problems/a/main.py", "").write("problems/a/problem.toml", "protocol = 'x'");
    let before = files(&fixture.root);
    fixture.judge("new b --with brute,chekcer").exits(2).says("checker, interactor, gen, spec");
    fixture.judge("new --with brute").exits(2).says("there is no problem in that folder");
    fixture.judge("new p --with brute").exits(2).says("is an ICPC package");
    fixture.judge("new a --with checker").exits(2).says("problem.toml:1:12");
    assert_eq!(files(&fixture.root), before);
}

#[test]
#[cfg(unix)]
fn a_template_gets_the_id_title_url_and_date_and_keeps_its_other_bytes() {
    let fixture = workspace();
    let others = b"\xff {{a}} {url} $title @judge:titel@\r\n";
    let filled = |text: &str| [text.as_bytes(), others].concat();
    fixture.write("templates/main.c", filled("@judge:id@|@judge:title@|@judge:url@|"));
    fixture.write("problems/r/a/problem.toml", "title = 'A. Sum'\nurl = 'https://x.example/p?a=1'");
    fixture.judge("new r/a b --lang c").exits(0).says("main.c has an unknown placeholder");
    let solution = |id| fs::read(fixture.path(&format!("problems/{id}/main.c"))).unwrap();
    assert_eq!(solution("r/a"), filled("r/a|A. Sum|https://x.example/p?a=1|"));
    assert_eq!(solution("b"), filled("b|b||"));

    // These zones are a day apart, so they never have the same date.
    fixture.write("templates/main.rs", "@judge:date@\n");
    for (id, zone) in [("east", "AAA-12"), ("west", "AAA+12")] {
        let date = || Outcome::of(fixture.program("date").arg("+%F").env("TZ", zone)).stdout;
        let before = date();
        Outcome::of(fixture.command(&format!("new {id}")).env("TZ", zone)).exits(0);
        assert!([before, date()].contains(&fixture.read(&format!("problems/{id}/main.rs"))));
    }
}

#[test]
fn a_title_from_a_page_stays_text_in_comments_and_strings() {
    let c_like = "// @judge:title@\n/*@judge:title@*/ /*@judge:url@*/\n";
    let rust = format!("{c_like}fn main() {{ eprintln!(\"@judge:title@\"); println!(\"1\") }}");
    let python = "# @judge:title@\nnames = f'@judge:title@', \"@judge:url@\"\nprint(1)";
    for (tool, extension, template) in [("rustc", "rs", rust.as_str()), ("python3", "py", python)] {
        if !has_tools(&[tool]) {
            continue;
        }
        let fixture = workspace();
        fixture.write(&format!("templates/main.{extension}"), template);
        let task = task_with(json!({
            "name": "/ Run-length encoding: it's \"{n}\" */ /* x\nsecond line \\",
            "url": "https://contest.example/it's/*/a/",
            "tests": [{ "input": "", "output": "1" }],
        }));
        import(fixture.command(&format!("{ONCE} --lang {extension}")), &task).exits(0);
        fixture.judge("test --json --time-limit 60s").exits(0).has_verdicts("sample/1=AC");
    }
}
