//! `judge init`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use walkdir::WalkDir;

use crate::fixture::{Fixture, Outcome, REPOSITORY};

/// Every file below a folder, hidden ones too, with its text.
pub fn files(folder: &Path) -> BTreeMap<String, String> {
    let entries =
        WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    let name =
        |path: &Path| path.strip_prefix(folder).unwrap().to_str().unwrap().replace('\\', "/");
    entries
        .map(|entry| {
            (name(entry.path()), String::from_utf8_lossy(&fs::read(entry.path()).unwrap()).into())
        })
        .collect()
}

#[test]
fn the_library_is_this_repositorys_own() {
    let fixture = Fixture::new();
    fixture.judge("init").exits(0);
    let mut shipped = files(&Path::new(REPOSITORY).join("problems/lib"));
    shipped.retain(|name, _| !name.starts_with("tests/"));
    assert!(
        files(&fixture.path("problems/lib")) == shipped,
        "copy each file of problems/lib to src/import/starter/lib, and list it in src/import/init.rs",
    );
    let name = "problems/dependencies.rs";
    assert_eq!(fixture.read(name), Fixture::in_repository().read(name));
}

#[test]
fn a_new_workspace_judges_and_checks_without_a_network() {
    let mut fixture = Fixture::new();
    fixture
        .judge("init 'my contests'")
        .exits(0)
        .says("created  my contests/problems/lib")
        .says("from inside my contests");
    fixture.root = fixture.path("my contests");
    fixture.judge("new 1850/a").exits(0);
    fixture.judge_with_input("add 1850/a", "7\n--- answer\n7\n").exits(0);
    Outcome::of(fixture.command("test --json").env("CARGO_NET_OFFLINE", "true"))
        .exits(0)
        .has_verdicts("own/1=AC");

    // What rust-analyzer runs.
    let mut check = fixture.program("cargo");
    check
        .args(["check", "--offline", "--example", "1850-a-main"])
        .env("CARGO_TARGET_DIR", "target");
    Outcome::of(check.current_dir(fixture.path("problems"))).exits(0).never_says("warning");
    assert!(fixture.read(".vscode/settings.json").contains("problems/Cargo.toml"));
}

#[test]
fn a_second_run_restores_what_is_missing_and_changes_nothing_else() {
    let fixture = Fixture::new();
    fixture.judge("init").exits(0);
    fixture.write("templates/main.rs", "// mine").write("judge.toml", "time_limit = 3");
    fs::remove_file(fixture.path("problems/lib/src/grid.rs")).unwrap();
    let before = files(&fixture.root);
    fs::remove_file(fixture.path("templates/main.py")).unwrap();

    fixture
        .judge("init .")
        .exits(0)
        .says("kept     templates/main.rs")
        .says("created  templates/main.py");
    assert_eq!(files(&fixture.root), before);
}

#[test]
fn a_manifest_without_algo_gets_no_library_and_a_template_that_needs_none() {
    let fixture = Fixture::new();
    fixture.write("problems/Cargo.toml", "[package]\nname = \"mine\"\n").judge("init").exits(0);
    assert!(!fixture.path("problems/lib").exists());
    assert!(!fixture.read("templates/main.rs").contains("algo"));
}

#[test]
fn a_file_in_the_way_is_named() {
    let fixture = Fixture::new();
    fixture.write("notes", "mine").judge("init notes").exits(2).says("notes/problems");
    assert_eq!(fixture.read("notes"), "mine");
}

#[test]
fn a_workspace_inside_another_gets_a_note_and_is_refused_among_its_problems() {
    let mut fixture = Fixture::new();
    fixture.write("judge.toml", "").write("problems/a/main.py", "");
    fixture.judge("init inner").exits(0).says("note: this is inside the workspace");
    fixture.judge("init inner").exits(0).never_says("note:");
    fixture.root = fixture.path("problems/a");
    fixture.judge("init").exits(2).says("among the problems of the workspace");
    assert_eq!(files(&fixture.root).len(), 1);
}
