//! Measuring, limiting and ending solutions.

use std::fs;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Stdio;
use std::sync::Arc;

use signal_hook::consts::{SIGINT, SIGKILL, SIGTERM};

use crate::fixture::{Fixture, JUDGE, Outcome, eventually, has_tools, is_alive, signal};

/// A problem whose solution does what each case's input says, and whose answers are all `ok`.
pub fn zoo(cases: &[(&str, &str)]) -> Fixture {
    let fixture = Fixture::new();
    fixture.write("problems/zoo/main.rs", include_str!("programs/misbehave.rs"));
    for (name, input) in cases {
        fixture.case(&format!("cases/zoo/{name}"), input, "ok\n");
    }
    fixture
}

fn figure(outcome: &Outcome, case: usize, key: &str) -> f64 {
    outcome.events("case")[case][key].as_f64().unwrap()
}

#[test]
fn memory_is_judged_by_what_is_touched() {
    let fixture =
        zoo(&[("1", "touch 200"), ("2", "abort 0"), ("3", "reserve 1024"), ("4", "touch 30")]);
    let outcome = fixture.judge("test --json --memory-limit 64MiB").exits(1);
    assert!((30.0..36.0).contains(&(figure(&outcome, 3, "memory_kib") / 1024.0)), "{outcome:?}");
    outcome.has_verdicts("1=MLE 2=RE 3=AC 4=AC").says("SIGABRT");
}

#[test]
fn a_huge_output_does_not_count_towards_the_next_programs_memory() {
    let outcome = zoo(&[("1", ""), ("2", "stdout 40000"), ("3", "")]).judge("test --json -j1");
    let [before, after] = [0, 2].map(|case| figure(&outcome, case, "memory_kib"));
    // Before its `exec`, a child maps 3 to 9 MiB of the unoptimised `judge`, in blocks whose size
    // depends on the page cache.
    assert!(before < 16_384.0 && after < 16_384.0, "{before} {after}");
    outcome.has_verdicts("1=AC 2=WA 3=AC");
}

#[test]
fn a_near_miss_has_a_real_figure_and_an_endless_run_is_stopped() {
    // Both limits are on CPU time, and the first case ends far from either.
    let fixture = zoo(&[("1", "work 1010"), ("2", "work 999999")]);
    let outcome = fixture.judge("test --json -j1 --time-limit 1s").exits(1);
    assert!(figure(&outcome, 0, "cpu_ms") >= 1010.0 && figure(&outcome, 1, "cpu_ms") >= 1500.0);
    for (case, start) in outcome.events("case").iter().zip(["took 1.", "stopped after"]) {
        assert!(case["message"].as_str().unwrap().starts_with(start), "{case}");
    }
    outcome.has_verdicts("1=TLE 2=TLE");
}

#[test]
fn a_borderline_case_runs_again_alone() {
    let fixture = Fixture::new();
    fixture.write("zoo.rs", include_str!("programs/misbehave.rs")).write("slow", "work 1010");
    Outcome::of(fixture.program("rustc").args(["--edition=2021", "zoo.rs"])).exits(0);
    // Only the cases of `a` wait, and they have time. Its second case frees a thread for `b` once
    // its first is running, and that one runs until `b` has started.
    let neighbour = r#"read own awaited; : > "$own"
        until [ -e "$awaited" ]; do sleep 0.05; done; echo ok"#;
    let slow_at_first = "[ -e attempts ] && input=/dev/null || input=slow
        echo $input >> attempts; exec ./zoo < $input";
    fixture.with_shell_language();
    for (id, limit, code) in [("a", "10min", neighbour), ("b", "1s", slow_at_first)] {
        let code = format!("cd '{}'; {code}", fixture.root.display());
        fixture.write(&format!("problems/{id}/main.sh"), code);
        fixture.write(&format!("problems/{id}/problem.toml"), format!("time_limit = '{limit}'"));
    }
    fixture.case("cases/a/1", "first attempts\n", "ok").case("cases/a/2", "second first\n", "ok");
    fixture.case("cases/b/3", "", "ok").judge("test --json -j2").has_verdicts("1=AC 2=AC 3=AC");
    assert_eq!(fixture.read("attempts"), "slow\n/dev/null\n");
}

#[test]
fn a_sleeper_is_idle_rather_than_busy() {
    zoo(&[("1", "sleep 1000")]).judge("test --time-limit 50ms").exits(1).says("TLE zoo 1: idle");
}

#[test]
fn a_first_launch_that_is_held_up_is_no_time_out() {
    let fixture = Fixture::new();
    fixture
        .case("1", "", "ok")
        .script("slow", "[ -e seen ] || { : > seen; exec sleep 1000; }; echo ok");
    fixture.judge("test --json --command ./slow --time-limit 100ms").has_verdicts("1=AC");
}

#[test]
fn stderr_never_changes_a_verdict() {
    zoo(&[("1", "stderr 8000")]).judge("test --json --output-limit 1MiB").has_verdicts("1=AC");
}

#[test]
fn endless_printing_is_stopped() {
    let fixture = zoo(&[("1", "stdout 9999999999"), ("2", "stderr 9999999999")]);
    let outcome = fixture.judge("test --output-limit 1MiB --time-limit 100ms").exits(1);
    assert!(outcome.stdout.len() < 10_000);
    outcome.says("OLE zoo 1: printed more than the limit of 1 MiB").says("TLE zoo 2");
}

#[test]
fn a_crash_shows_its_line_the_output_so_far_and_stderr() {
    zoo(&[("1", "square 12 index 7"), ("2", "exit 3")])
        .judge("test --explain=false")
        .exits(1)
        .says("RE zoo 1: index out of bounds: the len is 3 but the index is 7 at main.rs:")
        .says("exit status 101")
        .says("  output\n    144\n  stderr\n")
        .says("exit status 3");
}

#[test]
fn the_stack_is_as_large_as_the_memory_limit() {
    let fixture = zoo(&[("1", "recurse 1000000"), ("2", "thread 1000000")]);
    fixture.judge("test --json").has_verdicts("1=AC 2=AC");
    let outcome = fixture.judge("test --json --memory-limit 16MiB").has_verdicts("1=RE 2=RE");
    outcome.says("stack overflow");
}

#[test]
fn a_lower_hard_limit_on_the_stack_is_named_once() {
    let fixture = zoo(&[("1", "recurse 1000"), ("2", "")]);
    let line = ["-c", "ulimit -s 8192 && exec \"$0\" test", JUDGE];
    let outcome = Outcome::of(fixture.program("sh").args(line)).exits(0);
    assert_eq!(outcome.stderr.matches("caps the stack at 8 MiB").count(), 1, "{outcome:?}");
}

#[test]
fn a_failed_allocation_is_named() {
    zoo(&[("1", "touch 1000000000000")]).judge("test --json").says("failed allocation");
}

/// A solution with a child, which writes both process IDs to the file `pids`.
fn family() -> Fixture {
    let fixture = Fixture::new();
    fixture
        .case("1", "", "ok")
        .script("family", "sleep 1000 &\necho $$ $! > draft; mv draft pids\n$1");
    fixture
}

fn survivors(fixture: &Fixture) -> usize {
    fixture.read("pids").split_whitespace().filter(|pid| is_alive(pid)).count()
}

#[test]
fn no_process_outlives_its_case() {
    let fixture = family();
    fixture.judge("test --json --command './family wait' --time-limit 100ms").has_verdicts("1=TLE");
    assert_eq!(survivors(&fixture), 0);
    fixture.judge("test --json --command './family \"echo ok\"'").has_verdicts("1=AC");
    assert_eq!(survivors(&fixture), 0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_process_that_leaves_its_session_is_ended_too() {
    let fixture = Fixture::new();
    let escape = "setsid sh -c 'echo $$ > draft; mv draft pids; exec sleep 1000' &
        until [ -e pids ]; do sleep 0.01; done; echo ok";
    fixture.case("1", "", "ok").script("escape", escape);
    fixture.judge("test --json --command ./escape --time-limit 60s").has_verdicts("1=AC");
    assert_eq!(survivors(&fixture), 0);
}

#[test]
fn no_process_outlives_a_harness_that_is_interrupted_or_killed() {
    // A shell starts its background jobs with SIGINT ignored, and the harness would inherit that.
    // A handler is not inherited, so with this one the harness gets the default.
    signal_hook::flag::register_conditional_default(SIGINT, Arc::new(true.into())).unwrap();
    for (name, number) in [("-INT", SIGINT), ("-TERM", SIGTERM), ("-KILL", SIGKILL)] {
        let fixture = family();
        let mut command = fixture.command("test --command './family wait' --time-limit 10min");
        let mut harness = command.process_group(0).stdout(Stdio::null()).spawn().unwrap();
        eventually("the solution starts", || fs::exists(fixture.path("pids")).unwrap());
        assert_eq!(survivors(&fixture), 2);
        signal(name, &harness);
        eventually("the harness ends", || harness.try_wait().unwrap().is_some());
        assert_eq!(harness.wait().unwrap().signal(), Some(number));
        eventually("its processes end", || survivors(&fixture) == 0);
    }
}

#[test]
fn run_passes_the_streams_through() {
    let fixture = zoo(&[]);
    let outcome = fixture.judge_with_input("run zoo", "square 9").exits(0);
    assert_eq!(outcome.stdout, "81\nok\n");
    assert!(outcome.stderr.contains(" CPU (") && outcome.stderr.contains("MiB"), "{outcome:?}");
    fixture.judge_with_input("run zoo", "exit 3").exits(1).says("RE exit status 3");
    fixture
        .judge_with_input("run zoo --memory-limit 32MiB", "recurse 9999999")
        .says("RE probably a stack");
    fixture.judge_with_input("run zoo --debug", "square 99999").exits(1).says("with overflow");
}

#[test]
fn a_solution_that_waits_only_for_a_stopped_harness_is_not_idle() {
    let fixture = Fixture::new();
    // It stops the harness itself, so that this happens before it prints.
    let solution = "until [ -s pid ]; do :; done; kill -STOP $(cat pid); : > stopped
        head -c 7000000 /dev/zero | tr '\\0' 7";
    fixture.case("1", "", "7".repeat(7_000_000)).script("long", solution);
    let mut command = fixture.command("test --json --command ./long --time-limit 1s");
    let harness = command.stdout(Stdio::piped()).spawn().unwrap();
    fixture.write("pid", harness.id().to_string());
    eventually("the harness is stopped", || fixture.path("stopped").exists());
    std::thread::sleep(std::time::Duration::from_secs(3));
    signal("-CONT", &harness);
    Outcome::from(harness.wait_with_output().unwrap()).has_verdicts("1=AC");
}

/// One case for each of `acts`, which `programs/descendants.c` knows.
#[cfg(target_os = "linux")]
fn judge_family(acts: &[&str], flags: &str) -> Outcome {
    let fixture = Fixture::new();
    fixture.write("family.c", include_str!("programs/descendants.c"));
    acts.iter().for_each(|act| _ = fixture.case(act, act, "ok"));
    fixture.judge(&format!("test family.c --json {flags}"))
}

#[cfg(target_os = "linux")]
#[test]
fn the_time_of_children_counts_even_if_nobody_waits_for_them() {
    if has_tools(&["gcc"]) {
        let outcome = judge_family(&["ignored", "orphaned", "unwaited"], "--time-limit 500ms");
        outcome.has_verdicts("ignored=TLE orphaned=TLE unwaited=TLE").never_says("idle");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn memory_is_watched_in_a_thread_that_outlives_main_and_in_an_orphan() {
    if has_tools(&["gcc"]) {
        let outcome =
            judge_family(&["grandchild", "thread"], "--memory-limit 32MiB --time-limit 60s");
        assert_eq!(outcome.stdout.matches("stopped at").count(), 2, "{outcome:?}");
        outcome.has_verdicts("grandchild=MLE thread=MLE");
    }
}

#[test]
fn a_panic_that_mentions_the_stack_hides_no_exceeded_limit() {
    let fixture =
        zoo(&[("1", "touch 40 pretend 0"), ("2", "work 600 pretend 0"), ("3", "pretend 0")]);
    let outcome = fixture.judge("test --json --memory-limit 32MiB --time-limit 500ms");
    outcome.has_verdicts("1=MLE 2=TLE 3=RE");
}

#[test]
fn a_long_traceback_keeps_its_headline() {
    if has_tools(&["python3"]) {
        let fixture = Fixture::new();
        let code = "import sys\nsys.setrecursionlimit(20000)\ndef f(): g()\ndef g(): f()\nf()";
        fixture.case("1", "", "").write("deep.py", code);
        let flags = "--json --time-limit 60s";
        fixture.judge(&format!("test deep.py {flags}")).says("stack overflow (RecursionError");
        let outcome = fixture.judge(&format!("test --command true --checker deep.py {flags}"));
        outcome.has_verdicts("1=JE").says("stack overflow (RecursionError");
    }
}

#[test]
fn run_prints_a_backtrace_when_asked() {
    let fixture = zoo(&[("1", "index 7")]);
    let run = |value: &str| {
        let input = fs::File::open(fixture.path("cases/zoo/1.in")).unwrap();
        Outcome::of(fixture.command("run zoo").env("RUST_BACKTRACE", value).stdin(input))
    };
    run("1").says("stack backtrace:");
    run("0").never_says("stack backtrace:");
}

#[test]
fn a_low_limit_on_open_files_means_fewer_jobs() {
    let fixture = Fixture::new();
    fixture.script("talk", "echo 1; read reply");
    (1..=64).for_each(|n| _ = fixture.case(&n.to_string(), "", ""));
    let line =
        "ulimit -n 256 && exec \"$0\" test -j64 --interactor talk --command 'sleep 0.2; head -1'";
    let outcome = Outcome::of(fixture.program("sh").args(["-c", line, JUDGE])).exits(0);
    outcome.says("64 passed").says("room for only 11 jobs");
}

#[cfg(target_os = "linux")]
#[test]
fn a_folder_whose_name_is_not_utf8_works() {
    use std::os::unix::ffi::OsStrExt;
    let fixture = zoo(&[("1", "")]);
    let odd = fixture.root.with_file_name(std::ffi::OsStr::from_bytes(b"caf\xe9"));
    fs::rename(&fixture.root, &odd).unwrap();
    for arguments in ["test", "test", "test --command 'echo ok'", "run zoo"] {
        let mut command = fixture.command(arguments);
        Outcome::of(command.current_dir(&odd)).exits(0);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn java_compiles_in_a_folder_whose_name_the_locale_cannot_spell() {
    use std::os::unix::ffi::OsStrExt;
    if !has_tools(&["javac"]) {
        return;
    }
    for name in [b"caf\xe9", "задачи".as_bytes()] {
        let fixture = Fixture::new();
        let main = "class Main { public static void main(String[] a) { System.out.print(H.N); } }";
        fixture.write("a/Main.java", main).write("a/H.java", "class H { static int N = 7; }");
        let odd = fixture.case("a/1", "", "7").root.join(std::ffi::OsStr::from_bytes(name));
        fs::rename(fixture.path("a"), &odd).unwrap();
        let mut command = fixture.command("test Main.java --time-limit 20s");
        Outcome::of(command.current_dir(&odd).env("LC_ALL", "C")).exits(0);
    }
}

#[test]
fn the_gauge_of_a_debug_build_is_drawn_against_its_own_limit() {
    let outcome = zoo(&[("1", "work 1200")]).judge("test --debug --time-limit 1s").exits(0);
    let share = outcome.stdout.rsplit_once("% of").unwrap().0.rsplit(' ').next().unwrap();
    assert!((24..100).contains(&share.parse::<u32>().unwrap()), "{outcome:?}");
}
