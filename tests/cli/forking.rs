//! The forked runs of `judge stress`: what they share, what they find, and when they fall back.
//!
//! A test program writes a line to the file `$LOG` on each run. A forked run is one whose parent is
//! the program itself, and its line is that parent's number.
#![cfg(target_os = "linux")]

use std::collections::BTreeSet;
use std::process::Stdio;

use crate::fixture::{Fixture, Outcome, eventually, has_tools, signal};

const NOTE: &str = "was started anew for each input";
/// A search tries this many inputs before it forks anything. These tests then give it 8 more.
const UNFORKED: usize = 24;
const C_START: &str = r#"#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
static int forked_runs;
static int note_run(void) {
    char link[64], own[999] = "", parent[999] = "";
    sprintf(link, "/proc/%d/exe", getppid());
    readlink(link, parent, 998), readlink("/proc/self/exe", own, 998);
    int is_forked = !strcmp(own, parent);
    FILE *log = fopen(getenv("LOG"), "a");
    if (log) is_forked ? fprintf(log, "%d\n", getppid()) : fputs("ordinary\n", log), fclose(log);
    if ((log = fopen(getenv("LOG"), "r")))
        while (fscanf(log, "%63s", link) == 1) forked_runs += *link != 'o';
    return is_forked;
}
"#;
const PYTHON_START: &str = r#"import os, sys
is_forked = os.readlink("/proc/self/exe") == os.readlink(f"/proc/{os.getppid()}/exe")
with open(os.environ["LOG"], "a") as log:
    print(os.getppid() if is_forked else "ordinary", file=log)
has_forked = set(open(os.environ["LOG"]).read().split()) != {"ordinary"}
"#;
const RUST: &str = r#"use std::io::Write;
static mut RUNS: u32 = 0;
fn main() {
    let mut log = std::fs::File::options().append(true).open(std::env::var("LOG").unwrap()).unwrap();
    let parent = std::os::unix::process::parent_id().to_string();
    let exe = |pid: &str| std::fs::read_link(format!("/proc/{pid}/exe")).unwrap();
    writeln!(log, "{}", if exe("self") == exe(&parent) { &parent } else { "ordinary" }).unwrap();
    assert_eq!(unsafe { RUNS += 1; RUNS }, 1);
    print!("{}", std::io::read_to_string(std::io::stdin()).unwrap());
}"#;

/// `body` has the input in `n`, and should print it.
fn c(body: &str) -> String {
    format!(
        "{C_START}int main(int argc, char **argv) {{\n\
         int is_forked = note_run(), n = 0; scanf(\"%d\", &n);\n{body}\nprintf(\"%d\\n\", n); }}"
    )
}

fn python(body: &str) -> String {
    format!("{PYTHON_START}{body}\n")
}

/// The inputs are the seeds, and the reference copies them.
fn problem(file: &str, text: &str) -> Fixture {
    let fixture = Fixture::new();
    let generator = "#include <stdio.h>\nint main(int argc, char **argv) { puts(argv[1]); }";
    let copy = "#include <stdio.h>\nint main() { for (int c; (c = getchar()) > 0;) putchar(c); }";
    fixture.write("judge.toml", "").write("log", "").write(&format!("problems/p/{file}"), text);
    fixture.write("problems/p/gen.c", generator).write("problems/p/brute.c", copy);
    fixture
}

fn stress(fixture: &Fixture, flags: &str) -> Outcome {
    let arguments = format!("stress p --seed 1 --runs {} -j 1 {flags}", UNFORKED + 8);
    Outcome::of(fixture.write("log", "").command(&arguments).env("LOG", fixture.path("log")))
}

/// How many runs were forked, from how many servers, and how many more were ordinary.
fn runs(fixture: &Fixture) -> (usize, usize, usize) {
    let log = fixture.read("log");
    let (ordinary, forked): (Vec<_>, Vec<_>) = log.lines().partition(|line| *line == "ordinary");
    (forked.len(), BTreeSet::from_iter(forked).len(), ordinary.len() - UNFORKED)
}

#[track_caller]
fn is_started_once(fixture: &Fixture, flags: &str) {
    stress(fixture, flags).exits(0).never_says(NOTE);
    assert_eq!(runs(fixture), (8, 1, 0), "{flags}");
}

fn is_running(pid: &str) -> bool {
    std::fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
}

#[test]
fn compiled_programs_are_started_once_and_initialised_for_each_input() {
    if !has_tools(&["gcc", "g++", "clang++"]) {
        return;
    }
    let c = c("static int runs; n += runs++;");
    let cpp = format!(
        "{C_START}#include <iostream>\nint runs, n = [] {{ int n; std::cin >> n; return n; }}();\n\
         int main() {{ note_run(); std::cout << n + runs++ << '\\n'; }}"
    );
    for (file, text) in [("main.c", c.as_str()), ("main.cpp", &cpp), ("main.rs", RUST)] {
        let fixture = problem(file, text);
        is_started_once(&fixture, "");
        is_started_once(&fixture, "--debug");
    }
    for compiler in ["clang++", "g++ -static"] {
        let fixture = problem("main.cpp", &cpp);
        fixture.write(
            "judge.toml",
            format!("languages.cpp.compile = '{compiler} {{source}} -o {{binary}}'"),
        );
        is_started_once(&fixture, "");
    }
}

#[test]
fn a_forked_python_program_behaves_like_an_ordinary_one() {
    if !has_tools(&["gcc", "python3", "pypy3"]) {
        return;
    }
    let bodies = [
        "assert __name__ == '__main__' and sys.argv == [__file__]\nprint(open(0).read(), end='')",
        "import math\nassert not hasattr(math, 'seen')\nmath.seen = print(input())\nsys.exit()",
        "import atexit\natexit.register(print, int(sys.stdin.buffer.read()))\nexit(0)",
        "out = open(1, 'w', closefd=False)\ndef main(): out.write(input())\nmain()",
        "import graphlib, __main__\nassert __main__.graphlib is graphlib\nprint(graphlib.OWN + input())",
        "import threading, time\nsys.setrecursionlimit(10**6)\nthreading.stack_size(1 << 27)\n\
         def down(n): return down(n - 1) if n else input()\n\
         threading.Thread(target=lambda: time.sleep(0.01) or print(down(20000))).start()",
    ];
    for body in bodies {
        let fixture = problem("main.py", &python(body));
        if body.contains("OWN") {
            fixture.write("problems/p/graphlib.py", "OWN = ''");
        }
        is_started_once(&fixture, "");
    }
    let fixture = problem("main.py", &python(bodies[2]));
    is_started_once(fixture.write("judge.toml", "languages.python.run = 'pypy3 {source}'"), "");
    for ending in ["sys.exit(3)", "sys.exit('no')", "1 // 0"] {
        let fixture =
            problem("main.py", &python(&format!("print(input())\nif has_forked: {ending}")));
        stress(&fixture, "").exits(1).says("RE");
    }
}

#[test]
fn every_kind_of_failure_is_found_and_confirmed() {
    if !has_tools(&["gcc"]) {
        return;
    }
    let table = [
        ("WA", "n++;"),
        ("RE", "raise(SIGSEGV);"),
        ("TLE", "for (volatile int i;; i++) {}"),
        ("TLE", "pause();"),
        ("MLE", "for (;;) memset((argv[0] = malloc(1 << 20)), 1, 1 << 20);"),
        ("OLE", "for (;;) printf(\"%99999d\", 1);"),
    ];
    for (verdict, bug) in table {
        let fixture = problem("main.c", &c(&format!("if (forked_runs) {{ {bug} }}")));
        fixture.write("problems/p/problem.toml", "output_limit = '1MiB'");
        let outcome = stress(&fixture, "--time-limit 300ms --memory-limit 32MiB --json").exits(1);
        assert_eq!(outcome.events("counterexample")[0]["verdict"], verdict);
        let (forked, _, ordinary) = runs(&fixture);
        assert!(forked >= 1 && ordinary >= 1, "{bug}");
    }
}

#[test]
fn what_happens_only_in_a_forked_run_is_not_reported() {
    if !has_tools(&["gcc"]) {
        return;
    }
    let table = [
        ("n++;", 1),
        ("abort();", 1),
        ("kill(getppid(), SIGKILL); pause();", 2),
        ("kill(getppid(), SIGSTOP);", 2),
    ];
    for (act, servers) in table {
        let fixture =
            problem("main.c", &c(&format!("if (is_forked && forked_runs == 3) {{ {act} }}")));
        stress(&fixture, "--time-limit 500ms").exits(0).says("no failure in 32 inputs");
        assert_eq!(runs(&fixture), (8, servers, 1), "{act}");
    }
}

#[test]
fn checkers_validators_and_interactors_are_forked() {
    if !has_tools(&["gcc", "python3"]) {
        return;
    }
    let copy = "print(input(), flush=True)";
    let wrong = "import os\nlog = set(open(os.environ['LOG']).read().split()) - {'ordinary'}\n\
                 print(int(input()) + bool(log), flush=True)";
    let checker = c("int a, b; fscanf(fopen(argv[2], \"r\"), \"%d\", &a);\n\
                     fscanf(fopen(argv[3], \"r\"), \"%d\", &b); return a != b;");
    let interactor =
        python("n = int(open(sys.argv[1]).read())\nprint(n, flush=True)\nexit(int(input()) != n)");
    let validator = c("return n == 0;");
    for (file, text) in
        [("checker.c", checker), ("validator.c", validator), ("interactor.py", interactor)]
    {
        let fixture = problem("main.py", copy);
        fixture.write(&format!("problems/p/{file}"), text);
        if file != "validator.c" {
            fixture.write("problems/p/problem.toml", "protocol = 'testlib'");
        }
        stress(&fixture, "").exits(0).never_says(NOTE);
        // A few inputs are validated before anything is forked, and the roles can swap runners.
        let (forked, servers, ordinary) = runs(&fixture);
        assert!(forked >= 8 && servers <= 2 && ordinary < 8, "{file}: {}", fixture.read("log"));
        stress(fixture.write("problems/p/main.py", wrong), "").exits(1);
    }
}

#[test]
fn each_run_finds_its_named_files_in_an_empty_folder() {
    if has_tools(&["python3", "gcc"]) {
        let copy = "open('out', 'x').write(open('in').read())";
        let fixture = problem("main.py", &python(copy));
        fixture.write("problems/p/problem.toml", "input_file = 'in'\noutput_file = 'out'");
        is_started_once(fixture.write("copy.py", copy), "--against copy.py");
    }
}

#[test]
fn a_program_that_cannot_be_forked_is_run_in_the_ordinary_way_with_a_note() {
    if !has_tools(&["gcc"]) {
        return;
    }
    let falls_back = |fixture: &Fixture, flags: &str, reason: &str| {
        let outcome = stress(fixture, flags).exits(0).says("no failure in 32 inputs");
        let words = Vec::from_iter(
            outcome.stdout.split_whitespace().chain(outcome.stderr.split_whitespace()),
        );
        let note = format!("the solution {NOTE}, which is slower: {reason}");
        assert!(words.join(" ").contains(&note), "{outcome:?}");
    };
    falls_back(problem("main.sh", "cat").with_shell_language(), "", "only C, C++, Rust and Python");
    let fixture = problem("main.c", &c(""));
    fixture.write("judge.toml", "languages.c.run = 'env {binary}'");
    falls_back(&fixture, "", "another program starts it");
    fixture.script("build", "exec gcc \"$@\"");
    fixture.write("judge.toml", "languages.c.compile = './build {source} -o {binary}'");
    falls_back(&fixture, "", "only C, C++, Rust and Python");

    let library = "#include <pthread.h>\n#include <unistd.h>\n\
        __attribute__((constructor)) void f(void) { pthread_t t; pthread_create(&t, 0, (void *)pause, 0); }";
    fixture.write("thread.c", library);
    Outcome::of(fixture.program("gcc").args(["-shared", "-fPIC", "thread.c", "-o", "thread.so"]))
        .exits(0);
    let library = fixture.path("thread.so");
    let compile = format!("gcc {{source}} -o {{binary}} -Wl,--no-as-needed {}", library.display());
    fixture.write("judge.toml", format!("languages.c.compile = '{compile}'"));
    falls_back(&fixture, "", "a library starts a thread");
    assert_eq!(runs(&fixture), (0, 0, 8));
}

#[test]
fn a_program_that_cannot_be_instrumented_is_still_forked() {
    if has_tools(&["gcc"]) {
        let text = c("") + "\nint __judge_start_coverage = 1;";
        let fixture = problem("main.c", &text);
        stress(&fixture, "").exits(0).says("the solution could not be built with coverage");
        assert_eq!(runs(&fixture), (8, 1, 0));
    }
}

#[test]
fn a_forked_program_stays_in_the_sandbox() {
    if !has_tools(&["gcc"]) {
        return;
    }
    let fixture = problem("main.c", &c(""));
    stress(&fixture, "--sandbox").exits(0).never_says(NOTE);
    assert_eq!(fixture.read("log"), "");
    is_started_once(&fixture, "");

    let copy = "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); fprintf(fopen(\"out\", \"w\"), \"%d\", n); }";
    let fixture = problem("main.c", copy);
    fixture
        .write("problems/p/brute.c", copy)
        .write("problems/p/problem.toml", "output_file = 'out'");
    stress(&fixture, "--sandbox").exits(0).says(NOTE);
}

#[test]
fn no_process_outlives_its_run() {
    if !has_tools(&["gcc"]) {
        return;
    }
    // It is wrong if the child of the run before is still there.
    let body = "char path[999]; int old = 0, child; sprintf(path, \"%s.pid\", getenv(\"LOG\"));\n\
        FILE *file = fopen(path, \"r\"); if (file) fscanf(file, \"%d\", &old);\n\
        if (old && kill(old, 0) == 0) n++;\n\
        if (!(child = fork())) { setsid(); for (;;) pause(); }\n\
        fprintf(fopen(path, \"w\"), \"%d\", child);";
    let fixture = problem("main.c", &c(body));
    stress(&fixture, "").exits(0);
    assert_eq!(runs(&fixture), (8, 8, 0));
    assert!(!is_running(&fixture.read("log.pid")));
}

#[test]
fn no_process_outlives_a_killed_harness() {
    if !has_tools(&["gcc", "python3"]) {
        return;
    }
    let body = "if is_forked:\n    print(os.getpid(), file=open(os.environ['LOG'], 'a'), flush=True)\n\
                while is_forked: pass\nprint(input())";
    let fixture = problem("main.py", &python(body));
    let mut command = fixture.command("stress p -j 1 --time-limit 600s");
    command.env("LOG", fixture.path("log")).stdout(Stdio::null()).stderr(Stdio::null());
    let mut judge = command.spawn().unwrap();
    let log = || fixture.read("log").replace("ordinary\n", "");
    eventually("a forked run", || log().matches('\n').count() == 2);
    let were_running = log().lines().all(is_running);
    signal("-KILL", &judge);
    judge.wait().unwrap();
    assert!(were_running);
    eventually("the end of the server and its copy", || !log().lines().any(is_running));
}
