//! A running `judge test --watch`, and the runs that it reports.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::Value;

use crate::fixture::Fixture;

pub struct Watching {
    pub child: Child,
    pub events: Receiver<Value>,
}

impl Watching {
    pub fn start(fixture: &Fixture, arguments: &str) -> Self {
        let mut command = fixture.command(&format!("test --watch --json {arguments}"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let (sender, events) = mpsc::channel();
        std::thread::spawn(move || {
            lines
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(serde_json::from_str(&line).unwrap()))
        });
        Self { child, events }
    }

    /// The cases of the next run that finishes.
    pub fn cases(&self) -> Vec<Value> {
        let mut cases = Vec::new();
        loop {
            let event =
                self.events.recv_timeout(Duration::from_secs(180)).expect("no run finished");
            match event["event"].as_str().unwrap() {
                "build" => cases.clear(),
                "case" => cases.push(event),
                "summary" => return cases,
                _ => {}
            }
        }
    }

    pub fn verdicts(&self) -> String {
        let each =
            self.cases().into_iter().map(|case| format!("{}={}", case["case"], case["verdict"]));
        each.collect::<Vec<_>>().join(" ").replace('"', "")
    }

    /// On a busy machine, a run may also see an edit half made.
    pub fn comes_to(&self, verdicts: &str) {
        while self.verdicts() != verdicts {}
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
