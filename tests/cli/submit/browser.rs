//! The routes on which the user, or the user's own program, does the submitting.

use super::{Contestant, RECORDS, SUM};
use crate::fixture::has_tools;
use crate::mock_judges::{MockServer, Response, codeforces};

#[test]
fn the_file_is_copied_and_the_form_opened() {
    for (page, form) in [
        ("atcoder.jp/contests/c/tasks/c_a", "atcoder.jp/contests/c/submit?taskScreenName=c_a"),
        ("codeforces.com/contest/1/problem/A", "codeforces.com/contest/1/submit/A"),
        ("www.acmicpc.net/problem/1000", "www.acmicpc.net/problem/1000"),
    ] {
        let user = Contestant::solving(&format!("https://{page}"));
        user.submit("").exits(0).says(form);
        user.desktop_has("clipboard", SUM);
        user.desktop_has("opened", &format!("https://{form}\n"));
    }
}

#[test]
fn the_path_and_the_url_do_without_a_desktop() {
    let user = Contestant::solving("https://dmoj.ca/problem/aplusb");
    let file = format!("{RECORDS}/dmoj.ca/aplusb/1/main.sh");
    user.write("home/headless", "")
        .submit("")
        .exits(0)
        .says(&file)
        .says("https://dmoj.ca/problem/aplusb");
    assert_eq!(user.fixture.read(&file), SUM);
    assert_eq!(user.record("dmoj.ca/aplusb/1")["state"], "handed-over");
}

fn at_codeforces(verdict: &'static str, handle: &str) -> (Contestant, MockServer) {
    let user = Contestant::solving("https://codeforces.com/contest/1850/problem/A");
    let server = codeforces::start(verdict);
    user.configure(&format!("judges.codeforces.handle = '{handle}'"));
    user.credentials(&format!("codeforces.url = '{}'", server.url()));
    (user, server)
}

#[test]
fn codeforces_is_asked_for_the_verdict_of_the_new_submission() {
    let (user, _server) = at_codeforces("WRONG_ANSWER", "ada");
    user.submit("").exits(1).says("WA      Wrong answer on pretest 3, 15 ms");
    user.desktop_has("clipboard", SUM);
    assert_eq!(user.record("codeforces/1850/a/1")["verdict"], "WA");
    user.configure("").submit("--force").exits(0).says("set `handle` under [judges.codeforces]");
}

#[test]
fn a_fault_of_the_codeforces_api_does_not_stop_the_hand_over() {
    let (user, server) = at_codeforces("OK", "adda");
    let submit =
        || user.submit("").exits(2).says("contest/1850/submit/A").says("look in the browser");
    submit().says("handle adda not found");
    let too_often = serde_json::json!({ "status": "FAILED", "comment": "Call limit exceeded" });
    server.fail("/user.status", Response::json(503, too_often));
    submit().says("Call limit exceeded");
    server.fail("/user.status", Response::bot_check());
    submit().says("bot check");
}

#[test]
fn a_command_replaces_the_route_and_gets_its_words_unchanged() {
    let url = "https://judge.example/p?a=$(id)&b={file};x";
    let user = Contestant::solving(url);
    user.fixture.script("send", "echo \"$1\" > got; cat \"${2#--file=}\" >> got; exit $3");
    let submit_by = |command: &str, flags| {
        user.configure(&format!("judges.'judge.example'.command = '{command}'")).submit(flags)
    };
    submit_by("./send {url} --file={file} 0", "").exits(2).says("by running `./send {url}");
    assert!(!user.fixture.path("got").exists());
    submit_by("./send {url} --file={file} 0", "--yes").exits(0);
    assert_eq!(user.fixture.read("got"), format!("{url}\n{SUM}"));
    submit_by("./send {url} {file} 3", "--yes").exits(1).says("exit status: 3");
    submit_by("./lost", "--yes").exits(2).says("cannot run `./lost`");
}

#[test]
fn a_page_that_is_not_a_problems_own_still_leads_to_the_right_form() {
    for (url, form) in [
        ("codeforces.net/contest/1/problems?locale=en", "codeforces.net/contest/1/submit/B"),
        ("open.kattis.com/challenge/x6d3", "open.kattis.com/challenge/x6d3"),
    ] {
        let user = Contestant::solving("");
        user.write("problems/a/problem.toml", format!("url = 'https://{url}'\ntitle = 'B. Sum'"));
        user.submit("").exits(0).says(" KiB");
        user.desktop_has("opened", &format!("https://{form}\n"));
    }
}

#[test]
fn only_the_contestants_part_is_sent_when_there_is_a_grader() {
    if !has_tools(&["python3"]) {
        return;
    }
    let (user, solution) = (Contestant::new(), "def total(a, b):\n    return a + b\n");
    user.configure("").write("problems/a/main.py", solution);
    user.write(
        "problems/a/problem.toml",
        "url = 'https://dmoj.ca/problem/sum'\ngrader = 'grader.py'",
    );
    user.write(
        "problems/a/grader.py",
        "import main\nprint(main.total(*map(int, input().split())))",
    );
    user.fixture.case("cases/a/1", "1 2\n", "3\n");
    user.submit("").exits(0);
    user.desktop_has("clipboard", solution);
}
