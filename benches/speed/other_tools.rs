//! The tools that `judge` is compared with. Each gets the same program and the same cases.

use std::fs;
use std::sync::LazyLock;

use anyhow::Result;
use serde_json::json;

use crate::command::TimedCommand;
use crate::workspace::Workspace;

pub const OJ: &str = "oj";
pub const COMPETE: &str = "cargo-compete";
pub const PAHCER: &str = "pahcer";
pub const QUICKTEST: &str = "quicktest";

/// oj checks for updates, so the other tools run only when the network is turned off.
pub fn has(tool: &str) -> bool {
    crate::is_offline() && which::which(tool).is_ok()
}

/// It starts a command from a small process of its own, and so reports a true peak memory.
pub fn gnu_time() -> Option<&'static str> {
    static FOUND: LazyLock<Option<&str>> = LazyLock::new(|| {
        ["time", "gtime"].into_iter().find(|name| {
            let asked = std::process::Command::new(name).arg("--version").output();
            asked.is_ok_and(|answer| String::from_utf8_lossy(&answer.stdout).contains("GNU"))
        })
    });
    *FOUND
}

/// What cannot be measured on this machine, and why.
pub fn skipped() -> Vec<String> {
    let why = if crate::is_offline() { "it is not on PATH" } else { "`unshare -rn` fails here" };
    let missing = [OJ, COMPETE, PAHCER, QUICKTEST].into_iter().filter(|tool| !has(tool));
    let mut skipped: Vec<String> = missing.map(|tool| format!("{tool}, because {why}")).collect();
    if gnu_time().is_none() {
        skipped.push("peak memory, because GNU time is not on PATH".into());
    }
    skipped
}

/// The command with which oj tests `./solution` on the cases of problem `id`. It builds nothing.
pub fn oj_test(workspace: &Workspace, id: &str) -> Result<String> {
    // oj needs answers named `.out`. They get their own folder, so that `judge` does not read them.
    let folder = workspace.path(&format!("oj/{id}"));
    fs::create_dir_all(&folder)?;
    for file in fs::read_dir(workspace.path(&format!("cases/{id}")))? {
        let file = file?;
        let name = file.file_name().to_string_lossy().replace(".ans", ".out");
        fs::hard_link(file.path(), folder.join(name))?;
    }
    Ok(format!("oj test -c ./solution -d oj/{id}"))
}

/// The command with which cargo-compete builds `solution.rs` and tests it on those cases.
pub fn compete_test(workspace: &Workspace, id: &str) -> Result<String> {
    let manifest = r#"
        [workspace]
        [package]
        name = "solution"
        version = "0.0.0"
        edition = "2021"
        metadata.cargo-compete.bin.solution = { alias = "a", problem = "https://judge.invalid/a" }
        [[bin]]
        name = "solution"
        path = "../../solution.rs"
    "#;
    let settings = r#"
        test-suite = "{{ manifest_dir }}/suite.yml"
        template.src = ""
    "#;
    let suite = json!({
        "type": "Batch", "timelimit": "60s", "match": "Lines", "cases": [],
        "extend": [{"type": "Text", "path": format!("../../cases/{id}"), "in": "/*.in", "out": "/*.ans"}],
    });
    workspace.write(&format!("compete/{id}/Cargo.toml"), manifest)?;
    workspace.write(&format!("compete/{id}/compete.toml"), settings)?;
    workspace.write(&format!("compete/{id}/suite.yml"), suite.to_string())?;
    Ok(format!("cargo compete test a --release --manifest-path compete/{id}/Cargo.toml"))
}

/// The command with which pahcer runs `./solution` and `./scorer` on the first cases of problem `id`.
pub fn pahcer_run(workspace: &Workspace, id: &str, cases: usize) -> Result<String> {
    let (input, output) = (format!("cases/{id}/{{SEED04}}.in"), "out/{SEED04}.txt");
    let settings = format!(
        r#"
        general.version = "0.4.0"
        problem = {{ problem_name = "{id}", objective = "Max", score_regex = 'Score = (?P<score>\d+)' }}
        [test]
        start_seed = 0
        end_seed = {cases}
        threads = 2
        out_dir = "pahcer"
        compile_steps = []
        test_steps = [
            {{ program = "./solution", args = [], stdin = "{input}", stdout = "{output}", measure_time = true }},
            {{ program = "./scorer", args = ["{input}", "{output}"], measure_time = false }},
        ]
        "#
    );
    workspace.write("pahcer_config.toml", settings)?;
    Ok("pahcer run --no-compile".into())
}

/// quicktest comparing `./solution` with `./brute` on what `./generate` prints.
pub fn quicktest_compare(workspace: &Workspace, runs: usize) -> Result<TimedCommand> {
    // It would compile all three on every start, so it gets a language whose compiler is `cp`.
    let command = |line: &str| json!({"unix": line, "windows": line});
    let languages = json!({"languages": [{
        "id": "Language::Built", "name": "Built", "description": "", "extensions": ["rs"], "env": {},
        "compile": command("cp ${FILE_NAME} .qt/${FILE_NAME_BINARY}"),
        "execute": command(".qt/${FILE_NAME_BINARY}"),
        "check_installed": "cp --version",
    }]});
    workspace.write("home/.quicktest/languages.config.json", languages.to_string())?;
    let line =
        format!("quicktest cmp -t solution.rs -c brute.rs -g generate.rs --test-cases {runs}");
    Ok(workspace.timed(&line)?.with_home(&workspace.path("home")).repeats("[OK]", runs))
}
