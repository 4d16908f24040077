//! The time from a save to its verdict with `--watch`, compared with Cargo's build of the same edit.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::command::Sample;
use crate::comparison::Comparison;
use crate::table::Table;
use crate::workspace::Workspace;

const SOLUTION: &str = include_str!("../../../problems/fishbowl/main.rs");
const MANIFEST: &str = r#"
    workspace = {}
    package = { name = "solution", edition = "2024" }
    dependencies.algo.path = "../problems/lib"
"#;
/// Lets the watcher finish whatever follows a verdict before Cargo is timed.
const PAUSE: Duration = Duration::from_millis(200);
const TIMEOUT: Duration = Duration::from_secs(120);

pub fn measure(workspace: &Workspace, table: &mut Table) -> Result<()> {
    table.heading("A small edit in watch mode");
    workspace.timed("judge init")?.once()?;
    workspace.write("cases/a/1.in", "8 7\n5 2 3 14 9 2 11 8\n")?;
    workspace.write("cases/a/1.ans", "1\n")?;
    workspace.write("problems/a/main.rs", SOLUTION)?;
    workspace.write("cargo/Cargo.toml", MANIFEST)?;
    let watcher = Watcher::start(workspace)?;
    watcher.expect("AC")?;

    let cargo = |round| {
        workspace.write("cargo/src/main.rs", edited(round))?;
        let build = workspace.timed("cargo build --release --manifest-path cargo/Cargo.toml")?;
        build.says("Compiling solution").once()
    };
    let judge = |round| {
        let start = Instant::now();
        workspace.write("problems/a/main.rs", edited(round))?;
        watcher.expect(if round % 2 == 0 { "WA" } else { "AC" })?;
        let wall = start.elapsed();
        thread::sleep(PAUSE);
        Ok(Sample { wall, peak_mib: None })
    };
    let sides = Comparison::default()
        .side_with("cargo build --release", cargo)
        .side_with("judge, from save to verdict", judge)
        .run(15)?;
    table.times(&sides, 0.5);
    Ok(())
}

/// Every edit is new and changes the verdict, so a cached build or an old run would be noticed.
fn edited(round: usize) -> String {
    let line = format!("if std::hint::black_box({round}) % 2 == 0 {{ return; }}");
    SOLUTION.replace("fn main() {", &format!("fn main() {{\n    {line}"))
}

struct Watcher {
    child: Child,
    events: Receiver<Value>,
}

impl Watcher {
    fn start(workspace: &Workspace) -> Result<Self> {
        let mut command = workspace.command("judge test a --watch --json")?;
        command.stdin(Stdio::null()).stderr(File::create(workspace.path("watch.log"))?);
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
            let event = self.events.recv_timeout(TIMEOUT).context("no verdict; see watch.log")?;
            if let Some(verdict) = event["verdict"].as_str() {
                verdicts.push(verdict.to_owned());
            }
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
