//! `tester`: a contest's tool that starts the solution itself.

use std::process::Stdio;

use serde_json::Value;

use crate::fixture::{Fixture, Outcome, eventually, has_tools, is_alive, signal};

/// It doubles a number, unless the word before that tells it to do something else.
const SOLUTION: &str = r#"
import os, sys, time
act, number = sys.stdin.readline().split()
if act == "spin":
    while True: pass
if act == "grow": kept = b"x" * (200 << 20)
if act == "crash": 1 / 0
if act == "flood":
    while True: os.write(1, b"7" * 4096)
if act == "mute": os.read(0, 1)
if act == "quit": sys.exit(0)
if act == "junk": print("what?", flush=True); sys.exit(0)
print(int(number) * 2 + act.startswith("wrong"), flush=True)
if act.endswith("ask"): input()
if act.endswith("hang"): time.sleep(600)
if act.endswith("fail"): sys.exit(3)
"#;

/// What every tool here starts with. Like many real ones, it joins its arguments for a shell.
const PRELUDE: &str = r#"
import os, subprocess, sys, time, traceback
PIPE = subprocess.PIPE
act, number = input().split()
def start():
    return subprocess.Popen(" ".join(sys.argv[1:]), shell=True, stdin=PIPE, stdout=PIPE, text=True)
def is_right(p, act=act):
    print(act, number, file=p.stdin, flush=True)
    return int(p.stdout.readline()) == 2 * int(number)
"#;

/// It exits with 0 whatever happens.
const PRINTING: &str = r#"
p = start()
try:
    assert is_right(p), "not the double"
    assert p.wait() == 0, "it did not exit cleanly"
    print("Success.")
except Exception:
    traceback.print_exc()
print("Exit code:", p.wait())
"#;

/// It says nothing about a right solution.
const EXITING: &str = "p = start()\nif not is_right(p): sys.exit('that is odd')\np.wait()\n";

/// The problem `a`, with a case for each of `acts`.
fn problem_in(fixture: Fixture, tool: &str, acts: &str) -> Option<Fixture> {
    fixture.write("judge.toml", "explain = false\n").write("problems/a/main.py", SOLUTION);
    fixture.write("problems/a/problem.toml", "tester = \"python3 'my tool.py' {command}\"\n");
    fixture.write("problems/a/my tool.py", format!("{PRELUDE}{tool}"));
    for act in acts.split(' ') {
        fixture.write(&format!("cases/a/{act}.in"), format!("{act} 21\n"));
    }
    has_tools(&["python3"]).then_some(fixture)
}

fn problem(tool: &str, acts: &str) -> Option<Fixture> {
    problem_in(Fixture::new(), tool, acts)
}

fn only_case(outcome: &Outcome) -> Value {
    outcome.events("case").remove(0)
}

#[test]
fn a_failure_of_the_solution_comes_first_only_where_it_is_the_cause() {
    let acts = "crash flood grow junk mute quit right right-fail spin wrong wrong-ask wrong-fail";
    let Some(fixture) = problem(PRINTING, acts) else { return };
    fixture
        .judge("test a --json --time-limit 1s --memory-limit 100M --output-limit 1M")
        .exits(1)
        .has_verdicts(
            "crash=RE flood=OLE grow=MLE junk=WA mute=TLE quit=WA right=AC right-fail=RE spin=TLE \
             wrong=WA wrong-ask=WA wrong-fail=WA",
        )
        .says("ZeroDivisionError")
        .says("tester: AssertionError: not the double")
        .says("is a flush missing");
}

#[test]
fn a_solution_that_fails_because_the_tool_has_left_it_gets_the_tools_verdict() {
    let closing = "with start() as p:\n    assert is_right(p)\n";
    let killing = "p = start()\nif not is_right(p): p.kill(); p.wait(); sys.exit(1)\n";
    for tool in [EXITING, closing, killing] {
        let Some(fixture) = problem(tool, "crash right wrong-ask") else { return };
        fixture.judge("test a --json").has_verdicts("crash=RE right=AC wrong-ask=WA");
    }
}

#[test]
fn a_tool_may_kill_a_solution_that_it_has_accepted() {
    let tool = "p = start()\nassert is_right(p)\np.kill()\np.wait()\nprint('OK')\n";
    let Some(fixture) = problem(tool, "right-ask right-hang") else { return };
    fixture.judge("test a --json").exits(0).has_verdicts("right-ask=AC right-hang=AC");
}

#[test]
fn the_time_and_memory_are_the_solutions_own() {
    let greedy = "kept = b'x' * (300 << 20)\np = start()\nwhile time.process_time() < 2.5: pass\n\
                  assert is_right(p)\np.wait()\nprint('OK')\n";
    let Some(fixture) = problem(greedy, "right") else { return };
    let outcome = fixture.judge("test a --json --time-limit 1s --memory-limit 100M");
    let case = only_case(&outcome.has_verdicts("right=AC"));
    assert!((1000..100_000).contains(&case["memory_kib"].as_u64().unwrap()), "{case}");
    assert!(case["cpu_ms"].as_f64().unwrap() > 0.0, "{case}");
}

#[test]
fn the_solution_may_be_started_many_times_and_each_start_is_limited() {
    let tool = r#"
for _ in range(3):
    with start() as p: assert is_right(p, "right")
both = [start(), start()]
assert is_right(both[1], "right") and both[1].wait() == 0 and is_right(both[0])
print("Correct")
"#;
    let Some(fixture) = problem(tool, "grow right wrong") else { return };
    fixture
        .judge("test a --json --memory-limit 100M")
        .has_verdicts("grow=MLE right=AC wrong=WA")
        .says("in start 5 of the solution");
}

#[test]
fn what_a_tool_prints_decides_and_a_doubt_is_never_a_pass() {
    let table = [
        ("print('[*] Wrong Answer: 5')", "WA", "tester: [*] Wrong Answer: 5"),
        ("print('Error: time limit exceeded'); sys.exit(1)", "TLE", "time limit exceeded"),
        ("print('Read: wrong'); print('Accepted')", "AC", "tester: Accepted"),
        ("print('It used too many queries')", "RAN", "too many queries"),
        ("print('Done')", "RAN", "no clear verdict"),
        ("print('Score = 12', file=sys.stderr)", "AC", ""),
        ("print('Score = 9'); sys.stderr.write('no path\\nScore = 0\\n')", "WA", "tester: no path"),
        ("print('Score = NaN')", "JE", "is not a number"),
        ("print(nonsense)", "JE", "NameError"),
        #[cfg(unix)]
        ("os.abort()", "JE", "SIGABRT"),
        ("time.sleep(600)", "JE", "hung"),
    ];
    for (ending, verdict, message) in table {
        let tool = format!("start().communicate('right 1\\n')\n{ending}\n");
        let Some(fixture) = problem(&tool, "1") else { return };
        fixture.judge("test a --json").has_verdicts(&format!("1={verdict}")).says(message);
    }
}

#[test]
fn a_tool_that_never_hears_the_solution_gives_no_verdict() {
    for tool in ["print('OK')", "int(act)", "with start(): int(act)"] {
        let Some(fixture) = problem(tool, "right") else { return };
        fixture.judge("test a --json").has_verdicts("right=JE").says("check the `tester` command");
    }
}

#[test]
#[cfg(unix)]
fn the_command_takes_arguments_and_files_from_a_shell_in_a_folder_with_spaces() {
    let mut fixture = Fixture::new();
    fixture.cache = fixture.root.with_file_name("my $cache");
    fixture.with_shell_language().write("cases/a/1.in", "5\n");
    fixture
        .write("problems/a/main.sh", "test -f /dev/stdin && read n && echo $n $1; echo Error >&2");
    let tester = r#"sh -c 'test "$({command} x < {input})" = "5 x" && echo OK; echo 0 > {input}'"#;
    let outcome = Outcome::of(fixture.command("test a --json --tester").arg(tester));
    outcome.exits(0).has_verdicts("1=AC");
    assert_eq!(fixture.read("cases/a/1.in"), "5\n");
}

#[test]
fn a_command_that_cannot_work_is_refused() {
    let Some(fixture) = problem(PRINTING, "right") else { return };
    let table = [
        ("python3 x.py", "has no {command}"),
        ("", "has no {command}"),
        ("{command}", "must start with the tool's own command"),
        ("python3 'x {command}", "never closed"),
        ("python3 x.py {command}", "x.py, which is not there"),
        ("./absent {command}", "is not a program here"),
        ("problems/a/main.py {command}", "is not executable"),
        ("python3 -V {command} < {input}", "no shell runs it"),
    ];
    for (tester, message) in table {
        Outcome::of(fixture.command("test a --tester").arg(tester)).exits(2).says(message);
    }
}

#[test]
fn a_tester_that_is_given_as_an_interactor_is_recognised() {
    let Some(fixture) = problem(PRINTING, "right") else { return };
    fixture.write("problems/a/problem.toml", "");
    fixture.write("problems/a/interactor.py", format!("# A testing tool.{PRELUDE}{PRINTING}"));
    fixture
        .judge("test a")
        .exits(2)
        .says("--tester \"python3 problems/a/interactor.py {command}\"");
    fixture.judge("test a --protocol testlib").never_says("--tester");
    fixture.write("testing_tool.py", fixture.read("problems/a/interactor.py"));
    fixture.judge("test a --protocol icpc --interactor testing_tool.py").exits(2).says("--tester");
}

#[test]
#[cfg(unix)]
fn nothing_survives_a_killed_harness() {
    let fixture = Fixture::new();
    let note = |name: &str| format!("echo $$ > '{}'\n", fixture.path(name).display());
    fixture.with_shell_language().write("cases/a/1.in", "");
    fixture.write("problems/a/main.sh", note("solution") + "sleep 600");
    fixture.write("tool.sh", note("tool") + "$1");
    let mut judge = fixture
        .command("test a --time-limit 100s --tester 'sh tool.sh {command}'")
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let read = |name| std::fs::read_to_string(fixture.path(name)).unwrap_or_default();
    eventually("the solution starts", || read("solution").ends_with('\n'));
    signal("-KILL", &judge);
    judge.wait().unwrap();
    eventually("both end", || ["solution", "tool"].iter().all(|name| !is_alive(read(name).trim())));
}

#[cfg(target_os = "linux")]
#[test]
fn the_sandbox_holds_the_tool_and_the_solution() {
    let fixture = Fixture::new();
    let [by_tool, by_solution] = ["tool", "solution"].map(|name| fixture.path(name));
    let attempt = |path| format!("try: open({path:?}, 'w')\nexcept OSError: pass\n");
    let Some(fixture) = problem_in(fixture, &(attempt(&by_tool) + EXITING), "right wrong") else {
        return;
    };
    fixture.write("problems/a/main.py", attempt(&by_solution) + SOLUTION);
    fixture.judge("test a --json --sandbox").has_verdicts("right=AC wrong=WA");
    assert!(!by_tool.exists() && !by_solution.exists());
    fixture.judge("test a --json").has_verdicts("right=AC wrong=WA");
    assert!(by_tool.exists() && by_solution.exists());
}

#[test]
fn other_commands_know_that_the_input_is_the_tools() {
    let Some(fixture) = problem(PRINTING, "crash") else { return };
    fixture.judge("test a").exits(1).says("tested by my tool.py");
    fixture.judge("run a --case crash").exits(2).says("is for the tester");
    fixture.judge_with_input("run a", "right 4\n").exits(0).says("8");
    fixture.judge("accept a --case crash").exits(2).says("no answer to compare with");
    fixture.judge("test a --case crash --subtest 1").exits(2).says("--subtest does not work");
    fixture
        .judge_with_input("debug a", "p number\nq\n")
        .says("a recording of what the tester said")
        .says("'21'");
}

#[test]
fn stress_needs_no_reference() {
    let tool =
        PRINTING.replace("is_right(p)", "is_right(p, 'wrong' if int(number) > 6 else 'right')");
    let Some(fixture) = problem(&tool, "1") else { return };
    fixture.write("cases/a/1.in", "1 1\n");
    fixture.write("problems/a/input.spec", "A N\nwhere\n1 <= A <= 1\n1 <= N <= 50\n");
    fixture.judge("stress a").exits(1).says("not the double").says("1 7");
}
