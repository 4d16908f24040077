//! DOMjudge, from its API controllers and the ICPC Contest API. Its contest `demo` has `sum` as A.

use std::io::{Cursor, read_to_string};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use super::{MockServer, Request, Response};

pub const PASSWORD: &str = "team-password";

const END: &str = "2026-05-01T13:00:00+02:00";

pub fn netrc() -> String {
    format!(
        "default login anonymous password other\nmachine 127.0.0.1 login team1 password {PASSWORD}\n"
    )
}

/// A submission gets `verdict`, after a judgement that a rejudging has replaced.
pub fn start(verdict: &'static str) -> MockServer {
    let team = format!("Basic {}", BASE64_STANDARD.encode(format!("team1:{PASSWORD}")));
    MockServer::start(move |request| {
        let is_team = request.header("authorization") == team;
        if !is_team && (!request.header("authorization").is_empty() || request.method == "POST") {
            return Response::new(401, "");
        }
        let path = request.path.replacen("/api/v4/", "/api/", 1);
        let list = match (request.method.as_str(), path.as_str()) {
            ("GET", "/api/user") if is_team => json!({ "username": "team1" }),
            ("GET", "/api/user") => return Response::new(401, ""),
            ("GET", "/api/contests") => {
                json!([{ "id": "demo", "shortname": "demo", "name": "Demo", "end_time": END }])
            }
            ("GET", "/api/contests/demo/problems") => json!([
                { "id": "sum", "label": "A", "name": "Sum", "time_limit": 1.5, "ordinal": 0 },
                { "id": "maze", "label": "B", "name": "Maze", "time_limit": 2.0, "ordinal": 1 },
            ]),
            ("GET", "/api/contests/demo/languages") => json!([
                { "id": "python3", "name": "Python 3", "extensions": ["py"], "entry_point_required": true },
                { "id": "rust", "name": "Rust", "extensions": ["rs"], "entry_point_required": false },
            ]),
            ("GET", "/api/contests/demo/judgement-types") => json!([
                { "id": "AC", "name": "correct", "solved": true, "penalty": false },
                { "id": "TLE", "name": "timelimit", "solved": false, "penalty": true },
            ]),
            ("GET", "/api/contests/demo/judgements") => json!([
                { "id": "5", "submission_id": "41", "judgement_type_id": "WA" },
                { "id": "7", "submission_id": "42", "judgement_type_id": verdict },
                { "id": "6", "submission_id": "42", "judgement_type_id": "RTE", "current": false },
            ]),
            ("GET", "/api/contests/demo/samples.zip") => {
                return Response::zip(&[
                    ("A/1.in", "1 2\n"),
                    ("A/1.ans", "3\n"),
                    ("A/statement.pdf", ""),
                    ("B/1.in", "#\n"),
                    ("B/1.ans", "0\n"),
                ]);
            }
            ("POST", "/api/contests/demo/submissions") => return receive(request),
            _ => return error(404, "No route found"),
        };
        Response::json(200, list)
    })
}

fn receive(request: &Request) -> Response {
    let form = match request.header("content-type") {
        "application/json" => request.json(),
        _ => json!({
            "problem_id": request.field("problem"),
            "language_id": request.field("language"),
            "entry_point": Some(request.field("entry_point")).filter(|name| !name.is_empty()),
        }),
    };
    if form["problem_id"] != "sum" && form["problem_id"] != "maze" {
        error(400, "Problem not found or not submittable.")
    } else if form["language_id"] == "python3" && form["entry_point"].is_null() {
        error(400, "Main file required, but not specified.")
    } else if !form["id"].is_null() || !form["time"].is_null() {
        error(400, "A team can not assign id or time.")
    } else {
        Response::json(200, json!({ "id": "42", "time": "2026-05-01T10:00:00.000+00:00" }))
    }
}

pub fn error(code: u16, message: &str) -> Response {
    Response::json(code, json!({ "code": code, "message": message }))
}

/// The file of this name in the archive of a submission made as JSON.
pub fn source(submission: &Request, name: &str) -> String {
    let zip = BASE64_STANDARD.decode(submission.json()["files"][0]["data"].as_str().unwrap());
    let mut zip = zip::ZipArchive::new(Cursor::new(zip.unwrap())).unwrap();
    read_to_string(zip.by_name(name).unwrap()).unwrap()
}
