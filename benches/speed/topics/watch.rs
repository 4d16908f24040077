//! From a save to its verdict under `judge test --watch`, against Cargo's build of the same edit.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::lab::Lab;
use crate::race::Race;
use crate::run::Sample;
use crate::table::Table;

const SOLUTION: &str = include_str!("../../../problems/fishbowl/main.rs");
const MANIFEST: &str = r#"
    workspace = {}
    package = { name = "solution", edition = "2024" }
    dependencies.algo.path = "../problems/lib"
"#;
/// Lets the watcher finish whatever follows a verdict before Cargo is timed.
const PAUSE: Duration = Duration::from_millis(200);
const PATIENCE: Duration = Duration::from_secs(120);

pub fn measure(lab: &Lab, table: &mut Table) -> Result<()> {
    table.heading("A small edit in watch mode");
    lab.run("judge init")?.once()?;
    lab.write("cases/a/1.in", "8 7\n5 2 3 14 9 2 11 8\n")?;
    lab.write("cases/a/1.ans", "1\n")?;
    lab.write("problems/a/main.rs", SOLUTION)?;
    lab.write("cargo/Cargo.toml", MANIFEST)?;
    let watcher = Watcher::start(lab)?;
    watcher.expect("AC")?;

    let cargo = |round| {
        lab.write("cargo/src/main.rs", edited(round))?;
        let build = lab.run("cargo build --release --manifest-path cargo/Cargo.toml")?;
        build.says("Compiling solution").once()
    };
    let judge = |round| {
        let start = Instant::now();
        lab.write("problems/a/main.rs", edited(round))?;
        watcher.expect(if round % 2 == 0 { "WA" } else { "AC" })?;
        let wall = start.elapsed();
        thread::sleep(PAUSE);
        Ok(Sample { wall, peak_mib: None })
    };
    let sides = Race::default()
        .side_with("cargo build --release", cargo)
        .side_with("judge, from save to verdict", judge)
        .hold(15)?;
    table.times(&sides, 0.5);
    Ok(())
}

/// Every edit is new, and changes the verdict, so that neither a cache nor a stale run can answer.
fn edited(round: usize) -> String {
    let line = format!("if std::hint::black_box({round}) % 2 == 0 {{ return; }}");
    SOLUTION.replace("fn main() {", &format!("fn main() {{\n    {line}"))
}

struct Watcher {
    child: Child,
    events: Receiver<Value>,
}

impl Watcher {
    fn start(lab: &Lab) -> Result<Self> {
        let mut command = lab.command("judge test a --watch --json")?;
        command.stdin(Stdio::null()).stderr(File::create(lab.path("watch.log"))?);
        let mut child = command.stdout(Stdio::piped()).spawn()?;
        let lines = BufReader::new(child.stdout.take().context("no stdout")?).lines();
        let (sender, events) = mpsc::channel();
        let mut parsed = lines.map_while(|line| serde_json::from_str(&line.ok()?).ok());
        thread::spawn(move || parsed.try_for_each(|event| sender.send(event)));
        Ok(Self { child, events })
    }

    /// Waits for the end of the next run.
    fn expect(&self, verdict: &str) -> Result<()> {
        let mut verdicts = Vec::new();
        loop {
            let event = self.events.recv_timeout(PATIENCE).context("no verdict; see watch.log")?;
            verdicts.extend(event["verdict"].as_str().map(String::from));
            if event["event"] == "summary" {
                ensure!(verdicts == [verdict], "the run gave {verdicts:?}, not {verdict}");
                return Ok(());
            }
        }
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
