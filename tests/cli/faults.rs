//! A machine that misbehaves leaves the user's files whole and the next run correct.

use std::fs;
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use walkdir::WalkDir;

use crate::building::with_counting_compiler;
use crate::sandbox::{JUDGE, Outcome, Sandbox, eventually, signal};

fn files(folder: &Path) -> Vec<std::path::PathBuf> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect()
}

fn contents(folder: &Path) -> Vec<(std::path::PathBuf, Vec<u8>)> {
    files(folder).into_iter().map(|file| (file.clone(), fs::read(file).unwrap())).collect()
}

fn workspace() -> Sandbox {
    let sandbox = Sandbox::with_own_cache();
    with_counting_compiler(&sandbox);
    sandbox
}

#[test]
fn a_damaged_or_deleted_cache_costs_only_time() {
    let sandbox = workspace();
    let damages: [fn(&Path); 3] = [
        |file| fs::write(file, "").unwrap(),
        |file| fs::write(file, "echo 2").unwrap(),
        |file| fs::remove_file(file).unwrap(),
    ];
    for damage in damages {
        for name in ["program", "record"] {
            sandbox.judge("test").exits(0);
            files(&sandbox.cache)
                .iter()
                .filter(|file| file.ends_with(name))
                .for_each(|file| damage(file));
            sandbox.judge("test").exits(0);
        }
    }
    fs::remove_dir_all(&sandbox.cache).unwrap();
    sandbox.judge("test").exits(0);
}

#[test]
fn a_kill_in_the_middle_of_a_build_leaves_nothing_that_passes_for_a_result() {
    let sandbox = workspace();
    sandbox.write("hook", "echo 'echo 2' > $2; : > halfway; sleep 1000");
    let mut harness = sandbox.command("test").stdout(Stdio::null()).spawn().unwrap();
    eventually("the build starts", || sandbox.path("halfway").exists());
    signal("-KILL", &harness);
    harness.wait().unwrap();
    sandbox.write("hook", "").judge("test").exits(0);
}

#[test]
fn a_save_in_the_middle_of_a_build_is_not_taken_for_the_old_source() {
    let sandbox = workspace();
    sandbox.write("hook", "echo 'echo 2' > $1").judge("test").exits(1);
    sandbox.write("hook", "").write("problems/a/main.cp", "echo 1").judge("test").exits(0);
}

/// Every write to a file fails, as on a full disk.
fn with_no_room(sandbox: &Sandbox, arguments: &str) -> Outcome {
    let line = format!("trap '' XFSZ; ulimit -f 0; exec \"$0\" {arguments}");
    Outcome::of(sandbox.program("sh").args(["-c", &line, JUDGE]))
}

#[test]
fn a_full_disk_is_never_the_solutions_fault() {
    let sandbox = Sandbox::with_own_cache();
    sandbox
        .write("problems/a/main.rs", "fn main() {}")
        .case("cases/a/1", "", "")
        .write("old.xml", "<testsuites/>");
    sandbox.case("new/1", "1", "1");
    let before = contents(&sandbox.root);
    with_no_room(&sandbox, "test").exits(2).says("cannot write to the cache").never_says("CE");
    with_no_room(&sandbox, "test --command 'seq 200000'").exits(2).says("is the disk full?");
    with_no_room(&sandbox, "test --command true --junit old.xml")
        .exits(2)
        .says("cannot write old.xml");
    with_no_room(&sandbox, "add a new").exits(2).says("cannot write");
    with_no_room(&sandbox, "new b").exits(2).says("cannot write");
    assert_eq!(contents(&sandbox.root), before);
    sandbox.judge("test --json").exits(0).has_verdicts("1=AC");
}

#[test]
fn a_read_only_workspace_can_be_judged() {
    let sandbox = Sandbox::new();
    sandbox.write("problems/a/main.rs", "fn main() {}").case("cases/a/1", "", "").case(
        "cases/a/2",
        "",
        "x",
    );
    let chmod = |mode| {
        assert!(sandbox.program("chmod").args(["-R", mode, "."]).status().unwrap().success())
    };
    chmod("a-w");
    let before = contents(&sandbox.root);
    let outcome = sandbox.judge("test --json");
    // Permissions do not stop root, so the files themselves are the proof.
    let after = contents(&sandbox.root);
    chmod("u+w");
    outcome.has_verdicts("1=AC 2=WA");
    assert_eq!(after, before);
}

#[test]
fn a_cache_that_cannot_be_made_is_named() {
    let sandbox = workspace();
    fs::write(&sandbox.cache, "").unwrap();
    sandbox.judge("test").exits(2).says("set XDG_CACHE_HOME");
}

#[test]
fn the_cache_keeps_to_its_size() {
    let sandbox = workspace();
    let settings = sandbox.read("judge.toml");
    sandbox.write("judge.toml", format!("cache_limit = \"1MiB\"\n{settings}"));
    let old = sandbox.cache.join("judge/builds/old");
    sandbox.write(old.to_str().unwrap(), vec![0; 2 << 20]);
    fs::File::open(&old)
        .unwrap()
        .set_modified(SystemTime::now() - Duration::from_secs(86400))
        .unwrap();
    sandbox.judge("test").exits(0);
    sandbox.judge("test").exits(0);
    assert!(!old.exists() && sandbox.read("builds").len() == 1);
}
