//! Kattis, as its official client `submit.py` expects it. Its one problem is `sum`.

use serde_json::json;

use super::{MockServer, Response};

pub const TOKEN: &str = "kattis-token-0123";
/// A contest that only its members can see.
pub const PRIVATE: &str = "/contests/private";
pub const ACCEPTED: u32 = 16;

const STATEMENT: &str = r#"<h1 class="book-page-heading">Sum &amp; Substance</h1>
<div class="metadata-grid">
  <div><span>CPU Time limit</span><span>3 seconds</span></div>
  <div><span>Memory limit</span><span>1024 MB</span></div>
</div>"#;

/// The file that a user of open.kattis.com would have, were it at this server.
pub fn kattisrc(server: &MockServer) -> String {
    let url = server.url();
    format!(
        "# Please save this file as .kattisrc in your home directory.\n\
         [user]\nusername: ada\ntoken: {TOKEN}\n\n\
         [kattis]\nhostname: open.kattis.com\nloginurl: {url}/login\n\
         submissionurl: {url}/submit\nsubmissionsurl: {url}/submissions\n"
    )
}

/// A submission is running when first asked about, and then has the status `verdict`.
pub fn start(verdict: u32) -> MockServer {
    let mut running = false;
    MockServer::start(move |request| {
        let logged_in = request.header("cookie") == "EduSiteCookie=c00kie; balancer=7";
        match (request.method.as_str(), request.path.trim_start_matches(PRIVATE)) {
            ("GET", _) if request.path.starts_with(PRIVATE) && !logged_in => {
                Response::page(403, "Forbidden")
            }
            ("GET", "/problems/sum") => Response::page(200, STATEMENT),
            ("GET", "/problems/sum/file/statement/samples.zip") => Response::zip(&[
                ("2.in", "5 7\n"),
                ("2.ans", "12\n"),
                ("1.in", "1 2\n"),
                ("1.ans", "3\n"),
            ]),
            ("POST", "/login") => {
                if ["user", "token", "script"].map(|name| request.field(name))
                    != ["ada", TOKEN, "true"]
                {
                    return Response::new(403, "Login failed");
                }
                Response::new(200, "Login successful")
                    .header("Set-Cookie", "EduSiteCookie=c00kie; path=/; HttpOnly")
                    .header("Set-Cookie", "balancer=7")
            }
            ("POST", "/submit") | ("GET", "/submissions/4711") if !logged_in => {
                Response::new(403, "Access denied")
            }
            ("POST", "/submit") => {
                let constants = ["submit", "submit_ctr", "script"].map(|name| request.field(name));
                let is_known =
                    ["Rust", "C", "C++", "Java", "Python 3"].contains(&&*request.field("language"));
                if constants != ["true", "2", "true"] || request.field("sub_file[]").is_empty() {
                    Response::page(200, "<form>Submit a solution</form>")
                } else if request.field("problem") != "sum" {
                    Response::new(200, "Problem not found")
                } else if !is_known {
                    Response::new(200, "Invalid language")
                } else {
                    running = true;
                    Response::new(200, "Submission received.<br />Submission ID: 4711.")
                }
            }
            ("GET", "/submissions/4711") if request.query.contains_key("json") => {
                row(if std::mem::take(&mut running) { 5 } else { verdict })
            }
            _ => Response::page(404, "404: Not Found"),
        }
    })
}

fn row(status: u32) -> Response {
    let (index, icons) = match status {
        ACCEPTED => (3, ["is-accepted"; 3]),
        5 => (2, ["is-accepted", "is-empty", "is-empty"]),
        8 => (0, ["is-empty"; 3]),
        _ => (2, ["is-accepted", "is-rejected", "is-empty"]),
    };
    let icons = icons.map(|class| format!(r#"<i class="{class}" title="Test case"></i>"#)).concat();
    let (time, feedback) = match status {
        8 => ("", "<h3>Compiler output</h3><pre>error: expected `Vec&lt;u8&gt;`\x1b[2J\n</pre>"),
        _ => ("0.02&nbsp;s", ""),
    };
    let row = format!(
        r#"<td data-type="status"><i></i></td><td data-type="cpu">{time}</td><td>{icons}</td>"#
    );
    Response::json(
        200,
        json!({ "status_id": status, "testcase_index": index, "row_html": row, "feedback_html": feedback }),
    )
}
