//! DOMjudge in its several versions, and the Contest API.

use serde_json::json;

use super::{Contestant, SUM};
use crate::fixture::Outcome;
use crate::mock_judges::{MockServer, Response, domjudge};

pub fn at_domjudge(verdict: &'static str, path: &str) -> (Contestant, MockServer) {
    let server = domjudge::start(verdict);
    let user = Contestant::solving(&format!("{}/{path}", server.url()));
    user.write("home/.netrc", domjudge::netrc());
    user.credentials(&format!("domjudge.url = '{}'", server.url()));
    (user, server)
}

#[test]
fn domjudge_gets_the_form_of_its_own_client() {
    let (user, server) = at_domjudge("AC", "team/problems/a");
    user.submit("--yes").exits(0).says("A (Sum) of contest demo").says("AC      Correct");
    let sent = &server.requests("/submissions")[0];
    let fields = ["problem", "language", "entry_point", "code[]"].map(|name| sent.field(name));
    assert_eq!(fields, ["sum", "python3", "main.sh", SUM]);
}

#[test]
fn the_contest_api_gets_an_archive() {
    for (verdict, status, text) in [("TLE", 1, "TLE     Timelimit"), ("XYZ", 2, "UNKNOWN XYZ")] {
        let (user, server) = at_domjudge(verdict, "api/v4/contests/demo/problems/sum");
        user.submit("--yes").exits(status).says(text);
        assert_eq!(domjudge::source(&server.requests("/submissions")[0], "main.sh"), SUM);
    }
}

#[test]
fn a_language_is_chosen_by_extension_whatever_its_number() {
    let (user, server) = at_domjudge("AC", "team/problems/A");
    user.write(
        "judge.toml",
        "time_limit = '60s'\nlanguages.shell = { extensions = ['sh'], run = 'sh {source}' }",
    );
    user.submit("--yes").exits(2).says("no language for .sh files, only python3, rust");
    let renumbered =
        json!([{ "id": "7", "extensions": ["rs"] }, { "id": "8", "extensions": ["sh"] }]);
    server.fail("/languages", Response::json(200, renumbered));
    user.submit("--yes").exits(0);
    assert_eq!(server.requests("/submissions")[0].field("language"), "8");
}

#[test]
fn a_domjudge_problem_without_a_url_goes_by_its_label_and_title() {
    let (user, server) = at_domjudge("AC", "");
    user.write("problems/a/problem.toml", "title = 'B: Practice'");
    user.submit("--yes").exits(2).says("has no problem `B: Practice`");
    user.write("problems/a/problem.toml", "title = 'B: Maze'").credentials("");
    Outcome::of(user.command("submit a --yes").env("SUBMITBASEURL", server.url())).exits(0);
    assert_eq!(server.requests("/submissions")[0].field("problem"), "maze");
}

#[test]
fn domjudge_credentials_go_only_to_the_named_server() {
    let (user, server) = at_domjudge("AC", "team/problems/A");
    user.write("home/.netrc", domjudge::netrc().replace(domjudge::PASSWORD, "mistyped"));
    user.submit("--yes").exits(2).says("refused the login").never_says("mistyped");
    assert!(server.requests("/submissions").is_empty());

    let other = domjudge::start("AC");
    user.write("problems/a/problem.toml", format!("url = '{}/team/problems/A'", other.url()));
    user.submit("--yes").exits(2).says("put that address in SUBMITBASEURL");
    assert!(other.requests("").is_empty());
}

#[test]
fn stock_domjudge_gets_the_library_in_edition_2015() {
    let (user, server) = at_domjudge("AC", "team/problems/A");
    Outcome::of(&mut user.command("init")).exits(0);
    let solution = "use algo::io::{Input, Output};\nfn main() { let mut input = Input::stdin();\n\
                    Output::stdout().line(input.read::<u8>() + input.read::<u8>()); }";
    user.write("problems/a/sum.rs", solution);
    Outcome::of(&mut user.command("submit problems/a/sum.rs --yes"))
        .exits(0)
        .says("edition 2015")
        .never_says("warning:");
    assert_eq!(server.requests("/submissions")[0].field("language"), "rust");
}

/// Three problems with these IDs, labelled 1, 2 and 3. Gives the ID that a submission went to.
fn posted_to(ids: [&str; 3], path: &str, title: Option<&str>) -> Result<String, Outcome> {
    let (user, server) = at_domjudge("AC", "");
    let problem = |(id, (label, name))| json!({ "id": id, "label": label, "name": name });
    let names = [("1", "Sum"), ("2", "Maze"), ("3", "Tree")];
    server
        .fail("/problems", Response::json(200, ids.into_iter().zip(names).map(problem).collect()));
    server.fail("/submissions", Response::json(200, json!({ "id": "42" })));
    let title = title.map(|title| format!("title = '{title}'")).unwrap_or_default();
    user.write(
        "problems/a/problem.toml",
        format!("url = '{}/team/problems/{path}'\n{title}", server.url()),
    );
    let outcome = user.submit("--yes");
    server.requests("/submissions").first().map(|sent| sent.field("problem")).ok_or(outcome)
}

#[test]
fn the_number_in_a_statements_address_is_never_taken_for_a_label() {
    let (chosen, keys, labels) = (["sum", "maze", "tree"], ["3", "4", "5"], ["1", "2", "3"]);
    for (ids, path, title, expected) in [
        (chosen, "3/text", Some("1: Sum"), "sum"),
        (chosen, "3/statement", Some("Maze"), "maze"),
        (labels, "3/statement", Some("1: Sum"), "1"),
        (keys, "3/text", None, "3"),
        (keys, "3", Some("3: Tree"), "5"),
        (chosen, "3", None, "tree"),
    ] {
        assert_eq!(posted_to(ids, path, title).unwrap(), expected, "{ids:?} {path}");
    }
    for (ids, path, title, reason) in [
        (chosen, "3/text", None, "does not say which problem its page 3 shows"),
        (labels, "3/statement", None, "give its label (1, 2, 3)"),
        (keys, "3/text", Some("1: Practice"), "has no problem `1: Practice`"),
        (keys, "3", None, "as in title = \"3: Tree\""),
    ] {
        posted_to(ids, path, title).unwrap_err().exits(2).says(reason);
    }
}

#[test]
fn a_submission_after_the_end_is_called_too_late() {
    let late = json!({ "id": "43", "submitid": 7, "time": "2026-05-01T06:00:00.000-05:00" });
    for receipt in [late.clone(), json!(43)] {
        let (user, server) = at_domjudge("AC", "team/problems/A");
        server.fail("/submissions", Response::json(200, receipt));
        server.fail("/submissions/43", Response::json(200, late.clone()));
        user.submit("--yes")
            .exits(2)
            .says("which has ended")
            .says("too late")
            .says("team/submission/7");
        user.submit("--yes").exits(1).says("this same file was sent");
    }
}

#[test]
fn a_submission_just_before_the_end_is_waited_for() {
    let mut polls = 0;
    let server = MockServer::start(move |request| {
        Response::json(
            200,
            match request.path.rsplit('/').next().unwrap() {
                "user" => json!({ "username": "known by its address" }),
                "contests" => json!([{ "id": "c", "end_time": "2026-05-01T10:00:00+00:00" }]),
                "problems" => json!([{ "id": "sum", "label": "A" }]),
                "languages" => json!([{ "id": "Python 3" }]),
                "submissions" => json!({ "id": "1", "time": "2026-05-01T11:59:59.900+02:00" }),
                "judgements" if std::mem::replace(&mut polls, 1) > 0 => {
                    json!([{ "submission_id": "1", "judgement_type_id": "AC" }])
                }
                _ => json!([]),
            },
        )
    });
    let user = Contestant::solving(&format!("{}/team/problems/A", server.url()));
    user.credentials(&format!("domjudge.url = '{}'", server.url()));
    user.submit("--yes").exits(0).says("Waiting for the verdict");
    assert_eq!(server.requests("/submissions")[0].header("authorization"), "");
}

#[test]
fn a_bare_number_is_a_receipt() {
    let (user, server) = at_domjudge("TLE", "team/problems/A");
    server.fail("/submissions", Response::json(200, json!(42)));
    user.submit("--yes").exits(1).says("team/submission/42").says("TLE     Timelimit");
}

#[test]
fn a_password_is_asked_for_only_if_the_server_does_not_know_the_team() {
    let (user, server) = at_domjudge("AC", "team/problems/A");
    user.write("home/.netrc", "").submit("--yes").exits(2).says("add `machine 127.0.0.1 login");
    assert!(server.requests("/submissions").is_empty());

    server.fail("/user", Response::json(200, json!({ "username": "team1" })));
    server.fail("/submissions", Response::json(200, json!({ "id": "42" })));
    user.submit("--yes").exits(0);
}
