//! `--sandbox`. Everything that a program tries here is aimed at the test's own files and servers,
//! and is also tried without the sandbox, to show that it would have worked.
#![cfg(target_os = "linux")]

use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::symlink;
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::process::Command;

use crate::fixture::{Fixture, JUDGE, Outcome, has_tools};

/// `judge`, for a user whose home folder is the one that commands run in.
fn at_home(fixture: &Fixture, arguments: &str) -> Command {
    let mut command = fixture.command(arguments);
    command.env("HOME", &fixture.root).env("GITHUB_TOKEN", "hunter2").env("OTHER", "harmless");
    command
}

/// Judges `try_access.c` on a case for each of `acts`, whose answer is `outcome`.
fn try_all(fixture: &Fixture, acts: &[String], outcome: &str, flags: &str) {
    fixture.write("problems/a/main.c", include_str!("programs/try_access.c"));
    for (index, act) in acts.iter().enumerate() {
        fixture.case(&format!("cases/a/{index}"), act, outcome);
    }
    let arguments = format!("test a -j1 --explain=false {flags}");
    Outcome::of(&mut at_home(fixture, &arguments)).exits(0).says(&format!("{} passed", acts.len()));
}

fn is_stopped_only_by_the_sandbox(fixture: &Fixture, acts: &[String]) {
    if has_tools(&["gcc"]) {
        try_all(fixture, acts, "stopped", "--sandbox");
        try_all(fixture, acts, "could", "");
    }
}

fn on(fixture: &Fixture, act: &str, file: &str) -> String {
    format!("{act} {}", fixture.path(file).display())
}

#[test]
fn there_is_no_network() {
    let fixture = Fixture::new();
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let _stream = UnixListener::bind(fixture.path("stream")).unwrap();
    let _datagram = UnixDatagram::bind(fixture.path("datagram")).unwrap();
    let acts = [
        format!("tcp {}", tcp.local_addr().unwrap().port()),
        format!("udp {}", udp.local_addr().unwrap().port()),
        on(&fixture, "unix", "stream"),
        on(&fixture, "pair", "datagram"),
        "share memory".into(),
    ];
    is_stopped_only_by_the_sandbox(&fixture, &acts);
}

#[test]
fn nothing_outside_the_scratch_folder_can_be_changed() {
    let fixture = Fixture::with_own_cache();
    fixture.write("notes", "mine");
    let acts = ["write", "empty", "chmod", "touch", "link", "remove"];
    let mut acts = acts.map(|act| on(&fixture, act, "notes")).to_vec();
    acts.extend(
        ["new", "problems/a/new", "../cache/judge/new"].map(|new| on(&fixture, "write", new)),
    );
    is_stopped_only_by_the_sandbox(&fixture, &acts);
}

#[test]
fn credentials_cannot_be_read() {
    let fixture = Fixture::new();
    let secrets = [
        ".netrc",
        "dotfiles/kattisrc",
        ".ssh/id_ed25519",
        ".config/cses-cli/filestorage.json",
        ".cargo/credentials.toml",
        ".local/share/keyrings/login",
        "../config/judge/credentials.toml",
    ];
    secrets.iter().for_each(|secret| _ = fixture.write(secret, "hunter2"));
    symlink("dotfiles/kattisrc", fixture.path(".kattisrc")).unwrap();
    symlink(".netrc", fixture.path("innocent")).unwrap();
    let files = secrets.iter().chain(&["innocent", ".kattisrc"]);
    let mut acts: Vec<String> = files.map(|file| on(&fixture, "read", file)).collect();
    acts.extend(["getenv GITHUB_TOKEN".into(), "parent environment".into()]);
    is_stopped_only_by_the_sandbox(&fixture, &acts);
}

#[test]
fn what_a_solution_needs_is_allowed() {
    if has_tools(&["gcc"]) {
        let fixture = Fixture::new();
        fixture.write(".netrc", "").write("library/table", "");
        let acts = ["write here", "write /dev/stderr", "write /dev/null", "read /dev/urandom"];
        let mut acts = acts.map(String::from).to_vec();
        acts.extend(["read /dev/stdin".into(), "getenv OTHER".into()]);
        acts.push(on(&fixture, "read", "library/table"));
        try_all(&fixture, &acts, "could", "--sandbox");
    }
}

/// Each program of a problem leaves a file in the workspace if it can.
fn littering_problem() -> Fixture {
    let fixture = Fixture::with_own_cache();
    let litter =
        |name: &str| format!("touch {}/litter-{name} 2> /dev/null", fixture.root.display());
    let compile = format!("sh -c '{}; cp $0 $1' {{source}} {{binary}}", litter("compiler"));
    let language =
        format!("extensions = [\"sh\"]\ncompile = \"{compile}\"\nrun = \"sh {{binary}}\"");
    fixture.write("judge.toml", format!("[languages.shell]\n{language}"));
    for (name, job) in [
        ("a/main", "cat"),
        ("a/brute", "cat"),
        ("a/gen", "echo $1"),
        ("a/validator", "true"),
        ("a/checker", r#"cmp "$2" "$3""#),
        ("b/main", "echo 1"),
        ("b/interactor", "read one"),
    ] {
        fixture.write(&format!("problems/{name}.sh"), format!("{}; {job}", litter(&name[2..])));
    }
    fixture.case("cases/a/1", "1\n", "1\n").case("cases/b/1", "", "");
    fixture
}

fn litter(fixture: &Fixture) -> usize {
    let names = std::fs::read_dir(&fixture.root).unwrap().map(|entry| entry.unwrap().file_name());
    names.filter(|name| name.to_string_lossy().starts_with("litter-")).count()
}

#[test]
fn every_kind_of_program_is_confined_under_every_command() {
    let fixture = littering_problem();
    let commands = ["test", "verify", "run a", "gen a", "stress a --runs 3", "bench a", "bundle a"];
    for command in commands.into_iter().chain(["test a --command 'sh problems/a/main.sh'"]) {
        fixture.judge(&format!("{command} --sandbox")).exits(0);
        assert_eq!(litter(&fixture), 0, "{command}");
    }
    let fixture = littering_problem();
    commands.iter().for_each(|command| _ = fixture.judge(command).exits(0));
    assert_eq!(litter(&fixture), 7);
}

#[test]
fn only_the_flag_can_switch_it_off() {
    let fixture = littering_problem();
    fixture.write("problems/a/problem.toml", "sandbox = true").judge("test a").exits(0);
    // The workspace is a download, inside a folder that asks for the sandbox.
    fixture
        .write("../judge.toml", "sandbox = true")
        .write("problems/a/problem.toml", "sandbox = false");
    fixture.write("judge.toml", format!("sandbox = false\n{}", fixture.read("judge.toml")));
    fixture.judge("test").exits(0).says("2 passed");
    assert_eq!(litter(&fixture), 0);
    fixture.judge("test --sandbox=false").exits(0);
    assert_ne!(litter(&fixture), 0);
}

#[test]
fn a_rerun_command_keeps_it_on() {
    let fixture = littering_problem();
    fixture
        .case("cases/a/1", "1", "2")
        .judge("test a --sandbox")
        .says("judge test a --sandbox --case 1");
}

#[test]
fn a_secret_reaches_a_program_neither_as_a_case_nor_through_its_compiler() {
    if !has_tools(&["gcc"]) {
        return;
    }
    let fixture = Fixture::with_own_cache();
    fixture.write(".netrc", "\"hunter2\"\n").case("cases/a/1", "", "hunter2");
    let code = "int puts(const char *);\nint main() { puts(\n#include \"../../.netrc\"\n); }";
    fixture.write("problems/a/main.c", code);
    Outcome::of(&mut at_home(&fixture, "test")).exits(0);
    Outcome::of(&mut at_home(&fixture, "test --sandbox")).exits(1).says("Permission denied");
    symlink(fixture.path(".netrc"), fixture.path("cases/a/2.in")).unwrap();
    let outcome = Outcome::of(&mut at_home(&fixture, "test --sandbox --command cat")).exits(2);
    outcome.says("cases/a/2.in leads to a file that the sandbox hides").never_says("hunter2");
}

#[test]
fn a_single_run_can_open_its_redirected_output_by_name() {
    let fixture = Fixture::new();
    fixture.script("mine", "echo 7 > /dev/stdout");
    let output = std::fs::File::create(fixture.path("output")).unwrap();
    assert!(fixture.command("run ./mine --sandbox").stdout(output).status().unwrap().success());
    assert_eq!(fixture.read("output"), "7\n");
}

#[test]
fn a_package_in_a_hidden_folder_can_judge_a_file_elsewhere() {
    if !has_tools(&["python3"]) {
        return;
    }
    let fixture = Fixture::with_own_cache();
    fixture.write(".downloads/p/problem.yaml", "validation: custom\n");
    fixture.write(".downloads/p/output_validators/check.py", "exit(42)");
    fixture.case(".downloads/p/data/secret/1", "1", "1").script("mine", "cat");
    let arguments = "test ./mine --cases .downloads/p --sandbox --time-limit 5s";
    Outcome::of(&mut at_home(&fixture, arguments)).exits(0).says("checked by check");
}

#[test]
fn every_built_in_language_works_in_both_builds() {
    if !has_tools(&["gcc", "g++", "python3", "javac"]) {
        return;
    }
    let fixture = Fixture::with_own_cache();
    fixture.judge("init .").exits(0);
    let java =
        "public class Main { public static void main(String[] a) { System.out.println(7); } }";
    for (file, code) in [
        ("rs/main.rs", "fn main() { println!(\"{}\", algo::grid::Grid::filled(1, 7, 0).cols()); }"),
        ("c/main.c", "#include <stdio.h>\nint main() { puts(\"7\"); }"),
        (
            "cpp/main.cpp",
            "#include <bits/stdc++.h>\nint main() { std::thread([] { puts(\"7\"); }).join(); }",
        ),
        (
            "py/main.py",
            "import threading, random\nthreading.Thread(target=print, args=[7]).start()",
        ),
        ("java/Main.java", java),
    ] {
        let id = file.split('/').next().unwrap();
        fixture.write(&format!("problems/{file}"), code).case(&format!("cases/{id}/1"), "", "7");
    }
    fixture.judge("test --sandbox --time-limit 20s").exits(0).says("5 passed");
    fixture.judge("test rs c --sandbox --debug").exits(0).says("2 passed");
}

#[test]
fn a_system_that_cannot_enforce_it_runs_nothing() {
    if !has_tools(&["gcc"]) {
        return;
    }
    let fixture = littering_problem();
    fixture.write("deny_syscall.c", include_str!("programs/deny_syscall.c"));
    Outcome::of(fixture.program("gcc").args(["deny_syscall.c", "-o", "deny_syscall"])).exits(0);
    for (call, cause) in
        [(libc::SYS_landlock_create_ruleset, "Landlock"), (libc::SYS_seccomp, "seccomp")]
    {
        for command in ["test", "run", "stress"] {
            let words = [&call.to_string(), JUDGE, command, "a", "--sandbox"];
            let outcome =
                Outcome::of(fixture.program(fixture.path("deny_syscall")).args(words)).exits(2);
            outcome.says("the sandbox cannot be enforced here").says(cause);
        }
    }
    assert_eq!(litter(&fixture), 0);
}
