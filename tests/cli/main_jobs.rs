//! One pass through the main jobs that runs on every system, in a folder with an awkward name.

use std::io::Read;
use std::net::TcpListener;
use std::process::Stdio;

use crate::fixture::{Fixture, eventually, has_tools};
use crate::watching::Watching;

const SUM: &str = "print(sum(map(int, input().split())))\n";

/// The problem `r/a`, with a case that was saved on Windows.
pub fn contest() -> Fixture {
    let fixture = Fixture::in_folder("my contests é");
    fixture.write("judge.toml", "time_limit = '60s'\n");
    fixture.case("cases/r/a/small/1", "1 2\r\n", "3\r\n");
    fixture
}

/// It does what the first word of its input says.
const MISBEHAVING: &str = r#"
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
static volatile int zero, *nowhere;
int depth(int n) { volatile char frame[1000]; frame[0] = 1; return n ? depth(n - 1) + frame[0] : 0; }
int main(void) {
    char word[20];
    if (scanf("%19s", word) != 1) return 1;
    #define WHEN(name) if (!strcmp(word, name))
    WHEN("wrong") puts("no");
    WHEN("exit") return 7;
    WHEN("assert") assert(zero > 0);
    WHEN("spin") for (;;) zero++;
    WHEN("sleep") for (;;) sleep(1);
    WHEN("flood") for (;;) puts("a long line that is printed again and again");
    WHEN("grow") for (volatile char *page;; usleep(1000)) {
        page = malloc(1 << 20);
        for (int at = 0; at < 1 << 20; at += 4096) page[at] = 1;
    }
    WHEN("deep") zero = depth(50000);
    WHEN("endless") zero = depth(-1);
    WHEN("null") *nowhere = 1;
    WHEN("divide") zero = 7 / zero;
    puts("yes");
}
"#;

fn misbehaving(words: &[&str]) -> Fixture {
    let fixture = Fixture::in_folder("my contests é");
    fixture.write("a.c", MISBEHAVING);
    for word in words {
        fixture.case(word, word, "yes\n");
    }
    fixture
}

#[test]
fn each_verdict_is_given() {
    if !has_tools(&["gcc", "python3"]) {
        return;
    }
    let fixture = misbehaving(&["assert", "deep", "exit", "flood", "grow", "right", "wrong"]);
    fixture.write("unknown.in", "right");
    fixture
        .judge("test a.c --json --time-limit 60s --memory-limit 100MiB --output-limit 1MiB")
        .has_verdicts("assert=RE deep=AC exit=RE flood=OLE grow=MLE right=AC unknown=RAN wrong=WA")
        .says("assertion failed: zero > 0 at a.c:15")
        .says("exit status 7");
    fixture.case("sleep", "sleep", "").case("spin", "spin", "");
    let slow = fixture.judge("test a.c --json --time-limit 0.2s --case sleep --case spin");
    slow.exits(1).has_verdicts("sleep=TLE spin=TLE");

    fixture.write("broken.py", "raise OSError('no disk')");
    let broken = fixture.judge("test a.c --json --time-limit 60s --case right --checker broken.py");
    broken.exits(2).has_verdicts("right=JE").says("OSError: no disk at broken.py:1");
    fixture.write("a.c", "int main() { return x; }");
    fixture.judge("test a.c").exits(1).says("CE a.c: it does not compile").never_says("\\x1B");
}

/// Wine shows none of this, so `scripts/check-windows` skips it.
#[test]
fn the_system_reports_times_peaks_and_crashes() {
    if !has_tools(&["gcc"]) {
        return;
    }
    let fixture = misbehaving(&["deep", "divide", "endless", "null"]);
    let outcome = fixture.judge("test a.c --json --time-limit 60s --memory-limit 100MiB");
    let cases = outcome.events("case");
    assert!(cases[0]["memory_kib"].as_u64().unwrap() > 45_000, "{}", cases[0]);
    let message = |case: usize| cases[case]["message"].as_str().unwrap();
    assert!(message(2).contains("stack overflow"), "{}", message(2));
    assert!(message(3).contains("invalid memory access"), "{}", message(3));
    // Other processors divide by zero without a fault.
    assert!(message(1).contains("division by zero") || !cfg!(target_arch = "x86_64"));

    fixture.case("spin", "spin", "");
    let outcome = fixture.judge("test a.c --json --time-limit 0.2s --case spin");
    assert!(outcome.events("case")[0]["cpu_ms"].as_f64().unwrap() >= 200.0, "{}", outcome.stdout);
}

#[test]
fn a_new_workspace_builds_and_bundles_rust_with_its_library() {
    let fixture = contest();
    fixture.judge("init").exits(0);
    fixture.judge("new r/a").exits(0).says("problems/r/a/main.rs");
    fixture.judge("test a --json").exits(1).has_verdicts("small/1=WA");
    let with_helper = |call: &str| {
        format!("mod helper;\nfn main() {{ println!(\"{{}}\", {call}(algo::io::Input::stdin())) }}")
    };
    fixture.write("problems/r/a/main.rs", with_helper("helper::sum"));
    let helper = "pub fn sum(mut input: algo::io::Input) -> i8 {\n    \
        input.read::<i8>() + input.read::<i8>()\n}\n";
    fixture.write("problems/r/a/helper.rs", helper);
    fixture.judge("test a --json").exits(0).has_verdicts("small/1=AC");

    fixture.write("one file/a.rs", fixture.judge("bundle a").exits(0).stdout);
    let bundled = fixture.judge("test 'one file/a.rs' --cases cases/r/a --json");
    bundled.exits(0).has_verdicts("small/1=AC");

    fixture.case("cases/r/a/large/1", "100 100\n", "200\n");
    fixture.judge("test a").exits(1).says("attempt to add with overflow at helper.rs:2");
    fixture.write("problems/r/a/main.rs", with_helper("missing"));
    fixture.judge("test a").exits(1).says("problems/r/a/main.rs:2").never_says("\\x1B");
}

#[test]
fn a_header_is_tracked_and_bundled() {
    if !has_tools(&["g++"]) {
        return;
    }
    let fixture = contest();
    let main =
        "#include <cstdio>\n#include \"../../my lib/n.h\"\nint main() { printf(\"%d\\n\", N); }";
    fixture.write("problems/r/a/main.cpp", main);
    let header = fixture.write("problems/my lib/n.h", "#define N 3\n").path("problems/my lib/n.h");
    fixture.judge("test a --json").exits(0);
    fixture.judge("bundle a").exits(0).says("#define N 3").never_says("n.h\"");

    let saved = header.metadata().unwrap().modified().unwrap();
    fixture.write("problems/my lib/n.h", "#define N 4\n");
    std::fs::File::options().write(true).open(header).unwrap().set_modified(saved).unwrap();
    fixture.judge("test a --json").exits(1).has_verdicts("small/1=WA");
}

#[test]
fn a_checker_gets_its_files() {
    if !has_tools(&["python3"]) {
        return;
    }
    let checker = r#"
import sys
given, output, answer = (open(name, "rb").read() for name in sys.argv[1:4])
assert given == b"1 2\n" and answer == b"3\n"
print("it says", output.decode().strip(), file=sys.stderr)
sys.exit(0 if output == "три\n".encode() else 1)
"#;
    let fixture = contest();
    fixture.write("problems/r/a/checker.py", checker).write("problems/r/a/main.py", "print('три')");
    fixture.judge("test a --json").exits(0).has_verdicts("small/1=AC");
    fixture.write("problems/r/a/main.py", "print('два')");
    fixture.judge("test a --json").exits(1).has_verdicts("small/1=WA").says("it says два");
}

#[test]
fn an_interactor_talks_to_the_solution() {
    if !has_tools(&["python3"]) {
        return;
    }
    // The last message is larger than any pipe.
    let interactor = r#"
import sys
for length in [*range(1, 300), 3_000_000]:
    print("x" * length, flush=True)
    if sys.stdin.buffer.readline() != b"%d\n" % length:
        sys.exit("wrong length")
"#;
    let fixture = contest();
    fixture.write("problems/r/a/interactor.py", interactor);
    let answering = |reply: &str, flags: &str| {
        let main = format!("import os\nfor _ in range(300): line = input(); {reply}");
        fixture.write("problems/r/a/main.py", main).judge(&format!("test a --json {flags}"))
    };
    answering("print(len(line), flush=True)", "").exits(0).has_verdicts("small/1=AC");
    answering("print(1, flush=True)", "").has_verdicts("small/1=WA").says("wrong length");
    answering("1 / 0", "").has_verdicts("small/1=RE").says("ZeroDivisionError");
    answering("pass", "--time-limit 1s").has_verdicts("small/1=TLE");
}

/// The solution starts a process that holds a connection to this test, and then does `last`.
fn with_descendant(last: &str) -> (Fixture, TcpListener) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let main = format!(
        r#"
import subprocess, sys, time
code = """
import socket, time
held = socket.create_connection(("127.0.0.1", {port}))
print(flush=True)
time.sleep(900)
"""
child = subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, start_new_session=True)
child.stdout.readline()
{last}
"#
    );
    let fixture = contest();
    fixture.write("problems/r/a/main.py", main);
    (fixture, listener)
}

#[test]
fn no_descendant_outlives_its_run_or_a_killed_harness() {
    if !has_tools(&["python3"]) {
        return;
    }
    for is_killed in [false, true] {
        let (fixture, listener) = with_descendant(if is_killed { "time.sleep(900)" } else { SUM });
        let mut judge = fixture.command("test a").stdout(Stdio::null()).spawn().unwrap();
        let (mut connection, _) = listener.accept().unwrap();
        if is_killed {
            judge.kill().unwrap();
        }
        assert_eq!(judge.wait().unwrap().success(), !is_killed);
        connection.set_read_timeout(Some(std::time::Duration::from_secs(180))).unwrap();
        let end = connection.read(&mut [0]).map_err(|error| error.kind());
        assert!(matches!(end, Ok(0) | Err(std::io::ErrorKind::ConnectionReset)), "{end:?}");
    }
}

#[test]
fn stress_finds_a_small_input_and_saves_it() {
    if !has_tools(&["python3"]) {
        return;
    }
    let fixture = contest();
    fixture.write("problems/r/a/brute.py", SUM);
    fixture.write("problems/r/a/main.py", "print(min(12, sum(map(int, input().split()))))");
    fixture.write("problems/r/a/input.spec", "a b\r\nwhere\r\n1 <= a, b <= 9\r\n");
    fixture.judge("stress a --seed 1 --runs 200").exits(1);
    fixture.judge("test a --json").exits(1).has_verdicts("small/1=AC stress/1=WA");
}

#[test]
fn watch_judges_again_after_each_kind_of_save() {
    if !has_tools(&["python3"]) {
        return;
    }
    let fixture = contest();
    let watching = Watching::start(fixture.write("problems/r/a/main.py", "print(0)"), "r/a");
    watching.comes_to("small/1=WA");
    fixture.write("problems/r/a/.draft", SUM);
    let [draft, main] = [".draft", "main.py"].map(|name| fixture.path("problems/r/a").join(name));
    // On Windows, it cannot be replaced while Python reads it.
    eventually("the save", || std::fs::rename(&draft, &main).is_ok());
    watching.comes_to("small/1=AC");
    fixture.case("cases/r/a/big/1", "0 0\n", "1\n");
    watching.comes_to("big/1=WA small/1=AC");
}

#[test]
fn a_standard_that_the_compiler_lacks_gets_advice() {
    if !has_tools(&["gcc"]) {
        return;
    }
    let fixture = contest();
    fixture.write("judge.toml", "languages.c.compile = 'gcc -std=gnu77 {source} -o {binary}'");
    fixture.write("problems/r/a/main.c", "int main(void) {}");
    fixture.judge("test a").exits(1).says("give [languages.c] in judge.toml a `compile` command");
}

#[test]
fn a_backslash_that_toml_cannot_read_gets_advice() {
    let fixture = contest();
    for path in [r"C:\Users\me\g++", r"C:\mingw\g++"] {
        fixture.write("judge.toml", format!("languages.cpp.compile = \"{path} {{source}}\""));
        fixture.judge("list").exits(2).says("judge.toml:1:").says("single quotes");
    }
}
