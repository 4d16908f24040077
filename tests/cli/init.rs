//! `judge init`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use walkdir::WalkDir;

use crate::sandbox::{Outcome, REPOSITORY, Sandbox};

/// Every file below a folder, hidden ones too, with its text.
pub fn files(folder: &Path) -> BTreeMap<String, String> {
    let entries =
        WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    let name = |path: &Path| path.strip_prefix(folder).unwrap().to_str().unwrap().to_owned();
    entries
        .map(|entry| {
            (name(entry.path()), String::from_utf8_lossy(&fs::read(entry.path()).unwrap()).into())
        })
        .collect()
}

#[test]
fn the_library_is_this_repositorys_own() {
    let sandbox = Sandbox::new();
    sandbox.judge("init").exits(0);
    let mut shipped = files(&Path::new(REPOSITORY).join("problems/lib"));
    shipped.retain(|name, _| !name.starts_with("tests/"));
    assert!(
        files(&sandbox.path("problems/lib")) == shipped,
        "list each file of problems/lib in src/import/scaffold.rs",
    );
}

#[test]
fn a_new_workspace_judges_and_checks_without_a_network() {
    let mut sandbox = Sandbox::new();
    sandbox
        .judge("init 'my contests'")
        .exits(0)
        .says("created  my contests/problems/lib")
        .says("from inside my contests");
    sandbox.root = sandbox.path("my contests");
    sandbox.judge("new 1850/a").exits(0);
    sandbox.judge_with_input("add 1850/a", "7\n--- answer\n7\n").exits(0);
    Outcome::of(sandbox.command("test --json").env("CARGO_NET_OFFLINE", "true"))
        .exits(0)
        .has_verdicts("own/1=AC");

    // What rust-analyzer runs.
    let mut check = sandbox.program("cargo");
    check
        .args(["check", "--offline", "--example", "1850-a-main"])
        .env("CARGO_TARGET_DIR", "target");
    Outcome::of(check.current_dir(sandbox.path("problems"))).exits(0).never_says("warning");
    assert!(sandbox.read(".vscode/settings.json").contains("problems/Cargo.toml"));
}

#[test]
fn a_second_run_restores_what_is_missing_and_changes_nothing_else() {
    let sandbox = Sandbox::new();
    sandbox.judge("init").exits(0);
    sandbox.write("templates/main.rs", "// mine").write("judge.toml", "time_limit = 3");
    fs::remove_file(sandbox.path("problems/lib/src/grid.rs")).unwrap();
    let before = files(&sandbox.root);
    fs::remove_file(sandbox.path("templates/main.py")).unwrap();

    sandbox
        .judge("init .")
        .exits(0)
        .says("kept     templates/main.rs")
        .says("created  templates/main.py");
    assert_eq!(files(&sandbox.root), before);
}

#[test]
fn a_manifest_without_algo_gets_no_library_and_a_template_that_needs_none() {
    let sandbox = Sandbox::new();
    sandbox.write("problems/Cargo.toml", "[package]\nname = \"mine\"\n").judge("init").exits(0);
    assert!(!sandbox.path("problems/lib").exists());
    assert!(!sandbox.read("templates/main.rs").contains("algo"));
}

#[test]
fn a_file_in_the_way_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("notes", "mine").judge("init notes").exits(2).says("notes/problems");
    assert_eq!(sandbox.read("notes"), "mine");
}

#[test]
fn a_workspace_inside_another_gets_a_note_and_is_refused_among_its_problems() {
    let mut sandbox = Sandbox::new();
    sandbox.write("judge.toml", "").write("problems/a/main.py", "");
    sandbox.judge("init inner").exits(0).says("note: this lies inside the workspace");
    sandbox.judge("init inner").exits(0).never_says("note:");
    sandbox.root = sandbox.path("problems/a");
    sandbox.judge("init").exits(2).says("among the problems of the workspace");
    assert_eq!(files(&sandbox.root).len(), 1);
}
