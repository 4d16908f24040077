//! Whatever goes wrong on the way, the user hears why, and nothing is sent twice.

use std::process::Stdio;
use std::sync::mpsc;

use super::{Contestant, KATTIS_SUM, RECORDS, SUM};
use crate::fixture::eventually;
use crate::mock_judges::kattis::{self, ACCEPTED};
use crate::mock_judges::{MockServer, Response};

#[test]
fn a_wrong_token_is_named_but_not_shown() {
    let (user, server) = Contestant::at_kattis(ACCEPTED);
    user.write("home/.kattisrc", kattis::kattisrc(&server).replace(kattis::TOKEN, "mistyped"));
    user.submit("--yes")
        .exits(2)
        .says("refused the username or token in home/.kattisrc")
        .never_says("mistyped");
    assert!(server.requests("/submit").is_empty());
}

#[test]
fn a_submission_that_was_turned_away_may_be_tried_again() {
    let (user, server) = Contestant::at_kattis(ACCEPTED);
    let out_of_tokens = "You are out of submission tokens. Your next will regenerate in 7 seconds.";
    for (reply, text) in [
        (Response::new(429, "").header("Retry-After", "12"), "try again in 12 s"),
        (Response::new(200, out_of_tokens), "regenerate in 7 seconds"),
        (Response::new(200, "Problem not found"), "refused the submission: Problem not found"),
    ] {
        server.fail("/submit", reply);
        user.submit("--yes").exits(2).says("not submitted").says(text);
    }
    assert_eq!(server.requests("/submit").len(), 3);
    assert_eq!(user.record("kattis/sum/3")["state"], "not-sent");

    server.fail("/login", Response::hang_up());
    user.submit("--yes").exits(2).says("not submitted").says("dropped the connection");
}

#[test]
fn a_submission_that_may_have_arrived_is_not_sent_again() {
    for (reply, text) in [
        (Response::hang_up(), "dropped the connection"),
        (Response::new(200, "Submission").header("Content-Length", "99"), "dropped the connection"),
        (Response::page(504, "<title>Gateway Time-out</title>"), "(HTTP 504): Gateway Time-out"),
        (Response::page(200, "Welcome"), "gave an unexpected reply"),
        (Response::new(200, "").header("Content-Length", "99999999"), "over the limit of 64 MiB"),
    ] {
        let (user, server) = Contestant::at_kattis(ACCEPTED);
        server.fail("/submit", reply);
        user.submit("--yes").exits(2).says(text).says("may have arrived").says(KATTIS_SUM);
        user.submit("--yes").exits(1).says("this same file may have arrived");
        assert_eq!(server.requests("/submit").len(), 1);

        user.submit("--yes --force").exits(2);
        user.write("problems/a/main.sh", format!("{SUM}# fixed")).submit("--yes").exits(2);
        assert_eq!(server.requests("/submit").len(), 3);
    }
}

#[test]
fn nor_is_one_that_was_under_way_when_submit_was_killed() {
    let (arrived, has_arrived) = mpsc::channel();
    let (_hold, held) = mpsc::channel::<()>();
    let server = MockServer::start(move |request| {
        if request.path == "/submit" {
            _ = (arrived.send(()), held.recv());
        }
        Response::new(200, "")
    });
    let user = Contestant::solving(KATTIS_SUM);
    user.write("home/.kattisrc", kattis::kattisrc(&server));
    let mut submit = user.command("submit a --yes").stderr(Stdio::null()).spawn().unwrap();
    eventually("the submission arrives", || has_arrived.try_recv().is_ok());
    submit.kill().unwrap();
    submit.wait().unwrap();
    user.submit("--yes").exits(1).says("this same file may have arrived");
}

#[test]
fn a_second_submit_does_not_overtake_one_that_is_asking() {
    let (user, server) = Contestant::at_kattis(ACCEPTED);
    let mut first =
        user.command("submit a").stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    eventually("it logs in", || !server.requests("/login").is_empty());
    user.submit("--yes").exits(2).says("another `judge submit` of kattis/sum is running");
    assert_eq!(first.wait().unwrap().code(), Some(2));
    assert!(server.requests("/submit").is_empty());
}

#[test]
fn a_submission_whose_status_is_lost_is_reported_as_sent() {
    let (user, server) = Contestant::at_kattis(ACCEPTED);
    server.fail("/submissions/4711", Response::new(500, "Oops"));
    let link = format!("{}/submissions/4711", server.url());
    user.submit("--yes").exits(2).says(&format!("it was sent, and its verdict will be at {link}"));
    user.submit("--yes").exits(1).says("this same file was sent").says(&link);
    assert_eq!(server.requests("/submit").len(), 1);
}

#[test]
fn a_bot_check_is_left_to_the_browser() {
    for path in ["/login", "/submit"] {
        let (user, server) = Contestant::at_kattis(ACCEPTED);
        server.fail(path, Response::bot_check());
        user.submit("--yes").exits(2).says("answered with a bot check").says("paste the file");
        user.desktop_has("clipboard", SUM);
        user.desktop_has("opened", &format!("{KATTIS_SUM}/submit\n"));
        assert_eq!(server.requests(path).len(), 1);
    }
}

#[test]
fn records_of_the_first_format_are_read_and_a_damaged_one_is_passed_over() {
    let (user, server) = Contestant::at_kattis(ACCEPTED);
    let stored = r#"{"format":1,"time":"2026-05-01T10:00:00Z","url":"https://open.kattis.com/problems/sum",
        "file":"main.sh","state":"sent","link":"https://open.kattis.com/submissions/1"}"#;
    user.write(&format!("{RECORDS}/kattis/sum/9/record.json"), stored)
        .write(&format!("{RECORDS}/kattis/sum/9/main.sh"), SUM)
        .write(&format!("{RECORDS}/kattis/sum/10/record.json"), "{");
    user.submit("--yes")
        .exits(1)
        .says("10/record.json is damaged")
        .says("ago; see https://open.kattis.com/submissions/1");
    user.submit("--yes --force").exits(0);
    assert_eq!(user.record("kattis/sum/11")["verdict"], "AC");
    assert_eq!(server.requests("/submit").len(), 1);
}
