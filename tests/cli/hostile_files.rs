//! Files that could make `judge` hang, obey a stranger, or write to the terminal's controls.

use std::fs;
use std::os::unix::fs::{PermissionsExt, chown, symlink};

use crate::finding_cases::standalone;
use crate::fixture::{Fixture, JUDGE, Outcome};

fn fifo(fixture: &Fixture, name: &str) {
    fs::create_dir_all(fixture.path(name).parent().unwrap()).unwrap();
    _ = fs::remove_file(fixture.path(name));
    Outcome::of(fixture.program("mkfifo").arg(name)).exits(0);
}

#[test]
fn a_pipe_or_a_device_in_place_of_a_file_is_named() {
    let names = [
        "problem.toml",
        "judge.toml",
        "problem.yaml",
        "input.spec",
        "a.sh",
        "checker.sh",
        ".cph/.a.sh_01.prob",
        "testcases/a.yml",
    ];
    for name in names {
        let fixture = standalone("1.in 1.ans");
        fifo(&fixture, name);
        fixture.judge("test a.sh").exits(2).says(&format!("{name}: it is a pipe"));
        fs::remove_file(fixture.path(name)).unwrap();
        symlink("/dev/zero", fixture.path(name)).unwrap();
        fixture.judge("test a.sh").exits(2).says(&format!("{name}: it is a device"));
    }
    let fixture = standalone("1.in");
    fifo(&fixture, "1.ans");
    fifo(&fixture, "cases.zip");
    fixture.judge("test a.sh --json").has_verdicts("1=RAN").says("skipped 1.ans: it is a pipe");
    fifo(&fixture, "templates/main.sh");
    fixture.judge("new b --lang shell").exits(2).says("templates/main.sh: it is a pipe");
    fixture.judge("add a.sh cases.zip").exits(2).says("it is a pipe");
}

#[test]
fn a_spec_and_a_report_may_be_piped() {
    let fixture = standalone("1.in 1.ans");
    let piped = fixture.judge_with_input("gen a.sh --spec /dev/stdin", "n\nwhere\n7 <= n <= 7\n");
    assert_eq!(piped.exits(0).stdout, "7\n");
    let line = r#""$0" merge <("$0" test a.sh --shard 1/1 --json)"#;
    Outcome::of(fixture.program("bash").args(["-c", line, JUDGE])).exits(0).says("1 passed");
    fifo(&fixture, "idle");
    fixture.judge("merge idle").exits(2).says("idle is a pipe, and nothing was written");
}

/// Thirty folders, each with two links to the next.
pub fn explode(fixture: &Fixture, top: &str) {
    (0..=30).for_each(|level| fs::create_dir_all(fixture.path(&format!("{top}/{level}"))).unwrap());
    for (level, name) in (0..30).flat_map(|level| [(level, "x"), (level, "y")]) {
        symlink(format!("../{}", level + 1), fixture.path(&format!("{top}/{level}/{name}")))
            .unwrap();
    }
}

#[test]
fn links_that_multiply_are_refused_and_shared_folders_are_not() {
    let fixture = standalone("tests/one/1.in tests/one/1.ans");
    symlink("one", fixture.path("tests/two")).unwrap();
    fixture.judge("test a.sh --json").has_verdicts("one/1=AC two/1=AC");
    explode(&fixture, "tests");
    fixture.judge("test a.sh").exits(2).says("the links in tests lead to the same folders");

    let fixture = standalone("cases/p/1.in cases/p/1.ans");
    fixture.write("problems/p/main.sh", "cat");
    explode(&fixture, "problems/p/notes");
    fixture.judge("test --shard 1/1 --json").exits(0);
    explode(&fixture, "problems/more");
    fixture.judge("list").exits(2).says("the links in problems lead to the same folders");
}

#[test]
fn deep_nesting_and_endless_aliases_are_refused() {
    let deep = |open: &str| open.repeat(100_000);
    let laughs: String = (1..40).map(|n| format!("k{n}: &k{n} [*k{0}, *k{0}]\n", n - 1)).collect();
    let table = [
        ("problem.yaml", format!("name: {}", deep("[")), "line 1 is nested over 128 deep"),
        ("problem.yaml", format!("k0: &k0 ha\n{laughs}name: *k39"), "its aliases"),
        ("problem.yaml", "name: &x [*x]".into(), "its aliases"),
        ("testcases/a.yml", deep("{a: "), "nested over"),
        ("testcases/a.yml", deep("- "), "nested over"),
        ("problem.toml", format!("title = {}", deep("[")), "problem.toml:1:"),
        ("problem.toml", format!("{}a = 1", deep("a.")), "problem.toml:1:"),
        ("judge.toml", format!("[judges]\nx = {}", deep("{a = ")), "judge.toml:2:"),
        (".cph/.a.sh_01.prob", format!("{{\"x\": {}", deep("[")), "cannot read the cases"),
        ("problem.xml", format!("<a{}/>", deep(" b='1'")), "over 1000 attributes"),
        ("problem.xml", deep("<a>") + &deep("</a>"), "problem.xml"),
    ];
    for (name, text, message) in table {
        let flags = if name == "problem.xml" { "--cases ." } else { "" };
        standalone("")
            .write(name, text)
            .judge(&format!("test a.sh {flags}"))
            .exits(2)
            .says(message);
    }
}

/// Only root can give a file away, so for other users there is nothing to try.
fn give_away(fixture: &Fixture, name: &str) -> bool {
    chown(fixture.path(name), Some(54321), None).is_ok()
}

#[test]
fn another_users_settings_are_refused_unless_the_solution_is_theirs_too() {
    let fixture = standalone("mine/1.in mine/1.ans");
    fixture.write("mine/a.sh", "cat").judge("test mine/a.sh").exits(0);
    if !give_away(&fixture, "judge.toml") {
        return;
    }
    for command in ["test mine/a.sh", "run mine/a.sh", "stress mine/a.sh", "new b"] {
        fixture.judge(command).exits(2).says("judge.toml belongs to another user (ID 54321)");
    }
    give_away(&fixture, "mine/a.sh");
    fixture.judge("test mine/a.sh").exits(0);
}

#[test]
fn no_other_file_of_a_stranger_decides_what_runs() {
    let names = [
        "problems/Cargo.toml",
        "rust-toolchain.toml",
        ".cargo/config.toml",
        "problem.yaml",
        "mine/checker.sh",
    ];
    for name in names {
        let fixture = standalone("mine/1.in mine/1.ans");
        fixture.write("mine/a.rs", "").write("problems/Cargo.toml", "").write(name, "");
        fs::set_permissions(fixture.path("mine"), fs::Permissions::from_mode(0o1777)).unwrap();
        if give_away(&fixture, name) {
            fixture
                .judge("test mine/a.rs")
                .exits(2)
                .says(&format!("{name} belongs to another user"));
        }
    }
}

#[test]
fn no_file_or_flag_reaches_the_terminals_controls() {
    const EVIL: &str = "x\u{9b}8m\x1b]0;t\x07\x1b[8m";
    let (in_toml, in_yaml) = (r"x\u009b8m\u001b]0;t\u0007\u001b[8m", r"x\x9b8m\e]0;t\a\e[8m");
    let table = [
        (format!("problems/abcdef{EVIL}/main.sh"), String::new(), "test abcdefx".into()),
        (
            format!("abcdefghijklmnopqrstuvw{EVIL}.sh"),
            String::new(),
            "test abcdefghijklmnopqrstuvwx.sh".into(),
        ),
        ("problem.toml".into(), format!("[expect]\n\"{in_toml}\" = \"AC\""), "test a.sh".into()),
        ("problem.toml".into(), format!("title = \"{in_toml}\""), "list a.sh --json".into()),
        ("problem.yaml".into(), format!("limits: {{memory: \"{in_yaml}\"}}"), "test a.sh".into()),
        ("testcases/a.yml".into(), format!("timelimit: \"{in_yaml}\""), "test a.sh".into()),
        (
            "judge.toml".into(),
            format!("[languages.\"{in_toml}\"]\nextensions = [\"x\"]\nrun = \"x\""),
            "new b --lang no".into(),
        ),
        ("x".into(), String::new(), format!("test a.sh --time-limit '{EVIL}'")),
        ("x".into(), String::new(), format!("test a.sh --case '{EVIL}'")),
        ("x".into(), String::new(), format!("'--{EVIL}'")),
    ];
    for (name, text, arguments) in table {
        let fixture = standalone("1.in 1.ans");
        let mut command = fixture.write(&name, text).command(&arguments);
        let outcome = Outcome::of(command.env("CLICOLOR_FORCE", "1"));
        let said = format!("{}{}", outcome.stdout, outcome.stderr);
        assert!(said.contains("9b"), "{arguments}: {said}");
        outcome.never_says("\u{9b}").never_says("\x1b]").never_says("\x1b[8m").never_says("\x07");
    }
}
