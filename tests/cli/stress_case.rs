//! `judge stress --case` shrinks a case that fails.

use crate::fixture::{Fixture, has_tools};
use crate::stress::{CAPPED_SUM, SUM, problem, sums};

const LIST: &str = "n\na[n]\nwhere\n1 <= n <= 2*10^5\n0 <= a <= 10^9\n";
const SHRINK: &str = "stress p --case big --time-limit 90s --duration 10m";

#[test]
fn the_smaller_case_is_saved_beside_the_old_one() {
    let fixture = sums(CAPPED_SUM);
    fixture.case("cases/p/big", "900 800\r\n", "1700\n");
    let outcome = fixture.judge(SHRINK).exits(1).says("WA   the case big").never_says("found:");
    outcome.says("saved: cases/p/stress/1.in and .ans, down from 8 B to 5 B");
    assert_eq!(fixture.read("cases/p/stress/1.in"), "21 0\n");
    assert_eq!(fixture.read("cases/p/big.in"), "900 800\r\n");

    let outcome = fixture.judge("stress p --case stress/1 --json").exits(1);
    assert_eq!(outcome.events("counterexample")[0]["input"], "cases/p/stress/1.in");
    fixture
        .case("cases/p/big", "21 0\n", "21\n")
        .judge(SHRINK)
        .exits(1)
        .says("case: cases/p/big.in");
    assert!(!fixture.path("cases/p/stress/2.in").exists());
}

/// It is wrong if two neighbours are 777 and 778, which they are once in 20,000 values.
fn with_large_case(brute: &str) -> Fixture {
    let solution =
        "#include <stdio.h>\nint main() { int n, a, last = 0, bad = 0; scanf(\"%d\", &n);
        while (n--) { scanf(\"%d\", &a); bad |= last == 777 && a == 778; last = a; }
        printf(\"%d\\n\", bad); }";
    let fixture = problem(&[("main.c", solution), ("brute.sh", brute)]);
    let value = |at: u64| if at / 2 == 6111 { 777 + at % 2 } else { 1000 + at * at % 999_983 };
    let values = Vec::from_iter((0..20_000).map(|at| value(at).to_string()));
    fixture.case("cases/p/big", format!("20000\n{}\n", values.join(" ")), "0\n");
    fixture
}

#[test]
fn a_large_case_is_shrunk_with_or_without_a_spec() {
    if !has_tools(&["gcc"]) {
        return;
    }
    for has_spec in [true, false] {
        let fixture = with_large_case("echo 0");
        fixture.case("cases/p/sample/1", "1\n5\n", "0\n").case(
            "cases/p/sample/2",
            "3\n5 6 7\n",
            "0\n",
        );
        if has_spec {
            fixture.write("problems/p/input.spec", LIST);
        }
        let outcome = fixture.judge(SHRINK).exits(1);
        assert_eq!(outcome.stdout.contains("the drafted spec"), !has_spec);
        assert_eq!(fixture.read("cases/p/stress/1.in"), "2\n777 778\n");
    }
}

#[test]
fn a_reference_that_cannot_answer_the_large_case_still_shrinks_it() {
    if !has_tools(&["gcc"]) {
        return;
    }
    let fixture = with_large_case("read n; [ $n -le 3000 ] && echo 0");
    fixture.write("problems/p/input.spec", LIST).judge(SHRINK).exits(1);
    assert_eq!(fixture.read("cases/p/stress/1.in"), "2\n777 778\n");
}

#[test]
fn a_crash_needs_no_reference_but_a_wrong_answer_does() {
    let spec = "a b\nwhere\n0 <= a, b <= 1000\n";
    let fixture = problem(&[("main.sh", "read a b; [ $b -lt 3 ]"), ("input.spec", spec)]);
    fixture.write("cases/p/big.in", "900 800\n").judge(SHRINK).exits(1).says("RE p stress/1");
    assert_eq!(fixture.read("cases/p/stress/1.in"), "0 3\n");
    fixture.write("problems/p/main.sh", CAPPED_SUM).write("cases/p/big.ans", "1700\n");
    fixture.judge(SHRINK).exits(2).says("big gets WA, but a smaller input needs an answer too");
}

#[test]
fn a_case_that_passes_or_is_invalid_or_is_not_one_says_so() {
    let fixture = sums(SUM);
    fixture.case("cases/p/big", "900 800\n", "1700\n").case("cases/p/odd", "1 2000\n", "0\n");
    fixture.judge(SHRINK).exits(0).says("big does not fail, so there is nothing to shrink");
    fixture.judge("stress p --case odd").exits(2).says("odd is not a valid input").says("b = 2000");
    fixture.judge("stress p --case '*'").exits(2).says("shrinking needs one case");
    fixture.judge("stress p --case big --runs 5").exits(2).says("cannot be used with");
}
