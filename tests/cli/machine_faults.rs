//! A machine that misbehaves leaves the user's files whole and the next run correct.

use std::fs;
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use walkdir::WalkDir;

use crate::building::with_counting_compiler;
use crate::fixture::{Fixture, JUDGE, Outcome, eventually, signal};

fn files(folder: &Path) -> Vec<std::path::PathBuf> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect()
}

fn contents(folder: &Path) -> Vec<(std::path::PathBuf, Vec<u8>)> {
    files(folder).into_iter().map(|file| (file.clone(), fs::read(file).unwrap())).collect()
}

fn workspace() -> Fixture {
    let fixture = Fixture::with_own_cache();
    with_counting_compiler(&fixture);
    fixture
}

#[test]
fn a_damaged_or_deleted_cache_costs_only_time() {
    let fixture = workspace();
    let damages: [fn(&Path); 3] = [
        |file| fs::write(file, "").unwrap(),
        |file| fs::write(file, "echo 2").unwrap(),
        |file| fs::remove_file(file).unwrap(),
    ];
    for damage in damages {
        for name in ["program", "record"] {
            fixture.judge("test").exits(0);
            files(&fixture.cache)
                .iter()
                .filter(|file| file.ends_with(name))
                .for_each(|file| damage(file));
            fixture.judge("test").exits(0);
        }
    }
    fs::remove_dir_all(&fixture.cache).unwrap();
    fixture.judge("test").exits(0);
}

#[test]
fn a_kill_in_the_middle_of_a_build_leaves_nothing_that_passes_for_a_result() {
    let fixture = workspace();
    fixture.write("hook", "echo 'echo 2' > $2; : > halfway; sleep 1000");
    let mut harness = fixture.command("test").stdout(Stdio::null()).spawn().unwrap();
    eventually("the build starts", || fixture.path("halfway").exists());
    signal("-KILL", &harness);
    harness.wait().unwrap();
    fixture.write("hook", "").judge("test").exits(0);
}

#[test]
fn a_save_in_the_middle_of_a_build_is_not_taken_for_the_old_source() {
    let fixture = workspace();
    fixture.write("hook", "echo 'echo 2' > $1").judge("test").exits(1);
    fixture.write("hook", "").write("problems/a/main.cp", "echo 1").judge("test").exits(0);
}

/// Every write to a file fails, as on a full disk.
fn with_no_room(fixture: &Fixture, arguments: &str) -> Outcome {
    let line = format!("trap '' XFSZ; ulimit -f 0; exec \"$0\" {arguments}");
    Outcome::of(fixture.program("sh").args(["-c", &line, JUDGE]))
}

#[test]
fn a_full_disk_is_never_the_solutions_fault() {
    let fixture = Fixture::with_own_cache();
    fixture
        .write("problems/a/main.rs", "fn main() {}")
        .case("cases/a/1", "", "")
        .write("old.xml", "<testsuites/>");
    fixture.case("new/1", "1", "1");
    let before = contents(&fixture.root);
    with_no_room(&fixture, "test").exits(2).says("cannot write to the cache").never_says("CE");
    with_no_room(&fixture, "test --command 'seq 200000'").exits(2).says("is the disk full?");
    with_no_room(&fixture, "test --command true --junit old.xml")
        .exits(2)
        .says("cannot write old.xml");
    with_no_room(&fixture, "add a new").exits(2).says("cannot write");
    with_no_room(&fixture, "new b").exits(2).says("cannot write");
    assert_eq!(contents(&fixture.root), before);
    fixture.judge("test --json").exits(0).has_verdicts("1=AC");
}

#[test]
fn a_read_only_workspace_can_be_judged() {
    let fixture = Fixture::new();
    fixture.write("problems/a/main.rs", "fn main() {}").case("cases/a/1", "", "").case(
        "cases/a/2",
        "",
        "x",
    );
    let chmod = |mode| {
        assert!(fixture.program("chmod").args(["-R", mode, "."]).status().unwrap().success())
    };
    chmod("a-w");
    let before = contents(&fixture.root);
    let outcome = fixture.judge("test --json");
    // Permissions do not stop root, so the files themselves are the proof.
    let after = contents(&fixture.root);
    chmod("u+w");
    outcome.has_verdicts("1=AC 2=WA");
    assert_eq!(after, before);
}

#[test]
fn a_cache_that_cannot_be_made_is_named() {
    let fixture = workspace();
    fs::write(&fixture.cache, "").unwrap();
    fixture.judge("test").exits(2).says("set XDG_CACHE_HOME");
}

#[test]
fn the_cache_keeps_to_its_size() {
    let fixture = workspace();
    let settings = fixture.read("judge.toml");
    fixture.write("judge.toml", format!("cache_limit = \"1MiB\"\n{settings}"));
    let old = fixture.cache.join("judge/builds/old");
    fixture.write(old.to_str().unwrap(), vec![0; 2 << 20]);
    fs::File::open(&old)
        .unwrap()
        .set_modified(SystemTime::now() - Duration::from_secs(86400))
        .unwrap();
    fixture.judge("test").exits(0);
    fixture.judge("test").exits(0);
    assert!(!old.exists() && fixture.read("builds").len() == 1);
}
