//! Library Checker, from its OpenAPI description, with its file storage. Its problem is `aplusb`.

use serde_json::json;

use super::{MockServer, Response};

pub const TOKEN: &str = "firebase-token-0123";

/// A submission's second case, and so the submission, gets `verdict`.
pub fn start(verdict: &'static str) -> MockServer {
    MockServer::start(move |request| {
        let answer = match (request.method.as_str(), request.path.as_str()) {
            ("GET", "/problems/aplusb") => json!({
                "title": "A + B", "source_url": "", "time_limit": 2.0,
                "version": "v1", "testcases_version": "t1", "overall_version": "o1",
            }),
            ("GET", "/v4/examples/aplusb/t1/in/example_00.in") => {
                return Response::new(200, "1 2\n");
            }
            ("GET", "/v4/examples/aplusb/t1/out/example_00.out") => {
                return Response::new(200, "3\n");
            }
            ("GET", "/auth/current_user")
                if request.header("authorization") == format!("Bearer {TOKEN}") =>
            {
                json!({ "user": { "name": "ada", "library_url": "", "is_developer": false } })
            }
            ("GET", "/auth/current_user") => json!({}),
            ("POST", "/submit") => {
                let form = request.json();
                if form["problem"] != "aplusb" {
                    return Response::new(400, "unknown problem\n");
                }
                if !["rust", "cpp", "python3", "pypy3"].iter().any(|id| form["lang"] == *id) {
                    return Response::new(400, "unknown language\n");
                }
                json!({ "id": 77 })
            }
            ("GET", "/submissions/77") => json!({
                "overview": {
                    "id": 77, "problem_name": "aplusb", "problem_title": "A + B", "lang": "rust",
                    "is_latest": true, "status": verdict, "time": 0.004, "memory": 700000,
                },
                "source": "", "can_rejudge": false,
                "case_results": [
                    { "case": "example_00", "status": "AC", "time": 0.001, "memory": 700000 },
                    { "case": "random_00", "status": verdict, "time": 0.004, "memory": 700000 },
                ],
            }),
            _ => return Response::new(404, "404 page not found\n"),
        };
        Response::json(200, answer)
    })
}
