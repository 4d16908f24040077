//! Other harnesses, each given the same program and the same cases.

use std::fs;
use std::sync::LazyLock;

use anyhow::Result;
use serde_json::json;

use crate::lab::Lab;
use crate::run::Run;

pub const OJ: &str = "oj";
pub const COMPETE: &str = "cargo-compete";
pub const QUICKTEST: &str = "quicktest";

/// oj looks for updates, so peers run only where the network is cut off.
pub fn has(peer: &str) -> bool {
    crate::is_offline() && which::which(peer).is_ok()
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
pub fn absences() -> Vec<String> {
    let why = if crate::is_offline() { "it is not on PATH" } else { "`unshare -rn` fails here" };
    let peers = [OJ, COMPETE, QUICKTEST].into_iter().filter(|peer| !has(peer));
    let memory = gnu_time().is_none().then(|| "peak memory, as GNU time is not on PATH".into());
    peers.map(|peer| format!("{peer}, as {why}")).chain(memory).collect()
}

/// The command with which oj tests `./solution` on the cases of problem `id`. It builds nothing.
pub fn oj_test(lab: &Lab, id: &str) -> Result<String> {
    // It wants answers named `.out`; in a folder of its own, they cost `judge` nothing.
    let folder = lab.path(&format!("oj/{id}"));
    fs::create_dir_all(&folder)?;
    for file in fs::read_dir(lab.path(&format!("cases/{id}")))? {
        let file = file?;
        let name = file.file_name().to_string_lossy().replace(".ans", ".out");
        fs::hard_link(file.path(), folder.join(name))?;
    }
    Ok(format!("oj test -c ./solution -d oj/{id}"))
}

/// The command with which cargo-compete builds `solution.rs` and tests it on those cases.
pub fn compete_test(lab: &Lab, id: &str) -> Result<String> {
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
    lab.write(&format!("compete/{id}/Cargo.toml"), manifest)?;
    lab.write(&format!("compete/{id}/compete.toml"), settings)?;
    lab.write(&format!("compete/{id}/suite.yml"), suite.to_string())?;
    Ok(format!("cargo compete test a --release --manifest-path compete/{id}/Cargo.toml"))
}

/// quicktest comparing `./solution` with `./brute` on what `./generate` prints.
pub fn quicktest_compare(lab: &Lab, runs: usize) -> Result<Run> {
    // It would compile all three on every start, so it gets a language whose compiler is `cp`.
    let command = |line: &str| json!({"unix": line, "windows": line});
    let languages = json!({"languages": [{
        "id": "Language::Built", "name": "Built", "description": "", "extensions": ["rs"], "env": {},
        "compile": command("cp ${FILE_NAME} .qt/${FILE_NAME_BINARY}"),
        "execute": command(".qt/${FILE_NAME_BINARY}"),
        "check_installed": "cp --version",
    }]});
    lab.write("home/.quicktest/languages.config.json", languages.to_string())?;
    let line =
        format!("quicktest cmp -t solution.rs -c brute.rs -g generate.rs --test-cases {runs}");
    Ok(lab.run(&line)?.with_home(&lab.path("home")).repeats("[OK]", runs))
}
