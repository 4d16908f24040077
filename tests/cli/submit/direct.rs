//! The judges that take a submission from a program.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use super::{Contestant, KATTIS_SUM, SUM};
use crate::fixture::{Outcome, has_tools};
use crate::mock_judges::{MockServer, Response, cses, kattis, library_checker};
use crate::terminal::Terminal;

#[test]
fn the_exit_status_follows_the_verdict_of_kattis() {
    for (verdict, status, text) in [
        (12, 1, "TLE     Time Limit Exceeded, test 2 of 3, 0.02 s"),
        (8, 1, "CE      Compile Error\n  error: expected `Vec<u8>`\\x1B[2J\n"),
        (6, 2, "the fault is the judge's"),
        (99, 2, "UNKNOWN Status 99"),
    ] {
        let (user, _server) = Contestant::at_kattis(verdict);
        user.submit("--yes").exits(status).says(text).never_says(kattis::TOKEN);
    }
}

#[test]
fn the_key_in_watch_mode_still_asks() {
    if !has_tools(&["script"]) {
        return;
    }
    let (user, server) = Contestant::at_kattis(kattis::ACCEPTED);
    let script = user.at_home(user.fixture.program("script"));
    let mut terminal = Terminal::start_with(script, "$JUDGE test a --watch");
    terminal.shows("quit").types("u").shows("[y/N]").types("n\n").shows("quit");
    assert!(server.requests("/submit").is_empty());
    terminal.types("u").shows("[y/N]").types("y\n").shows("Accepted").shows("quit");
    assert_eq!(server.requests("/submit").len(), 1);
}

#[test]
fn a_submission_leaves_a_record() {
    let (user, server) = Contestant::at_kattis(kattis::ACCEPTED);
    user.submit("--yes").exits(0);
    let mut record = user.record("kattis/sum/1");
    humantime::parse_rfc3339(record["time"].take().as_str().unwrap()).unwrap();
    let expected = json!({
        "format": 1, "time": null, "url": KATTIS_SUM, "file": "main.sh", "state": "judged",
        "link": format!("{}/submissions/4711", server.url()),
        "verdict": "AC", "message": "Accepted, 0.02 s",
    });
    assert_eq!(record, expected);
    user.submit("--yes").exits(1).says("this same file was sent").says("(Accepted, 0.02 s)");
}

#[test]
fn kattis_is_any_host_that_the_kattisrc_names_and_no_other() {
    let (user, server) = Contestant::at_kattis(kattis::ACCEPTED);
    let file = kattis::kattisrc(&server);
    user.write("problems/a/problem.toml", "url = 'https://kth.kattis.com/problems/sum'");
    user.submit("--yes")
        .exits(2)
        .says("is for open.kattis.com, but this problem is on kth.kattis.com");
    assert!(server.requests("").is_empty());

    let own = file.replace("open.kattis.com", "uni.example").replace('\n', "\r\n");
    user.write("home/.kattisrc", format!("\u{feff}{own}"));
    user.write("problems/a/problem.toml", "url = 'https://uni.example/contests/c1/problems/sum'");
    user.submit("--yes").exits(0).says("sum on uni.example");
    assert_eq!(server.requests("/submit")[0].field("contest"), "c1");
}

pub fn at_cses(verdict: &'static str) -> (Contestant, MockServer) {
    let (user, server) =
        (Contestant::solving("https://cses.fi/problemset/task/1068"), cses::start(verdict));
    user.credentials(&format!("# Mine.\n[cses]\nurl = '{}'\n", server.url()));
    (user, server)
}

#[test]
fn cses_takes_the_token_of_its_own_client() {
    let (user, server) = at_cses("WRONG ANSWER");
    let store = |token| {
        user.write("home/.config/cses-cli/filestorage.json", json!({ "token": token }).to_string())
    };
    store("expired").submit("--yes").exits(2).says("no token that CSES accepts");
    store(cses::TOKEN).configure("judges.cses.languages.sh = 'Python3/PyPy3'");
    user.submit("--yes").exits(1).says("as ada").says("WA      Wrong answer, test 2 of 2");
    let sent = server.requests("/submissions")[0].json();
    assert_eq!(sent["content"], BASE64_STANDARD.encode(SUM));
    assert_eq!(sent["language"], json!({ "name": "Python3", "option": "PyPy3" }));
}

#[test]
fn a_login_to_cses_is_approved_in_the_browser_and_kept_privately() {
    let (user, server) = at_cses("ACCEPTED");
    let reply = File::open(user.write("reply", "y\n").fixture.path("reply")).unwrap();
    Outcome::of(user.command("submit a").stdin(reply)).exits(0).never_says(cses::TOKEN);
    user.desktop_has("opened", &format!("{}/authorize-login/1\n", server.url()));
    let file = user.fixture.path("home/.config/judge/credentials.toml");
    let stored = fs::read_to_string(&file).unwrap();
    assert!(stored.starts_with("# Mine.") && stored.contains(cses::TOKEN));
    assert_eq!(fs::metadata(file).unwrap().permissions().mode() & 0o077, 0);
}

#[test]
fn library_checker_takes_a_token_or_none_but_not_a_wrong_one() {
    let (user, server) = (
        Contestant::solving("https://judge.yosupo.jp/problem/aplusb"),
        library_checker::start("RE"),
    );
    user.credentials(&format!("library-checker = {{ url = '{}', token = 'stale' }}", server.url()));
    user.submit("--yes").exits(2).says("refused the token").never_says("stale");
    assert!(server.requests("/submit").is_empty());

    let mut command = user.command("submit a --yes");
    Outcome::of(command.env("JUDGE_LIBRARY_CHECKER_TOKEN", library_checker::TOKEN))
        .exits(1)
        .says("as ada, in pypy3")
        .says("https://judge.yosupo.jp/submission/77")
        .says("RE      Runtime error, case random_00, 4 ms");
    assert_eq!(server.requests("/submit")[0].json()["source"], SUM);

    user.credentials(&format!("library-checker.url = '{}'", server.url()));
    user.submit("--yes --force").exits(1).says("anonymously");
    assert_eq!(server.requests("/submit")[1].header("authorization"), "");
}

#[test]
fn the_verdicts_of_the_cses_mock_server_are_failures() {
    for (verdict, text) in [("TEST FAILED", "Test failed"), ("INVALID LANGUAGE", "[judges.cses]")] {
        let (user, _server) = at_cses(verdict);
        let mut command = user.command("submit a --yes");
        Outcome::of(command.env("JUDGE_CSES_TOKEN", cses::TOKEN))
            .exits(1)
            .says("REJECTED")
            .says(text);
    }
}

#[test]
fn kattis_knows_every_extension_of_the_built_in_languages() {
    let (user, server) = Contestant::at_kattis(kattis::ACCEPTED);
    let cpp = "#include <cstdio>\nint main() { puts(\"3\"); }\n";
    for (tool, file, source, language) in [
        ("g++", "a.c++", cpp, "C++"),
        ("g++", "b.C", &format!("{cpp}\n"), "C++"),
        ("python3", "c.py3", "print(3)", "Python 3"),
    ] {
        if has_tools(&[tool]) {
            user.write(&format!("problems/a/{file}"), source);
            Outcome::of(&mut user.command(&format!("submit problems/a/{file} --yes"))).exits(0);
            assert_eq!(server.requests("/submit").last().unwrap().field("language"), language);
        }
    }
}

#[test]
fn kattis_shows_a_private_contest_after_a_login() {
    let (user, server) = Contestant::at_kattis(kattis::ACCEPTED);
    let new = |contest: &str| {
        Outcome::of(
            &mut user.command(&format!("new https://open.kattis.com{contest}/problems/sum")),
        )
    };
    new(kattis::PRIVATE).exits(0).says("2 samples");

    let elsewhere = MockServer::start(|_| Response::page(200, ""));
    server.fail("/moved/problems/sum", Response::new(302, "").header("Location", &elsewhere.url()));
    new("/contests/moved").exits(2).says(&format!("(HTTP 302) to {}", elsewhere.url()));
    assert!(elsewhere.requests("").is_empty());
    server.fail("/closed/problems/sum", Response::page(403, "Forbidden"));
    new("/contests/closed").exits(2).says("check that you have joined").never_says("bot check");

    user.write("home/.kattisrc", kattis::kattisrc(&server).replace(kattis::TOKEN, "expired"));
    new("").exits(0).says("2 samples");
    new(kattis::PRIVATE).exits(2).says("only after a login: Kattis refused the username or token");
}
