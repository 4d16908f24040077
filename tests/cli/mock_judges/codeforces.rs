//! The `user.status` method of the Codeforces API, for the user `ada`.

use serde_json::json;

use super::{MockServer, Response};

/// Ada has failed 1850A before. After the first call she submits it again, and gets `verdict` on
/// the third pretest, and then she submits another problem.
pub fn start(verdict: &'static str) -> MockServer {
    let entry = |id: u32, index: &str, verdict: &str| {
        json!({
            "id": id, "contestId": 1850, "problem": { "contestId": 1850, "index": index },
            "verdict": verdict, "testset": "PRETESTS", "passedTestCount": 2,
            "timeConsumedMillis": 15, "memoryConsumedBytes": 102400,
        })
    };
    let mut has_submitted = false;
    MockServer::start(move |request| {
        if request.path != "/api/user.status" {
            return Response::bot_check();
        }
        let handle = &request.query["handle"];
        if handle != "ada" {
            let comment = format!("handle: User with handle {handle} not found");
            return Response::json(400, json!({ "status": "FAILED", "comment": comment }));
        }
        let all = [
            entry(9003, "B", "COMPILATION_ERROR"),
            entry(9002, "A", verdict),
            entry(9001, "A", "RUNTIME_ERROR"),
        ];
        let shown = if has_submitted { &all[..] } else { &all[2..] };
        has_submitted = true;
        Response::json(200, json!({ "status": "OK", "result": shown }))
    })
}
