//! CSES, from the OpenAPI description in its official client. Its one task is 1068.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::{MockServer, Response};

pub const TOKEN: &str = "cses-token-0123";

/// A submission's second test, and so the submission, gets `verdict`.
pub fn start(verdict: &'static str) -> MockServer {
    MockServer::start(move |request| {
        let token = request.header("x-auth-token");
        let path = request.path.replacen("/api/courses/problemset/", "S/", 1);
        let is_public = request.method == "POST" && path == "/api/login"
            || ["S/statement", "S/samples"].contains(&&*path);
        if token != TOKEN && !(is_public && token.is_empty()) {
            return error(401, "invalid_api_key", "Invalid api key");
        }
        if request.query.get("task").is_some_and(|task| task != "1068") {
            return error(404, "client_error", "Task not found");
        }
        let answer = match (request.method.as_str(), path.as_str()) {
            ("POST", "/api/login") => {
                let page = format!("http://{}/authorize-login/1", request.header("host"));
                json!({ "X-Auth-Token": TOKEN, "authentication_url": page })
            }
            ("GET", "/api/login") => json!({ "id": 1, "username": "ada" }),
            ("GET", "S/statement") => {
                json!({ "name": "Sum", "time_limit": 1000, "memory_limit": 512, "text": "" })
            }
            ("GET", "S/samples") => {
                let [input, output] = ["1 2\n", "3\n"].map(|text| BASE64_STANDARD.encode(text));
                json!({ "test_cases": [{ "input": input, "output": output }] })
            }
            ("POST", "S/submissions") => {
                let form = request.json();
                let required = ["/language/name", "/language/option", "/filename", "/content"];
                if required.iter().any(|field| form.pointer(field).is_none()) {
                    return error(400, "client_error", "Invalid request body");
                }
                submission("PENDING")
            }
            ("GET", "S/submissions/9") => {
                let mut judged = submission("READY");
                judged["result"] = verdict.into();
                judged["tests"] = json!([
                    { "number": 1, "verdict": "ACCEPTED", "time": 10 },
                    { "number": 2, "verdict": verdict, "time": null },
                ]);
                judged
            }
            _ => return error(404, "client_error", "Not found"),
        };
        Response::json(200, answer)
    })
}

fn submission(status: &str) -> Value {
    json!({
        "id": 9, "status": status, "pending": status != "READY", "time": "2026-05-01T10:00:00Z",
        "task": { "id": "1068", "name": "Sum" }, "sender": { "id": 1, "username": "ada" },
        "language": { "name": "Rust", "option": null },
    })
}

fn error(status: u16, code: &str, message: &str) -> Response {
    Response::json(status, json!({ "code": code, "message": message }))
}
