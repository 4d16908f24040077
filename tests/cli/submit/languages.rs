//! The name that a judge gets for a solution's language.

use serde_json::json;

use super::Contestant;
use super::direct::at_cses;
use super::domjudge::at_domjudge;
use crate::fixture::has_tools;
use crate::mock_judges::{Response, cses, kattis, library_checker};

fn writes_python(user: &Contestant) {
    std::fs::remove_file(user.fixture.path("problems/a/main.sh")).unwrap();
    user.write("problems/a/main.py", "print(sum(map(int, input().split())))\n");
}

#[test]
fn pypy_is_submitted_as_pypy_where_the_judge_has_it() {
    if !has_tools(&["pypy3", "python3"]) {
        return;
    }
    let (user, server) = Contestant::at_kattis(kattis::ACCEPTED);
    writes_python(&user);
    user.submit("--yes --lang pypy").exits(0);
    assert_eq!(server.requests("/submit")[0].field("language"), "Python 3");

    let (user, server) = at_cses("ACCEPTED");
    writes_python(user.credentials(&format!(
        "cses = {{ url = '{}', token = '{}' }}",
        server.url(),
        cses::TOKEN
    )));
    user.submit("--yes --lang pypy").exits(0).says("in Python3/PyPy3");

    let server = library_checker::start("AC");
    let user = Contestant::solving("https://judge.yosupo.jp/problem/aplusb");
    writes_python(user.credentials(&format!("library-checker.url = '{}'", server.url())));
    user.submit("--yes --lang pypy").exits(0).says("in pypy3");
    user.submit("--yes --force").exits(0).says("in python3");
    user.configure("judges.library-checker.languages.pypy = 'cpp'");
    user.submit("--yes --force --lang pypy").exits(0).says("in cpp");

    let (user, server) = at_domjudge("AC", "team/problems/a");
    writes_python(&user);
    let offered = ["CPython", "PyPy 3"]
        .map(|name| json!({ "id": &name[..4], "name": name, "extensions": ["py"] }));
    server.fail("/languages", Response::json(200, json!(offered)));
    user.submit("--yes --lang pypy").exits(0).says("in PyPy");

    let user = Contestant::solving("https://codeforces.com/contest/1/problem/A");
    writes_python(&user);
    user.submit("--lang pypy").exits(0).says("choose PyPy 3 as the language");
    user.write("problems/a/main.py", "print(0)").submit("--lang pypy").says("test a --lang pypy");
}
