//! What is particular to Windows.

use std::fs::{self, File};
use std::os::windows::fs::OpenOptionsExt;
use std::process::Stdio;

use crate::fixture::{Outcome, eventually, has_tools};
use crate::main_jobs::contest;

#[test]
fn a_target_may_have_a_drive_and_backslashes() {
    let fixture = contest();
    fixture.write("problems/r/a/main.rs", "fn main() { println!(\"4\") }");
    let whole = fixture.root.join(r"problems\r\a").display().to_string();
    for target in
        [r"r\a", r".\problems\r\a\", r"problems\r\a\main.rs", &whole, &whole.to_uppercase()]
    {
        let outcome = Outcome::of(fixture.command("test --json").arg(target)).exits(1);
        assert_eq!(outcome.has_verdicts("small/1=WA").events("case")[0]["problem"], "r/a");
    }
}

#[test]
fn a_command_may_be_a_batch_file_at_a_path_with_spaces() {
    let fixture = contest();
    fixture.write("my tools/show.bat", "@type %1\r\n").write("problems/r/a/a&b.txt", "3\r\n");
    let tool = fixture.root.join(r"my tools\show");
    let run = format!("run = '\"{}\" {{source}}'", tool.display());
    fixture.write("judge.toml", format!("[languages.text]\nextensions = ['txt']\n{run}"));
    fixture.judge("test problems/r/a/a&b.txt --json --time-limit 60s").exits(0);

    fixture.write("judge.toml", r#"languages.cpp.compile = "C:\tools\new {source}""#);
    fixture.judge("test a").exits(2).says("judge.toml:1:").says("single quotes");
}

#[test]
fn a_command_that_needs_a_shell_gets_cmd() {
    contest().judge("test r/a --json --command 'echo 1>&2 & echo 3'").has_verdicts("small/1=AC");
}

#[test]
fn crlf_is_no_difference_even_in_an_exact_comparison() {
    if !has_tools(&["python3"]) {
        return;
    }
    let fixture = contest();
    fixture.case("cases/r/a/small/2", "", "3\n").case("cases/r/a/small/3", "", "3 \n");
    let outcome =
        fixture.write("problems/r/a/main.py", "print(3)").judge("test a --json --compare exact");
    outcome.has_verdicts("small/1=AC small/2=AC small/3=WA");
}

#[test]
fn the_stores_python_is_the_last_choice() {
    let Ok(python) = which::which("python") else { return assert!(!has_tools(&["python"])) };
    let fixture = contest();
    let store = fixture
        .write("Microsoft/WindowsApps/python3.bat", "@exit 9009")
        .path("Microsoft/WindowsApps");
    let launcher = fixture.path("launcher/py.exe");
    fs::create_dir(launcher.parent().unwrap()).unwrap();
    fs::copy(&python, &launcher).unwrap();
    let path = [&*store, launcher.parent().unwrap(), python.parent().unwrap()];
    let mut command = fixture.write("problems/r/a/main.py", "print(3)").command("test a");
    Outcome::of(command.env("PATH", std::env::join_paths(path).unwrap())).exits(0);
}

#[test]
fn a_checker_may_be_an_exe() {
    let fixture = contest();
    let checker = "fn main() { eprintln!(\"built before\"); std::process::exit(1) }";
    fixture.write("built.rs", checker).write("problems/r/a/main.rs", "fn main() {}");
    Outcome::of(fixture.program("rustc").args(["built.rs", "-o", "problems/r/a/checker.exe"]))
        .exits(0);
    fixture.judge("test a --json").has_verdicts("small/1=WA").says("built before");
}

#[test]
fn a_file_that_another_program_holds_stays_whole() {
    let fixture = contest();
    fixture.write("problems/r/a/main.rs", "fn main() { println!(\"3\") }");
    fixture.judge("test a --junit report.xml").exits(0);
    let before = fixture.case("cases/r/a/small/2", "", "3\n").read("report.xml");
    // As most editors do, it lets others read and write the file, but not replace it.
    let held = File::options().read(true).share_mode(3).open(fixture.path("report.xml")).unwrap();
    fixture.judge("test a --junit report.xml").exits(2).says("another program has it open");
    assert_eq!(fixture.read("report.xml"), before);
    drop(held);
    fixture.judge("test a --junit report.xml").exits(0);
    assert!(fixture.read("report.xml").contains("small/2"));
}

#[test]
fn the_name_of_a_device_is_no_id() {
    contest().judge("new r/con").exits(2).says("does not allow a folder named `con`");
}

#[test]
fn the_sandbox_is_refused() {
    let fixture = contest();
    fixture.write("problems/r/a/main.rs", "fn main() {}");
    fixture.judge("test a --sandbox").exits(2).says("nothing was run: it needs Linux");
}

/// It replaces what is on the clipboard.
#[test]
fn submit_copies_the_source_and_opens_the_form() {
    if !has_tools(&["python3"]) {
        return;
    }
    let fixture = contest();
    let source = "# Привет, 世界\nprint(3)\n";
    fixture.write("problems/r/a/main.py", source);
    fixture.write("problems/r/a/problem.toml", "url = 'https://atcoder.jp/contests/c/tasks/c_a'");
    fixture.write("browser.py", "import sys; open('opened', 'w').write(sys.argv[1])");
    let mut command = fixture.command("submit a");
    command.env("BROWSER", r"python .\browser.py").env("XDG_STATE_HOME", fixture.path("state"));
    // Under Wine, the process that holds the clipboard would keep a pipe open.
    assert!(command.stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap().success());
    assert_eq!(clipboard_win::get_clipboard_string().unwrap(), source);
    let form = "https://atcoder.jp/contests/c/submit?taskScreenName=c_a";
    eventually("the form", || {
        fs::read_to_string(fixture.path("opened")).is_ok_and(|it| it == form)
    });
}

#[test]
fn stress_says_that_it_cannot_fork() {
    let fixture = contest();
    fixture
        .write("problems/r/a/main.rs", "fn main() {}")
        .write("problems/r/a/brute.rs", "fn main() {}");
    fixture.write("problems/r/a/input.spec", "a b\nwhere\n1 <= a, b <= 1000\n");
    fixture.write("cases/r/a/small/1.ans", "");
    fixture.judge("stress a --runs 60").exits(0).says("programs can be forked only on Linux");
}

#[test]
fn the_cache_may_be_below_a_name_that_gcc_cannot_spell() {
    if !has_tools(&["gcc"]) {
        return;
    }
    let mut fixture = contest();
    fixture.cache = fixture.path("Иван 世界");
    fixture.write("problems/r/a/main.c", "#include <stdio.h>\nint main(void) { puts(\"3\"); }");
    fixture.judge("test a --json").exits(0).has_verdicts("small/1=AC");
}

#[test]
fn a_precompiled_header_that_gcc_cannot_load_is_left_out() {
    if !has_tools(&["g++"]) {
        return;
    }
    let fixture = contest();
    let crashing = "@echo %* | findstr /c:main.cpp >nul || goto real\r\n\
        @echo %* | findstr /c:no-integrated-cpp >nul || exit 1\r\n:real\r\n@g++ %*\r\n";
    fixture.write("tools/g++.bat", crashing.replace("@g++", "@g++.exe"));
    fixture.write("judge.toml", r"languages.cpp.compile = 'tools\g++ {source} -o {binary}'");
    fixture.write("problems/r/a/main.cpp", "#include <cstdio>\nint main() { puts(\"3\"); }");
    fixture.judge("test a --json --time-limit 60s").exits(0).has_verdicts("small/1=AC");
}
