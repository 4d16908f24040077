//! Checkers and interactors.

use crate::fixture::{Fixture, Outcome, has_tools};

/// A problem with `count` cases, whose inputs are their numbers and whose answers are `answer`.
fn problem(role: &str, jury: &str, solution: &str, count: u32) -> Fixture {
    let fixture = Fixture::new();
    fixture.with_shell_language().write("problems/a/main.sh", solution);
    fixture.write(&format!("problems/a/{role}.sh"), jury);
    (1..=count)
        .for_each(|n| _ = fixture.case(&format!("cases/a/{n}"), format!("{n}\n"), "answer\n"));
    fixture
}

/// Many runs of one exchange, all of which must get `verdict`.
fn always(verdict: &str, interactor: &str, solution: &str, flags: &str) -> Outcome {
    let outcome =
        problem("interactor", interactor, solution, 12).judge(&format!("test --json -j12 {flags}"));
    let all: Vec<String> = (1..=12).map(|n| format!("{n}={verdict}")).collect();
    outcome.has_verdicts(&all.join(" "))
}

#[test]
fn a_testlib_checker_gets_input_output_and_answer() {
    let checker = r#"echo $(cat "$1" "$2" "$3") >&2
        case $(cat "$1") in 1) exit 0;; 2) exit 1;; 3) exit 2;; 4) exit 3;; 5) exit 7;; 6) kill -SEGV $$;; esac"#;
    problem("checker", checker, "echo output", 6)
        .judge("test --json")
        .exits(2)
        .has_verdicts("1=AC 2=WA 3=WA 4=JE 5=WA 6=JE")
        .says("checker: 2 output answer")
        .says("the checker crashed with SIGSEGV");
}

#[test]
fn an_icpc_checker_reads_the_output_and_writes_feedback() {
    let checker = r#"echo $(cat "$1" "$2" -) > "$3judgemessage.txt"
        case $(cat "$1") in 1) exit 42;; 2) exit 43;; esac"#;
    let outcome =
        problem("checker", checker, "echo output", 3).judge("test --json --protocol icpc");
    outcome.exits(2).has_verdicts("1=AC 2=WA 3=JE").says("checker: 2 answer output");
}

#[test]
fn a_checker_that_hangs_or_floods_is_the_judges_error() {
    let checker = r#"echo last words >&2; case $(cat "$1") in 1) sleep 1000;; 2) yes;; esac"#;
    let outcome = problem("checker", checker, "cat", 2).judge("test --json -j2").exits(2);
    outcome.has_verdicts("1=JE 2=JE").says("the checker hung").says("last words").says("flooded");
}

#[test]
fn a_checker_that_does_not_compile_is_not_the_solutions_fault() {
    let fixture = problem("unused", "", "cat", 1);
    fixture.write("problems/a/checker.rs", "fn main() { oops }");
    fixture.judge("test").exits(2).says("the checker problems/a/checker.rs does not compile");
}

#[test]
fn an_exchange_is_judged_by_either_protocol() {
    let solution = "read n; echo $((n * n))";
    let testlib = r#"read n < "$1"; echo $n; read reply; [ $reply = $((n + n)) ] || { echo not twice >&2; exit 1; }"#;
    let outcome = problem("interactor", testlib, solution, 2).judge("test").exits(1);
    outcome
        .says("WA a 1: interactor: not twice")
        .says("interactor < 1\n      solution > 1\n")
        .says("1 passed");
    let icpc = r#"read n < "$1"; echo $n; read reply; [ $reply = $((n + n)) ] && exit 42; exit 43"#;
    problem("interactor", icpc, solution, 2)
        .judge("test --json --protocol icpc")
        .has_verdicts("1=WA 2=AC");
}

#[test]
fn a_rejection_stands_whatever_the_solution_does_next() {
    let rejects = "read guess; exit 1";
    always("WA", rejects, "echo 1; read reply || kill -SEGV $$", "");
    always("WA", rejects, "echo 1; kill -SEGV $$", "");
    always("WA", rejects, "echo 1; while :; do :; done", "--time-limit 60s");
}

#[test]
fn a_crash_is_the_solutions_even_though_the_interactor_then_rejects() {
    always("RE", "read guess || exit 1", "kill -SEGV $$", "");
    always("RE", "read guess || exit 1", "sleep 0.1; exit 3", "");
    always("RE", "read guess", "echo 1; read reply; exit 3", "");
}

#[test]
fn a_solution_that_leaves_while_the_interactor_writes_is_no_judge_error() {
    always("WA", "seq 30000; read guess || exit 1", "exit 0", "");
    always("RE", "seq 30000; read guess || exit 1", "exit 3", "");
}

#[test]
fn a_side_that_closes_its_output_and_waits_is_heard() {
    always("AC", "cat > /dev/null; echo bye", "echo 1; exec >&-; read bye", "");
    always("AC", "echo 1; exec >&-; read bye", "cat > /dev/null; echo bye", "");
}

#[test]
fn a_deadlock_suggests_the_missing_flush() {
    let interactor = "echo your turn; read guess || exit 1";
    always("TLE", interactor, "read a; read b", "--time-limit 50ms");
    problem("interactor", interactor, "read a; read b", 1)
        .judge("test --time-limit 50ms")
        .says("is a flush missing")
        .says("interactor < your turn");
}

#[test]
fn an_interactor_that_crashes_is_the_judges_error() {
    always("JE", "kill -SEGV $$", "read reply || exit 1", "").says("the interactor crashed");
}

#[test]
fn with_no_answer_only_a_word_that_does_not_depend_on_one_counts() {
    let table = [
        (r#"[ "$(cat "$2")" = 1 ]"#, "1=AC 2=WA"),
        (r#"cmp -s "$2" "$3""#, "1=RAN 2=RAN"),
        (r#"echo expected $(cat "$3"); exit 1"#, "1=RAN 2=RAN"),
        (r#"for word in $(cat "$3"); do grep -qF $word "$2" || exit 1; done"#, "1=RAN 2=RAN"),
    ];
    for (checker, verdicts) in table {
        let fixture = problem("checker", checker, "cat", 0);
        fixture.write("cases/a/1.in", "1\n").write("cases/a/2.in", "2\n");
        fixture.judge("test --json").has_verdicts(verdicts);
    }
}

#[test]
fn a_checker_may_be_an_executable() {
    let fixture = problem("unused", "", "cat", 1);
    fixture.script("check", r#"cmp "$1" "$2""#).judge("test --checker check").exits(0);
}

#[test]
fn an_interactor_that_trips_over_an_early_end_has_rejected() {
    let python = "read x || { echo 'Traceback (most recent call last): EOFError' >&2; exit 1; }";
    problem("interactor", python, "true", 1).judge("test").exits(1).says("WA a 1: it ended while");
}

#[test]
fn a_missing_line_end_is_told_from_a_missing_flush() {
    let fixture = problem("interactor", "read guess", "printf 3; read reply", 1);
    fixture.judge("test --time-limit 50ms").says("last line has no line end");
}

#[test]
fn a_checker_that_accepts_junk_passes_nothing_unless_its_protocol_is_stated() {
    let table = [
        (r#"cmp -s "$2" "$3" && echo 1.0 || echo 0.0"#, "CMS protocol"),
        (r#"cmp -s "$2" "$3" && echo OK || echo WRONG"#, "Sinol protocol"),
        ("echo Score = 5", "scorer"),
        ("echo usage: check IN OUT >&2", "prints its usage"),
        (r#"cmp -s "$2" "$3" || echo WA"#, "prints its verdict"),
        ("true", "accepts junk"),
        // These fail on what they cannot parse.
        (
            r#"grep -q '^[0-9]' "$2" || exit 1; cmp -s "$2" "$3" && echo 1 || echo 0"#,
            "CMS protocol",
        ),
        (r#"grep -q '^[0-9]' "$2" || exit 1; grep -qx 7 "$3" && echo 1 || echo 0"#, "CMS protocol"),
        (r#"grep -q '^[0-9]' "$2" || exit 3; grep -qx 7 "$3" && echo 1 || echo 0"#, "CMS protocol"),
        (r#"grep -q junk "$2" && exit 1; cmp -s "$2" "$3" && echo 1 || echo 0"#, "CMS protocol"),
        (r#"grep -q junk "$2" && exit 101; cmp -s "$2" "$3" || echo NO"#, "accepts junk"),
        (r#"cmp -s "$1" "$2" || exit 101; echo Score = 5"#, "scorer"),
    ];
    for (checker, advice) in table {
        let fixture = problem("checker", checker, "cat", 0);
        fixture.case("cases/a/1", "1\n", "7\n").case("cases/a/2", "2\n", "7\n");
        fixture.judge("test --json").exits(2).has_verdicts("1=RAN 2=RAN").says(advice);
        fixture.judge("test").says("protocol = \"testlib\"").never_says("no case has an answer");
        fixture.judge("test --json --protocol testlib").exits(0).has_verdicts("1=AC 2=AC");
    }
}

#[test]
fn a_checker_that_rejects_junk_is_trusted_whatever_it_prints_or_allows_on_one_case() {
    let checkers = [
        r#"echo 0.0; cmp -s "$1" "$2""#,
        r#"grep -q 1 "$1" || cmp -s "$1" "$2""#,
        r#"cmp -s "$1" "$2" || kill -SEGV $$"#,
        r#"grep -q '^-*[0-9]*$' "$2""#,
    ];
    for checker in checkers {
        problem("checker", checker, "cat", 2).judge("test --json").has_verdicts("1=AC 2=AC");
    }
}

#[test]
fn a_checker_after_an_interactor_may_accept_anything_but_not_print_a_rejection() {
    let fixture = problem("interactor", r#"read guess; [ "$guess" = 1 ]"#, "echo 1", 1);
    fixture.write("problems/a/checker.sh", "echo ok >&2");
    fixture.judge("test --json").exits(0).has_verdicts("1=AC");
    fixture.write("problems/a/checker.sh", "echo 0.0");
    fixture.judge("test --json").exits(2).has_verdicts("1=JE");
}

#[test]
fn a_printed_rejection_is_no_pass_even_from_a_checker_that_fails_on_junk() {
    for status in [1, 101] {
        let checker =
            format!(r#"grep -q '^[0-9]' "$2" || exit {status}; cmp -s "$2" "$3" || echo WRONG"#);
        let fixture = problem("checker", &checker, "cat", 0);
        fixture.case("cases/a/1", "1\n", "1\n").case("cases/a/2", "2\n", "7\n");
        fixture.judge("test --json").exits(2).has_verdicts("1=AC 2=JE").says("Sinol protocol");
    }
}

#[test]
fn an_interactor_that_only_prints_its_rejection_passes_nothing() {
    let fixture = problem("interactor", "read guess; echo Wrong answer >&2", "echo 1", 1);
    fixture.judge("test --json").has_verdicts("1=JE").says("the interactor exits with 0");
    fixture.judge("test --json --protocol testlib").has_verdicts("1=AC");
    let talkative = "read guess; echo Incorrect guess >&2; read guess; echo Correct >&2";
    problem("interactor", talkative, "seq 2", 1).judge("test --json").has_verdicts("1=AC");
}

#[test]
fn a_checker_is_shown_junk_once_for_each_build() {
    let fixture = problem("unused", "", "cat", 4);
    let calls = |checker: &str| {
        let log = fixture.write("log", "").path("log");
        fixture.write("problems/a/checker.sh", format!("echo >> {}; {checker}", log.display()));
        fixture.judge("test");
        fixture.read("log").len()
    };
    let strict = r#"cmp "$1" "$2""#;
    assert_eq!([calls(strict), calls(strict)], [6, 4]);
    assert_eq!([calls("echo 0"), calls("echo 0")], [7, 4]);
}

#[test]
fn a_failed_assertion_rejects_and_any_other_crash_is_the_judges_error() {
    if !has_tools(&["python3", "g++"]) {
        return;
    }
    let fixture = problem("unused", "", "cat", 4);
    let python = "import sys\nn = int(open(sys.argv[2]).read())\nassert n > 1, 'too small'\n\
                  assert n != 2\n1 / (n - 3)";
    fixture.write("check.py", python);
    let outcome =
        fixture.judge("test --json --checker check.py").has_verdicts("1=WA 2=WA 3=JE 4=AC");
    outcome.says("checker: AssertionError: too small at check.py:3").says("assert n != 2");
    fixture
        .judge("test --json --checker check.py --protocol icpc")
        .has_verdicts("1=JE 2=JE 3=JE 4=JE");
    let cpp = "#include <cassert>\n#include <cstdio>\n\
               int main(int, char** v) { int n = 0; fscanf(fopen(v[2], \"r\"), \"%d\", &n); assert(n > 2); }";
    fixture.write("check.cpp", cpp);
    fixture.judge("test --json --checker check.cpp").has_verdicts("1=WA 2=WA 3=AC 4=AC");
}

#[test]
fn a_partial_score_after_debug_output_is_no_pass() {
    let checker = "echo n = 3 >&2; echo 'partially correct (0) half' >&2";
    problem("checker", checker, "cat", 1).judge("test --json").has_verdicts("1=WA");
}

#[test]
fn a_program_that_refuses_its_arguments_has_rejected_nothing() {
    let interactors = [
        "echo 'usage: tool [-h] program' >&2; exit 2",
        "echo 'error: no such option' >&2; exit 2",
        "echo 'Usage: tool program'; exit 1",
        "echo 'usage: tool program' >&2",
    ];
    for interactor in interactors {
        always("JE", interactor, "echo 1; read reply", "").says("other arguments");
    }
    always("WA", "read guess; exit 2", "echo 1; read reply", "");
    let fixture = problem("checker", "echo 'usage: check [-h] file' >&2; exit 2", "cat", 1);
    fixture.judge("test --json").has_verdicts("1=JE").says("other arguments");
    let fixture = problem("checker", "echo 'usage of edge 3: twice'; exit 1", "cat", 1);
    fixture.judge("test --json").has_verdicts("1=WA");
}

#[test]
fn a_read_that_fails_after_a_rejection_is_not_blamed() {
    let solution = r#"fn main() {
        println!("7");
        let reply = std::io::stdin().lines().next().unwrap().unwrap();
        println!("{}", [1][reply.len()]);
    }"#;
    for interactor in
        ["read guess; exec >&-; exit 1", "read guess; echo -1; seq 3000000 > /dev/null; exit 1"]
    {
        let fixture = problem("interactor", interactor, "", 1);
        fixture.write("problems/a/wrong.rs", solution);
        fixture.judge("test problems/a/wrong.rs").says("WA a").never_says("debug build");
    }
}
