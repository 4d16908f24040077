//! `judge listen`, against requests like those of Competitive Companion.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::fixture::{Fixture, Outcome};
use crate::init::files;
use crate::new::workspace;

const FROM_EXTENSION: &str =
    "Host: localhost\r\nOrigin: chrome-extension://abc\r\nContent-Type: application/json";
pub const ONCE: &str = "listen --port 0 --once";

/// A running `judge listen`, which is killed if a test fails before it ends.
pub struct Listener {
    child: Child,
    stdout: BufReader<ChildStdout>,
    port: u16,
}

impl Listener {
    pub fn start(mut command: Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut stdout = BufReader::new(child.stdout.take().unwrap());
        let mut line = String::new();
        stdout.read_line(&mut line).unwrap();
        let port =
            line.split([':', ' ']).find_map(|word| word.parse().ok()).expect("it names its port");
        Self { child, stdout, port }
    }

    pub fn post(&self, task: &Value) -> &Self {
        assert!(
            self.send("127.0.0.1", &request(FROM_EXTENSION, &task.to_string()))
                .starts_with("HTTP/1.1 200")
        );
        self
    }

    /// In small pieces; returns the reply.
    fn send(&self, host: &str, request: &str) -> String {
        let mut stream = TcpStream::connect((host, self.port)).unwrap();
        stream.set_nodelay(true).unwrap();
        request.as_bytes().chunks(1000).for_each(|piece| stream.write_all(piece).unwrap());
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        reply
    }

    pub fn finish(mut self) -> Outcome {
        let stdout = std::io::read_to_string(&mut self.stdout).unwrap();
        let stderr = std::io::read_to_string(self.child.stderr.take().unwrap()).unwrap();
        Outcome { status: self.child.wait().unwrap().code(), stdout, stderr }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn request(headers: &str, body: &str) -> String {
    format!("POST / HTTP/1.1\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}", body.len())
}

/// Codeforces 1A with these samples, whose answers equal their inputs.
pub fn task(samples: &[&str]) -> Value {
    json!({
        "name": "A. Sum", "group": "Codeforces - Round 1",
        "url": "https://codeforces.com/contest/1/problem/A",
        "interactive": false, "memoryLimit": 128, "timeLimit": 1500,
        "tests": Vec::from_iter(samples.iter().map(|text| json!({"input": text, "output": text}))),
        "testType": "single", "input": {"type": "stdin"}, "output": {"type": "stdout"},
        "languages": {"java": {"mainClass": "Main", "taskClass": "ASum"}},
        "batch": {"id": "5b0f", "size": 1},
    })
}

pub fn task_with(changes: Value) -> Value {
    let mut task = task(&["1\n"]);
    task.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    task
}

/// One click, from start to exit.
pub fn import(command: Command, task: &Value) -> Outcome {
    let listener = Listener::start(command);
    listener.post(task);
    listener.finish()
}

pub fn listed(fixture: &Fixture, key: &str) -> Vec<String> {
    let problems = fixture.judge("list --json").exits(0).events("problem");
    problems.iter().map(|problem| problem[key].as_str().unwrap().to_owned()).collect()
}

#[test]
#[cfg(unix)]
fn a_problem_arrives_with_its_limits_samples_and_named_files() {
    let fixture = Fixture::new();
    fixture.with_shell_language().write("templates/main.sh", "cat cow.in > cow.out");
    let file = |name| json!({"type": "file", "fileName": name});
    let task = task_with(json!({"input": file("cow.in"), "output": file("cow.out")}));
    import(fixture.command("listen --port 0 --once --lang shell"), &task)
        .exits(0)
        .says("codeforces/1/a   A. Sum   1.5 s, 128 MiB, 1 sample, reads cow.in, writes cow.out\n  created problems/codeforces/1/a/main.sh\n");
    assert!(
        fixture
            .read("problems/codeforces/1/a/problem.toml")
            .contains("time_limit = \"1500ms\"\nmemory_limit = \"128MiB\"\n")
    );
    fixture.judge("test --json --time-limit 60s").exits(0).has_verdicts("sample/1=AC");
}

#[test]
fn a_large_request_with_odd_fields_is_read_whole() {
    let fixture = workspace();
    let large = "1234567 ".repeat(150_000);
    let task = task_with(json!({
        "timeLimit": 0, "memoryLimit": null, "novel": [1], "tests": [{"input": large, "output": large, "id": 7}],
        "input": {"type": "file"}, "output": {"type": "file", "fileName": "../x"},
    }));
    import(fixture.command(ONCE), &task)
        .exits(0)
        .says("no time or memory limit")
        .says("set `input_file`")
        .says("set `output_file`");
    assert!(fixture.read("cases/codeforces/1/a/sample/1.ans") == large);
    assert_eq!(fixture.judge("list --json").events("problem")[0]["time_limit_ms"], 2000.0);
}

#[test]
fn the_dialogue_of_an_interactive_problem_is_no_case() {
    let fixture = workspace();
    import(fixture.command(ONCE), &task_with(json!({"interactive": true})))
        .exits(0)
        .says("interactor");
    assert!(!fixture.path("cases").exists());
}

#[test]
fn a_contest_gets_safe_and_distinct_ids_whatever_its_titles() {
    let fixture = workspace();
    let odd = "../../\"x\" '\\\n\x1b[2J";
    let page = |letter| format!("https://codeforces.com/contest/1/problem/{letter}");
    let contest = [
        (odd, page("A")),
        (odd, page("B")),
        ("One page", page("B")),
        ("어항", String::new()),
        ("木", String::new()),
    ];
    let listener = Listener::start(fixture.command(ONCE));
    for (name, url) in &contest {
        listener
            .post(&task_with(json!({"name": name, "url": url, "batch": {"id": "x", "size": 5}})));
    }
    listener.finish().exits(0).says("(5 of 5)").says("no URL").never_says("\x1b");

    let ids = listed(&fixture, "problem");
    assert_eq!(ids.len(), 5);
    assert_eq!(ids[..2], ["codeforces/1/a", "codeforces/1/b"]);
    assert!(
        ids[2].starts_with("codeforces/1/b-one-page-")
            && ids[4].starts_with("companion/codeforces-round-1/"),
        "{ids:?}"
    );
    assert_eq!(listed(&fixture, "title")[0], odd);
}

#[test]
fn a_second_import_replaces_the_samples_and_nothing_of_the_users() {
    let fixture = workspace();
    fixture.judge("new https://codeforces.com/contest/1/problem/A").exits(0);
    import(fixture.command(ONCE), &task(&["a", "b", "c"])).exits(0);
    assert_eq!(listed(&fixture, "title"), ["A. Sum"]);

    fixture
        .write("problems/codeforces/1/a/main.rs", "mine")
        .write("problems/codeforces/1/a/problem.toml", "time_limit = 7");
    fixture.case("cases/codeforces/1/a/own/1", "own", "own").case(
        "cases/codeforces/1/a/sample/4",
        "own",
        "own",
    );
    fixture.write("cases/codeforces/1/a/sample/2.ans", "fixed");
    let before = files(&fixture.path("problems"));
    import(fixture.command(ONCE), &task(&["x", "y"]))
        .exits(0)
        .says("cases/codeforces/1/a/edited")
        .says("time_limit = \"1500ms\"");

    assert_eq!(files(&fixture.path("problems")), before);
    let cases = files(&fixture.path("cases/codeforces/1/a"))
        .into_iter()
        .filter(|(name, _)| name != "sample/.imported");
    assert_eq!(
        Vec::from_iter(cases.map(|(name, text)| format!("{name}={text}"))).join(" "),
        "edited/2.ans=fixed edited/2.in=b own/1.ans=own own/1.in=own \
         sample/1.ans=x sample/1.in=x sample/2.ans=y sample/2.in=y sample/4.ans=own sample/4.in=own",
    );
}

#[test]
fn web_pages_and_bad_requests_are_refused_and_it_listens_on() {
    let fixture = workspace();
    let listener = Listener::start(fixture.command(ONCE));
    let _silent = TcpStream::connect(("127.0.0.1", listener.port)).unwrap();
    let body = task(&["1"]).to_string();
    let changed = |from: &str, to: &str| request(&FROM_EXTENSION.replace(from, to), &body);
    let many = task(&vec![""; 10_001]).to_string();
    for (request, status) in [
        (changed("chrome-extension://abc", "https://page.example"), 403),
        (changed("chrome-extension://abc", "null"), 403),
        (changed("chrome-extension://abc", "http://localhost").replace("POST", "OPTIONS"), 403),
        (changed("localhost", "localhost.page.example:80"), 403),
        (changed("application/json", "text/plain"), 415),
        (changed("abc", &"a".repeat(70_000)), 431),
        (
            format!(
                "POST / HTTP/1.1\r\n{FROM_EXTENSION}\r\nContent-Length: 99999999999999\r\n\r\n"
            ),
            413,
        ),
        (format!("POST / HTTP/1.1\r\n{FROM_EXTENSION}\r\n\r\n"), 411),
        ("GET /getSubmit HTTP/1.1\r\nHost: localhost\r\n\r\n".into(), 405),
        ("hello\r\n\r\n".into(), 400),
        (request(FROM_EXTENSION, "{}"), 400),
        (request(FROM_EXTENSION, &"[".repeat(100_000)), 400),
        (request(FROM_EXTENSION, &many), 400),
    ] {
        let reply = listener.send("127.0.0.1", &request);
        assert!(
            reply.starts_with(&format!("HTTP/1.1 {status}")) && !reply.contains("Access-Control"),
            "{request:.200}\n{reply}"
        );
    }
    assert_eq!(files(&fixture.root).len(), 1);

    let host = if TcpListener::bind("[::1]:0").is_ok() { "::1" } else { "127.0.0.1" };
    listener.send(host, &changed("chrome-extension", "moz-extension"));
    listener
        .finish()
        .exits(0)
        .says("from a web page (https://page.example)")
        .says("over 10000 samples")
        .says("1 sample");
}

#[test]
fn a_taken_port_is_named_and_one_of_companions_is_used() {
    let fixture = workspace();
    let holder = TcpListener::bind("127.0.0.1:0").unwrap();
    let taken = holder.local_addr().unwrap().port();
    let listener = Listener::start(fixture.command(&format!("listen --once --port {taken}")));
    assert!([1327, 4244, 6174, 10042, 10043, 10045, 27121].contains(&listener.port));
    listener.post(&task(&["1"]));
    listener.finish().exits(0).says(&format!("port {taken} is taken"));
}

#[test]
fn stalled_connections_keep_nobody_waiting() {
    let fixture = workspace();
    let listener = Listener::start(fixture.command("listen --port 0"));
    let stall = |number: usize| {
        let mut stream = TcpStream::connect(("127.0.0.1", listener.port)).unwrap();
        let request = request(FROM_EXTENSION, &" ".repeat(1000));
        stream.write_all(&request.as_bytes()[..number * 2]).unwrap();
        stream
    };
    let stalled = Vec::from_iter((0..100).map(stall));
    listener.post(&task(&["1"]));
    for mut stream in &stalled[90..] {
        stream.set_nonblocking(true).unwrap();
        assert_eq!(stream.read(&mut [0]).unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn large_requests_take_memory_one_at_a_time_whatever_they_hold() {
    const SIZE: usize = 6 << 20;
    let fixture = workspace();
    let listener = Listener::start(fixture.command("listen --port 0"));
    let list =
        |item: &str| format!("[{}{item}]", format!("{item},").repeat(SIZE / (item.len() + 1)));
    let bodies = [
        (format!(r#"{{"name": "A", "timeLimit": {}}}"#, list("0")), 200),
        (format!(r#"{{"name": "B", "tests": {}}}"#, list(r#"["1","2"]"#)), 400),
        (format!(r#"{{"name": "{}"}}"#, "c ".repeat(SIZE / 2)), 400),
        (format!(r#"{{"name": "D", "tests": ["{}"]}}"#, "\x7f".repeat(SIZE)), 400),
        (task(&[&"1".repeat(SIZE / 2)]).to_string(), 200),
    ];
    std::thread::scope(|scope| {
        for (body, status) in &bodies {
            scope.spawn(|| {
                let reply = listener.send("127.0.0.1", &request(FROM_EXTENSION, body));
                assert!(reply.starts_with(&format!("HTTP/1.1 {}", *status)), "{reply}");
            });
        }
    });
    let status = std::fs::read_to_string(format!("/proc/{}/status", listener.child.id())).unwrap();
    let peak = status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap();
    assert!(peak.parse::<usize>().unwrap() << 10 < 10 * SIZE, "{peak} KiB");
}
