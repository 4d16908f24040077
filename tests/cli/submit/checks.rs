//! What happens before anything is sent, and the whole way from a problem's page to its verdict.

use std::fs::File;

use serde_json::json;

use super::{Contestant, KATTIS_SUM, RECORDS, SUM};
use crate::fixture::Outcome;
use crate::listen::{self, ONCE};
use crate::mock_judges::kattis::{self, ACCEPTED};

#[test]
fn a_click_on_the_page_leads_to_an_accepted_submission() {
    let (user, server) = (Contestant::new(), kattis::start(ACCEPTED));
    user.write("home/.kattisrc", kattis::kattisrc(&server));
    Outcome::of(&mut user.command("init")).exits(0);
    let mut task = listen::task(&[]);
    (task["url"], task["timeLimit"]) = (KATTIS_SUM.into(), 60_000.into());
    task["tests"] = json!([{ "input": "1 2\n", "output": "3\n" }]);
    listen::import(user.command(ONCE), &task).exits(0);
    let solution = "use algo::io::{Input, Output};\n\nfn main() {\n    let mut input = Input::stdin();\n    \
                    let (a, b): (u32, u32) = (input.read(), input.read());\n    Output::stdout().line(a + b);\n}\n";
    user.write("problems/kattis/sum/main.rs", solution);

    Outcome::of(&mut user.command("submit kattis/sum --yes"))
        .exits(0)
        .says("of 128 KiB, edition 2021")
        .says("1 case passed")
        .says("main.rs to sum on open.kattis.com, as ada, in Rust")
        .says("Running test 2 of 3")
        .says("AC      Accepted, 0.02 s")
        .never_says("warning:");
    let [request] = &server.requests("/submit")[..] else { panic!("not sent exactly once") };
    let sent = request.field("sub_file[]");
    assert!(sent.starts_with(solution) && sent.contains("pub mod algo") && !sent.contains("Grid"));
    assert_eq!(sent, user.fixture.read(&format!("{RECORDS}/kattis/sum/1/main.rs")));
    assert_eq!(sent, Outcome::of(&mut user.command("bundle kattis/sum")).exits(0).stdout);
}

#[test]
fn the_bytes_that_ran_are_sent_even_if_the_solution_is_saved_meanwhile() {
    let (user, server) = Contestant::at_kattis(ACCEPTED);
    let [main, ran] = ["problems/a/main.sh", "ran"].map(|file| user.fixture.path(file));
    let script =
        format!("cp \"$0\" '{}'\r\necho edited > '{}'\r\n{SUM}", ran.display(), main.display());
    user.write("problems/a/main.sh", script).submit("--yes").exits(0);
    assert_eq!(user.fixture.read("problems/a/main.sh"), "edited\n");
    assert_eq!(server.requests("/submit")[0].field("sub_file[]"), user.fixture.read("ran"));
}

#[test]
fn a_solution_whose_compiler_is_missing_is_untested() {
    let (user, server) = Contestant::at_kattis(ACCEPTED);
    user.configure("languages.cpp.compile = 'g++-99 {source} -o {binary}'");
    user.write("problems/a/b.cpp", "int main() {}\n");
    let submit =
        |flags| Outcome::of(&mut user.command(&format!("submit problems/a/b.cpp {flags}")));
    submit("--yes").exits(1).says("it is untested").says("needs `g++-99`, which is not installed");
    assert!(server.requests("").is_empty());
    submit("--yes --force").exits(0);
    assert_eq!(server.requests("/submit")[0].field("language"), "C++");
}

#[test]
fn a_failing_or_untested_solution_needs_force() {
    let (user, server) = Contestant::at_kattis(14);
    user.write("problems/a/main.sh", "echo 4")
        .submit("--yes")
        .exits(1)
        .says("expected 3, got 4")
        .says("rerun: judge test a --case 1")
        .says("not submitted, because it fails 1")
        .never_says("warning:");
    user.write("problems/a/main.sh", SUM).write("problems/a/checker.sh", "exit 3");
    user.submit("--yes").exits(1).says("it is untested: 1 cannot be judged");
    for file in ["problems/a/checker.sh", "cases/a/1.ans", "cases/a/1.in"] {
        std::fs::remove_file(user.fixture.path(file)).unwrap();
        if file.starts_with("cases") {
            user.submit("--yes").exits(1).says("it is untested: a has no case with an answer");
        }
    }
    assert!(server.requests("").is_empty());

    user.submit("--yes --force").exits(1).says("although it is untested").says("Wrong Answer");
    assert_eq!(server.requests("/submit").len(), 1);
}

#[test]
fn a_file_that_needs_its_neighbours_or_is_too_large_is_refused() {
    let (user, server) = Contestant::at_kattis(ACCEPTED);
    user.write("problems/a/sum.inc", SUM).write("problems/a/main.sh", ". \"${0%/*}/sum.inc\"");
    user.submit("--yes").exits(1).says("the judge has none of your other files");

    user.write("problems/a/main.sh", format!("{SUM}{}", "#".repeat(128 << 10)));
    user.submit("--yes --force").exits(1).says("26 B over the judge's limit of 128 KiB");
    assert!(server.requests("").is_empty());
}

#[test]
#[cfg(target_os = "linux")]
fn a_bundle_that_behaves_differently_is_made_again_with_more() {
    let library = r#"
        pub fn two() -> u8 { 2 }
        extern "C" fn greet() { println!("hello") }
        #[cfg_attr(unix, used, link_section = ".init_array")]
        static BEFORE_MAIN: extern "C" fn() = greet;"#;
    let (user, server) = Contestant::at_kattis(ACCEPTED);
    crate::bundle::with_library(&user.fixture, library);
    user.write("problems/a/two.rs", "fn main() { println!(\"{}\", algo::two()) }");
    user.write("cases/a/1.ans", "hello\n2\n");
    Outcome::of(&mut user.command("submit problems/a/two.rs --yes"))
        .exits(0)
        .says("the bundle failed 1, so it keeps whole modules");
    assert!(server.requests("/submit")[0].field("sub_file[]").contains("BEFORE_MAIN"));
}

#[test]
fn only_a_yes_sends_it() {
    let (user, server) = Contestant::at_kattis(ACCEPTED);
    let answering = |reply: &str| {
        user.write("reply", reply);
        Outcome::of(user.command("submit a").stdin(File::open(user.fixture.path("reply")).unwrap()))
    };
    for reply in ["", "\n", "n\n"] {
        answering(reply).exits(2).says("main.sh to sum on open.kattis.com").says("give --yes");
    }
    assert!(server.requests("/submit").is_empty());
    answering(" Y\r\n").exits(0);
    assert_eq!(user.record("kattis/sum/1")["verdict"], "AC");
}

#[test]
fn mistakes_in_the_settings_name_their_place() {
    let user = Contestant::solving(KATTIS_SUM);
    user.submit("--yes")
        .exits(2)
        .says("save https://open.kattis.com/download/kattisrc as ~/.kattisrc");
    user.submit("--part 1").exits(2).says("--part is only for Advent of Code");
    user.configure("judges.cses.token = 's3cret'");
    user.submit("").exits(2).says("`token` is never read from a workspace").never_says("s3cret");
    user.write("problems/a/problem.toml", "url = 'sum'");
    user.submit("").exits(2).says("problems/a/problem.toml: \"sum\" is not a problem's URL");
    user.write("problems/a/problem.toml", "");
    user.submit("").exits(2).says("put url = \"https://…\" in problems/a/problem.toml");
}

#[test]
fn the_cases_run_without_the_users_modules_and_variables() {
    if !crate::fixture::has_tools(&["python3"]) {
        return;
    }
    let (user, server) = Contestant::at_kattis(ACCEPTED);
    user.write("modules/mine.py", "N = 3");
    // The interpreter may be one that finds itself through the real home folder.
    let python = std::process::Command::new("python3")
        .args(["-c", "import sys; print(sys.executable, end='')"])
        .output();
    let python = String::from_utf8(python.unwrap().stdout).unwrap();
    user.configure(&format!("languages.python = {{ compile = '', run = '{python} {{source}}' }}"));
    for main in ["print(__import__('mi' + 'ne').N)", "import os; print(os.environ['ANSWER'])"] {
        user.write("problems/a/other.py", main);
        let run = |arguments| {
            let variables = [("PYTHONPATH", user.fixture.path("modules")), ("ANSWER", "3".into())];
            Outcome::of(user.command(arguments).envs(variables))
        };
        run("test problems/a/other.py").exits(0);
        run("submit problems/a/other.py --yes").exits(1).says("the judge has none of your other");
    }
    assert!(server.requests("").is_empty());
}

#[test]
fn bytes_that_are_not_utf8_are_sent_as_they_are_or_not_at_all() {
    let main = [SUM.as_bytes(), b"# \x93\x9a\x82\xa6\n"].concat();
    let (user, server) = Contestant::at_kattis(ACCEPTED);
    user.write("problems/a/main.sh", &main).submit("--yes").exits(0);
    let sent = server.requests("/submit")[0].field("sub_file[]");
    assert_eq!(sent, format!("{SUM}# \\x93\\x9a\\x82\\xa6\n"));

    let server = crate::mock_judges::library_checker::start("AC");
    user.credentials(&format!("library-checker.url = '{}'", server.url()));
    user.write("problems/a/problem.toml", "url = 'https://judge.yosupo.jp/problem/aplusb'");
    user.submit("--yes").exits(2).says("takes only UTF-8, and line 2 of the bundle is not");
    assert!(server.requests("/submit").is_empty());

    user.write("problems/a/problem.toml", "url = 'https://judge.example/a'");
    user.submit("").exits(0).says("pasting would change it").never_says("on your clipboard");
}
