//! `judge stress` saves a failure even if a later step goes wrong, and keeps an ICPC package valid.

use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use crate::fixture::{Fixture, Outcome, eventually, signal};
use crate::stress::{CAPPED_SUM, PAIR, SUM, sums};

/// Fails at once on `100 7`, so every other input comes from shrinking.
fn shrinking() -> Fixture {
    let fixture = sums(CAPPED_SUM);
    fixture.write("problems/p/gen.sh", "echo 100 7");
    fixture
}

/// Runs `action` on the inputs that would be a smaller failure than `100 0`.
fn late(action: &str) -> String {
    format!("read a b; [ $a -gt 20 -a $a -lt 100 ] && {{ {action}; }}; echo $((a + b))")
}

#[track_caller]
fn rerun(fixture: &Fixture, outcome: &Outcome) -> Outcome {
    let line = outcome.stdout.lines().find_map(|line| line.strip_prefix("  rerun: judge "));
    fixture.judge(line.unwrap())
}

#[test]
fn a_validator_that_is_stopped_while_shrinking_does_not_lose_the_failure() {
    let fixture = shrinking();
    fixture.write("problems/p/validator.sh", late("yes"));
    let outcome = fixture.judge("stress p").exits(1);
    let outcome = outcome.says("shrinking stopped, because the validator validator.sh");
    assert!(fixture.read("cases/p/stress/1.in").starts_with("100 "));
    rerun(&fixture, &outcome).exits(1).says("WA");
}

#[test]
fn a_reference_or_checker_that_fails_while_shrinking_only_rules_out_that_input() {
    let checker = format!("exec < $1; {}; cmp $2 $3", late("exit 3"));
    for (name, text) in [("brute.sh", late("exit 1")), ("checker.sh", checker)] {
        let fixture = shrinking();
        fixture.write(&format!("problems/p/{name}"), text).judge("stress p").exits(1);
        assert_eq!(fixture.read("cases/p/stress/1.in"), "100 0\n");
    }
}

#[test]
fn an_interruption_saves_the_best_case_so_far() {
    for (name, number) in [("-INT", 2), ("-TERM", 15)] {
        let fixture = shrinking();
        let waiting = fixture.path("waiting");
        let wait = format!("touch '{}'; sleep 600", waiting.display());
        fixture.write("problems/p/brute.sh", late(&wait));
        let mut command = fixture.command("stress p --time-limit 90s");
        let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        eventually("shrinking reaches the slow input", || waiting.exists());
        signal(name, &child);
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.signal(), Some(number));
        let outcome = Outcome::from(output).says("shrinking was interrupted");
        assert!(fixture.read("cases/p/stress/1.in").starts_with("100 "));
        rerun(&fixture, &outcome).exits(1).says("WA");
    }
}

#[test]
fn if_the_case_folder_cannot_be_written_the_case_goes_to_the_cache() {
    let fixture = shrinking();
    fixture.write("cases/p/stress", "a file where the folder belongs");
    let outcome = fixture.judge("stress p").exits(1).says("so the case is in the cache");
    rerun(&fixture, &outcome).exits(1).says("expected 21, got 20");
}

#[test]
fn a_number_that_another_file_uses_is_skipped() {
    let fixture = shrinking();
    fixture.write("cases/p/stress/1", "1 1\n").write("cases/p/stress/1.a", "2\n");
    fixture.judge("stress p").exits(1).says("saved: cases/p/stress/2.in");
    fixture.judge("test p --json").has_verdicts("stress/1=AC stress/2=WA");
}

fn package(yaml: &str, solution: &str) -> Fixture {
    let fixture = Fixture::new();
    fixture.with_shell_language().write("p.spec", PAIR).write("brute.sh", SUM);
    fixture.write("p/problem.yaml", format!("limits:\n  time_limit: 5\n{yaml}\n"));
    fixture.case("p/data/sample/1", "1 2\n", "3\n").write("p/submissions/accepted/a.sh", solution);
    fixture
}

#[test]
fn a_package_still_loads_after_a_failure_with_no_answer() {
    let fixture = package("", &format!("{SUM}; [ $b -lt 3 ]"));
    let outcome = fixture.judge("stress p --spec p.spec").exits(1).says("p/unanswered/stress/1.in");
    rerun(&fixture, &outcome).exits(1).says("RE");
    fixture.judge("test p --json").exits(0).has_verdicts("sample/1=AC");
    fixture.judge("stress p --spec p.spec --against brute.sh").exits(1);
    fixture.judge("test p --json").has_verdicts("sample/1=AC secret/stress/1=RE");
}

#[test]
fn generated_cases_get_the_validator_flags_of_the_secret_data() {
    let stress = "stress p --spec p.spec --against brute.sh --runs 5";
    let fixture = package("", "read a b; echo $((a + b)).01");
    fixture.write("p/data/secret/testdata.yaml", "output_validator_flags: float_tolerance 0.1\n");
    fixture.judge(stress).exits(0);

    let fixture = package("validation: custom\nvalidator_flags: one", SUM);
    fixture.write("p/data/testdata.yaml", "output_validator_flags: two\n");
    fixture.write("p/output_validators/v/v.sh", "[ \"$4 $5\" = 'one two' ] && exit 42; exit 43");
    fixture.judge(stress).exits(0);
    fixture.case("mine/1", "1 1\n", "2\n").judge("test p --cases mine").exits(0);
}

#[test]
fn a_wrong_submission_is_judged_by_the_packages_validator_and_gets_a_secret_case() {
    // It accepts the sum or more, so a comparison with the answer would reject `generous.sh`.
    let validator = "read sum < $2; read x; [ $x -ge $sum ] && exit 42
                     echo too small > $3/judgemessage.txt; exit 43";
    let fixture = package("validation: custom", SUM);
    fixture.write("p/output_validators/v/v.sh", validator);
    fixture.write("p/submissions/accepted/generous.sh", "read a b; echo $((a + b + 1))");
    fixture.write("p/submissions/wrong_answer/capped.sh", CAPPED_SUM);
    fixture.judge("verify p").exits(1);

    let stress = |name: &str, runs: u32| {
        let flags = format!("--spec p.spec --against p/submissions/accepted/a.sh --runs {runs}");
        fixture.judge(&format!("stress p/submissions/{name} {flags}"))
    };
    stress("accepted/generous.sh", 20).exits(0).says("no failure in 20 inputs");
    let outcome = stress("wrong_answer/capped.sh", 200).exits(1).says("too small");
    assert_eq!(fixture.read("p/data/secret/stress/1.in"), "21 0\n");
    assert_eq!(fixture.read("p/data/secret/stress/1.ans"), "21\n");
    rerun(&fixture, &outcome).exits(1).says("too small");
    fixture.judge("verify p").exits(0).says("3 as expected");
}

#[test]
fn a_failure_in_an_interactive_package_is_saved_with_an_empty_answer() {
    let interactor = "read a b < $1; echo $a $b; read x; [ $x = $((a + b)) ] && exit 42; exit 43";
    let fixture = package("validation: custom interactive", CAPPED_SUM);
    fixture.write("p/output_validators/v/v.sh", interactor);
    fixture.judge("stress p --spec p.spec --runs 200").exits(1).says("solution > 20");
    assert_eq!(fixture.read("p/data/secret/stress/1.in"), "21 0\n");
    assert_eq!(fixture.read("p/data/secret/stress/1.ans"), "");
    fixture.judge("test p --json").exits(1).has_verdicts("sample/1=AC secret/stress/1=WA");
}
