//! `judge stress` finds bugs that random inputs miss, and finds them again.
//!
//! Each search is bounded by `--runs` and has a high time limit, so a busy machine changes nothing.

use crate::fixture::{Fixture, Outcome, has_tools};
use crate::stress::{SUM, problem};

const WIDE_PAIR: &str = "a b\nwhere\n1 <= a, b <= 10^9\n";
const LIST: &str = "n\na[n]\nwhere\n1 <= n <= 5000\n1 <= a <= 10^9\n";

fn search(fixture: &Fixture, flags: &str) -> Outcome {
    fixture.judge(&format!("stress p --time-limit 90s {flags}"))
}

/// `WRONG` in the source is 0 in the reference, and 1 in the solution.
fn with_bug(extension: &str, source: &str, spec: &str) -> Fixture {
    let fixture = problem(&[("input.spec", spec)]);
    for (name, wrong) in [("main", "1"), ("brute", "0")] {
        fixture.write(&format!("problems/p/{name}.{extension}"), source.replace("WRONG", wrong));
    }
    fixture
}

/// The number is nowhere in the text of these programs.
const HIDDEN_SUM: [(&str, &str, &str); 3] = [
    (
        "gcc",
        "c",
        "#include <stdio.h>\nint main() { long a, b; scanf(\"%ld %ld\", &a, &b);
         if (a + b == 31607L * 31627) puts(\"WRONG\"); }",
    ),
    (
        "g++",
        "cpp",
        "#include <cstdio>\nint main() { long a, b; std::scanf(\"%ld %ld\", &a, &b);
         if (a + b == 31607L * 31627) std::puts(\"WRONG\"); }",
    ),
    (
        "rustc",
        "rs",
        "fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap();
         let sum: i64 = text.split_whitespace().map(|it| it.parse::<i64>().unwrap()).sum();
         if sum == 31607 * 31627 { println!(\"WRONG\"); } }",
    ),
];

#[test]
fn a_sum_is_steered_to_the_constant_that_it_is_compared_with() {
    for (compiler, extension, source) in HIDDEN_SUM {
        if has_tools(&[compiler]) {
            let fixture = with_bug(extension, source, WIDE_PAIR);
            search(&fixture, "--runs 5000").exits(1).says("an edited input, after");
            let input = fixture.read("cases/p/stress/1.in");
            let sum: u64 = input.split_whitespace().map(|it| it.parse::<u64>().unwrap()).sum();
            assert_eq!(sum, 31607 * 31627, "{extension}");
        }
    }
}

#[test]
fn new_edges_lead_through_nested_conditions_to_the_same_failure_with_any_number_of_jobs() {
    if !has_tools(&["gcc"]) {
        return;
    }
    let source = "#include <stdio.h>\nchar s[99]; volatile int depth;
        int main() { scanf(\"%s\", s);
        if (s[0] == 'j') { depth++; if (s[1] == 'u') { depth++; if (s[2] == 'r') { depth++;
        if (s[3] == 'o') { depth++; if (s[4] == 'x') puts(\"WRONG\"); }}}}}";
    let fixture = with_bug("c", source, "s\nwhere\ns in [a-z]\nlen(s) <= 8\n");
    let found = |flags: &str| {
        let outcome = search(&fixture, &format!("{flags} --json")).exits(1);
        (outcome.events("counterexample").remove(0), outcome.events("summary").remove(0))
    };
    let first = found("--runs 200000 -j 1");
    assert_eq!(fixture.read("cases/p/stress/1.in"), "jurox\n");
    assert_eq!(found("--runs 200000 -j 7"), first);

    // The saved case does not change the search.
    let runs = &first.0["runs"];
    let again = search(&fixture, &format!("--seed 1 --runs {runs}")).exits(1);
    again.says(&format!("found: judge stress p --time-limit 90s --seed 1 --runs {runs}\n"));
}

#[test]
fn other_languages_are_guided_by_the_constants_in_their_source() {
    let source = "read a b; [ $a = 31337421 ] && echo WRONG; true";
    let fixture = with_bug("sh", source, WIDE_PAIR);
    search(&fixture, "--runs 3000").exits(1).says("started anew for each input");
    assert_eq!(fixture.read("cases/p/stress/1.in"), "31337421 1\n");
}

#[test]
fn a_case_is_edited_even_if_no_new_input_is_valid() {
    let fixture = with_bug("sh", "read a b; [ $b = 7 ] || echo WRONG", WIDE_PAIR);
    fixture.write("problems/p/validator.sh", "read a b; [ $((a % 1000003)) = 777777 ]");
    search(&fixture, "--runs 5").exits(2).says("100 invalid inputs in a row");
    fixture.case("cases/p/sample/1", "1777780 7\n", "");
    search(&fixture, "--runs 50").exits(1).says("an edited input");
    assert!(fixture.read("cases/p/stress/1.in").starts_with("1777780 "));
}

#[test]
fn a_generator_is_trusted_to_keep_promises_that_edits_would_break() {
    let fixture = with_bug("sh", "read a b; [ $a = $b ] || echo WRONG", WIDE_PAIR);
    fixture.write("problems/p/gen.sh", "echo $1 $1");
    search(&fixture, "--runs 250").exits(0);
}

#[test]
fn the_reference_can_reject_an_input() {
    let brute = "read a b; [ $a -ge $b ] || exit 43; echo $((a - b))";
    let distance = "read a b; [ $a -ge $b ] || exit 1; echo $((a - b))";
    let fixture = problem(&[("main.sh", distance), ("brute.sh", brute), ("input.spec", WIDE_PAIR)]);
    let outcome = search(&fixture, "--runs 150 --json").exits(0);
    assert_eq!(outcome.events("summary")[0]["passed"], 150);

    // Shrinking keeps the promise too.
    fixture.write("problems/p/main.sh", format!("{distance}; [ $b -lt 5 ]"));
    search(&fixture, "--runs 150").exits(1);
    assert_eq!(fixture.read("cases/p/stress/1.in"), "5 5\n");

    fixture.write("problems/p/brute.sh", "exit 43");
    let outcome = search(&fixture, "--runs 5").exits(2);
    outcome.says("1000 inputs in a row were invalid").says("the reference brute.sh rejected it");
}

#[test]
fn many_sub_tests_are_packed_into_one_input_and_a_failure_is_shrunk_to_one() {
    if !has_tools(&["python3"]) {
        return;
    }
    let source = "for _ in range(int(input())):
    input()
    a = list(map(int, input().split()))
    print(WRONG * (sum(value * 7 ** at for at, value in enumerate(a)) % (101 * 103) == 53 * 59))\n";
    let spec = "t\nrepeat t:\n  n\n  a[n]\nwhere\n1 <= t <= 10^4\n1 <= n <= 9\n0 <= a <= 10^9\n";
    let fixture = with_bug("py", source, spec);
    search(&fixture, "--runs 4000").exits(1).says(" sub-tests) and ");
    assert!(fixture.read("cases/p/stress/1.in").starts_with("1\n"));
}

#[test]
fn the_lines_of_one_test_are_not_taken_for_sub_tests() {
    let spec = "n\nrepeat n: x y\nwhere\n1 <= n <= 99\n0 <= x, y <= 9\n";
    let fixture = problem(&[("main.sh", "echo 1"), ("brute.sh", "echo 1"), ("input.spec", spec)]);
    search(&fixture, "--runs 300").exits(0).never_says("sub-test");
}

#[test]
fn a_largest_input_follows_the_first_round_also_with_a_reference() {
    let fixture = with_bug("sh", "read n; [ $n -lt 5000 ] || echo WRONG", LIST);
    search(&fixture, "--runs 101").exits(1).says("the largest `random` input, after");
}

#[test]
fn a_crash_is_found_on_largest_inputs_that_the_reference_cannot_answer() {
    let solution = "read n; read a b rest; [ $n -lt 5000 ] || [ $a$b != 11 ]";
    let brute = "read n; [ $n -lt 5000 ]";
    let fixture = problem(&[("main.sh", solution), ("brute.sh", brute), ("input.spec", LIST)]);
    search(&fixture, "--runs 2000").exits(1).says("RE p stress/1");
    assert!(!fixture.path("cases/p/stress/1.ans").exists());

    fixture.write("problems/p/main.sh", "");
    let outcome = search(&fixture, "--runs 400 --json").exits(0);
    assert_eq!(outcome.events("summary")[0]["unchecked"], 0);
    outcome.says("skipped the largest input of `random`").says("did not crash on");
}

#[test]
fn a_case_that_the_solution_fails_is_a_start_too() {
    let solution = "read a b; [ $((a % 99991 + b % 99989)) = 111111 ] || echo $((a + b))";
    let fixture = problem(&[("main.sh", solution), ("brute.sh", SUM), ("input.spec", WIDE_PAIR)]);
    fixture.case("cases/p/sample/1", "55555 55556\n", "111111\n");
    search(&fixture, "--runs 101").exits(1).says("the case sample/1, after 101 inputs");
}
